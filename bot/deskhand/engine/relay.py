"""Passing the user's words to the staff who have their ticket."""

from msgspec.structs import replace

from deskhand.engine.commands import Start
from deskhand.engine.escalation import expect_staff
from deskhand.engine.questions import ask_aside, turn_to
from deskhand.engine.state import Conversation, Option, Ticket
from deskhand.engine.turn import Turn
from deskhand.messages.text import plain


def with_staff(conversation: Conversation) -> list[Ticket]:
    """The escalated tickets, beginning with the one that a message most likely belongs to."""
    escalated = [ticket for ticket in conversation.tickets.values() if ticket.status == "escalated"]
    if len(escalated) > 1:
        escalated.sort(key=lambda ticket: (ticket.id == conversation.focus, ticket.updated_at), reverse=True)
    return escalated


def relay(turn: Turn, ticket: Ticket, text: str, instead: Start | None = None) -> None:
    """Say where the message went whenever the user could be in doubt, and offer the other places."""
    if ticket.status != "escalated":
        turn.tell(None, "old_button")
        return
    turn.record(ticket, "user", turn.without_secrets(ticket, text))
    if ticket.with_staff.due_at is None:
        expect_staff(turn, ticket)
    escalation = ticket.with_staff
    ticket.escalation = replace(escalation, acknowledged=True)
    others = [] if turn.pressed else [other for other in with_staff(turn.conversation) if other is not ticket]
    options = [Option(plain(turn.words("send_to", other)), other.id) for other in others]
    if instead:
        options.append(Option(plain(turn.words("new_request")), start=instead))
    if options:
        ask_aside(turn, ticket, "relay", turn.words("passed_on", ticket), options, about=text)
    elif len(turn.conversation.tickets) > 1 or not (escalation.acknowledged or escalation.owner):
        turn.tell(ticket, "passed_on")


def write_to(turn: Turn, ticket: Ticket) -> None:
    turn_to(turn, ticket)
    turn.tell(ticket, "write_to_staff")
