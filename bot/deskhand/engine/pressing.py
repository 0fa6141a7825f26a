"""Matching a button, or a typed yes, no or choice, to the question that it answers."""

from collections.abc import Sequence

from deskhand.engine.answers import take_answer
from deskhand.engine.buttons import read_answer_button, read_write_to_button
from deskhand.engine.commands import (
    Answer,
    AskForPerson,
    Cancel,
    Change,
    Choose,
    Command,
    Confirm,
    DontKnow,
    Greet,
    StartAgain,
    Thank,
    Unsure,
)
from deskhand.engine.events import Pressed, Said
from deskhand.engine.picking import label_for_staff, pick
from deskhand.engine.questions import in_hand, open_question, stop_waiting
from deskhand.engine.relay import with_staff, write_to
from deskhand.engine.search.replies import hear_search
from deskhand.engine.state import Question
from deskhand.engine.turn import Turn


def press(turn: Turn, pressed: Pressed, commands: Sequence[Command]) -> None:
    """`commands` are what a button with a sample request on it means."""
    conversation = turn.conversation
    ticket = conversation.tickets.get(read_write_to_button(pressed.value) or "")
    if ticket and ticket.status == "escalated":
        write_to(turn, turn.touch(ticket.id))
        return
    question_id, index = read_answer_button(pressed.value) or ("", 0)
    for question in (open_question(conversation), conversation.question):
        if question and question.id == question_id and index < len(question.options):
            turn.pressed = label_for_staff(turn, question, question.options[index])
            sampled = question.ticket if commands else None
            if not (sampled and hear_search(turn, turn.touch(sampled), turn.pressed, commands)):
                _take_pick(turn, question, (index,), turn.pressed, by_button=True)
            return
    if not with_staff(conversation):
        turn.tell(None, "old_button")


def _take_pick(turn: Turn, question: Question, picks: tuple[int, ...], text: str, *, by_button: bool = False) -> bool:
    if not pick(turn, question, picks, by_button=by_button):
        return False
    if question.ticket in turn.touched:
        turn.commands[question.ticket] = [Choose(picks)]
        turn.record(turn.touched[question.ticket], "user", text)
    return True


def hear_pick(turn: Turn, said: Said, text: str, commands: Sequence[Command]) -> bool:
    """A yes, a no or a choice counts only when the message holds nothing else that changes the ticket."""
    question = open_question(turn.conversation)
    if question is None or not question.options:
        return False
    meant = [command for command in commands if not isinstance(command, (Greet, Thank))]
    if question.kind in ("confirm", "check") and len(meant) > 1:
        return False
    picks = next(filter(None, (_picks(question, command) for command in meant)), None)
    if picks is None or any(isinstance(command, (Cancel, AskForPerson, Change, StartAgain)) for command in meant):
        return False
    if question.kind in ("confirm", "check") and said.at < question.asked_at and question.ticket:
        ticket = turn.touch(question.ticket)
        turn.record(ticket, "user", text)
        turn.tell(ticket, "answered_early")
        stop_waiting(turn, ticket)
        return True
    if not _take_pick(turn, question, picks, text):
        return False
    if held := in_hand(turn.conversation):
        for answer in (command for command in meant if isinstance(command, (Answer, Unsure))):
            take_answer(turn, turn.touch(held.id), answer)
            turn.commands.setdefault(held.id, []).append(answer)
    return True


def _picks(question: Question, command: Command) -> tuple[int, ...] | None:
    match command:
        case Choose():
            return command.picks
        case Confirm(yes=True) if question.kind == "offer" and len(question.options) == 2:
            return (0,)
        case Confirm():
            acts = ("yes",) if command.yes else ("no", "done")
        case DontKnow():
            acts = ("skip",)
        case _:
            return None
    return tuple(index for index, option in enumerate(question.options) if option.act in acts) or None
