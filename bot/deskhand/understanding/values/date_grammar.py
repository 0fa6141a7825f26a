"""The ways of saying one date: "17th May", "03/04", "last Tuesday", "two weeks ago"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import product

from babel.dates import format_timedelta

from deskhand.understanding.values.calendar import STEPS, Calendar, closest_on, period_around, shifted, working_days_on
from deskhand.understanding.values.conventions import Conventions, any_of
from deskhand.understanding.values.day_names import FEASTS, LAST_ABROAD, MORNING, NAMED_DAYS
from deskhand.understanding.values.mention import Mention, Needs, distinct, grammar
from deskhand.understanding.values.utterance import Utterance

COUNT = r"\d{1,4}|an?|(?:a )?couple(?: of)?"
_START = r"(?<![\w$€£#/])(?<!\d[.,:])"
END = r"(?!\w|[.,:/]\d)"
TH = r"st|nd|rd|th|er|º"
NOT_A_DAY = r"(?! ?(?:[ap]\.?m\b|o'?clock|uhr\b|%|k\b|of (?:us|them)|people))"
_AFTER_A_MONTH = r"(?:\.|,(?= ?\d\d?(?:st|nd|rd|th|, \d{4})))?"
_UNIT = r"day|night|week|wk|fortnight|month|year|yr"
LENGTH = rf"(?:{COUNT}) ?(?:{_UNIT})s?(?:,? (?:and )?(?:{COUNT}) ?(?:{_UNIT})s?){{0,2}}"
# "2000 points" after a date is not its year.
_YEAR = (
    r"(?:\.?,? ?(?:of |del? |in |-|/)?(?P<year>(?:19|20)\d\d|'\d\d|(?<=[^\W\d][-/])\d\d"
    r"|(?<=[^\W\d]\s)[4-9]\d(?=[.!]?$))"
    r"(?! (?!thanks|cheers|works|suits|sounds|seems|this|perhaps)(?:[a-z]{3,}s|pts)\b(?! ?:? ?\d))"
    r"|,? (?:of )?(?P<years_on>last|this|next) year)?"
)
_AFTER_A_DAY = (
    r"(?= ?(?:$|[^\w\s]|\d|(?:at|please|pls|and|or|to|for|if|then|i|we|is|was|would|works|in|around|but|not|thanks"
    r"|until|till|through|instead|under|with|on|onwards?|will|should|could|can|sounds|suits|seems|as|so|because"
    r"|since|when|that|which|from|by|after|before|thank|thx|ok|okay|it|my|you|too|now|maybe|do|does|looks)\b))"
)


@dataclass(frozen=True, slots=True)
class _Words:
    """What a rule matched, and what it takes to read it."""

    found: re.Match[str]
    utterance: Utterance
    calendar: Calendar

    def __getitem__(self, group: str) -> str:
        words = self.found[group] if group in self.found.re.groupindex else None
        return " ".join(words.split()) if words else ""

    @property
    def weekday(self) -> int | None:
        conventions, name = self.utterance.conventions, self["weekday"]
        return conventions.weekdays.get(name, conventions.short_weekdays.get(name))

    def mean(self, days: Sequence[date], *, interpreted: bool = True, needs: Needs = "nothing") -> Mention[date]:
        return on_weekday(Mention(*self.found.span(), distinct(days), interpreted, needs), self.weekday)


_Rule = Callable[[_Words], Mention[date]]
_Rules = list[tuple[str, _Rule]]


def on_weekday(mention: Mention[date], weekday: int | None) -> Mention[date]:
    """Where a weekday does not match its date, either may be the slip."""
    if weekday is None:
        return mention
    matching = [day for day in mention.readings if day.weekday() == weekday]
    return mention.reading(matching or (one for day in mention.readings for one in (day, closest_on(weekday, day))))


def count_of(written: str) -> int:
    return int(written) if written.isdigit() else 2 if "couple" in written else 1


def single_dates(utterance: Utterance, calendar: Calendar) -> Iterator[Mention[date]]:
    """Every match of every rule, overlapping or not."""
    text = utterance.text
    for pattern, rule in (one for cue, rules in _rules(utterance.conventions) if cue.search(text) for one in rules):
        for found in pattern.finditer(text):
            try:
                yield rule(_Words(found, utterance, calendar))
            except ValueError, OverflowError:
                yield Mention(*found.span(), ())


@lru_cache(maxsize=256)
def _rules(conventions: Conventions) -> list[tuple[re.Pattern[str], list[tuple[re.Pattern[str], _Rule]]]]:
    """The rules in groups, each after a cue: something that is quick to look for, and that all its matches hold."""
    weekday = rf"(?P<weekday>{any_of({**conventions.weekdays, **conventions.short_weekdays})})"
    on = rf"(?:{weekday}\.?,? (?:the |den |le )?)?"
    month = rf"(?P<month>(?!may (?:be|have|not|i|we)\b)(?:{any_of(conventions.months)}))"
    whole_month = rf"{month}{_YEAR}(?![.,]? ?(?:the )?\d)"
    step = "last|this|next"
    which = rf"(?:(?P<which>{step}|(?:this )?(?:past|coming)|previous) )?"
    edge = "(?P<edge>start|beginning|end|1st day|last day) of"
    hours = rf"(?P<count>{COUNT}) ?(?P<unit>hour|hr|minute|min)s?"
    length = rf"(?:(?P<or>\d\d?) ?(?:or|to|-) ?)?(?P<length>{LENGTH})"
    named = NAMED_DAYS["en"] | NAMED_DAYS.get(conventions.language, {})
    feasts = any_of(FEASTS).replace("s ", "'?s ")
    short = r"[/.]" if conventions.dotted_dates else "/"
    with_digits: _Rules = [
        (
            rf"{on}(?P<day>\d\d?)(?: ?(?:{TH})|\.)? ?(?:(?:day )?of |de |-|/|(?<=[thd]), ?)?{month}{_YEAR}",
            _by_month_name,
        ),
        (rf"{on}{month}{_AFTER_A_MONTH} ?(?:the |-)?(?P<day>\d\d?)(?:{TH})?{NOT_A_DAY}{_YEAR}", _by_month_name),
        (rf"{on}(?P<year>\d{{4}})(?:[-/.年] ?)(?P<a>\d\d?)(?:[-/.月] ?)(?P<b>\d\d?)(?:日|t(?=\d)\S+)?", _year_first),
        (
            rf"{on}(?P<a>\d\d?)(?P<mark>[-/.]|\x20/\x20)(?P<b>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)(?!-\d\d\d)",
            _in_digits,
        ),
        (rf"{on}(?P<a>\d\d?)(?:{short}(?P<b>\d\d?)| (?P<c>\d\d?) (?P<year>(?:19|20)\d\d))", _in_digits),
        (rf"{on}(?P<day>\d\d?)(?:{TH})(?: (?:of )?(?:the )?(?P<step>{step}|the) month|{_AFTER_A_DAY})", _day_of_month),
        (rf"(?P<step>{step}) month,? (?:on )?the (?P<day>\d\d?)(?:{TH}){_AFTER_A_DAY}", _day_of_month),
        (rf"in {month},? on the (?P<day>\d\d?)(?:{TH}){_AFTER_A_DAY}", _by_month_name),
        (r"(?:in|within) (?P<count>\d{1,3}) (?:business|working|work) days?", _working_days),
    ]
    by_name: _Rules = [
        (rf"(?P<name>{any_of(named)})(?:'?s)?", partial(_named, named)),
        (r"(?:right |just )?now", lambda words: words.mean([words.calendar.today], needs="name")),
        (rf"(?<!merry\s)(?<!happy\s)(?P<name>{feasts}){_YEAR}", _feast),
    ]
    by_distance: _Rules = [
        (rf"{length} (?:ago|back)", partial(_away, -1)),
        (rf"(?:in|within|after) (?:about |around )?{length}", partial(_away, 1)),
        (rf"(?:in )?(?P<length>{LENGTH})'? (?:(?:away )?from now|time|later)", partial(_away, 1)),
        (rf"{hours} ago", partial(_hours_away, -1)),
        (rf"in {hours}(?! ago)", partial(_hours_away, 1)),
    ]
    by_weekday: _Rules = [
        (rf"(?P<nth>[1-5](?:{TH})|last) {weekday} (?:of|in) (?:{month}{_YEAR}|(?P<step>{step}|the) month)", _nth),
        (rf"{which}{weekday}(?P<far> before last| after next)?", _weekday),
        (rf"(?P<step>{step}) week(?:'s)?,? (?:on )?{weekday}", _weekday_of_week),
        (rf"{weekday},? (?:of )?(?P<step>{step}) week", _weekday_of_week),
    ]
    by_edge: _Rules = [
        (rf"{edge} (?:(?:the )?(?P<step>{step}|the) )?(?P<unit>month|quarter|year)", _edge),
        (rf"{edge} {month}{_YEAR}", _edge),
        (rf"(?P<edge>since|from|until|till) (?:{whole_month}|(?P<step>{step}) (?P<unit>month|year))", _bound),
    ]
    cued = [
        (r"\d", with_digits),
        (rf"{any_of(named)}|now|{feasts}", by_name),
        (f"{_UNIT}|hour|hr|min", by_distance),
        (weekday, by_weekday),
        (r"of |since|from|til", by_edge),
        (r"\d", list(_own_distances(conventions))),
    ]
    return [
        (grammar(cue), [(grammar(f"{_START}(?:{pattern}){END}"), rule) for pattern, rule in rules])
        for cue, rules in cued
    ]


def _own_distances(conventions: Conventions) -> Iterator[tuple[str, _Rule]]:
    """The locale's words for "3 days ago" and "in 3 days"."""
    if conventions.language == "en":
        return
    spell = partial(format_timedelta, add_direction=True, locale=conventions.locale)
    for (unit, days), sign in product({"day": 1, "week": 7, "month": 30, "year": 365}.items(), (-1, 1)):
        samples = (" ".join(spell(timedelta(sign * count * days)).lower().split()) for count in (1, 2, 3))
        for sample in {re.sub(r"\d+", "0", sample) for sample in samples if re.search(r"\d", sample)}:
            yield any_of([sample]).replace("0", r"(?P<count>\d{1,4})"), partial(_counted, sign, unit)


def _counted(sign: int, unit: str, words: _Words) -> Mention[date]:
    return words.mean([shifted(words.calendar.today, sign * int(words["count"]), unit)])


def _in_year(words: _Words, month: int, day: int) -> list[date]:
    if words["year"]:
        return [date(words.calendar.full_year(words["year"]), month, day)]
    if words["years_on"]:
        return [date(words.calendar.today.year + STEPS[words["years_on"]], month, day)]
    return words.calendar.in_some_year(month, day, words.weekday)


def _by_month_name(words: _Words) -> Mention[date]:
    days = _in_year(words, words.utterance.conventions.months[words["month"]], int(words["day"]))
    return words.mean(days, interpreted=len(words["year"]) != 4)


def _feast(words: _Words) -> Mention[date]:
    """Christmas alone is as often the season."""
    days = words.mean(_in_year(words, *FEASTS[words["name"].replace("'", "")]))
    return replace(days, needs="name") if words["name"].endswith("mas") else days


def _working_days(words: _Words) -> Mention[date]:
    return words.mean([working_days_on(words.calendar.today, int(words["count"]))])


def _nth(words: _Words) -> Mention[date]:
    """As in "the first Monday of April"."""
    days = []
    for first, last in _periods(words):
        month = (first + timedelta(days=offset) for offset in range(last.day))
        named = [day for day in month if day.weekday() == words.weekday]
        days += named[-1:] if words["nth"] == "last" else named[int(words["nth"][0]) - 1 :][:1]
    return words.mean(days)


def _year_first(words: _Words) -> Mention[date]:
    return words.mean([date(int(words["year"]), int(words["a"]), int(words["b"]))], interpreted=False)


def _in_digits(words: _Words) -> Mention[date]:
    conventions = words.utterance.conventions
    first, second = int(words["a"]), int(words["b"] or words["c"])
    needs: Needs = "nothing" if words["mark"] or words["weekday"] else "name" if words["c"] else "question"
    if conventions.year_first and len(words["year"]) == 2:
        return words.mean([date(words.calendar.full_year(f"{first:02}"), second, int(words["year"]))])
    day, month = (first, second) if conventions.day_first else (second, first)
    if month > 12:
        day, month = month, day
    interpreted = len(words["year"]) != 4 or (day <= 12 and day != month)
    return words.mean(_in_year(words, month, day), interpreted=interpreted, needs=needs)


def _day_of_month(words: _Words) -> Mention[date]:
    day = int(words["day"])
    if words["step"] not in ("", "the"):
        return words.mean([shifted(words.calendar.today, STEPS[words["step"]], "month").replace(day=day)])
    before = partial(words.utterance.before, words.found.start())
    plain = words["weekday"] or before("on the")
    needs: Needs = "nothing" if plain else "question" if before("the|on|for|from|next|this") else "name"
    return words.mean([] if before("an?|1") else words.calendar.in_some_month(day, words.weekday), needs=needs)


def _named(offsets: dict[str, int], words: _Words) -> Mention[date]:
    if words["name"] in ("morgen", "mañana") and words.utterance.before(words.found.start(), MORNING):
        return words.mean([])
    return words.mean([shifted(words.calendar.today, offsets[words["name"]], "day")])


def moved(day: date, length: str, sign: int) -> date:
    for count, unit in grammar(rf"({COUNT}|the|^) ?({_UNIT})").findall(length):
        day = shifted(day, sign * count_of(count), unit)
    return day


def _away(sign: int, words: _Words) -> Mention[date]:
    lengths = [words["length"]]
    if words["or"]:
        lengths.insert(0, re.sub(r"\d+", words["or"], words["length"], count=1))
    days = [moved(words.calendar.today, length, sign) for length in lengths]
    # "Not in 3 weeks" looks back, and "after 3 days" may count from anything.
    unanchored = words.found[0].startswith("after") or words.found[0].endswith("later")
    unanchored = unanchored or (sign > 0 and words.calendar.lean == "past")
    partial_length = words.utterance.after(words.found.end(), "and a half")
    return replace(words.mean([] if partial_length else days), doubtful=unanchored)


def _hours_away(sign: int, words: _Words) -> Mention[date]:
    minutes = count_of(words["count"]) * (60 if words["unit"].startswith("h") else 1)
    return words.mean([(words.utterance.now + timedelta(minutes=sign * minutes)).date()])


def _weekday(words: _Words) -> Mention[date]:
    calendar, weekday, which = words.calendar, words.weekday or 0, words["which"].removeprefix("this ")
    start, end = words.found.span()
    if words.utterance.before(start, rf"every|each|\d(?:{TH})") or words.utterance.after(end, "of|before|after"):
        return words.mean([], needs="question")
    if words["far"]:
        back = words["far"] == "before last"
        days = [shifted(calendar.previous(weekday) if back else calendar.following(weekday), -1 if back else 1, "week")]
    elif which in ("last", "past", "previous") or _is_last_abroad(words):
        days = [calendar.previous(weekday)]
    elif which == "next":
        days = [calendar.following(weekday), calendar.in_week(weekday, 1)]
    elif which == "coming":
        days = [calendar.following(weekday)]
    elif which == "this" and weekday == calendar.today.weekday():
        days = [calendar.today]
    elif which == "this" and not calendar.lean:
        days = [calendar.following(weekday), calendar.in_week(weekday, 0)]
    else:
        days = calendar.in_some_week(weekday)
    # Short names such as "sat" and "sun" are words too.
    if which or words["weekday"] in words.utterance.conventions.weekdays:
        return words.mean(days)
    dated = words.utterance.before(start, "on|by|for|until") or words.utterance.after(end, r"at \d+|\d+ ?[ap]m")
    return words.mean(days, needs="question" if dated else "name")


def _is_last_abroad(words: _Words) -> bool:
    start, end = words.found.span()
    return bool(words.utterance.before(start, LAST_ABROAD) or words.utterance.after(end, LAST_ABROAD))


def _weekday_of_week(words: _Words) -> Mention[date]:
    return words.mean([words.calendar.in_week(words.weekday or 0, STEPS[words["step"]])])


def _edge(words: _Words) -> Mention[date]:
    return words.mean([ends[words["edge"] in ("end", "last day", "until", "till")] for ends in _periods(words)])


def _bound(words: _Words) -> Mention[date]:
    """Spending "since April" counts from its first day, but "I haven't played since April" names no day."""
    unclear = grammar(r"n'?t\b|\b(?:not|no|never|cannot)\b").search(words.utterance.text)
    lean = "past" if words["edge"] == "since" else words.calendar.lean
    edge = _edge(replace(words, calendar=replace(words.calendar, lean=lean)))
    return replace(edge, readings=() if unclear else edge.readings, needs="question")


def _periods(words: _Words) -> list[tuple[date, date]]:
    unit = words["unit"] or "month"
    if words["month"]:
        inside = _in_year(words, words.utterance.conventions.months[words["month"]], 28)
    else:
        inside = [shifted(words.calendar.today, STEPS[words["step"] or "this"], unit)]
    return [period_around(day, unit) for day in inside]
