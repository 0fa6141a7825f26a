"""Working a request into the conditions that a search already has."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import replace

from deskhand.desk.data import as_json, as_text, one_or_list
from deskhand.desk.expressions import Namespace
from deskhand.desk.records import Records, Rule
from deskhand.engine.commands import Search
from deskhand.engine.search.query import ME, Computation, Condition, Pick, Query


def refined(records: Records, query: Query | None, request: Search, scope: Namespace) -> Query:
    """A new search keeps only the mandatory conditions of the last, so that they are not asked for again."""
    held = {condition.column: condition for condition in query.conditions} if query else {}
    if query is None or request.fresh:
        kept = {name: condition for name, condition in held.items() if records.filters[name].mandatory}
        standing = (rule for rule in records.rules if not rule.when)
        held = {condition.column: condition for condition in _of_rules(records, standing, scope)} | kept
    for condition in _asked(records, request, scope):
        earlier = held.get(condition.column)
        held[condition.column] = _after(earlier, condition, adds=request.adds) if earlier else condition
    conditions = in_column_order(
        records, (replace(one, by_exclusion=False) for one in held.values() if not one.is_blank)
    )
    same = query is not None and not request.fresh and conditions == query.conditions
    computation = _computation(query.computation if query else None, request, same=same)
    return Query(conditions, computation, download=request.download, reuse=same)


def _computation(earlier: Computation | None, request: Search, *, same: bool) -> Computation | None:
    if not (asked := request.computation):
        return earlier if request.again or (same and request.download) else None
    # After "top 5", the "total of those" is of five records.
    if earlier and same and asked.figure and not asked.among and (request.of_those or request.again):
        return replace(asked, among=earlier if earlier.limit and not earlier.figure else earlier.among)
    return asked


def in_column_order(records: Records, conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """So that the same filters make the same request, however they were put."""
    return tuple(sorted(conditions, key=lambda condition: list(records.columns).index(condition.column)))


def rules_named(records: Records, request: Search) -> list[Rule]:
    return [rule for rule in records.rules if rule.when and rule.when[0] in request.rules]


def _asked(records: Records, request: Search, scope: Namespace) -> Iterable[Condition]:
    asked: dict[str, Condition] = {}
    for condition in (*_of_rules(records, rules_named(records, request), scope), *request.conditions):
        if earlier := asked.get(condition.column):
            # "Open deals in negotiation" narrows the rule, and "open or won deals" widens it.
            condition = _after(earlier, condition, adds=any(pick not in earlier.picks for pick in condition.picks))
        asked[condition.column] = condition
    return asked.values()


def _after(earlier: Condition, later: Condition, *, adds: bool) -> Condition:
    if later.by_exclusion and (left := tuple(pick for pick in earlier.picks if pick in later.picks)):
        return replace(later, picks=left)
    if later.picks:
        added = (pick for pick in later.picks if pick not in earlier.picks)
        return replace(later, picks=(*earlier.picks, *added)) if adds and not later.by_exclusion else later
    both = later.with_ends_from(earlier)
    return both if _is_possible(both) and not later.is_blank else later


def _is_possible(both: Condition) -> bool:
    low, high = both.min, both.max
    if isinstance(low, (int, Decimal)) and isinstance(high, (int, Decimal)):
        return low < high if both.above or both.below else low <= high
    return low is None or high is None or as_text(low) <= as_text(high)


def _of_rules(records: Records, rules: Iterable[Rule], scope: Namespace) -> Iterator[Condition]:
    for name, shape in (pair for rule in rules for pair in (rule.filters or {}).items()):
        wanted = as_json(shape.value(scope))
        if isinstance(wanted, dict):
            yield Condition(name, min=wanted.get("min"), max=wanted.get("max"))
        else:
            yield Condition(name, tuple(pick_of(records, name, as_text(value)) for value in one_or_list(wanted)))


def pick_of(records: Records, name: str, text: str) -> Pick:
    """`text` is an option's value, a name, or "me"."""
    column = records.columns[name]
    if text in column.options:
        return Pick(column.options[text].label, text)
    if text.casefold() in ("me", "myself") and records.filters[name].me:
        return ME
    return Pick(text, None if column.meta_resolver else text)


def with_user(records: Records, condition: Condition, scope: Namespace) -> Condition:
    """The condition with the user in place of "me"."""
    if ME not in condition.picks or not (me := records.filters[condition.column].me):
        return condition
    own = me.text(scope)
    user = Pick(own, None if records.columns[condition.column].meta_resolver else own, me=True)
    return replace(condition, picks=tuple(user if pick == ME else pick for pick in condition.picks))


def with_picks(query: Query, column: str, old: Iterable[Pick], new: Iterable[Pick]) -> Query:
    """The query with some of a column's picks exchanged for others."""
    gone = list(old)
    held = next((condition.picks for condition in query.conditions if condition.column == column), ())
    picks = (*(pick for pick in held if pick not in gone), *new)
    others = tuple(condition for condition in query.conditions if condition.column != column)
    return replace(query, conditions=(*others, Condition(column, picks)) if picks else others, reuse=False)
