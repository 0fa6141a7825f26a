"""Conditions on dates and numbers: "closing this month", "over 20k"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from deskhand.desk.data import as_json
from deskhand.engine.search.query import Condition
from deskhand.understanding.search.words import EMPTY_WORDS, Span, Words
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.number import find_numbers
from deskhand.understanding.values.range import find_date_ranges, find_number_ranges
from deskhand.understanding.values.utterance import Utterance

_LINKS = r"(?: (?:is|are|was|were|of|at|in|on|the|an?|between|from|during|within|date|that|equals?|to)| ?[:=])*"
_OVER = r"over|above|(?:more|greater|higher) than|>(?!=)"
_UNDER = r"under|below|(?:less|fewer|lower) than|<(?!=)"
_CURRENCIES = {"$": r"\$|dollar|buck|usd", "€": r"€|euro?", "£": r"£|pound|quid|gbp"}
_EXCLUDING = r"(?P<before>before|earlier than|prior to)|after|later than"


def read_ranges(words: Words) -> Iterator[Condition]:
    """A column has one range. "Over 5 and under 9" makes one, and a second that does not fit in is said back."""
    held: dict[str, Condition] = {}
    for read, kind in ((_dates, "date"), (_numbers, "number")):
        for span, later in read(words) if words.records.of_type(kind) else ():
            earlier = held.get(later.column, Condition(later.column))
            clashes = None not in (earlier.min, later.min) or None not in (earlier.max, later.max)
            if clashes or (not earlier.is_blank and words.utterance.before(span[0], "or")):
                words.refuse(span)
            else:
                held[later.column] = later
                yield later


def _rest(words: Words, *struck: Span) -> Utterance:
    """What is not yet understood, so that the 3 of "top 3 may…" is no day."""
    typed, folded = words.utterance.typed, words.utterance.folded
    if not struck and words.is_free((0, len(folded))):
        return words.utterance if folded == typed else replace(words.utterance, typed=folded)
    letters = [letter if words.is_free((at, at + 1)) else "|" for at, letter in enumerate(folded)]
    for start, end in struck:
        letters[start:end] = "|" * (end - start)
    return replace(words.utterance, typed="".join(letters))


def _dates(words: Words) -> Iterator[tuple[Span, Condition]]:
    # The range reader includes the day or period that these words leave out, so they are read here.
    leads = list(words.find(rf"(?<!day\s)(?P<on>on or )?(?:{_EXCLUDING})(?: the)?"))
    for mention in find_date_ranges(_rest(words, *(lead.span() for lead in leads))):
        lead = next((lead for lead in leads if words.utterance.joins(lead.end(), mention.start, "")), None)
        span = (lead.start() if lead else mention.start, mention.end)
        is_a_time = bool(lead) or _is_for_a_month(words.utterance, span)
        if not mention.readings or not (column := _column(words, "date", span, is_a_time or mention.needs != "name")):
            continue
        low, high = mention.readings[0]
        if lead:
            last, first = (high, low) if lead["on"] else (_shifted(low, -1), _shifted(high, 1))
            low, high = (None, last) if lead["before"] else (first, None)
        elif high and low == high and "within" in words.text[max(0, span[0] - len("within ")) : span[1]]:
            low, high = sorted((words.utterance.now.date(), high))
        yield span, Condition(column, min=as_json(low), max=as_json(high))


def _is_for_a_month(utterance: Utterance, span: Span) -> bool:
    """As "for April" is, and "for April Low" is not."""
    return bool(utterance.before(span[0], "for|of")) and not utterance.typed[span[1] :].lstrip()[:1].isupper()


def _shifted(day: date | None, days: int) -> date | None:
    return day + timedelta(days) if day and date.min < day < date.max else day


def _numbers(words: Words) -> Iterator[tuple[Span, Condition]]:
    rest = _rest(words)
    for mention in find_number_ranges(rest, find_numbers(rest)):
        if not mention.readings or mention.needs == "name":
            continue
        low, high = mention.readings[0]
        # A bare number is a value only beside its column's name, and "over 20 seats" counts something else.
        is_plain = low == high and rest.text[mention.start : mention.end].isdigit()
        unit = words.utterance.after(mention.end, r"(?P<unit>[^\W\d]+s)")
        counts_other = unit and words.is_free(unit.span("unit")) and unit["unit"] not in EMPTY_WORDS
        if not (column := _column(words, "number", mention.span, not is_plain and not counts_other)):
            continue
        said = rest.text[mention.start : mention.end]
        if _is_foreign(said, words.records.columns[column].prefix):
            words.refuse(mention.span)
            continue
        above, below = (bool(grammar(lead).match(said)) for lead in (_OVER, _UNDER))
        yield mention.span, Condition(column, min=plain_number(low), max=plain_number(high), above=above, below=below)


def _is_foreign(said: str, prefix: str) -> bool:
    named = {symbol for symbol, pattern in _CURRENCIES.items() if grammar(pattern).search(said)}
    return prefix in _CURRENCIES and bool(named - {prefix})


def plain_number(number: Decimal | None) -> object:
    """As an API should be sent it: 20000, and not 2E+4."""
    return None if number is None else as_json(Decimal(f"{number:f}"))


def _column(words: Words, kind: str, span: Span, may_guess: bool) -> str | None:
    """The column that is named beside a value, or else the only one that it can be for. The words are taken."""
    utterance, records = words.utterance, words.records
    column, names = None, records.of_type(kind)
    for name in names:
        lead = utterance.before(span[0], f"{words.column(name)}{_LINKS}")
        named = lead or (kind == "number" and utterance.after(span[1], f"(?:in )?{words.column(name)}"))
        if named and not column:
            column, span = name, (min(span[0], named.start()), max(span[1], named.end()))
    verb = utterance.before(span[0], rf"(?P<verb>\w\w+(?:ed|ing)){_LINKS}")
    is_about_another = verb and words.is_free(verb.span("verb")) and verb["verb"] not in EMPTY_WORDS
    if not column and may_guess and not is_about_another:
        filtered = [name for name in names if name in records.filters]
        mentioned = [name for name in names if grammar(rf"\b{words.column(name)}\b").search(words.text)]
        column = mentioned[0] if len(mentioned) == 1 else filtered[0] if len(filtered) == 1 else None
    if column not in records.filters:
        if column or may_guess:
            words.refuse(span)
        return None
    if link := utterance.before(span[0], "between|from|during|within"):
        span = (link.start(), span[1])
    # In "over 5 but under 9", the "but" denies nothing.
    if kind == "number" and (but := utterance.before(span[0], r"\d\S* (?P<but>but)")):
        span = (but.start("but"), span[1])
    return column if words.take_unless_negated(span) else None
