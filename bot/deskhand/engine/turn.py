"""The working copy of a conversation during one event, and the effects gathered so far."""

from msgspec.structs import replace

from deskhand.desk.data import as_text
from deskhand.desk.desk import Desk
from deskhand.desk.expressions import Template
from deskhand.desk.field import Field
from deskhand.desk.procedure import Node, Procedure
from deskhand.engine import figures
from deskhand.engine.commands import Command
from deskhand.engine.desks import Desks
from deskhand.engine.effects import Count, Effect, Prompt, Record, RecordKind, Send
from deskhand.engine.evaluator import Evaluator
from deskhand.engine.scope import TicketScope, definition, sensitive_fields
from deskhand.engine.state import Conversation, Note, Place, Ticket
from deskhand.engine.wording import worded
from deskhand.messages.message import Button, Message, Table
from deskhand.messages.text import MASK, Marked, masked, plain

# A ticket keeps its latest notes; its history keeps them all.
MOST_NOTES = 50
SHORTEST_MASKED = 3


class Turn:
    def __init__(self, desks: Desks, conversation: Conversation, now: float, evaluator: Evaluator) -> None:
        self.desks = desks
        self.before = conversation
        self.conversation = replace(conversation, tickets=conversation.tickets.copy())
        self.user = conversation.user
        self.now = now
        self.evaluator = evaluator
        self.effects: list[Effect] = []
        self.touched: dict[str, Ticket] = {}
        self.trails: dict[str, list[Place]] = {}
        self.commands: dict[str, list[Command]] = {}
        self.pressed = ""
        self._last_send: tuple[int, Send] | None = None

    def touch(self, ticket_id: str) -> Ticket:
        """The ticket's working copy, which is then the one last touched."""
        ticket = self.touched.pop(ticket_id, None) or _working_copy(self.conversation.tickets[ticket_id])
        self.touched[ticket_id] = self.conversation.tickets[ticket_id] = ticket
        return ticket

    def desk(self, ticket: Ticket) -> Desk:
        return self.desks[ticket.version]

    def procedure(self, ticket: Ticket) -> Procedure:
        return self.desk(ticket).procedures[ticket.at.procedure]

    def node(self, ticket: Ticket) -> Node:
        return ticket.at.within(self.desks[ticket.version])

    def field(self, ticket: Ticket, name: str) -> Field:
        return definition(self.desks, ticket, name)

    def scope(self, ticket: Ticket) -> TicketScope:
        return TicketScope(self.desks, ticket, self.user, self.now)

    def render(self, ticket: Ticket, template: Template) -> Marked:
        return self.evaluator.text(template, self.scope(ticket))

    def words(self, key: str, ticket: Ticket | None = None, **values: object) -> Marked:
        if ticket:
            values |= {"id": ticket.id, "title": ticket.title}
        return worded(self.desks.current, self.user, key, **values)

    def say(
        self,
        ticket: Ticket | None,
        text: Marked,
        *,
        table: Table | None = None,
        buttons: tuple[Button, ...] = (),
        question: str | None = None,
        prompt: Prompt | None = None,
        from_staff: bool = False,
    ) -> None:
        """Add to the message being written, where possible, so that a turn is one post."""
        ticket_id, to = (ticket.id, ticket.address) if ticket else (None, None)
        index, last = self._last_send or (0, None)
        if last and last.ticket == ticket_id and not prompt and _can_grow(last, from_staff):
            text = f"{last.message.text}\n\n{text}"
            del self.effects[index]
        elif ticket and self._needs_naming(ticket, text) and not self.has_spoken(ticket):
            text = f"{self.words('about', ticket)}\n{text}"
        message = Message(text, table, buttons)
        send = Send(message.masked() if to and to.shared else message, ticket_id, to, question, prompt, from_staff)
        self._last_send = len(self.effects), send
        self.effects.append(send)

    def has_spoken(self, ticket: Ticket) -> bool:
        return self._last_send is not None and self._last_send[1].ticket == ticket.id

    def tell(self, ticket: Ticket | None, key: str, **values: object) -> None:
        self.say(ticket, self.words(key, ticket, **values))

    def record(
        self, ticket: Ticket, kind: RecordKind, text: str, by: str = "", detail: dict[str, object] | None = None
    ) -> None:
        self.effects.append(Record(ticket.id, self.now, kind, text, by, detail or {}))

    def note(self, ticket: Ticket, text: Marked, by: str = "") -> None:
        text = self.without_secrets(ticket, plain(masked(text)))
        ticket.notes = [*ticket.notes[1 - MOST_NOTES :], Note(text, by)]
        self.record(ticket, "note", text, by)

    def count(self, ticket: Ticket, figure: str, amount: int = 1) -> None:
        self.effects.append(Count(ticket.procedure or figures.NO_PROCEDURE, figure, amount))

    def without_secrets(self, ticket: Ticket, text: str) -> str:
        """Mask the ticket's sensitive values in words that someone typed."""
        if sensitive := sensitive_fields(self.desks, ticket):
            for name, value in ticket.fields.items():
                if name in sensitive and len(spelled := as_text(value.data)) >= SHORTEST_MASKED:
                    text = text.replace(spelled, MASK)
        return text

    def _needs_naming(self, ticket: Ticket, text: Marked) -> bool:
        others = len(self.before.tickets) > 1 and ticket.id in self.before.tickets
        return others and ticket.id != self.before.focus and f"#{ticket.id}" not in plain(text)


def _can_grow(last: Send, from_staff: bool) -> bool:
    return not (last.message.table or last.message.buttons or last.prompt) and last.from_staff == from_staff


def _working_copy(ticket: Ticket) -> Ticket:
    # Only these are changed in place. The ticket's other lists and maps are replaced whole.
    ticket = replace(ticket)
    ticket.fields, ticket.early, ticket.charged = ticket.fields.copy(), ticket.early.copy(), ticket.charged.copy()
    ticket.journal, ticket.marks = ticket.journal.copy(), ticket.marks.copy()
    return ticket
