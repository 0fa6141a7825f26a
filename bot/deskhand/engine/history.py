"""What a turn leaves in each ticket's history, and in the thread under its card."""

from decimal import Decimal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from deskhand.engine.commands import Command
from deskhand.engine.effects import Record, Send, ShowCard, TellStaff
from deskhand.engine.events import CallEnded, Event, Pressed, Said, StaffActed
from deskhand.engine.privacy import without_sensitive_values
from deskhand.engine.staff.actions import AddNote, Edit, FillIn, Reject, Reply, Resolve
from deskhand.engine.state import Place, Ticket
from deskhand.engine.turn import Turn
from deskhand.messages.address import User
from deskhand.messages.markdown import in_words
from deskhand.messages.message import Message
from deskhand.messages.text import MASK, Marked, literal


class TurnRecord(Struct, frozen=True, omit_defaults=True):
    """What happened to one ticket in one turn, enough to take that turn again. Sensitive values are `MASK`.

    The user's turns have `commands` and no `event`; a yes, a no or a button is a `Choose`, and a button
    also has its label in `pressed`. The ticket's first turn has the `user`.
    """

    event: Event | None = None
    commands: tuple[Command, ...] = ()
    pressed: str = ""
    trail: tuple[Place, ...] = ()
    user: User | None = None


def read_turn(record: Record) -> TurnRecord:
    return msgspec.convert(record.detail, TurnRecord)


def transcript_line(record: Record, user: User) -> Marked | None:
    """A line of history as staff read it in a thread."""
    match record.kind:
        case "user":
            return f"**{literal(user.shown_name)}:** {literal(record.text)}"
        case "bot":
            return f"**Bot:** {literal(record.text)}"
        case "staff":
            return f"**Sent to the user:** {literal(record.text)}"
        case "action":
            return f"_{literal(record.by)} {literal(record.text)}._"
    return None


def write_history(turn: Turn, ticket: Ticket, event: Event, sensitive: frozenset[str]) -> None:
    before = turn.before.tickets.get(ticket.id)
    for effect in turn.effects.copy():
        if type(effect) is Send and effect.ticket == ticket.id:
            text = _in_words(effect.message.masked())
            if effect.from_staff:
                turn.record(ticket, "staff", turn.without_secrets(ticket, text))
            else:
                turn.record(ticket, "bot", text)
    if ticket.queue:
        _update_staff(turn, ticket, before)
    commands = turn.commands.get(ticket.id, ())
    if commands or ticket != before:
        ticket.updated_at = turn.now
        trail = tuple(turn.trails.get(ticket.id, ()))
        kept = None if isinstance(event, (Said, Pressed)) else _for_history(turn, ticket, event, sensitive)
        told = tuple([without_sensitive_values(command, sensitive) for command in commands])
        record = TurnRecord(kept, told, turn.pressed, trail, None if before else turn.user)
        turn.record(ticket, "turn", "", detail=msgspec.to_builtins(record, builtin_types=(Decimal,), enc_hook=str))


def _in_words(message: Message) -> str:
    return Message(in_words(message.text), message.table).as_plain_text()


def _update_staff(turn: Turn, ticket: Ticket, before: Ticket | None) -> None:
    if ticket != before:
        # The card comes first, so that what is said in its thread has somewhere to go.
        turn.effects.insert(0, ShowCard(ticket.id))
    if before and before.queue:
        records = [effect for effect in turn.effects if isinstance(effect, Record) and effect.ticket == ticket.id]
        if lines := list(filter(None, (transcript_line(record, turn.user) for record in records))):
            turn.effects.append(TellStaff(ticket.id, "\n".join(lines)))


def _for_history(turn: Turn, ticket: Ticket, event: Event, sensitive: frozenset[str]) -> Event:
    match event:
        case CallEnded():
            values = {name: MASK if name in sensitive else value for name, value in event.values.items()}
            found = event.found and replace(event.found, table=None, figure="", download="")
            return replace(event, values=values, record={}, found=found)
        case StaffActed(action=action):
            match action:
                case Edit() if action.field in sensitive:
                    action = replace(action, value=MASK)
                case FillIn():
                    action = FillIn({k: MASK if k in sensitive else v for k, v in action.results.items()})
                case Reply() | AddNote() | Resolve() | Reject():
                    action = replace(action, text=turn.without_secrets(ticket, action.text))
            return StaffActed(event.ticket, User(event.actor.platform, event.actor.id, event.actor.shown_name), action)
    return event
