"""Working out which ticket a message belongs to."""

from collections.abc import Sequence

from deskhand.engine.commands import (
    Answer,
    Cancel,
    Command,
    Repeat,
    Start,
    Unsure,
)
from deskhand.engine.events import Said
from deskhand.engine.opening import start
from deskhand.engine.pressing import hear_pick
from deskhand.engine.privacy import text_for_staff
from deskhand.engine.questions import in_hand, resume
from deskhand.engine.relay import relay, with_staff
from deskhand.engine.repair import hear_on_ticket
from deskhand.engine.search.replies import hear_search
from deskhand.engine.small_talk import hear_with_no_ticket
from deskhand.engine.state import Paused, Question, Ticket
from deskhand.engine.turn import Turn


def hear(turn: Turn, said: Said, commands: Sequence[Command]) -> None:
    conversation = turn.conversation
    late = said.at < conversation.last_said_at
    conversation.last_said_at = max(said.at, conversation.last_said_at)
    held = in_hand(conversation)
    ticket = turn.touch(held.id) if held else None
    text = text_for_staff(turn, ticket, said, commands)
    if ticket and (not said.address.shared or _is_public(turn, ticket)):
        ticket.address = said.address if said.address.thread else None
    if late or said.edited:
        _hear_afterthought(turn, ticket, text, commands, late=late)
    elif not (ticket and ticket.search and hear_search(turn, ticket, text, commands)):
        _hear_in_time(turn, ticket if ticket and not ticket.ended else None, said, text, commands)


def _hear_in_time(turn: Turn, ticket: Ticket | None, said: Said, text: str, commands: Sequence[Command]) -> None:
    if starts := [command for command in commands if isinstance(command, Start)]:
        _hear_requests(turn, ticket, said, text, starts, commands)
    elif not hear_pick(turn, said, text, commands):
        if ticket:
            hear_on_ticket(turn, ticket, text, commands)
        else:
            hear_with_no_ticket(turn, text, commands)


def _hear_requests(
    turn: Turn, ticket: Ticket | None, said: Said, text: str, starts: list[Start], commands: Sequence[Command]
) -> None:
    first = starts[0]
    others = [command for command in commands if isinstance(command, (Answer, Unsure, Cancel))]
    if (
        ticket
        and first.procedure == ticket.procedure
        and isinstance(ticket.waiting, Question)
        and Cancel() not in others
    ):
        hear_on_ticket(turn, ticket, text, [*others, *first.answers, Repeat()])
        return
    if len(starts) == 1 and not others and (paused := _paused_for(turn, first)):
        resume(turn, paused)
        hear_on_ticket(turn, paused, text, [*first.answers, Repeat()])
        return
    claimed = (other for other in with_staff(turn.conversation) if other.with_staff.owner)
    if same := next((other for other in claimed if other.procedure == first.procedure), None):
        relay(turn, turn.touch(same.id), text, instead=first)
        return
    if ticket and others:
        hear_on_ticket(turn, ticket, text, others)
    opened = [start(turn, request, text, later=request is not first) for request in starts]
    for new in filter(None, reversed(opened)):
        if said.address.thread and (not said.address.shared or _is_public(turn, new)):
            new.address = said.address
        turn.touch(new.id)


def _paused_for(turn: Turn, request: Start) -> Ticket | None:
    """Asking again for what was set aside goes back to it, unless the answers show it to be another request."""
    for ticket in turn.conversation.tickets.values():
        if ticket.procedure == request.procedure and isinstance(ticket.waiting, Paused) and not request.searches:
            known = ticket.fields.keys() | ticket.early.keys()
            if known.isdisjoint(answer.field for answer in request.answers):
                return turn.touch(ticket.id)
    return None


def _hear_afterthought(
    turn: Turn, ticket: Ticket | None, text: str, commands: Sequence[Command], *, late: bool
) -> None:
    """An edit may correct an answer, and a late message may fill a gap. Neither confirms or starts anything."""
    nested = (command.answers if isinstance(command, Start) else (command,) for command in commands)
    answers = [answer for some in nested for answer in some if isinstance(answer, (Answer, Unsure))]
    if ticket and late:
        answers = [answer for answer in answers if answer.field not in ticket.fields | ticket.early]
    if ticket and answers:
        hear_on_ticket(turn, ticket, text, answers)
    elif escalated := with_staff(turn.conversation):
        relay(turn, turn.touch(escalated[0].id), text)
    elif late:
        if ticket:
            turn.record(ticket, "user", text)
        turn.tell(ticket, "out_of_order")


def _is_public(turn: Turn, ticket: Ticket) -> bool:
    procedure = turn.desks.current.procedures.get(ticket.procedure or "")
    return procedure is not None and procedure.keys.public
