"""Staff changing fields, and giving a ticket back to the bot."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from deskhand.desk.data import as_text
from deskhand.desk.desk import Desk
from deskhand.desk.expressions import ExpressionError
from deskhand.desk.field import InvalidValue
from deskhand.desk.steps import CallStep, ConfirmStep
from deskhand.engine.attempts import grant_fresh_attempts
from deskhand.engine.calls import WRITES
from deskhand.engine.journal import call_marks, go_back, mark, mark_at, mark_that_asked, write_field
from deskhand.engine.staff.actions import Edit
from deskhand.engine.state import Ticket, Value
from deskhand.engine.turn import Turn
from deskhand.errors import DeskhandError
from deskhand.messages.address import User


class Refusal(DeskhandError):
    """Why a staff action cannot be done, and what to do instead."""


def last_call(desk: Desk, ticket: Ticket) -> tuple[int, CallStep] | None:
    """The mark and step of the last call, unless going on from it would repeat a later write."""
    calls = call_marks(desk, ticket)
    if not calls:
        return None
    index, step = calls[-1]
    # The marks of a finished pass or identification are gone, so a write may have been sent since the last mark.
    is_last_write = index == ticket.sealed - 1 and ticket.last_write_at == ticket.marks[index].place
    return (index, step) if index >= ticket.sealed or is_last_write else None


def edit(turn: Turn, ticket: Ticket, actor: User, action: Edit) -> None:
    fields = turn.desk(ticket).procedures[ticket.procedure].fields if ticket.procedure else {}
    if action.field not in fields or fields[action.field].type == "data":
        editable = ", ".join(name for name, field in fields.items() if field.type != "data") or "none"
        raise Refusal(f'#{ticket.id} has no field "{action.field}" to edit. Its fields are: {editable}.')
    value = _staff_value(turn, ticket, actor, action.field, action.value)
    ticket.escalation = replace(ticket.with_staff, edited=(*ticket.with_staff.edited, action.field))
    write_field(ticket, action.field, value)
    ticket.confirmed = False


def _marks_that_drew_on(desk: Desk, ticket: Ticket, name: str) -> Iterator[int | None]:
    yield mark_that_asked(desk, ticket, name)
    for index, earlier in enumerate(ticket.marks):
        step = earlier.place.within(desk).step
        if isinstance(step, ConfirmStep) or (isinstance(step, CallStep) and name in desk.subbots[step.call].inputs):
            yield index


def try_again(turn: Turn, ticket: Ticket) -> None:
    escalation, last = ticket.with_staff, last_call(turn.desk(ticket), ticket)
    retry_from = ticket.trouble and ticket.trouble.retry_to and mark_at(ticket, ticket.trouble.retry_to)
    drew_on = (index for name in escalation.edited for index in _marks_that_drew_on(turn.desk(ticket), ticket, name))
    if stale := [index for index in drew_on if index is not None and index >= ticket.sealed]:
        _go_back(ticket, min(stale), keep_answers=True)
    elif escalation.at_step and ticket.place:
        ticket.misses = 0
    elif isinstance(retry_from, int):
        _go_back(ticket, retry_from, keep_answers=False)
    elif last:
        _go_back(ticket, last[0], keep_answers=True)
    else:
        raise Refusal(f"The bot has no call to try again on #{ticket.id}. Resolve or reject it instead.")
    grant_fresh_attempts(turn, ticket, ticket.procedure or "")
    _reopen(turn, ticket)


def fill_in(turn: Turn, ticket: Ticket, actor: User, results: Mapping[str, str]) -> None:
    desk = turn.desk(ticket)
    if not (last := last_call(desk, ticket)):
        raise Refusal(f"#{ticket.id} has no call whose results could be filled in.")
    index, step = last
    outputs = desk.subbots[step.call].outputs
    given = {name: text for name, text in results.items() if text.strip()}
    if set(given) - set(outputs) or (outputs and not given):
        raise Refusal(f"Fill in the results of {step.call}: {', '.join(outputs) or 'it has none'}.")
    earlier = (desk.subbots[other.call].inputs for _, other in call_marks(desk, ticket)[:-1])
    if stale := sorted(set(ticket.with_staff.edited) & set[str]().union(*earlier)):
        raise Refusal(f"An earlier call used the old {stale[0]}. Hand back with Try again, so that it is checked anew.")
    values = {name: _staff_value(turn, ticket, actor, name, text) for name, text in given.items()}
    _go_back(ticket, index, keep_answers=True, past_a_write=True)
    mark(ticket)
    # Going on from after a write says that it has happened, whoever did it.
    if desk.subbots[step.call].effect in WRITES:
        ticket.sealed, ticket.last_write_at = len(ticket.marks), ticket.at
    for name in outputs:
        write_field(ticket, name, values.get(name))
    ticket.go_to(turn.node(ticket).next)
    _reopen(turn, ticket)


def _go_back(ticket: Ticket, index: int, *, keep_answers: bool, past_a_write: bool = False) -> None:
    if index < ticket.sealed and not past_a_write:
        raise Refusal("That would repeat a write that has been sent. Hand back with Fill in results, or resolve it.")
    edits = {name: ticket.fields.get(name) for name in ticket.with_staff.edited}
    go_back(ticket, index, keep_answers=keep_answers)
    for name, value in edits.items():
        write_field(ticket, name, value)
        ticket.early.pop(name, None)
        ticket.confirmed = False


def _reopen(turn: Turn, ticket: Ticket) -> None:
    if edited := tuple(name for name in ticket.with_staff.edited if name in ticket.fields):
        ticket.unseen = edited
    ticket.status, ticket.escalation, ticket.trouble = "open", None, None
    turn.record(ticket, "status", "open")
    turn.tell(ticket, "handed_back")


def _staff_value(turn: Turn, ticket: Ticket, actor: User, name: str, text: str) -> Value | None:
    field = turn.field(ticket, name)
    if not text.strip():
        return None
    try:
        stored = turn.evaluator.accept(field, field.from_box(text.strip()))
    except InvalidValue as error:
        raise Refusal(f"{field.title(name)} must be {error}.") from None
    except ValueError:
        raise Refusal(f"{field.title(name)} must be JSON.") from None
    # A bound that reads an empty field cannot be worked out, and must not stop staff from mending the ticket.
    with suppress(ExpressionError):
        if broken := turn.evaluator.broken_bound(field, stored, turn.scope(ticket)):
            side, bound = broken
            limit = f"at {'least' if side == 'min' else 'most'} {as_text(bound)}"
            unit = " options" if field.many else " characters long" if field.type == "text" else ""
            raise Refusal(f"{field.title(name)} must be {limit}{unit}.")
    return Value(stored, "staff", actor.shown_name)
