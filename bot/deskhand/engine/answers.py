"""Values that the user gives, and changes of mind."""

from deskhand.desk.expressions import ExpressionError
from deskhand.desk.steps import AskStep
from deskhand.engine.asking import fenced, objection
from deskhand.engine.commands import Answer, Unsure
from deskhand.engine.endings import end
from deskhand.engine.expectation import asked_fields
from deskhand.engine.identification import was_identified_with
from deskhand.engine.journal import answers_given, go_back, mark_that_asked
from deskhand.engine.questions import ask_aside, pause, stop_waiting, yes_and_no
from deskhand.engine.state import Calling, Paused, Question, Ticket, Write
from deskhand.engine.turn import Turn
from deskhand.messages.text import literal


def take_answer(turn: Turn, ticket: Ticket, answer: Answer | Unsure) -> None:
    """Keep a value for its step, going back there if it changes an earlier answer."""
    name = answer.field
    field = asked_fields(turn.desk(ticket), ticket.procedure or "").get(name)
    held = ticket.fields.get(name)
    if field is None or (
        held and isinstance(answer, Answer) and answer.value in (held.data, answers_given(ticket).get(name))
    ):
        ticket.early.pop(name, None)
        return
    if held and isinstance(answer, Unsure):
        if isinstance(ticket.waiting, Question) and _can_change(turn, ticket, name):
            # It is put to the user before anything is undone, so that a no leaves all as it was.
            stop_waiting(turn, ticket)
            ticket.early[name] = answer
            return
        # A call or a wait must be stopped at once, so the old value is offered with the new.
        answer = Unsure(name, (*(one for one in answer.readings if one != held.data), held.data), answer.quote)
    if held or was_identified_with(turn, ticket, name) or _is_behind(turn, ticket, name):
        announced = field.type != "data" and _is_final(turn, ticket, answer)
        if not ask_again(turn, ticket, name):
            return
        if announced and isinstance(answer, Answer):
            turn.tell(ticket, "changed", label=field.title(name), value=fenced(turn, ticket, name, answer.value))
    elif isinstance(ticket.waiting, Question):
        if ticket.waiting.kind != "check":
            ticket.unseen = None
        stop_waiting(turn, ticket)
    ticket.early[name] = answer


def _is_behind(turn: Turn, ticket: Ticket, name: str) -> bool:
    """Whether an empty field has had its turn: it was skipped, or is asked for only in loops that are over."""
    if (index := mark_that_asked(turn.desk(ticket), ticket, name)) is not None:
        return ticket.marks[index].place != ticket.at and "expired" not in turn.node(ticket).path
    asks = [node for node in turn.procedure(ticket).nodes if isinstance(node.step, AskStep) and name in node.step.ask]
    over = (node.index < ticket.at.node and "steps" in node.path[1:] for node in asks)
    return bool(asks) and not ticket.stack and all(over)


def _is_final(turn: Turn, ticket: Ticket, answer: Answer | Unsure) -> bool:
    """Whether its step will take a value as it is, with nothing to show back or to object to."""
    try:
        return (
            isinstance(answer, Answer)
            and not answer.interpreted
            and not objection(turn, ticket, answer.field, answer.value)
        )
    except ExpressionError:
        return False


def _is_fixed(turn: Turn, ticket: Ticket, name: str, asked_at: int | None) -> bool:
    held = ticket.fields.get(name)
    return was_identified_with(turn, ticket, name) or (
        held is not None and (asked_at is None or held.source == "staff")
    )


def _can_change(turn: Turn, ticket: Ticket, name: str) -> bool:
    index = mark_that_asked(turn.desk(ticket), ticket, name)
    return index is not None and index >= ticket.sealed and not _is_fixed(turn, ticket, name, index)


def ask_again(turn: Turn, ticket: Ticket, name: str) -> bool:
    """Go back to the step that asked for a field, unless it is too late."""
    index = mark_that_asked(turn.desk(ticket), ticket, name)
    label = turn.field(ticket, name).title(name)
    if _is_fixed(turn, ticket, name, index):
        turn.tell(ticket, "cannot_change", label=label)
    elif index is not None and index >= ticket.sealed:
        _note_change(turn, ticket, label)
        stop_waiting(turn, ticket)
        go_back(ticket, index, keep_answers=True)
        ticket.early.pop(name, None)
        ticket.unseen = None
        return True
    elif ticket.writes:
        say_too_late(turn, ticket)
    else:
        turn.tell(ticket, "cannot_change", label=label)
    return False


def _note_change(turn: Turn, ticket: Ticket, label: str) -> None:
    """Notes stay, so staff must not take one about the old answer for one about the new."""
    text = f"{label} was changed here, so the notes above may no longer hold."
    if ticket.notes and ticket.notes[-1].text != text:
        turn.note(ticket, literal(text))


def hold(turn: Turn, ticket: Ticket) -> None:
    """The user says "wait": no write leaves until they have said yes again."""
    if ticket.unsettled or ticket.ended:
        say_too_late(turn, ticket)
        return
    ticket.unseen = ()
    match ticket.waiting:
        case Question() if ticket.done and not _has_answered_since_writing(ticket):
            say_too_late(turn, ticket)
            return
        case Question() | Calling(sent=False):
            stop_waiting(turn, ticket)
    so_far = _still_done(turn, ticket) if ticket.done else turn.words("nothing_done")
    turn.say(ticket, f"{so_far} {turn.words('what_to_change')}")


def _has_answered_since_writing(ticket: Ticket) -> bool:
    return any(answers_given(ticket, first.journal) for first in ticket.marks[ticket.sealed :][:1])


def cancel(turn: Turn, ticket: Ticket) -> None:
    if ticket.unsettled or ticket.ended:
        say_too_late(turn, ticket)
    elif ticket.done:
        end(turn, ticket, "cancelled", f"{turn.words('cancelled')} {_still_done(turn, ticket)}")
    else:
        end(turn, ticket, "cancelled", turn.words("cancelled"))


def say_too_late(turn: Turn, ticket: Ticket) -> None:
    if turn.conversation.question is not turn.before.question and turn.conversation.question:
        return
    if isinstance(ticket.waiting, (Question, Paused)):
        # Its own question is taken down, so that a yes can mean only one thing.
        pause(turn, ticket)
    sent = _described(turn, ticket, ticket.done + ticket.unsettled or ticket.writes)
    text = f"{turn.words('already_done', done=sent)} {turn.words('offer_person')}"
    ask_aside(turn, ticket, "person", text, yes_and_no(turn))


def _still_done(turn: Turn, ticket: Ticket) -> str:
    return turn.words("still_done", done=_described(turn, ticket, ticket.done))


def _described(turn: Turn, ticket: Ticket, writes: list[Write]) -> str:
    subbots = turn.desk(ticket).subbots
    names = dict.fromkeys(write.subbot for write in writes)
    return " ".join(subbots[name].description or f"{name.replace('_', ' ')}." for name in names)
