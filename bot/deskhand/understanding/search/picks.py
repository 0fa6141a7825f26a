"""Conditions on options, and on values in quotes."""

from collections.abc import Iterator

from deskhand.desk.records import OBJECTS, SELECTS
from deskhand.engine.search.conditions import pick_of
from deskhand.engine.search.query import Condition
from deskhand.understanding.search.words import EMPTY_WORDS, NEGATED, Span, Words, any_phrase
from deskhand.understanding.values.choice import find_options, is_typo
from deskhand.understanding.values.mention import grammar

_QUOTED = r"""(?<!\w)(?:"(?P<double>[^"]{1,200})"|'(?P<single>[^"]{1,200}?)')(?!\w)"""
LINKS = r"(?: (?:is|are|was|to|by|of|in|named|called|contains?|containing|like)(?!\w)| ?[:=])*"
JOINT = r" ?(?:,? ?\b(?:and|or)\b|[,&/]) ?(?:(?:to|by|in) )?"

# Where an option is named, its value, and whether that name is an everyday word.
_Mentioned = tuple[Span, str, bool]


def read_quoted(words: Words) -> Iterator[Condition]:
    """What is in quotes, or has a filter's `pattern`, is one value whatever its words are."""
    records, utterance = words.records, words.utterance
    typable = [name for name in records.of_type("text", *OBJECTS) if name in records.filters]
    texts = [name for name in typable if records.columns[name].type == "text" and not records.filters[name].pattern]
    labels = {option.label.lower() for column in records.columns.values() for option in column.offered.values()}
    column, last_end = None, 0
    for found in grammar(_QUOTED).finditer(utterance.folded):
        start, text = found.start(), utterance.typed[found.start() + 1 : found.end() - 1]
        leads = ((name, utterance.before(found.start(), words.column(name) + LINKS)) for name in typable)
        if named := next(((name, lead.start()) for name, lead in leads if lead), None):
            column, start = named
        elif column and utterance.joins(last_end, start, JOINT):
            start = last_end
        else:
            column = texts[0] if texts and text.lower() not in labels else None
        last_end = found.end()
        if column and words.take_unless_negated((start, last_end)):
            yield Condition(column, (pick_of(records, column, text),))
    for name, keys in records.filters.items():
        for span in keys.pattern.spans(utterance.typed[: len(words.text)]) if keys.pattern else ():
            if words.is_free(span) and words.take_unless_negated(span):
                yield Condition(name, (pick_of(records, name, utterance.typed[slice(*span)]),))


def read_options(words: Words, asked: str | None) -> Iterator[Condition]:
    """Where two columns have the same option, it goes to the one that is named beside it, or else the first."""
    names = [name for name in words.records.of_type(*SELECTS) if name in words.records.filters]
    mentioned = {name: mentions for name in names if (mentions := _option_mentions(words, name))}
    for needs_naming in (True, False):
        for name, mentions in mentioned.items():
            yield from _options_of(words, name, mentions, needs_naming and name != asked)


def _options_of(words: Words, name: str, mentions: list[_Mentioned], needs_naming: bool) -> Iterator[Condition]:
    utterance, offered = words.utterance, words.records.columns[name].offered
    wanted, unwanted = list[str](), list[str]()
    labels = any_phrase(option.label for option in offered.values())
    last_end, negated = None, False
    for (start, end), value, is_everyday in mentions:
        lead = utterance.before(start, rf"{words.column(name)}{LINKS}(?: not)?")
        tail = utterance.after(end, words.column(name))
        joined = last_end is not None and utterance.joins(last_end, start, f"{JOINT}|nor")
        is_named = lead or tail or joined or utterance.after(end, f"(?:{JOINT}{labels})+ {words.column(name)}")
        if not words.is_free((start, end)) or (not is_named and (needs_naming or is_everyday)):
            continue
        first = last_end if joined and last_end else lead.start() if lead else start
        negation = utterance.before(start, NEGATED) or utterance.before(first, f"{NEGATED}(?: {words.noun}(?: in)?)?")
        negated = negated if joined else bool(negation)
        span = (min(first, negation.start()) if negation else first, tail.end() if tail else end)
        last_end = span[1]
        # All the other options stand in for "not", which holds only where a record has one of them.
        if negated and not (words.records.filters[name].many and words.records.columns[name].type == "single_select"):
            words.refuse(span)
        else:
            words.take(span)
            (unwanted if negated else wanted).append(value)
    values = [value for value in dict.fromkeys(wanted or (offered if unwanted else ())) if value not in unwanted]
    if values:
        yield Condition(name, tuple(pick_of(words.records, name, value) for value in values), by_exclusion=not wanted)


def _option_mentions(words: Words, name: str) -> list[_Mentioned]:
    offered = words.records.columns[name].offered
    called = [(value, text) for value, option in offered.items() for text in (option.label, *option.words)]
    mentions = [
        (found.span, called[found.readings[0]][0], found.needs != "nothing" and words.text[slice(*found.span)] != "new")
        for found in find_options(words.utterance, tuple((text,) for _, text in called))
    ]
    exact = {span[0] for span, _, _ in mentions}
    for word in words.find(r"[^\W\d_]{4,}"):
        near = {
            value
            for value, text in called
            if word[0] == f"{text.lower()}s" or (len(text) > 5 and is_typo(word[0], text.lower()))
        }
        if len(near) == 1 and word.start() not in exact and word[0] not in EMPTY_WORDS:
            mentions.append((word.span(), near.pop(), False))
    return sorted(mentions)
