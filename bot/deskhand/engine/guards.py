"""Which steps each `retry` guards, and where a ticket has got past it. Worked out once for a procedure."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from deskhand.desk.desk import Desk
from deskhand.desk.procedure import Node, Procedure, RanOut
from deskhand.desk.steps import (
    AskStep,
    CallStep,
    ChooseStep,
    EachStep,
    EscalateStep,
    IfStep,
    QuestionStep,
    RejectStep,
    ResolveStep,
    RetryStep,
    RunStep,
    SetStep,
)


@dataclass(frozen=True, slots=True)
class Guard:
    """`key` stays the same when other steps are edited, so that publishing earns nobody new guesses.

    An attempt is charged on reaching any of `charged_at`, lost for good at `spent_at`, and given back at
    any of `passed_at`.
    """

    key: str
    node: Node
    step: RetryStep
    charged_at: frozenset[int]
    spent_at: int | None
    passed_at: frozenset[int]


@lru_cache(maxsize=4096)
def guards_of(desk: Desk, name: str) -> tuple[Guard, ...]:
    procedure = desk.procedures[name]
    retries = [(node, node.step) for node in procedure.nodes if isinstance(node.step, RetryStep)]
    succeeding = _leading_to(procedure, {node.index for node in procedure.nodes if _is_success(node)})
    guards: list[Guard] = []
    for node, step in retries:
        span = procedure.nodes[procedure.ids[step.retry] : node.index]
        leading = _leading_to(procedure, {node.index})
        counts_ahead = step.within != "ticket" and not node.handles_failure
        charged_at = _guesses(desk, [n for n in span if n.index in leading]) if counts_ahead else set()
        passed_at = {n.index for n in procedure.nodes if n.index in succeeding - leading and not _inside(n, node)}
        if charged_at and not any(
            isinstance(n.step, QuestionStep) for n in procedure.nodes[min(charged_at) : node.index]
        ):
            # The user has no say in which way a result leads, so even an `escalate` beyond the retry is past it.
            passed_at |= {n.index for n in procedure.nodes[node.index :] if not (_inside(n, node) or n.handles_failure)}
        spent_at = _wrong_turn(procedure, span, node, leading, passed_at)
        key = f"{name}/{step.retry}/{sum(guard.step.retry == step.retry for guard in guards)}"
        guards.append(Guard(key, node, step, frozenset(charged_at), spent_at, frozenset(passed_at)))
    return tuple(guards)


def _guesses(desk: Desk, span: list[Node]) -> set[int]:
    """The calls whose results decide the retry; or else the conditions on answers, or else every call."""
    deciding: set[str] = set()
    calls, conditions, every_call = set[int](), set[int](), set[int]()
    asked = {name for node in span if isinstance(node.step, AskStep) for name in node.step.ask}
    for node in reversed(span):
        match step := node.step:
            case IfStep():
                deciding |= step.if_.names
                conditions.add(node.index)
            case AskStep() if step.options:
                deciding |= step.options.names
            case SetStep():
                deciding.update(*(shape.names for name, shape in step.set.items() if name in deciding))
            case CallStep():
                every_call.add(node.index)
                if deciding.intersection(desk.subbots[step.call].outputs):
                    calls.add(node.index)
            case EachStep() if step.into in deciding:
                calls.update(index for index in every_call if index < node.next)
            case RunStep():
                calls.add(node.index)
    return calls | (conditions if deciding & asked else set()) or every_call


def _wrong_turn(
    procedure: Procedure, span: list[Node], retry: Node, leading: set[int], passed_at: set[int]
) -> int | None:
    """The first step after the condition that found the guess wrong. Giving up from there refunds nothing."""
    for node in reversed(span):
        if isinstance(node.step, IfStep) and (_inside(retry, node) or "declined" not in retry.path):
            following = list(_following(procedure, node))
            if passed_at.intersection(following) and (wrong := leading.intersection(following)):
                return wrong.pop()
    return None


def _following(procedure: Procedure, node: Node) -> Iterator[int]:
    step = node.step
    if step == RanOut("pass") and node.parent is not None:
        yield procedure.nodes[node.parent].next
    if isinstance(step, (RanOut, RetryStep, ResolveStep, RejectStep, EscalateStep)):
        return
    yield from node.branches.values()
    ways = 2 if isinstance(step, IfStep) else len(step.options) if isinstance(step, ChooseStep) else None
    if ways is None or sum(keys != ("expired",) for keys in node.branches) < ways:
        yield node.next


def _leading_to(procedure: Procedure, targets: set[int]) -> set[int]:
    # Every link but a retry's goes forwards, so one pass backwards finds them all.
    found = set(targets)
    for node in reversed(procedure.nodes):
        if found.intersection(_following(procedure, node)):
            found.add(node.index)
    return found


def _is_success(node: Node) -> bool:
    return isinstance(node.step, ResolveStep) or node.step in (RanOut("steps"), RanOut("pass"))


def _inside(node: Node, outer: Node) -> bool:
    return node.path[: len(outer.path)] == outer.path
