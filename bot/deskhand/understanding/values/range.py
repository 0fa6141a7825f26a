"""Ranges of numbers, dates or times: "between 1,000 and 2,000", "over 20k", "last month", "since May"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from deskhand.understanding.values.calendar import STEPS, Calendar, Lean, period_around, shifted, tense_of
from deskhand.understanding.values.conventions import Conventions, any_of
from deskhand.understanding.values.date import UNTIL, find_dates
from deskhand.understanding.values.date_grammar import COUNT, count_of
from deskhand.understanding.values.mention import Mention, Needs, distinct, grammar, longest
from deskhand.understanding.values.utterance import Utterance

_FROM = r"over|above|(?:more|greater|higher|later) than|at least|since|after|no less than|>=?"
_UP_TO = r"under|below|(?:less|fewer|lower|earlier) than|at most|up to|before|until|till|by|no more than|<=?"
_UNIT = r"week|month|quarter|year"


class Range[T](NamedTuple):
    """Both ends are included. An open one is None."""

    min: T | None
    max: T | None


def find_ranges[T](utterance: Utterance, values: Sequence[Mention[T]]) -> list[Mention[Range[T]]]:
    """Join the values that are two ends of a range. One that stands alone is a range of itself."""
    return _joined(utterance, [value.reading(Range(one, one) for one in value.readings) for value in values])


def find_number_ranges(utterance: Utterance, numbers: Sequence[Mention[Decimal]]) -> list[Mention[Range[Decimal]]]:
    return [_scaled_alike(found, utterance) for found in find_ranges(utterance, numbers)]


def find_date_ranges(utterance: Utterance, lean: Lean = None) -> list[Mention[Range[date]]]:
    # As one date, "since April" is the month's edge. Here it is left to the month itself.
    dates = (day for day in find_dates(utterance, lean) if not utterance.after(day.start, "since|from|until|till"))
    days = [day.reading(Range(one, one) for one in day.readings) for day in dates]
    calendar = Calendar(utterance.now.date(), lean or tense_of(utterance.text))
    periods = [period for period in _periods(utterance, calendar) if not any(map(period.overlaps, days))]
    return _joined(utterance, longest([*days, *periods]))


def _joined[T](utterance: Utterance, parts: list[Mention[Range[T]]]) -> list[Mention[Range[T]]]:
    ranges = []
    while parts:
        first, *parts = parts
        link = f"{UNTIL}|and" if utterance.before(first.start, "(?:between|zwischen|entre)(?: the)?") else UNTIL
        if parts and utterance.joins(first.end, parts[0].start, f"(?:{link})(?: the)?"):
            last, *parts = parts
            readings = distinct(Range(low.min, high.max) for low in first.readings for high in last.readings)
            interpreted, doubtful = first.interpreted or last.interpreted, first.doubtful or last.doubtful
            ranges.append(Mention(first.start, last.end, readings, interpreted, last.needs, doubtful))
        else:
            ranges.append(_opened(first, utterance))
    return ranges


def _opened[T](part: Mention[Range[T]], utterance: Utterance) -> Mention[Range[T]]:
    lead = utterance.before(part.start, f"(?:(?P<from>{_FROM})|{_UP_TO})(?: the)?")
    tail = utterance.after(part.end, r"(?P<from>\+|or (?:more|later)|and (?:up|above)|onwards?)|or (?:less|earlier)")
    if not (words := lead or tail):
        return part
    opened = part.reading(Range(one.min, None) if words["from"] else Range(None, one.max) for one in part.readings)
    return replace(opened, start=min(part.start, words.start()), end=max(part.end, words.end()))


def _scaled_alike(found: Mention[Range[Decimal]], utterance: Utterance) -> Mention[Range[Decimal]]:
    """In "1-2k" the scale is said once for both ends."""
    scale = grammar(r"\S+? ?(?:-|to|and) ?\S+? ?(?:(k|thousand|grand)|m|million)").fullmatch(
        utterance.quote(*found.span).lower()
    )
    if not scale or not found.sure:
        return found
    (low, high), factor = found.readings[0], 10**3 if scale[1] else 10**6
    return found.reading([Range(low * factor, high)]) if low and high and low * factor <= high else found


def _periods(utterance: Utterance, calendar: Calendar) -> Iterator[Mention[Range[date]]]:
    text, today, months = utterance.text, calendar.today, utterance.conventions.months
    for found in grammar(rf"\b(last|previous|this|current|next) ({_UNIT}|weekend)\b").finditer(text):
        unit = found[2].removesuffix("end")
        first, last = period_around(shifted(today, STEPS[found[1]], unit), unit)
        yield Mention(*found.span(), (Range(shifted(last, -1, "day") if found[2] == "weekend" else first, last),), True)
    rolling = rf"\b(last|past|next|coming) (?:({COUNT}) |(?<=past\s))(day|{_UNIT})s?\b"
    for found in grammar(rolling).finditer(text):
        with suppress(ValueError, OverflowError):
            other = shifted(today, STEPS[found[1]] * count_of(found[2] or "1"), found[3])
            yield Mention(*found.span(), (Range(min(today, other), max(today, other)),), True)
    for found in _named_periods(utterance.conventions).finditer(text):
        month = months[found["month"]] if found["month"] else int(found["quarter"]) * 3
        unit = "month" if found["month"] else "quarter"
        inside = [date(int(found["year"]), month, 1)] if found["year"] else calendar.in_some_year(month, 15)
        if not found["year"] and period_around(today.replace(month=month, day=1), unit) == period_around(today, unit):
            inside = [today]
        dated = (
            found["year"]
            or found["quarter"]
            or utterance.before(found.start(), rf"in|during|from|{UNTIL}|{_FROM}|{_UP_TO}")
        )
        needs: Needs = "nothing" if dated else "name"
        yield Mention(*found.span(), tuple(Range(*period_around(day, unit)) for day in inside), True, needs)
    for found in grammar(r"\b(?:(?<=in\s)|(?<=during\s)|(?<=since\s))(?:19|20)\d\d\b").finditer(text):
        yield Mention(*found.span(), (Range(*period_around(date(int(found[0]), 1, 1), "year")),), True, "question")


@lru_cache(maxsize=256)
def _named_periods(conventions: Conventions) -> re.Pattern[str]:
    months = any_of(conventions.months)
    return grammar(rf"\b(?:(?P<month>{months})|q(?P<quarter>[1-4]))(?:,? (?P<year>(?:19|20)\d\d))?\b")
