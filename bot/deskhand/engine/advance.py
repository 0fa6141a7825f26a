"""One event, applied to one conversation."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from deskhand.engine.calls import send_if_still_wanted, take_result
from deskhand.engine.commands import Command
from deskhand.engine.desks import Desks
from deskhand.engine.effects import Effect, Send
from deskhand.engine.evaluator import CONCRETE, Evaluator
from deskhand.engine.events import (
    CallDue,
    CallEnded,
    Event,
    ModelUsed,
    Pressed,
    Said,
    SetAside,
    SignInEnded,
    SignInNeeded,
    StaffActed,
    Undelivered,
    Withdrawn,
    Woke,
)
from deskhand.engine.hearing import hear
from deskhand.engine.history import write_history
from deskhand.engine.mishaps import report_undelivered, set_aside, withdraw
from deskhand.engine.pressing import press
from deskhand.engine.privacy import ready_for_storing
from deskhand.engine.questions import ask_aside, close_aside, has_the_user, in_hand, offer_to_go_back
from deskhand.engine.scope import sensitive_fields
from deskhand.engine.signing_in import go_on_after_sign_in, wait_for_sign_in
from deskhand.engine.staff.acting import act
from deskhand.engine.staff.hand_back import Refusal
from deskhand.engine.state import Conversation, Option, Paused, Place, Ticket
from deskhand.engine.stepping import proceed
from deskhand.engine.timers import wake
from deskhand.engine.turn import Turn
from deskhand.messages.message import Message

_RATINGS = tuple(Option(str(score)) for score in range(1, 6))


class Outcome(Struct, frozen=True):
    """`tickets` are those touched, the last touched last; `trail` the steps taken; `refusal` is for staff."""

    conversation: Conversation
    effects: list[Effect] = []
    tickets: list[Ticket] = []
    trail: list[Place] = []
    refusal: str | None = None


def advance(
    desks: Desks,
    conversation: Conversation,
    event: Event,
    commands: Sequence[Command],
    now: float,
    evaluator: Evaluator = CONCRETE,
) -> Outcome:
    """The conversation that is passed in is left as it was."""
    turn = Turn(desks, conversation, now, evaluator)
    try:
        _apply(turn, event, commands)
    except Refusal as refusal:
        return Outcome(conversation, refusal=str(refusal))
    for ticket in list(turn.touched.values()):
        if ticket.status == "open" and ticket.waiting is None:
            proceed(turn, ticket)
    touched = turn.touched.copy()
    _look_ahead(turn)
    if isinstance(event, Said):
        _note_where_said(turn, event)
    for ticket in turn.touched.values():
        sensitive = sensitive_fields(desks, ticket)
        write_history(turn, ticket, event, sensitive)
        ready_for_storing(ticket, sensitive)
    _drop_ended(turn.conversation)
    # A ticket that is only offered does not count as the last touched.
    tickets = [ticket for ticket in turn.touched.values() if ticket.id not in touched]
    tickets += touched.values()
    return Outcome(turn.conversation, turn.effects, tickets, [at for trail in turn.trails.values() for at in trail])


def _apply(turn: Turn, event: Event, commands: Sequence[Command]) -> None:
    match event:
        case Said():
            hear(turn, event, commands)
        case Pressed():
            press(turn, event, commands)
        case Woke():
            wake(turn)
        case SetAside():
            set_aside(turn, event)
        case Withdrawn():
            withdraw(turn, event.version)
        case StaffActed() if event.ticket not in turn.conversation.tickets:
            raise Refusal(f"There is no ticket #{event.ticket}.")
        case _ if event.ticket in turn.conversation.tickets:
            _apply_to_ticket(turn, turn.touch(event.ticket), event)


def _apply_to_ticket(
    turn: Turn,
    ticket: Ticket,
    event: CallDue | CallEnded | SignInNeeded | SignInEnded | StaffActed | Undelivered | ModelUsed,
) -> None:
    match event:
        case CallDue():
            send_if_still_wanted(turn, ticket, event.call)
        case CallEnded():
            take_result(turn, ticket, event)
        case SignInNeeded():
            wait_for_sign_in(turn, ticket, event)
        case SignInEnded():
            go_on_after_sign_in(turn, ticket, event)
        case StaffActed():
            act(turn, ticket, event.actor, event.action)
        case Undelivered():
            report_undelivered(turn, ticket, event)
        case ModelUsed():
            ticket.model_calls += 1
            ticket.model_tokens += event.tokens
            ticket.summary = event.summary or ticket.summary


def _look_ahead(turn: Turn) -> None:
    """When a ticket lets go of the user, offer to go back to a paused one, or else ask for a rating."""
    conversation, aside = turn.conversation, turn.conversation.question
    about = conversation.tickets.get(aside.ticket or "") if aside else None
    if aside and about and aside.kind in ("go_back", "person") and about.status == "escalated":
        close_aside(turn)
    if aside and about and aside.kind == "go_back" and not isinstance(about.waiting, Paused):
        close_aside(turn)
    let_go = [ticket for ticket in turn.touched.values() if _has_let_go(turn, ticket)]
    if not let_go or (conversation.question and conversation.question.kind == "person"):
        return
    paused = [ticket for ticket in conversation.tickets.values() if isinstance(ticket.waiting, Paused)]
    if paused and not has_the_user(in_hand(conversation)):
        offer_to_go_back(turn, paused[-1])
    elif let_go[-1].status == "resolved" and turn.desks.current.settings.ask_for_rating and _told(turn, let_go[-1]):
        ask_aside(turn, let_go[-1], "rating", turn.words("rate"), _RATINGS)


def _told(turn: Turn, ticket: Ticket) -> bool:
    return any(isinstance(effect, Send) and effect.ticket == ticket.id for effect in turn.effects)


def _has_let_go(turn: Turn, ticket: Ticket) -> bool:
    before = turn.before.tickets.get(ticket.id)
    if has_the_user(ticket) or (isinstance(ticket.waiting, Paused) and not turn.trails.get(ticket.id)):
        return False
    return before is None or before.status != ticket.status or bool(turn.trails.get(ticket.id))


def _note_where_said(turn: Turn, said: Said) -> None:
    if not said.address.shared:
        turn.conversation.direct = said.address
        if said.address.thread:
            turn.conversation.direct = replace(said.address, thread="")
            turn.effects = [
                replace(effect, to=said.address) if isinstance(effect, Send) and not effect.to else effect
                for effect in turn.effects
            ]
    elif any(isinstance(effect, Send) and effect.to is None for effect in turn.effects) or any(
        ticket.address is None and ticket.id not in turn.before.tickets for ticket in turn.touched.values()
    ):
        turn.effects.append(Send(Message(turn.words("moved_to_direct")), to=said.address))


def _drop_ended(conversation: Conversation) -> None:
    asked_about = conversation.question and conversation.question.ticket
    for ticket in list(conversation.tickets.values()):
        if ticket.ended and ticket.id != asked_about:
            del conversation.tickets[ticket.id]
    if conversation.focus not in conversation.tickets:
        conversation.focus = None
