"""Steps that hold other steps: `each` and `run`."""

from msgspec.structs import replace

from deskhand.desk.expressions import ExpressionError
from deskhand.desk.procedure import Node
from deskhand.desk.steps import AskStep, EachStep, RunStep
from deskhand.engine.endings import end
from deskhand.engine.guards import guards_of
from deskhand.engine.identification import remember_if_passed, remembered
from deskhand.engine.journal import forget_marks, undo, write_field
from deskhand.engine.state import EachFrame, Place, RunFrame, Ticket, Value
from deskhand.engine.turn import Turn
from deskhand.messages.text import Marked

MOST_PASSES = 100


def take_each(turn: Turn, ticket: Ticket, step: EachStep) -> None:
    items = turn.evaluator.items(step.each, turn.scope(ticket))
    if len(items) > MOST_PASSES:
        raise ExpressionError(f"`each` was given {len(items)} items, and takes at most {MOST_PASSES}")
    _begin_pass(
        turn, ticket, EachFrame(ticket.at, tuple(items), (), len(ticket.marks), len(ticket.journal), ticket.confirmed)
    )


def end_pass(turn: Turn, ticket: Ticket) -> None:
    frame = ticket.stack[-1]
    assert isinstance(frame, EachFrame)
    ticket.place, ticket.stack = frame.place, ticket.stack[:-1]
    # The first thing that a pass writes is its item.
    written = [name for name, _ in ticket.journal[frame.journal + 1 :] if name in ticket.fields]
    row = {name: ticket.fields[name].data for name in written}
    sensitive = frame.sensitive or turn.scope(ticket).any_sensitive(written)
    undo(ticket, frame.journal)
    forget_marks(ticket, frame.marks)
    ticket.confirmed, ticket.charged = frame.confirmed, _charged_outside(turn, ticket)
    _begin_pass(turn, ticket, replace(frame, items=frame.items[1:], rows=(*frame.rows, row), sensitive=sensitive))


def _begin_pass(turn: Turn, ticket: Ticket, frame: EachFrame) -> None:
    node = turn.node(ticket)
    step = node.step
    assert isinstance(step, EachStep)
    if not frame.items:
        if step.into:
            write_field(
                ticket, step.into, Value([row for row in frame.rows if row], "procedure", sensitive=frame.sensitive)
            )
        ticket.go_to(node.next)
        return
    sensitive = turn.scope(ticket).any_sensitive(step.each.names)
    write_field(ticket, step.as_, Value(frame.items[0], "procedure", sensitive=sensitive))
    for inner in _inside(turn, ticket, node):
        for name in inner.step.ask if isinstance(inner.step, AskStep) else ():
            if name in ticket.fields and ticket.fields[name].source == "user":
                write_field(ticket, name, None)
    ticket.stack = (*ticket.stack, frame)
    ticket.go_to(node.branches["steps",])


def _inside(turn: Turn, ticket: Ticket, node: Node) -> list[Node]:
    nodes = turn.procedure(ticket).nodes[node.index + 1 : node.next]
    return [inner for inner in nodes if inner.path[: len(node.path)] == node.path]


def _charged_outside(turn: Turn, ticket: Ticket) -> dict[str, bool]:
    """A `retry` inside a loop charges each pass anew."""
    inside = {inner.index for inner in _inside(turn, ticket, turn.node(ticket))}
    guards = guards_of(turn.desk(ticket), ticket.at.procedure)
    done = {guard.key for guard in guards if guard.node.index in inside and guard.charged_at & inside}
    return {key: refundable for key, refundable in ticket.charged.items() if key not in done}


def take_run(turn: Turn, ticket: Ticket, node: Node, step: RunStep) -> None:
    if not turn.desks.current.may_use(turn.user, step.run):
        end(turn, ticket, "rejected", turn.words("not_allowed"))
    elif turn.desk(ticket).procedures[step.run].keys.remember and (known := remembered(turn, step.run)):
        for name, value in known.fields.items():
            write_field(ticket, name, value)
        ticket.go_to(node.next)
    else:
        ticket.stack = (*ticket.stack, RunFrame(ticket.at, len(ticket.marks)))
        ticket.place = Place(step.run, 0)


def resolve(turn: Turn, ticket: Ticket, text: Marked | None) -> None:
    """Come back from the procedure that is being run, or else end the ticket."""
    procedure = turn.procedure(ticket)
    identified = remember_if_passed(turn, ticket, procedure)
    runs = [(depth, frame) for depth, frame in enumerate(ticket.stack) if isinstance(frame, RunFrame)]
    if not runs:
        end(turn, ticket, "resolved", text or (None if turn.has_spoken(ticket) else turn.words("resolved", ticket)))
        return
    if text:
        turn.say(ticket, text)
    depth, frame = runs[-1]
    if identified:
        forget_marks(ticket, frame.marks)
    ticket.place, ticket.stack = frame.place, ticket.stack[:depth]
    ticket.go_to(turn.node(ticket).next)
