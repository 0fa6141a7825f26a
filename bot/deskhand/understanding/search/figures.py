"""What a request wants worked out: "the total", "how many per stage", "top 3 owners by amount"."""

import re

from deskhand.desk.records import RANGES
from deskhand.engine.search.query import Computation, Figure
from deskhand.understanding.search.words import Words
from deskhand.understanding.values.mention import grammar

MOST_RANKED = 10_000

_FIGURES: dict[Figure, str] = {
    "count": r"how many(?: in total)?|(?:total )?number of|(?:total )?count(?: of)?",
    "average": r"average|avg|mean",
    "sum": r"(?:sum )?total(?:l?ed)?|sum(?: up)?|add(?: them| those| these| it)? up|altogether"
    r"|how much(?: (?:is|are|was|were) (?:that|it|they|these|those) worth)?",
    "minimum": r"minimum|min(?! ?[$€£\d])",
    "maximum": r"maximum|max(?! ?[$€£\d])",
}
_LOW = r"bottom|smallest|lowest|cheapest|fewest"
_HIGH = r"top|biggest|largest|highest"
_EARLY, _LATE = r"earliest|oldest|soonest", r"latest|newest|most recent"
_RANK = rf"(?:(?P<before>\d{{1,5}})\W* )?(?P<way>{_LOW}|{_HIGH}|{_EARLY}|{_LATE})(?: (?P<after>\d{{1,5}}))?"
_PER = r"(?:(?:(?:group(?:ed)?|broken down|break(?: it| them)? ?down|split)(?: them| it)? )?by|per|(?:for|in) each) "
# What may follow the column in "by owner", where "by Owner A" names someone.
_AFTER_A_GROUP = r"(?= ?(?:$|[,.;?!])| (?:for|in|with|and|this|last|next|where|that|over|under|by|of|please|only)\b)"


def read_computation(words: Words) -> Computation | None:
    if sorted_by := _sorting(words):
        return sorted_by
    group_by = _grouping(words)
    asked = ((figure, found) for figure, pattern in _FIGURES.items() for found in words.find(pattern))
    figure, found = next(asked, (None, None))
    names = words.records.of_type(*RANGES) if figure in ("minimum", "maximum") else words.records.of_type("number")
    column = _measured(words, found, names) if found and figure != "count" else ""
    if found and (column or figure == "count") and not _is_a_value(words, found):
        words.take(found.span())
    else:
        figure, column = None, ""
    if ranking := _ranking(words, figure, column, group_by):
        return ranking
    return Computation(figure or "count", column, group_by) if figure or group_by else None


def _is_a_value(words: Words, found: re.Match[str]) -> bool:
    """As in "highest priority", where Highest is an option."""
    options = (option.label for column in words.records.columns.values() for option in column.offered.values())
    return found[0] in map(str.lower, options)


def _named(words: Words, names: list[str], lead: str = "", tail: str = "") -> str:
    return next((name for name in names if words.take_first(f"{lead}{words.column(name)}{tail}")), "")


def _sorting(words: Words) -> Computation | None:
    lead = "(?:sort|order|rank)(?:ed)?(?: them| these| those| it)? by "
    if not (column := _named(words, words.records.of_type(*RANGES), lead)):
        return None
    way = words.take_first(
        rf"(?P<up>asc(?:ending)?|(?:{_LOW}|{_EARLY}) 1st\W*)|desc(?:ending)?|(?:{_HIGH}|{_LATE}) 1st\W*"
    )
    return Computation(
        column=column, ascending=bool(way["up"]) if way else words.records.columns[column].type == "date"
    )


def _grouping(words: Words) -> str:
    records = words.records
    if not grammar(_PER, "|each ").search(words.text):
        return ""
    groups = [name for name in records.columns if name not in records.of_type("number")]
    if name := _named(words, groups, _PER, _AFTER_A_GROUP) or _named(words, groups, "each "):
        return name
    days = records.of_type("date")
    return days[0] if len(days) == 1 and words.take_first(f"{_PER}month") else ""


def _measured(words: Words, found: re.Match[str], names: list[str]) -> str:
    """The column named just after, or else the only one that it can be."""
    for name in names:
        if named := words.utterance.after(found.end(), rf"(?:(?:of|by|the|their|{words.noun}) )*{words.column(name)}"):
            words.take(named.span())
            return name
    likely = [name for name in names if words.records.columns[name].type == "number"] or names
    return likely[0] if len(likely) == 1 else _named(words, likely)


def _ranking(words: Words, figure: Figure | None, column: str, per: str) -> Computation | None:
    """`per` is the grouping that was asked for. In "top 3 owners", the ranking brings its own."""
    found, records = next(words.find(_RANK), None), words.records
    if not found or _is_a_value(words, found):
        return None
    by_day = bool(re.fullmatch(f"{_EARLY}|{_LATE}", " ".join(found["way"].split())))
    ascending, number = bool(re.fullmatch(f"{_LOW}|{_EARLY}", found["way"])), found["before"] or found["after"]
    groups = [] if by_day else [name for name in records.columns if name not in records.of_type(*RANGES)]
    own = next((name for name in groups if words.utterance.after(found.end(), words.column(name))), "")
    group_by, in_each = per or own, per and not own and (by_day or words.utterance.after(found.end(), words.noun))
    # Neither "the top 3 deals per owner" nor "how many of the top 10" can be worked out.
    if (in_each and (number or figure)) or (figure == "count" and not group_by):
        return None
    names = records.of_type("date" if by_day else "number")
    measure = (column if group_by else "") or _named(words, names, "by (?:total )?") or _measured(words, found, names)
    if not (measure or (group_by and not in_each)) or not words.take_unless_negated(found.span()):
        return None
    if in_each:
        return Computation("minimum" if ascending else "maximum", measure, per)
    if own:
        words.take_first(words.column(own))
    several = words.utterance.after(found.end(), r"\w+s")
    limit = min(int(number or (5 if several else 1)), MOST_RANKED) or 1
    if not group_by:
        ranking = Computation(column=measure, limit=limit, ascending=ascending)
        return Computation(figure, column, among=ranking) if figure else ranking
    figure = figure or ("sum" if measure else "count")
    return Computation(figure, "" if figure == "count" else measure, group_by, limit, ascending)
