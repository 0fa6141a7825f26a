"""Dates, each read in the light of the words and dates beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache

from deskhand.understanding.values.calendar import Calendar, Lean, period_around, tense_of
from deskhand.understanding.values.conventions import Conventions, any_of
from deskhand.understanding.values.date_grammar import END, LENGTH, NOT_A_DAY, TH, moved, on_weekday, single_dates
from deskhand.understanding.values.mention import Mention, distinct, grammar, longest
from deskhand.understanding.values.utterance import Utterance, remembered

UNTIL = r"-|to|until|till|til|through|thru|bis|au|al"

_DAY = rf"(?P<written>(?P<day>\d\d?)(?:{TH}|\.)?)"
_COUNTED_FROM = rf"({LENGTH}|(?:the )?(?:day|week)) (from|after|before|ago|(?<=week\s)on)(?: the)?|(a week|a fortnight)"
_A_SHORT_YEAR = r",? \d\d(?: \d\d)? ?[.!]?$"
_THAT_IS = r"[,(-]? ?(?:(?:it's|that's|which is) )?(?:on )?(?:a )?"
_FROM_TODAY = r"\b(?:to|yes)\w+|ago|\bin |last|this|next"


@remembered
def find_dates(utterance: Utterance, lean: Lean = None) -> list[Mention[date]]:
    """Every date. Words that look like one and are none, such as "31 June", are a mention with no readings."""
    calendar = Calendar(utterance.now.date(), lean or tense_of(utterance.text))
    found = longest(single_dates(utterance, calendar))
    if not found or found[0].span == (0, len(utterance.text)):
        return found
    found = longest(_offset(mention, utterance) for mention in found)
    found = longest([*(other for mention in found for other in _in_the_same_month(mention, utterance)), *found])
    found = _with_weekday_after(found, utterance)
    for at in range(1, len(found)):
        first, last = found[at - 1], found[at]
        if utterance.joins(first.end, last.start, rf"(?:{UNTIL})(?: the)?"):
            if last.interpreted:
                found[at] = _relative_to(first, last, "future", utterance)
            elif first.interpreted:
                found[at - 1] = _relative_to(last, first, "past", utterance)
    rest = utterance.without(mention.span for mention in found)
    return [replace(one, doubtful=True) if _has_loose_ends(one, rest, utterance) else one for one in found]


def _has_loose_ends(mention: Mention[date], rest: str, utterance: Utterance) -> bool:
    """Whether calendar words stand by that no rule took in, as "May" does in "in May, on the 3rd"."""
    if not mention.interpreted:
        return False
    before, after = _loose_ends(utterance.conventions)
    has_a_number = any(map(str.isdigit, utterance.text[mention.start : mention.end]))
    return bool(
        before.search(rest, max(0, mention.start - 40), mention.start)
        or after.match(rest, mention.end)
        or (has_a_number and grammar(_A_SHORT_YEAR).match(rest, mention.end))
    )


@lru_cache(maxsize=256)
def _loose_ends(conventions: Conventions) -> tuple[re.Pattern[str], re.Pattern[str]]:
    names = any_of({*conventions.weekdays, *(name for name in conventions.months if len(name) > 3)})
    word = rf"\b(?:{names}|in may|week|month|year|half)\b"
    return (
        grammar(rf"(?:{word}|^(?:19|20)\d\d),? (?:(?:on|the|a|of|before|after) ){{0,2}}\Z"),
        grammar(rf",? ?(?:(?:(?:in|of|the|next|last|and a) ){{0,2}}{word}|or \d|after next|before last)"),
    )


def _offset(mention: Mention[date], utterance: Utterance) -> Mention[date]:
    """Apply the "two days before" of "two days before Friday", or the "in a week" of "Friday in a week"."""
    is_one_word = utterance.text[mention.start : mention.end].isalpha()
    words = utterance.before(mention.start, _COUNTED_FROM)
    # "3 nights from Friday" starts on Friday, and "for a week from Friday" may.
    is_a_stay = words and words[2] == "from" and "night" in words[0]
    may_be_a_stay = words and words[2] in ("from", "on") and utterance.before(words.start(), "for")
    if words and not is_a_stay and (words[1] or is_one_word):
        length, sign = words[1] or words[3], -1 if words[2] in ("before", "ago") else 1
    elif is_one_word and (words := utterance.after(mention.end, rf"in ({LENGTH})|(week)(?! ?\d)")):
        length, sign = words[1] or words[2], 1
    else:
        return mention
    try:
        days = tuple(moved(day, length, sign) for day in mention.readings)
    except ValueError, OverflowError:
        days = ()
    if may_be_a_stay and mention.readings != (utterance.now.date(),):
        days = distinct((*mention.readings, *days))
    start, end = min(mention.start, words.start()), max(mention.end, words.end())
    needs = "nothing" if mention.needs == "name" and length != "week" else mention.needs
    return replace(mention, start=start, end=end, readings=days, interpreted=True, needs=needs)


def _with_weekday_after(found: list[Mention[date]], utterance: Utterance) -> list[Mention[date]]:
    """In "26 August, a Sunday" the weekday is no second date."""
    kept: list[Mention[date]] = []
    for mention in found:
        weekday = utterance.conventions.weekdays.get(utterance.text[mention.start : mention.end])
        follows = kept and weekday is not None and utterance.joins(kept[-1].end, mention.start, _THAT_IS)
        if follows and any(map(str.isdigit, utterance.text[kept[-1].start : kept[-1].end])):
            kept[-1] = replace(on_weekday(kept[-1], weekday), end=mention.end)
        else:
            kept.append(mention)
    return kept


def _in_the_same_month(mention: Mention[date], utterance: Utterance) -> Iterator[Mention[date]]:
    """The day that borrows its month in "3-7 May" or "May 3 to 7"."""
    written = utterance.text[mention.start : mention.end]
    if not mention.sure or utterance.conventions.months.keys().isdisjoint(re.findall(r"[^\W\d]+", written)):
        return
    (day,) = mention.readings
    if written[0].isdigit():
        found = utterance.before(mention.start, rf"{_DAY} ?(?:{UNTIL}|or|(?<=[thd]\s)and)(?: the)?")
        found = found or utterance.before(mention.start, rf"between (?:the )?{_DAY} and(?: the)?")
        possible = range(1, day.day)
    else:
        found = utterance.after(mention.end, rf"(?:{UNTIL}|or) ?(?:the )?{_DAY}{NOT_A_DAY}{END}")
        possible = range(day.day + 1, period_around(day, "month")[1].day + 1)
    if found and int(found["day"]) in possible:
        yield Mention(*found.span("written"), (day.replace(day=int(found["day"])),), True)


def _relative_to(anchor: Mention[date], other: Mention[date], lean: Lean, utterance: Utterance) -> Mention[date]:
    """In "Friday to Tuesday", Tuesday is the one after that Friday."""
    alone = replace(utterance, typed=utterance.quote(*other.span))
    if not anchor.sure or grammar(_FROM_TODAY).search(alone.text):
        return other
    again = longest(single_dates(alone, Calendar(anchor.readings[0], lean)))
    return replace(other, readings=again[0].readings[-1:], needs=anchor.needs) if len(again) == 1 else other
