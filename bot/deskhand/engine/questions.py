"""Putting a question to the user, and ending a ticket's wait."""

from collections.abc import Sequence

from deskhand.desk.steps import QuestionStep
from deskhand.engine.buttons import answer_button
from deskhand.engine.effects import CloseQuestion, VoidCall
from deskhand.engine.state import Act, Calling, Conversation, Option, Paused, Question, QuestionKind, Ticket
from deskhand.engine.turn import Turn
from deskhand.messages.message import Table
from deskhand.messages.text import Marked, masked, plain


def option_to(turn: Turn, act: Act, value: object = None) -> Option:
    return Option(plain(turn.words(act)), value, act=act)


def yes_and_no(turn: Turn, value: object = None) -> list[Option]:
    return [option_to(turn, "yes", value), option_to(turn, "no")]


def in_hand(conversation: Conversation) -> Ticket | None:
    """The ticket that the bot is working through with the user."""
    ticket = conversation.tickets.get(conversation.focus or "")
    return ticket if ticket and ticket.status == "open" else None


def open_question(conversation: Conversation) -> Question | None:
    """The question that a typed answer belongs to."""
    ticket = in_hand(conversation)
    return ticket.waiting if ticket and isinstance(ticket.waiting, Question) else conversation.question


def has_the_user(ticket: Ticket | None) -> bool:
    """Whether a ticket is in mid-exchange, so that another should not butt in with a question."""
    waiting = ticket and ticket.waiting
    return isinstance(waiting, Question) or (isinstance(waiting, Calling) and not waiting.answers_later)


def ask_for_step(
    turn: Turn,
    ticket: Ticket,
    kind: QuestionKind,
    text: Marked,
    options: Sequence[Option] = (),
    *,
    field: str | None = None,
    table: Table | None = None,
    timeout: float | None = None,
    picked: tuple[int, ...] = (),
) -> None:
    if turn.conversation.focus != ticket.id and has_the_user(in_hand(turn.conversation)):
        pause(turn, ticket)
        return
    turn.conversation.focus = ticket.id
    if turn.conversation.question and turn.conversation.question.kind != "rating":
        close_aside(turn)
    timing = turn.desks.current.settings.timing
    wait = timing.abandon_after if timeout is None else timeout
    remind_at = turn.now + timing.remind_after if timing.remind_after < wait and kind != "results" else None
    question_id = _send(turn, ticket, text, options, table)
    ticket.waiting = Question(
        question_id,
        kind,
        plain(masked(text)),
        turn.now,
        turn.now + wait,
        remind_at,
        ticket.id,
        field,
        tuple(options),
        picked,
    )


def ask_aside(
    turn: Turn, ticket: Ticket | None, kind: QuestionKind, text: Marked, options: Sequence[Option], about: str = ""
) -> None:
    """Ask something that belongs to no step, in place of any other such question."""
    close_aside(turn)
    expires_at = turn.now + turn.desks.current.settings.timing.abandon_after
    question_id = _send(turn, ticket, text, options, None)
    turn.conversation.question = Question(
        question_id,
        kind,
        plain(masked(text)),
        turn.now,
        expires_at,
        ticket=ticket.id if ticket else None,
        options=tuple(options),
        about=about,
    )


def offer_to_go_back(turn: Turn, paused: Ticket) -> None:
    ticket = turn.touch(paused.id)
    ask_aside(turn, ticket, "go_back", turn.words("go_back", ticket), yes_and_no(turn))


def resume(turn: Turn, ticket: Ticket) -> None:
    turn_to(turn, ticket)
    stop_waiting(turn, ticket)


def close_aside(turn: Turn, answer: str = "") -> None:
    if question := turn.conversation.question:
        turn.effects.append(CloseQuestion(question.id, answer))
        turn.conversation.question = None


def stop_waiting(turn: Turn, ticket: Ticket, answer: str = "") -> None:
    """An open ticket that waits for nothing takes its step again before the turn ends."""
    waiting = ticket.waiting
    if isinstance(waiting, Question) and waiting.options:
        turn.effects.append(CloseQuestion(waiting.id, answer))
    elif isinstance(waiting, Calling) and waiting.answers_later:
        turn.effects.append(VoidCall(ticket.id, waiting.call))
    ticket.waiting = None


def pause(turn: Turn, ticket: Ticket) -> None:
    """A question's own `timeout` goes on running."""
    expires_at = turn.now + turn.desks.current.settings.timing.abandon_after
    if isinstance(step := turn.node(ticket).step, QuestionStep) and step.timeout is not None and ticket.waiting:
        expires_at = ticket.waiting.expires_at
    stop_waiting(turn, ticket)
    ticket.waiting = Paused(expires_at)


def turn_to(turn: Turn, ticket: Ticket) -> None:
    """Make a ticket the one that the user's messages belong to, pausing the question of the one before."""
    held = in_hand(turn.conversation)
    if held and held.id != ticket.id and isinstance(held.waiting, Question | None):
        pause(turn, turn.touch(held.id))
        turn.touch(ticket.id)
    turn.conversation.focus = ticket.id


def _send(turn: Turn, ticket: Ticket | None, text: Marked, options: Sequence[Option], table: Table | None) -> str:
    turn.conversation.questions_asked += 1
    question_id = f"{turn.conversation.number}.{turn.conversation.questions_asked}"
    buttons = tuple([answer_button(question_id, index, option) for index, option in enumerate(options)])
    turn.say(ticket, text, table=table, buttons=buttons, question=question_id)
    return question_id
