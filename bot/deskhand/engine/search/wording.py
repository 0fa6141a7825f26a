"""How a search's conditions, results and sample requests are put into words."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, zip_longest

from deskhand.desk.data import as_text
from deskhand.desk.records import SELECTS, Column, Records
from deskhand.engine.search.query import Computation, Condition, Found, Query
from deskhand.engine.turn import Turn
from deskhand.engine.wording import Fenced
from deskhand.messages.text import Marked, literal, plain, secret


def shown_number(column: Column, number: int | Decimal) -> str:
    size = Decimal(number).copy_abs()
    cents = "0" if column.prefix and size.as_tuple().exponent == -1 else ""
    return f"{'-' if number < 0 else ''}{column.prefix}{size:,f}{cents}"


def sample_requests(records: Records) -> list[str]:
    """The admin's own, then some for each filter. Each can be read with no model."""
    made = zip_longest(*(_samples_of(records, name) for name in records.filters))
    whole = (f"All {records.called[0]}", f"How many {records.called[0]}?")
    return list(dict.fromkeys(filter(None, (*records.samples, *chain.from_iterable(made), *whole))))


def _samples_of(records: Records, name: str) -> Iterator[str]:
    column, title, noun = records.columns[name], records.title(name).lower(), records.called[0]
    subject = noun[:1].upper() + noun[1:]
    if name == records.personal:
        yield f"My {noun}"
    elif column.type in SELECTS and (labels := [option.label for option in column.offered.values()]):
        yield f"{subject} with {title} {labels[0]}"
        if len(labels) > 1 and records.filters[name].many:
            yield f"{subject} with {title} {labels[0]} or {labels[1]}"
    elif column.type == "date":
        yield f"{subject} with {title} this month"
    elif column.type == "number":
        yield f"{subject} with {title} over 1000"
        yield f"{subject} with {title} between 10 and 50000"


def not_understood(turn: Turn, unread: tuple[str, ...]) -> Marked:
    return turn.words("search_unread", parts=", ".join(f"“{part}”" for part in unread))


def results_text(turn: Turn, records: Records, query: Query, found: Found, unread: tuple[str, ...]) -> Marked:
    """What was found is fenced as a secret: only the person who asked may see it."""
    source = (
        f"{literal(records.icon)} **{literal(records.source)}**" if records.icon else f"**{literal(records.source)}**"
    )
    count = Fenced(secret(found.shown_count))
    heading = turn.words("search_found" if found.count else "search_none", records=records.called[0], count=count)
    applied = "; ".join(_condition(turn, records, condition) for condition in query.conditions)
    lines = [f"{source} · {heading}", turn.words("search_filters" if applied else "search_no_filters", filters=applied)]
    if unread:
        lines.append(not_understood(turn, unread))
    if found.count and query.computation:
        lines += _computed(turn, records, query, found)
    if found.partial:
        lines.append(turn.words("search_partial", count=f"{found.count:,}"))
    if found.table and len(found.table.rows) < found.listed:
        last = query.offset + len(found.table.rows)
        lines.append(turn.words("search_showing", first=query.offset + 1, last=last))
    return "\n".join(lines)


def _computed(turn: Turn, records: Records, query: Query, found: Found) -> Iterator[Marked]:
    asked = query.computation
    assert asked is not None
    label = records.title(asked.column) if asked.column else ""
    what = _named(turn, records, asked)
    if asked.among:
        yield turn.words("search_among", count=asked.among.limit, order=_named(turn, records, asked.among))
    if asked.group_by:
        yield turn.words("search_grouped", what=what, label=records.title(asked.group_by))
    elif found.figure:
        yield turn.words("search_figure", what=what, value=Fenced(secret(found.figure)))
    elif not asked.figure:
        yield literal(what)
    if found.blanks:
        yield turn.words("search_blanks", count=f"{found.blanks:,}", label=label)


def _named(turn: Turn, records: Records, asked: Computation) -> str:
    key = f"search_{asked.figure or ('lowest' if asked.ascending else 'highest')}"
    return plain(turn.words(key, label=records.title(asked.column) if asked.column else ""))


def _condition(turn: Turn, records: Records, condition: Condition) -> str:
    column = records.columns[condition.column]
    low, high = (
        shown_number(column, end) if isinstance(end, (int, Decimal)) else None if end is None else as_text(end)
        for end in (condition.min, condition.max)
    )
    if condition.picks:
        *others, last = (pick.label for pick in condition.picks)
        wanted = plain(turn.words("search_any_of", others=", ".join(others), last=last)) if others else last
    elif low and high and not (condition.above or condition.below):
        wanted = low if low == high else plain(turn.words("search_between", min=low, max=high))
    else:
        ends = ((low, "over" if condition.above else "from"), (high, "under" if condition.below else "up_to"))
        wanted = ", ".join(plain(turn.words(f"search_{key}", min=low, max=high)) for end, key in ends if end)
    return f"{records.title(condition.column)}: {wanted}"
