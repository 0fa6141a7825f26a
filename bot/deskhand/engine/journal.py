"""Writing fields so that the writing can be undone, and going back to a mark."""

from deskhand.desk.desk import Desk
from deskhand.desk.steps import AskStep, CallStep
from deskhand.engine.commands import Answer
from deskhand.engine.state import EachFrame, Mark, Place, Ticket, Value


def write_field(ticket: Ticket, name: str, value: Value | None) -> None:
    ticket.journal.append((name, ticket.fields.get(name)))
    _put(ticket, name, value)


def undo(ticket: Ticket, length: int) -> None:
    while len(ticket.journal) > length:
        _put(ticket, *ticket.journal.pop())


def mark(ticket: Ticket) -> None:
    """Remember the step that the ticket is at, unless it is only taking that step again."""
    last = ticket.marks[-1] if ticket.marks else None
    if not (last and last.place == ticket.place and last.stack == ticket.stack):
        ticket.marks.append(Mark(ticket.at, len(ticket.journal), len(ticket.tags), ticket.confirmed, ticket.stack))


def forget_marks(ticket: Ticket, length: int) -> None:
    del ticket.marks[length:]
    ticket.sealed = min(ticket.sealed, length)


def go_back(ticket: Ticket, index: int, *, keep_answers: bool) -> None:
    """Drop all that was learned since a mark. Kept answers are checked again when their steps come."""
    target = ticket.marks[index]
    if keep_answers:
        ticket.early = _answers_since(ticket, target) | ticket.early
    undo(ticket, target.journal)
    forget_marks(ticket, index)
    ticket.tags = ticket.tags[: target.tags]
    ticket.place, ticket.stack, ticket.confirmed = target.place, target.stack, target.confirmed
    ticket.charged, ticket.trouble, ticket.misses = {}, None, 0


def mark_at(ticket: Ticket, place: Place) -> int | None:
    return next((i for i in reversed(range(len(ticket.marks))) if ticket.marks[i].place == place), None)


def mark_that_asked(desk: Desk, ticket: Ticket, name: str) -> int | None:
    """The last step that found a field empty and asked for it, whether the user answered or skipped."""
    for index in reversed(range(len(ticket.marks))):
        earlier = ticket.marks[index]
        step = earlier.place.within(desk).step
        if isinstance(step, AskStep) and name in step.ask:
            replaced = [value for field, value in ticket.journal[earlier.journal :] if field == name]
            if (replaced[0] if replaced else ticket.fields.get(name)) is None:
                return index
    return None


def answers_given(ticket: Ticket, start: int = 0, end: int | None = None) -> dict[str, object]:
    """The user's answers in a stretch of the journal, latest last, as they were before any step reworked them."""
    written: dict[str, Value | None] = dict(ticket.fields)
    given = {}
    for index in reversed(range(start, len(ticket.journal))):
        name, replaced = ticket.journal[index]
        if (value := written.pop(name, None)) is None:
            continue
        if value.source in ("procedure", "subbot"):
            written[name] = replaced
        elif value.source == "user" and (end is None or index < end):
            given[name] = value.data
    return dict(reversed(given.items()))


def call_marks(desk: Desk, ticket: Ticket) -> list[tuple[int, CallStep]]:
    steps = ((index, earlier.place.within(desk).step) for index, earlier in enumerate(ticket.marks))
    return [(index, step) for index, step in steps if isinstance(step, CallStep)]


def _answers_since(ticket: Ticket, target: Mark) -> dict[str, Answer]:
    # An answer given for one item of a loop says nothing about the first item of a fresh start.
    left = [frame.journal for frame in ticket.stack[len(target.stack) :] if isinstance(frame, EachFrame)]
    given = answers_given(ticket, target.journal, min(left, default=None))
    return {name: Answer(name, value) for name, value in given.items()}


def _put(ticket: Ticket, name: str, value: Value | None) -> None:
    if value is None:
        ticket.fields.pop(name, None)
    else:
        ticket.fields[name] = value
