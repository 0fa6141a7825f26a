"""Messages about the ticket in hand: answers, changes of mind, and what could not be read."""

from collections.abc import Sequence

from deskhand.desk.expressions import ExpressionError
from deskhand.engine.answers import ask_again, cancel, hold, say_too_late, take_answer
from deskhand.engine.asking import count_miss
from deskhand.engine.commands import (
    Answer,
    AskForPerson,
    Cancel,
    Change,
    Command,
    Confirm,
    DontKnow,
    Greet,
    Offer,
    Repeat,
    Start,
    StartAgain,
    Thank,
    Unsure,
    Waver,
    Why,
)
from deskhand.engine.endings import end
from deskhand.engine.examples import example_of
from deskhand.engine.opening import start
from deskhand.engine.picking import get_a_person
from deskhand.engine.questions import offer_to_go_back, pause, stop_waiting
from deskhand.engine.relay import relay, with_staff
from deskhand.engine.signing_in import send_link
from deskhand.engine.small_talk import hear_with_no_ticket
from deskhand.engine.state import Calling, Paused, Question, Ticket
from deskhand.engine.turn import Turn

_ABOUT_A_TICKET = (Answer, Unsure, Change, Confirm, Cancel, Waver, StartAgain, AskForPerson, Repeat, Why, DontKnow)


def hear_on_ticket(turn: Turn, ticket: Ticket, text: str, commands: Sequence[Command]) -> None:
    meant = [command for command in commands if isinstance(command, _ABOUT_A_TICKET)]
    if not meant and _hear_elsewhere(turn, ticket, text, commands):
        return
    turn.record(ticket, "user", text)
    turn.commands[ticket.id] = list(commands)
    question, aside = ticket.waiting, turn.conversation.question
    changes = len(meant) > 1 and any(
        isinstance(command, (Answer, Unsure)) or (isinstance(command, Change) and command.field) for command in meant
    )
    for command in meant:
        if ticket.status == "open" and not (changes and command in (Change(), Confirm(yes=False))):
            _obey(turn, ticket, command)
    if ticket.status != "open" or turn.conversation.question is not aside:
        return
    if isinstance(question, Question) and ticket.waiting is question:
        _ask_once_more(turn, ticket, question, commands)
    elif isinstance(ticket.waiting, Paused):
        stop_waiting(turn, ticket)
    elif isinstance(ticket.waiting, Calling) and ticket.waiting.sign_in_to and Thank() not in commands:
        send_link(turn, ticket, ticket.waiting)
    elif ticket.waiting and not meant and Thank() not in commands:
        quick = isinstance(ticket.waiting, Calling) and not ticket.waiting.answers_later
        turn.tell(ticket, "hold_on" if quick else "waiting")


def _hear_elsewhere(turn: Turn, ticket: Ticket, text: str, commands: Sequence[Command]) -> bool:
    """A message that says nothing about the ticket may be for staff, or be another request."""
    staff = [other for other in with_staff(turn.conversation) if other.with_staff.owner or not _has_question(ticket)]
    if staff and not (_has_question(ticket) and staff[0].updated_at < ticket.updated_at):
        relay(turn, turn.touch(staff[0].id), text)
    elif not _has_question(ticket) and any(isinstance(command, Offer) for command in commands):
        hear_with_no_ticket(turn, text, commands)
    else:
        return False
    return True


def _obey(turn: Turn, ticket: Ticket, command: Command) -> None:
    match command:
        case Answer() | Unsure():
            take_answer(turn, ticket, command)
        case Change(field=str(name)) if name in ticket.fields:
            ask_again(turn, ticket, name)
        case Waver() if _has_question(ticket):
            pause(turn, ticket)
            offer_to_go_back(turn, ticket)
        case Change(field=None) | Waver():
            hold(turn, ticket)
        case Confirm(yes=False) if isinstance(ticket.waiting, Calling):
            hold(turn, ticket)
        case Cancel():
            cancel(turn, ticket)
        case StartAgain() if ticket.sealed or ticket.done or ticket.unsettled:
            say_too_late(turn, ticket)
        case StartAgain():
            end(turn, ticket, "cancelled", None)
            if again := start(turn, Start(ticket.procedure or ""), ticket.request):
                again.address = ticket.address
        case AskForPerson():
            get_a_person(turn, ticket, "")


def _ask_once_more(turn: Turn, ticket: Ticket, question: Question, commands: Sequence[Command]) -> None:
    field = turn.field(ticket, question.field or "")
    if Why() in commands:
        try:
            turn.say(ticket, turn.render(ticket, field.why) if field.why else turn.words("why", ticket))
        except ExpressionError:
            turn.tell(ticket, "why")
    elif not any(isinstance(command, (Answer, Unsure, Change, Repeat, Greet, Thank)) for command in commands):
        if not count_miss(turn, ticket):
            return
        hints = [turn.words("dont_know" if DontKnow() in commands else "unreadable")]
        if DontKnow() not in commands and (example := example_of(field, question)):
            hints.append(turn.words("example", example=example))
        turn.say(ticket, " ".join(hints))
    stop_waiting(turn, ticket)


def _has_question(ticket: Ticket) -> bool:
    return isinstance(ticket.waiting, Question)
