"""Charging, giving back and running out of attempts."""

from deskhand.desk.procedure import Node
from deskhand.desk.steps import AskStep, RetryStep
from deskhand.engine.escalation import escalate
from deskhand.engine.guards import Guard, guards_of
from deskhand.engine.journal import go_back, mark_at
from deskhand.engine.scope import is_sensitive
from deskhand.engine.state import Place, Ticket, Trouble
from deskhand.engine.turn import Turn
from deskhand.messages.text import MASK

MOST_FAILED_ATTEMPTS = 20


def may_take(turn: Turn, ticket: Ticket, node: Node, guards: tuple[Guard, ...]) -> bool:
    """Settle attempts on reaching a step. False means a lockout, and the ticket has been sent elsewhere."""
    for guard in guards:
        if node.index in guard.passed_at:
            _give_back(turn, ticket, guard.key)
            if guard.key in ticket.attempts:
                ticket.attempts = {key: tries for key, tries in ticket.attempts.items() if key != guard.key}
        elif node.index in guard.charged_at and guard.key not in ticket.charged:
            if _used(turn, ticket, guard) >= guard.step.attempts:
                reason = f"Lockout: this person had used all {guard.step.attempts} attempts, so nothing was checked."
                turn.note(ticket, reason)
                _exhaust(turn, ticket, guard, reason)
                return False
            _charge(turn, ticket, guard)
        if node.index == guard.spent_at and guard.key in ticket.charged:
            ticket.charged[guard.key] = False
    return True


def take_retry(turn: Turn, ticket: Ticket, node: Node, step: RetryStep) -> None:
    guard = next(guard for guard in guards_of(turn.desk(ticket), ticket.at.procedure) if guard.node is node)
    if guard.key not in ticket.charged:
        _charge(turn, ticket, guard)
    index = mark_at(ticket, _target(turn, ticket, guard))
    ticket.failed_attempts = [*ticket.failed_attempts[1 - MOST_FAILED_ATTEMPTS :], _answers(turn, ticket, index)]
    if _used(turn, ticket, guard) >= step.attempts:
        _exhaust(turn, ticket, guard, f"No attempts left: all {step.attempts} failed.")
    elif index is None or index < ticket.sealed:
        escalate(turn, ticket, f"The retry at {node.at} cannot go back: a write was sent, or its step was not taken.")
    else:
        if step.say:
            turn.say(ticket, turn.render(ticket, step.say))
        elif not turn.has_spoken(ticket):
            turn.tell(ticket, "trying_again")
        go_back(ticket, index, keep_answers=False)


def give_all_back(turn: Turn, ticket: Ticket) -> None:
    for key in list(ticket.charged):
        _give_back(turn, ticket, key)


def grant_fresh_attempts(turn: Turn, ticket: Ticket, procedure: str) -> None:
    desk = turn.desk(ticket)
    keys = {guard.key for used in desk.with_those_it_runs(procedure) for guard in guards_of(desk, used.name)}
    turn.conversation.attempts = {key: ends for key, ends in turn.conversation.attempts.items() if key not in keys}
    ticket.attempts, ticket.charged = {}, {}


def _used(turn: Turn, ticket: Ticket, guard: Guard) -> int:
    if guard.step.within == "ticket":
        return ticket.attempts.get(guard.key, 0)
    return len(_counting(turn, guard))


def _counting(turn: Turn, guard: Guard) -> list[float]:
    return [end for end in turn.conversation.attempts.get(guard.key, ()) if end > turn.now]


def _charge(turn: Turn, ticket: Ticket, guard: Guard) -> None:
    if guard.step.within == "ticket":
        ticket.attempts = ticket.attempts | {guard.key: _used(turn, ticket, guard) + 1}
        return
    _keep(turn, guard.key, [*_counting(turn, guard), turn.now + guard.step.within])
    ticket.charged[guard.key] = True


def _give_back(turn: Turn, ticket: Ticket, key: str) -> None:
    if ticket.charged.pop(key, False):
        _keep(turn, key, turn.conversation.attempts.get(key, [])[:-1])


def _keep(turn: Turn, key: str, ends: list[float]) -> None:
    attempts = turn.conversation.attempts | {key: ends}
    turn.conversation.attempts = {key: ends for key, ends in attempts.items() if ends and ends[-1] > turn.now}


def _exhaust(turn: Turn, ticket: Ticket, guard: Guard, reason: str) -> None:
    ticket.charged = {}
    ticket.trouble = Trouble(reason, _target(turn, ticket, guard))
    if (exhausted := guard.node.branches.get(("exhausted",))) is None:
        escalate(turn, ticket, reason)
    else:
        ticket.go_to(exhausted)


def _target(turn: Turn, ticket: Ticket, guard: Guard) -> Place:
    return Place(ticket.at.procedure, turn.procedure(ticket).ids[guard.step.retry])


def _answers(turn: Turn, ticket: Ticket, index: int | None) -> str:
    """What the user answered on this attempt, for staff."""
    steps = (earlier.place.within(turn.desk(ticket)).step for earlier in ticket.marks[index:])
    names = dict.fromkeys(name for step in steps if isinstance(step, AskStep) for name in step.ask)
    lines = []
    for name in filter(ticket.fields.__contains__, names):
        field, value = turn.field(ticket, name), ticket.fields[name]
        shown = MASK if is_sensitive(turn.desks, ticket, name) else value.shown or field.show(value.data)
        lines.append(f"{field.title(name)}: {shown}")
    return ", ".join(lines) or "Tried again"
