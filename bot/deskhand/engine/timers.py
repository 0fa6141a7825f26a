"""A conversation has one timer, set for the first of its deadlines."""

from msgspec.structs import replace

from deskhand.desk.steps import QuestionStep
from deskhand.engine.calls import take_result
from deskhand.engine.effects import TellStaff
from deskhand.engine.endings import end, leave_results
from deskhand.engine.escalation import after_open_time, put_in_queue, queue_of
from deskhand.engine.events import CallEnded
from deskhand.engine.failures import fail_call
from deskhand.engine.questions import close_aside, stop_waiting
from deskhand.engine.staff.acting import NUDGE_AFTER
from deskhand.engine.state import Calling, Conversation, Paused, Question, Sleeping, Ticket
from deskhand.engine.turn import Turn
from deskhand.messages.text import literal

MOST_DOUBLINGS = 6


def next_wake(conversation: Conversation) -> float | None:
    deadlines = [conversation.question.expires_at] if conversation.question else []
    for ticket in conversation.tickets.values():
        deadlines += _deadlines(ticket)
    for known in conversation.sign_ins.values():
        deadlines.append(known.expires_at)
    return min(deadlines) if deadlines else None


def _deadlines(ticket: Ticket) -> list[float]:
    deadlines = [write.expires_at for write in ticket.writes if write.state == "sending"]
    if waiting := ticket.waiting:
        deadlines.append(waiting.expires_at)
        if isinstance(waiting, (Question, Calling)) and waiting.remind_at is not None:
            deadlines.append(waiting.remind_at)
    if ticket.status == "escalated":
        deadlines.append(ticket.with_staff.due_at or ticket.with_staff.nudge_at or ticket.updated_at)
    return deadlines


def wake(turn: Turn) -> None:
    conversation = turn.conversation
    conversation.sign_ins = {name: kept for name, kept in conversation.sign_ins.items() if kept.expires_at > turn.now}
    if conversation.question and conversation.question.expires_at <= turn.now:
        close_aside(turn)
    due = [ticket for ticket in conversation.tickets.values() if any(at <= turn.now for at in _deadlines(ticket))]
    for ticket in (turn.touch(ticket.id) for ticket in due):
        for write in ticket.unsettled:
            if write.expires_at <= turn.now:
                take_result(turn, ticket, CallEnded(ticket.id, write.call, "unknown", reason="no result came"))
        if ticket.status == "escalated":
            _chase_staff(turn, ticket)
        elif ticket.waiting and ticket.waiting.expires_at <= turn.now:
            _expire(turn, ticket)
        else:
            _remind(turn, ticket)


def _remind(turn: Turn, ticket: Ticket) -> None:
    waiting = ticket.waiting
    if isinstance(waiting, (Question, Calling)) and waiting.remind_at is not None and waiting.remind_at <= turn.now:
        ticket.waiting = replace(waiting, remind_at=None)
        if isinstance(waiting, Calling):
            turn.tell(ticket, "waiting" if waiting.answers_later else "hold_on")
        else:
            turn.say(ticket, f"{turn.words('reminder')} {literal(waiting.text)}")


def _expire(turn: Turn, ticket: Ticket) -> None:
    waiting, expired = ticket.waiting, turn.node(ticket).branches.get(("expired",))
    stop_waiting(turn, ticket)
    match waiting:
        case Sleeping():
            pass
        case Question(kind="results"):
            leave_results(turn, ticket)
        case Calling() if waiting.sign_in_to:
            end(turn, ticket, "abandoned", turn.words("never_signed_in", ticket))
        case Question() | Calling(answers_later=True) if expired is not None:
            ticket.go_to(expired)
        case Paused() if expired is not None and isinstance(turn.node(ticket).step, QuestionStep):
            ticket.go_to(expired)
        case Calling():
            fail_call(turn, ticket, waiting.subbot, "no answer came in time")
        case _:
            end(turn, ticket, "abandoned", turn.words("abandoned", ticket))


def _chase_staff(turn: Turn, ticket: Ticket) -> None:
    """Remind staff at the target. At twice the target, overflow, or go on reminding at growing intervals."""
    escalation, queue, desk = ticket.with_staff, queue_of(turn, ticket), turn.desks.current
    if escalation.nudge_at is not None and escalation.nudge_at <= turn.now:
        ticket.escalation = replace(escalation, nudge_at=turn.now + NUDGE_AFTER)
        turn.effects.append(
            TellStaff(ticket.id, f"#{ticket.id} has been quiet since the last reply. Can it be closed?")
        )
    elif escalation.due_at is None or escalation.due_at > turn.now:
        return
    elif escalation.missed and queue.overflow:
        turn.note(ticket, f"Moved from {desk.queue_title(ticket.queue or '')}, where the response target was missed.")
        put_in_queue(turn, ticket, queue.overflow)
    else:
        due_at = after_open_time(turn, ticket, queue.respond_within * 2 ** min(escalation.missed, MOST_DOUBLINGS))
        ticket.escalation = replace(escalation, due_at=due_at, missed=escalation.missed + 1)
        text = f"#{ticket.id} ({literal(ticket.title)}) has missed its response target."
        turn.effects.append(TellStaff(ticket.id, text, urgent=True))
