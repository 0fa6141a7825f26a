"""What the user says or presses while a search is in hand."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.desk.expressions import ExpressionError
from deskhand.engine.asking import count_miss
from deskhand.engine.buttons import read_answer_button
from deskhand.engine.commands import Cancel, Command, Confirm, Greet, Offer, Search, Start, Thank, Unrelated
from deskhand.engine.endings import leave_results, shows_results
from deskhand.engine.failures import fail
from deskhand.engine.listening import searched
from deskhand.engine.questions import open_question, stop_waiting
from deskhand.engine.relay import with_staff
from deskhand.engine.search.conditions import with_picks
from deskhand.engine.search.step import answer_by_rule, offered_picks, records_of, take_request
from deskhand.engine.search.wording import not_understood
from deskhand.engine.state import Conversation, Question, Ticket
from deskhand.engine.turn import Turn


def sample_on_button(conversation: Conversation, value: str) -> str | None:
    """The request that a button stands for, which is to be understood as if it had been typed."""
    question, (question_id, index) = open_question(conversation), read_answer_button(value) or ("", 0)
    if question and question.id == question_id and index < len(question.options):
        return question.options[index].label if question.options[index].act == "sample" else None
    return None


def hear_search(turn: Turn, ticket: Ticket, text: str, commands: Sequence[Command]) -> bool:
    """False means that the message is about something else. Results that were on show may then have been left."""
    starts = (command for command in commands if isinstance(command, Start) and command.procedure == ticket.procedure)
    searches = (*(one for one in commands if isinstance(one, Search)), *(s for start in starts for s in start.searches))
    request = next((one for one in searches if one.subbot == searched(turn.desk(ticket), ticket)), None)
    on_show = shows_results(ticket)
    for_staff = bool(with_staff(turn.conversation)) and (request.is_blank if request else not commands)
    if on_show and (for_staff or any(isinstance(command, (Offer, Unrelated)) for command in commands)):
        leave_results(turn, ticket)
        return False
    closes = on_show and bool(commands) and all(one in (Thank(), Cancel(), Confirm(False)) for one in commands)
    if not request and not closes:
        if on_show and list(commands) == [Greet()]:
            leave_results(turn, ticket)
        return False
    turn.record(ticket, "user", text)
    turn.commands[ticket.id] = [request] if request else list(commands)
    try:
        if request:
            _obey(turn, ticket, request)
        else:
            _close(turn, ticket, commands)
    except ExpressionError as error:
        fail(turn, ticket, f"A rule of {ticket.searching.subbot} could not be worked out: {error}")
    return True


def _close(turn: Turn, ticket: Ticket, commands: Sequence[Command]) -> None:
    if Cancel() in commands:
        turn.tell(ticket, "cancelled")
        leave_results(turn, ticket)
        return
    if Thank() in commands:
        turn.tell(ticket, "thanked")
    _go_on(turn, ticket, "")


def _obey(turn: Turn, ticket: Ticket, request: Search) -> None:
    state, records = ticket.searching, records_of(turn, ticket, request.subbot)
    on_show = shows_results(ticket)
    if answer_by_rule(turn, ticket, records, request):
        if not on_show:
            stop_waiting(turn, ticket)
    elif request.more and on_show:
        _load_more(turn, ticket, "")
    elif request.is_blank:
        turn.say(ticket, not_understood(turn, request.unread) if request.unread else turn.words("unreadable"))
        if on_show:
            turn.tell(ticket, "search_hint")
        elif isinstance(ticket.waiting, Question):
            count_miss(turn, ticket)
    else:
        stop_waiting(turn, ticket, turn.pressed)
        ticket.misses = 0
        if state.doubt and state.query and any(one.column == state.doubt.column for one in request.conditions):
            # The new name stands in for the doubted one, and the column's other names stay.
            ticket.search = replace(state, query=with_picks(state.query, state.doubt.column, state.doubt.doubted, ()))
            request = replace(request, adds=True, again=True)
        take_request(turn, ticket, records, request)


def pick_in_search(turn: Turn, ticket: Ticket, question: Question, index: int) -> None:
    option, state = question.options[index], ticket.searching
    ticket.misses = 0
    match option.act:
        case "done":
            _go_on(turn, ticket, option.label)
        case "more":
            _load_more(turn, ticket, option.label)
        case "download":
            stop_waiting(turn, ticket, option.label)
            ticket.search = replace(state, query=replace(ticket.query, download=True, reuse=True))
        case "pick" | "skip":
            stop_waiting(turn, ticket, option.label)
            name, doubt = question.field or "", state.doubt
            picks = doubt.candidates if doubt else offered_picks(records_of(turn, ticket, state.subbot), name)
            query = with_picks(ticket.query, name, doubt.doubted if doubt else (), picks[index : index + 1])
            ticket.search = replace(state, query=query, doubt=None)
        case _:
            stop_waiting(turn, ticket)


def _load_more(turn: Turn, ticket: Ticket, answer: str) -> None:
    state = ticket.searching
    if not state.next_offset:
        turn.tell(ticket, "search_no_more")
        return
    stop_waiting(turn, ticket, answer)
    ticket.search = replace(state, query=replace(ticket.query, offset=state.next_offset, reuse=True))


def _go_on(turn: Turn, ticket: Ticket, answer: str) -> None:
    stop_waiting(turn, ticket, answer)
    ticket.search = None
    ticket.go_to(turn.node(ticket).next)
