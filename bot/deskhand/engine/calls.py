"""Handing a ticket to a sub-bot, and taking it back."""

from hashlib import sha256

from msgspec.structs import replace

from deskhand.desk.data import encode_json
from deskhand.desk.expressions import ExpressionError, Shape
from deskhand.desk.field import InvalidValue
from deskhand.desk.steps import CallStep, SearchStep
from deskhand.desk.subbot import SubBot
from deskhand.engine import figures
from deskhand.engine.asking import shown_back
from deskhand.engine.effects import MakeCall, PrepareCall, TellStaff
from deskhand.engine.escalation import escalate
from deskhand.engine.events import CallEnded
from deskhand.engine.failures import fail
from deskhand.engine.journal import write_field
from deskhand.engine.questions import ask_for_step, yes_and_no
from deskhand.engine.scope import call_context, sensitive_fields
from deskhand.engine.search.query import Found
from deskhand.engine.state import Calling, Ticket, Trouble, Value, Write
from deskhand.engine.turn import Turn
from deskhand.messages.text import literal

WRITES = ("write", "idempotent")


def set_fields(turn: Turn, ticket: Ticket, shapes: dict[str, Shape], for_subbot: str = "") -> None:
    scope = turn.scope(ticket)
    for name, shape in shapes.items():
        try:
            data = turn.evaluator.value(shape, scope.definition(name), scope)
        except InvalidValue as error:
            raise ExpressionError(f"{name} must be {error}") from None
        sensitive = scope.any_sensitive(shape.names)
        write_field(ticket, name, None if data is None else Value(data, "procedure", for_subbot, sensitive=sensitive))


def take_call(turn: Turn, ticket: Ticket, step: CallStep) -> None:
    subbot = turn.desk(ticket).subbots[step.call]
    if step.with_:
        set_fields(turn, ticket, step.with_, step.call)
    # What an earlier call was given `with` is not sent again by one that leaves it out.
    for name in subbot.fields.keys() - step.with_.keys():
        if (held := ticket.fields.get(name)) and (held.source, held.by) == ("procedure", step.call):
            write_field(ticket, name, None)
    if not _may_call(turn, ticket, step.call):
        return
    if subbot.effect in WRITES and ticket.unseen is not None:
        names = ticket.unseen or [name for name, value in ticket.fields.items() if value.source == "user"]
        text = turn.words("check_before_write", values=shown_back(turn, ticket, names))
        ask_for_step(turn, ticket, "check", text, yes_and_no(turn))
        return
    ticket.calls += 1
    dispatch(turn, ticket, f"{ticket.id}.{ticket.calls}", step.call)


def dispatch(turn: Turn, ticket: Ticket, call: str, name: str, *, after_sign_in: bool = False) -> None:
    """A read leaves at once, unless time has passed since its `requires` was checked."""
    subbot = turn.desk(ticket).subbots[name]
    remind_at = turn.now + turn.desks.current.settings.timing.hold_on_after
    ticket.waiting = Calling(
        call, name, turn.now + subbot.patience, remind_at, False, subbot.answers_later, after_sign_in=after_sign_in
    )
    if subbot.effect == "read" and not after_sign_in:
        _send(turn, ticket, ticket.waiting)
    else:
        turn.effects.append(PrepareCall(ticket.id, call))


def send_if_still_wanted(turn: Turn, ticket: Ticket, call: str) -> None:
    waiting = ticket.waiting
    if not isinstance(waiting, Calling) or waiting.call != call or waiting.sent:
        return
    try:
        if _may_call(turn, ticket, waiting.subbot):
            _send(turn, ticket, waiting)
    except ExpressionError as error:
        fail(turn, ticket, f"The `requires` of {waiting.subbot} could not be worked out: {error}")


def _may_call(turn: Turn, ticket: Ticket, name: str) -> bool:
    subbot = turn.desk(ticket).subbots[name]
    requires = turn.desks.current.subbots.get(name, subbot).requires
    if requires and not turn.evaluator.test(requires, turn.scope(ticket)):
        fail(turn, ticket, f"{name} was not called, because it requires {requires.source}")
        return False
    tickets = turn.conversation.tickets.values()
    unsettled = {write.fingerprint: other.id for other in tickets if other.writes for write in other.unsettled}
    if unsettled and (other := unsettled.get(_fingerprint(turn, ticket, name, subbot))):
        reason = f"{name} was not sent: the outcome of the same write on #{other} is unknown. Settle that first."
        turn.note(ticket, reason)
        escalate(turn, ticket, reason, at_step=True)
        return False
    return True


def _send(turn: Turn, ticket: Ticket, waiting: Calling) -> None:
    name, scope = waiting.subbot, turn.scope(ticket)
    subbot = turn.desk(ticket).subbots[name]
    expires_at = turn.now + subbot.patience
    ticket.waiting = replace(
        waiting, sent=True, expires_at=expires_at, remind_at=None if subbot.asks_a_person else waiting.remind_at
    )
    if subbot.effect in WRITES:
        write = Write(
            waiting.call, name, _fingerprint(turn, ticket, name, subbot), "sending", expires_at, ticket.sealed
        )
        ticket.writes, ticket.sealed, ticket.last_write_at = [*ticket.writes, write], len(ticket.marks), ticket.at
    if subbot.asks_a_person:
        turn.tell(ticket, "asked_person")
    inputs = {field: ticket.fields[field].data for field in sorted(subbot.inputs) if field in ticket.fields}
    secret = sensitive_fields(turn.desks, ticket)
    sensitive = tuple([field for field in (*inputs, *subbot.outputs) if field in secret])
    query, context = ticket.query if isinstance(turn.node(ticket).step, SearchStep) else None, call_context(scope)
    turn.effects.append(
        MakeCall(ticket.id, waiting.call, name, ticket.version, subbot.effect, inputs, context, sensitive, query)
    )


def _fingerprint(turn: Turn, ticket: Ticket, name: str, subbot: SubBot) -> str:
    # Sensitive inputs are left out, since a short one could be found again from its hash.
    names = [field for field in sorted(subbot.inputs - sensitive_fields(turn.desks, ticket)) if field in ticket.fields]
    return sha256(encode_json([name, [ticket.fields[field].data for field in names]])).hexdigest()[:16]


def take_result(turn: Turn, ticket: Ticket, result: CallEnded) -> None:
    """Only the awaited result moves the procedure on, but that of a write is always reported."""
    waiting = ticket.waiting
    awaited = waiting if isinstance(waiting, Calling) and waiting.call == result.call and waiting.sent else None
    write = next((write for write in ticket.unsettled if write.call == result.call), None) if ticket.writes else None
    name = awaited.subbot if awaited else write.subbot if write else None
    if name is None or (write and write.state == result.outcome):
        return
    summary = f"{name}: {result.reason or result.outcome}"
    turn.record(ticket, "call", summary, name, result.record)
    if result.outcome != "answered":
        turn.count(ticket, figures.FAILED + name)
    if write:
        _report_write(turn, ticket, write, result)
    if awaited:
        ticket.waiting = None
        _resume(turn, ticket, name, result, summary)
    elif write and write.state == "sending" and ticket.escalation:
        # Staff took the ticket while its write was out. Handing back goes on from after the write.
        done = result.outcome == "answered" and not _save(turn, ticket, name, result)
        ticket.escalation = replace(ticket.escalation, at_step=done)
        if done:
            ticket.go_to(turn.node(ticket).next)


def settle_write(ticket: Ticket, write: Write, settled: Write) -> None:
    ticket.writes = [settled if other is write else other for other in ticket.writes]


def unseal(ticket: Ticket, write: Write) -> None:
    """A write that never happened does not stop the ticket from going back."""
    if write.call == ticket.writes[-1].call:
        ticket.sealed = min(write.sealed_before, ticket.sealed)


def _report_write(turn: Turn, ticket: Ticket, write: Write, result: CallEnded) -> None:
    if result.outcome == "unknown":
        settle_write(ticket, write, replace(write, state="unknown"))
        turn.note(
            ticket, f"The outcome of {write.subbot} is unknown: it may or may not have happened. Check, then settle it."
        )
    else:
        refused = result.outcome == "failed" or result.status >= 400
        settle_write(ticket, write, replace(write, state="failed" if refused else "done"))
    if result.outcome == "failed":
        unseal(ticket, write)
    if ticket.status == "escalated":
        state = next(other.state for other in ticket.writes if other.call == write.call)
        turn.effects.append(TellStaff(ticket.id, f"The write {literal(write.subbot)} has ended: {state}."))


def _resume(turn: Turn, ticket: Ticket, name: str, result: CallEnded, summary: str) -> None:
    if result.outcome != "answered":
        fail(turn, ticket, summary)
    elif fault := _save(turn, ticket, name, result):
        fail(turn, ticket, fault)
    elif result.escalate:
        ticket.trouble = Trouble(f"{name} handed the ticket to staff.")
        escalate(turn, ticket, ticket.trouble.reason, result.escalate)
    elif isinstance(turn.node(ticket).step, SearchStep):
        ticket.search = replace(ticket.searching, found=result.found or Found())
    else:
        ticket.go_to(turn.node(ticket).next)


def _save(turn: Turn, ticket: Ticket, name: str, result: CallEnded) -> str | None:
    """Write the results, or say what is wrong with them. One that this answer does not give is emptied."""
    subbot = turn.desk(ticket).subbots[name]
    values: dict[str, Value | None] = {}
    for field in subbot.outputs:
        if (given := result.values.get(field)) is not None:
            try:
                values[field] = Value(turn.evaluator.accept(turn.field(ticket, field), given), "subbot", name)
            except InvalidValue as error:
                return f"{name}: {field} must be {error}"
        elif (held := ticket.fields.get(field)) and (field in result.values or held.by == name):
            values[field] = None
    for field, value in values.items():
        write_field(ticket, field, value)
    return None
