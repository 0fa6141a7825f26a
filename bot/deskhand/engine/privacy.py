"""Keeping sensitive values out of what is stored and what staff see."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.engine.commands import Answer, Command, Offer, Start, Unsure
from deskhand.engine.events import Said
from deskhand.engine.scope import sensitive_fields
from deskhand.engine.state import Question, Ticket, Value
from deskhand.engine.turn import Turn
from deskhand.messages.text import MASK, plain


def text_for_staff(turn: Turn, ticket: Ticket | None, said: Said, commands: Sequence[Command]) -> str:
    """The message, masked whole if it answers a sensitive question, since a mistyped secret is one too."""
    text = plain(said.text)
    sensitive = sensitive_fields(turn.desks, ticket) if ticket else frozenset()
    for answer in _sensitive_answers(turn, sensitive, commands):
        text = text.replace(answer.quote, MASK) if answer.quote and answer.quote in text else MASK
    for other in turn.conversation.tickets.values():
        text = turn.without_secrets(other, text)
    if sensitive and ticket and isinstance(ticket.waiting, Question) and ticket.waiting.field in sensitive:
        text = MASK
    if said.attachments:
        lines = [text, *(f"Attached: {file.name} {file.url}".strip() for file in said.attachments)]
        text = "\n".join(filter(None, lines))
    return f"(edited) {text}" if said.edited else text


def without_sensitive_values(command: Command, sensitive: frozenset[str]) -> Command:
    if isinstance(command, (Answer, Unsure)):
        return _answer_for_history(command, sensitive)
    if isinstance(command, Start):
        return replace(command, answers=tuple([_answer_for_history(answer, sensitive) for answer in command.answers]))
    return Offer(()) if isinstance(command, Offer) else command


def _answer_for_history(answer: Answer | Unsure, sensitive: frozenset[str]) -> Answer | Unsure:
    if answer.field not in sensitive:
        return replace(answer, quote="")
    return Answer(answer.field, MASK) if isinstance(answer, Answer) else Unsure(answer.field, (MASK,))


def _sensitive_answers(turn: Turn, sensitive: frozenset[str], commands: Sequence[Command]) -> list[Answer | Unsure]:
    found: list[Answer | Unsure] = []
    for command in commands:
        if isinstance(command, (Answer, Unsure)):
            found += [command] if command.field in sensitive else []
        elif isinstance(command, Start) and (procedure := turn.desks.current.procedures.get(command.procedure)):
            found += [answer for answer in command.answers if answer.field in procedure.sensitive]
        elif isinstance(command, Offer):
            found += _sensitive_answers(turn, sensitive, command.candidates)
    return found


def ready_for_storing(ticket: Ticket, sensitive: frozenset[str]) -> None:
    """Mark sensitive values for readers who have no desk. An ended ticket loses them, and its way back."""
    for name in sensitive:
        if value := ticket.fields.get(name):
            ticket.fields[name] = (
                Value(MASK, value.source, value.by, sensitive=True) if ticket.ended else replace(value, sensitive=True)
            )
    if ticket.ended:
        ticket.early, ticket.journal, ticket.marks, ticket.stack = {}, [], [], ()
        ticket.charged, ticket.attempts, ticket.sealed, ticket.unseen = {}, {}, 0, None
        ticket.searches, ticket.search = (), None
