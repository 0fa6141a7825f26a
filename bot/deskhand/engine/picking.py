"""What picking an option of a question does, whether by button or in words."""

from deskhand.desk.steps import AskStep
from deskhand.engine import figures
from deskhand.engine.answers import ask_again, cancel, take_answer
from deskhand.engine.asking import ask_to_pick
from deskhand.engine.commands import Answer
from deskhand.engine.escalation import escalate
from deskhand.engine.opening import open_for_staff, start
from deskhand.engine.questions import close_aside, in_hand, resume, stop_waiting
from deskhand.engine.relay import relay
from deskhand.engine.search.replies import pick_in_search
from deskhand.engine.state import Option, Paused, Question, Ticket
from deskhand.engine.stepping import run_out
from deskhand.engine.turn import Turn
from deskhand.messages.text import MASK

ASKED_FOR_A_PERSON = "The user asked for a person."


def pick(turn: Turn, question: Question, picks: tuple[int, ...], *, by_button: bool = False) -> bool:
    """False means that the picks do not answer the question."""
    if not picks or not all(0 <= index < len(question.options) for index in picks):
        return False
    ticket = turn.touch(question.ticket) if question.ticket in turn.conversation.tickets else None
    option = question.options[picks[0]]
    if ticket and question.kind in ("filter", "results"):
        pick_in_search(turn, ticket, question, picks[0])
        return True
    if ticket and question.kind == "reading" and question.field in ticket.fields:
        _settle_correction(turn, ticket, question.field, option)
        return True
    if ticket and question.field:
        return _pick_for_field(turn, ticket, question, picks, by_button)
    if len(picks) > 1:
        return False
    if ticket and ticket.waiting is question:
        stop_waiting(turn, ticket, option.label)
        _pick_for_step(turn, ticket, question, option)
    else:
        close_aside(turn, option.label)
        _pick_aside(turn, ticket, question, option)
    return True


def label_for_staff(turn: Turn, question: Question, option: Option) -> str:
    ticket = turn.conversation.tickets.get(question.ticket or "")
    return MASK if ticket and question.field and turn.scope(ticket).is_sensitive(question.field) else option.label


def get_a_person(turn: Turn, ticket: Ticket | None, text: str) -> None:
    if ticket and ticket.status == "open":
        escalate(turn, ticket, ASKED_FOR_A_PERSON, at_step=True)
    elif ticket and ticket.ended:
        open_for_staff(turn, f"The user wants to change {ticket.title} (#{ticket.id}), which has ended.", text)
    elif ticket is None:
        open_for_staff(turn, ASKED_FOR_A_PERSON, text)


def _settle_correction(turn: Turn, ticket: Ticket, name: str, option: Option) -> None:
    stop_waiting(turn, ticket, option.label)
    ticket.early.pop(name, None)
    if option.act != "no":
        take_answer(turn, ticket, Answer(name, option.value))


def _pick_for_field(turn: Turn, ticket: Ticket, question: Question, picks: tuple[int, ...], by_button: bool) -> bool:
    node, name = turn.node(ticket), question.field or ""
    assert isinstance(node.step, AskStep)
    option = question.options[picks[0]]
    many = turn.field(ticket, name).many and question.kind != "reading"
    if len(picks) > 1 and not many:
        return False
    stop_waiting(turn, ticket, ", ".join(question.options[index].label for index in picks))
    ticket.unseen = None
    choices = [choice for choice in question.options if choice.act not in ("skip", "done")]
    picked = tuple(dict.fromkeys(index for index in (*question.picked, *picks) if index < len(choices)))
    if option.act == "skip":
        ticket.go_to(node.branches.get(("skipped",), node.next))
    elif question.kind == "reading" and option.act == "no":
        ticket.early.pop(name, None)
    elif many and by_button and option.act != "done" and len(picked) < len(choices):
        ask_to_pick(turn, ticket, node.step, name, choices, picked)
    else:
        ticket.early[name] = Answer(name, [choices[index].value for index in picked] if many else option.value)
    return True


def _pick_for_step(turn: Turn, ticket: Ticket, question: Question, option: Option) -> None:
    node, unseen = turn.node(ticket), ticket.unseen
    ticket.misses, ticket.unseen = 0, None
    match question.kind, option.act:
        case "choose", _:
            ticket.go_to(node.branches.get(("options", option.label), node.next))
        case "confirm", "yes":
            ticket.confirmed = True
            ticket.go_to(node.next)
        case "confirm", "no" if ("declined",) in node.branches:
            ticket.go_to(node.branches["declined",])
        case "confirm", "no":
            run_out(turn, ticket, "declined")
        case "check", "no":
            _take_back(turn, ticket, [name for name in unseen or () if name in ticket.fields])


def _take_back(turn: Turn, ticket: Ticket, doubted: list[str]) -> None:
    if doubted and ask_again(turn, ticket, doubted[0]):
        ticket.early = {name: answer for name, answer in ticket.early.items() if name not in doubted}
    else:
        cancel(turn, ticket)


def _pick_aside(turn: Turn, ticket: Ticket | None, question: Question, option: Option) -> None:
    if option.start:
        start(turn, option.start, question.about)
    elif question.kind == "offer":
        get_a_person(turn, (held := in_hand(turn.conversation)) and turn.touch(held.id), question.about)
    elif question.kind == "person" and option.act == "yes":
        get_a_person(turn, ticket, question.about)
    elif question.kind == "relay" and option.value in turn.conversation.tickets:
        relay(turn, turn.touch(str(option.value)), question.about)
    elif ticket and question.kind == "rating":
        ticket.rating = int(option.label)
        turn.count(ticket, figures.RATED + option.label)
        turn.tell(ticket, "rated")
    elif ticket and question.kind == "go_back" and option.act == "no":
        cancel(turn, ticket)
    elif ticket and isinstance(ticket.waiting, Paused):
        resume(turn, ticket)
    elif question.kind == "person":
        turn.tell(ticket, "left_as_it_is")
