"""Taking steps until the ticket has to wait or is let go."""

from deskhand.desk.expressions import ExpressionError
from deskhand.desk.field import InvalidValue
from deskhand.desk.procedure import Node, RanOut
from deskhand.desk.steps import (
    AskStep,
    CallStep,
    ChooseStep,
    ConfirmStep,
    EachStep,
    EscalateStep,
    IfStep,
    NoteStep,
    RejectStep,
    ResolveStep,
    RetryStep,
    RunStep,
    SayStep,
    SearchStep,
    SetStep,
    TagStep,
    WaitStep,
)
from deskhand.engine.asking import ask_about_a_correction, take_ask
from deskhand.engine.attempts import may_take, take_retry
from deskhand.engine.calls import set_fields, take_call
from deskhand.engine.effects import Prompt
from deskhand.engine.endings import end
from deskhand.engine.escalation import escalate
from deskhand.engine.failures import fail, fail_to_staff
from deskhand.engine.frames import end_pass, resolve, take_each, take_run
from deskhand.engine.guards import guards_of
from deskhand.engine.journal import mark
from deskhand.engine.questions import ask_for_step, yes_and_no
from deskhand.engine.search.step import take_search
from deskhand.engine.state import Option, Sleeping, Ticket
from deskhand.engine.tables import lay_out
from deskhand.engine.turn import Turn
from deskhand.messages.text import masked, plain

MOST_STEPS_IN_A_TURN = 20_000


def proceed(turn: Turn, ticket: Ticket) -> None:
    if ticket.procedure and not turn.desks.current.may_use(turn.user, ticket.procedure):
        end(turn, ticket, "rejected", turn.words("not_allowed"))
    if ticket.early and ticket.status == "open" and ticket.waiting is None:
        ask_about_a_correction(turn, ticket)
    trail = turn.trails.setdefault(ticket.id, [])
    desk = turn.desk(ticket)
    while ticket.status == "open" and ticket.waiting is None:
        trail.append(at := ticket.at)
        node = at.within(desk)
        if len(trail) > MOST_STEPS_IN_A_TURN:
            fail_to_staff(turn, ticket, f"{node.at}: more than {MOST_STEPS_IN_A_TURN:,} steps ran with no pause")
            return
        if node.can_be_gone_back_to:
            mark(ticket)
        try:
            if may_take(turn, ticket, node, guards_of(desk, at.procedure)):
                _take(turn, ticket, node)
        except ExpressionError as error:
            fail(turn, ticket, f"{node.at}: {error}")
        except InvalidValue as error:
            fail(turn, ticket, f"{node.at}: the value must be {error}")


def _take(turn: Turn, ticket: Ticket, node: Node) -> None:  # noqa: C901
    match step := node.step:
        case AskStep():
            take_ask(turn, ticket, node, step)
        case SearchStep():
            take_search(turn, ticket, step)
        case CallStep():
            take_call(turn, ticket, step)
        case IfStep():
            branch = "then" if turn.evaluator.test(step.if_, turn.scope(ticket)) else "else"
            ticket.go_to(node.branches.get((branch,), node.next))
        case ConfirmStep():
            text, table = turn.render(ticket, step.confirm), lay_out(turn, ticket, step.table)
            ticket.confirmed = False
            ask_for_step(turn, ticket, "confirm", text, yes_and_no(turn), table=table, timeout=step.timeout)
        case ChooseStep():
            options = [Option(label) for label in step.options]
            ask_for_step(turn, ticket, "choose", turn.render(ticket, step.choose), options, timeout=step.timeout)
        case RetryStep():
            take_retry(turn, ticket, node, step)
        case EachStep():
            take_each(turn, ticket, step)
        case RunStep():
            take_run(turn, ticket, node, step)
        case WaitStep():
            ticket.waiting = Sleeping(turn.now + step.wait)
            ticket.go_to(node.next)
        case ResolveStep():
            resolve(turn, ticket, turn.render(ticket, step.resolve) if step.resolve else None)
        case RejectStep():
            end(turn, ticket, "rejected", turn.render(ticket, step.reject))
        case EscalateStep():
            said = turn.render(ticket, step.say) if step.say else None
            escalate(turn, ticket, _why_escalated(ticket, node), step.escalate, text=said)
        case RanOut():
            run_out(turn, ticket, step.of)
        case SayStep() | SetStep() | NoteStep() | TagStep():
            _take_at_once(turn, ticket, step)
            ticket.go_to(node.next)


def _take_at_once(turn: Turn, ticket: Ticket, step: SayStep | SetStep | NoteStep | TagStep) -> None:
    match step:
        case SayStep():
            text, table = turn.render(ticket, step.say), lay_out(turn, ticket, step.table)
            turn.say(ticket, text, table=table, prompt=_prompt(turn, ticket, step))
        case SetStep():
            set_fields(turn, ticket, step.set)
        case NoteStep():
            turn.note(ticket, turn.render(ticket, step.note))
        case TagStep():
            ticket.tags = ticket.tags + [plain(masked(turn.render(ticket, tag))) for tag in step.tag]


def run_out(turn: Turn, ticket: Ticket, of: str) -> None:
    """What the end of a list of steps means, and so what a final branch does when it was not written."""
    match of:
        case "pass":
            end_pass(turn, ticket)
        case "steps":
            resolve(turn, ticket, None)
        case "empty":
            end(turn, ticket, "resolved", None if turn.has_spoken(ticket) else turn.words("resolved", ticket))
        case "declined":
            end(turn, ticket, "cancelled", None if turn.has_spoken(ticket) else turn.words("cancelled"))
        case "expired":
            end(turn, ticket, "abandoned", None if turn.has_spoken(ticket) else turn.words("abandoned", ticket))
        case _:
            escalate(turn, ticket, _why_escalated(ticket, turn.node(ticket)))


def _why_escalated(ticket: Ticket, node: Node) -> str:
    return ticket.trouble.reason if ticket.trouble else f"The procedure escalates here ({node.at.file}:{node.at.line})."


def _prompt(turn: Turn, ticket: Ticket, step: SayStep) -> Prompt | None:
    if not step.prompt:
        return None
    names = [name for name in step.using if name in ticket.fields and not turn.scope(ticket).is_sensitive(name)]
    return Prompt(plain(masked(turn.render(ticket, step.prompt))), {name: ticket.fields[name].data for name in names})
