"""Messages that come when the bot has no ticket in hand."""

from collections.abc import Sequence

from deskhand.engine.answers import cancel, hold
from deskhand.engine.commands import (
    AskForPerson,
    Cancel,
    Change,
    Command,
    Confirm,
    DontKnow,
    Greet,
    Offer,
    Repeat,
    StartAgain,
    Thank,
    Why,
)
from deskhand.engine.effects import Unmatched
from deskhand.engine.opening import offer
from deskhand.engine.picking import get_a_person
from deskhand.engine.questions import in_hand, offer_to_go_back
from deskhand.engine.relay import relay, with_staff
from deskhand.engine.state import Paused
from deskhand.engine.turn import Turn


def hear_with_no_ticket(turn: Turn, text: str, commands: Sequence[Command]) -> None:
    conversation = turn.conversation
    aside = conversation.question
    about = conversation.tickets.get(aside.ticket or "") if aside else None
    command = next((c for c in commands if not isinstance(c, (Greet, Thank))), commands[-1] if commands else None)
    escalated = with_staff(conversation)
    if about and isinstance(command, Cancel) and (isinstance(about.waiting, Paused) or (about.ended and about.writes)):
        cancel(turn, turn.touch(about.id))
    elif escalated and not in_hand(conversation):
        relay(turn, turn.touch(escalated[0].id), text)
    elif about and about.ended and about.writes and isinstance(command, Change):
        hold(turn, turn.touch(about.id))
    elif isinstance(command, Cancel) and (waiting := [t for t in conversation.tickets.values() if t.status == "open"]):
        cancel(turn, turn.touch(waiting[-1].id))
    elif about and aside and aside.kind == "go_back" and not isinstance(command, (Offer, AskForPerson)):
        # Any other question would take this one's place, and leave the ticket with no way back.
        offer_to_go_back(turn, about)
    else:
        _make_small_talk(turn, text, command)


def _make_small_talk(turn: Turn, text: str, command: Command | None) -> None:
    conversation = turn.conversation
    match command:
        case AskForPerson():
            asked = conversation.question.about if conversation.question else ""
            get_a_person(turn, None, f"{asked}\n{text}".strip())
        case Thank():
            turn.tell(None, "thanked")
        case Cancel():
            turn.tell(None, "nothing_to_cancel")
        case Offer(unrouted=True):
            offer(turn, "offer" if conversation.told_unrouted else "unrouted", command.candidates, text)
            conversation.told_unrouted = True
        case Offer():
            offer(turn, "offer", command.candidates, text)
        case Greet() | Repeat() | StartAgain() | Confirm() | DontKnow() | Why() | Change():
            offer(turn, "welcome", None, "")
        case _:
            turn.effects.append(Unmatched(text))
            offer(turn, "unrelated", None, text)
