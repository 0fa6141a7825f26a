"""The `ask` step: taking the answers that have been given, and asking for the first that has not."""

from collections import Counter
from collections.abc import Iterable

from deskhand.desk.data import as_text
from deskhand.desk.expressions import ExpressionError
from deskhand.desk.field import UNDECLARED, InvalidValue
from deskhand.desk.procedure import Node
from deskhand.desk.steps import AskStep
from deskhand.engine.commands import Answer, Unsure
from deskhand.engine.escalation import escalate
from deskhand.engine.journal import write_field
from deskhand.engine.questions import ask_for_step, option_to, stop_waiting, yes_and_no
from deskhand.engine.state import Option, QuestionKind, Ticket, Value
from deskhand.engine.turn import Turn
from deskhand.engine.wording import Fenced, spelled_out
from deskhand.messages.text import Marked, literal, plain, secret

MOST_MISSES = 3
MOST_OPTIONS = 500


def take_ask(turn: Turn, ticket: Ticket, node: Node, step: AskStep) -> None:
    if step.options:
        _ask_with_options(turn, ticket, node, step)
        return
    given = [ticket.early[name] for name in step.ask if name in ticket.early and name not in ticket.fields]
    if given and not _take_given(turn, ticket, step, given):
        return
    if unsure := [answer for answer in given if not isinstance(answer, Answer)]:
        _ask_which(turn, ticket, unsure[0], step.timeout)
    elif empty := [name for name in step.ask if name not in ticket.fields]:
        _ask_for_field(turn, ticket, step, empty[0])
    else:
        ticket.go_to(node.next)


def _take_given(turn: Turn, ticket: Ticket, step: AskStep, given: list[Answer | Unsure]) -> bool:
    """False means that this was one miss too many, and staff have the ticket."""
    accepted, missed = [], False
    for answer in given:
        if isinstance(answer, Answer) and _can_be_judged(turn, ticket, step, answer):
            if _accept(turn, ticket, answer):
                accepted.append(answer)
            else:
                missed = True
    if not accepted:
        return not missed or count_miss(turn, ticket)
    if interpreted := [answer.field for answer in accepted if answer.interpreted]:
        ticket.unseen = (*(ticket.unseen or ()), *interpreted)
        turn.tell(ticket, "understood", values=shown_back(turn, ticket, interpreted))
    ticket.misses = 0
    return True


def ask_about_a_correction(turn: Turn, ticket: Ticket) -> None:
    """A correction that is in doubt comes before any step."""
    for name, answer in ticket.early.items():
        if isinstance(answer, Unsure) and name in ticket.fields:
            _ask_which(turn, ticket, answer)
            return


def count_miss(turn: Turn, ticket: Ticket) -> bool:
    """Count an answer that could not be used. False means that it was the last, and staff have the ticket."""
    ticket.misses += 1
    stop_waiting(turn, ticket)
    if ticket.misses >= MOST_MISSES:
        escalate(turn, ticket, f"The bot could not use {MOST_MISSES} answers in a row.", at_step=True)
    return ticket.status == "open"


def shown_back(turn: Turn, ticket: Ticket, names: Iterable[str]) -> Fenced:
    parts = [
        f"{literal(turn.field(ticket, name).title(name))}: {fenced(turn, ticket, name, held.data, held.shown)}"
        for name in dict.fromkeys(names)
        if (held := ticket.fields.get(name))
    ]
    return Fenced("; ".join(parts))


def fenced(turn: Turn, ticket: Ticket, name: str, data: object, shown: str = "") -> Fenced:
    scope = turn.scope(ticket)
    shown = shown or spelled_out(turn.desks.current, turn.user, scope.definition(name), data)
    return Fenced(secret(shown) if scope.is_sensitive(name) else literal(shown))


def ask_to_pick(
    turn: Turn, ticket: Ticket, step: AskStep, name: str, options: list[Option], picked: tuple[int, ...] = ()
) -> None:
    """Ask for a field, with its options. Once some of several are `picked`, ask whether there are more."""
    kind: QuestionKind = "options" if step.options else "field"
    if picked:
        text = turn.words("pick_more", picked=", ".join(options[index].label for index in picked))
        options = [*options, option_to(turn, "done")]
    else:
        text = _question(turn, ticket, step, name)
        options = [*options, option_to(turn, "skip")] if step.skipped is not None else options
    ask_for_step(turn, ticket, kind, text, options, field=name, timeout=step.timeout, picked=picked)


def objection(turn: Turn, ticket: Ticket, name: str, stored: object) -> Marked | None:
    """What to tell a user whose value is outside its field's bounds."""
    field = turn.field(ticket, name)
    if not (field.min or field.max) or not (broken := turn.evaluator.broken_bound(field, stored, turn.scope(ticket))):
        return None
    side, bound = broken
    key = _BOUND_WORDING.get(field.type, _NUMBER_WORDING)[side == "max"]
    return turn.words(key, ticket, label=field.title(name), **{side: as_text(bound)})


def _can_be_judged(turn: Turn, ticket: Ticket, step: AskStep, answer: Answer) -> bool:
    """An end date that came first has to wait for the start date that bounds it."""
    for name in step.ask[: step.ask.index(answer.field)]:
        if name not in ticket.fields:
            field = turn.field(ticket, answer.field)
            if (field.min and name in field.min.names) or (field.max and name in field.max.names):
                return False
    return True


def _accept(turn: Turn, ticket: Ticket, answer: Answer) -> bool:
    del ticket.early[answer.field]
    field = turn.field(ticket, answer.field)
    try:
        stored = turn.evaluator.accept(field, answer.value)
    except InvalidValue:
        turn.tell(ticket, "unreadable")
        return False
    if text := objection(turn, ticket, answer.field, stored):
        turn.say(ticket, text)
        return False
    holds_a_secret = field.type == "text" and isinstance(stored, str) and turn.without_secrets(ticket, stored) != stored
    write_field(ticket, answer.field, Value(stored, "user", sensitive=holds_a_secret))
    return True


_NUMBER_WORDING = ("too_low", "too_high")
_BOUND_WORDING = {
    **dict.fromkeys(("date", "time", "datetime"), ("too_early", "too_late")),
    "text": ("too_short", "too_long"),
}


def _ask_for_field(turn: Turn, ticket: Ticket, step: AskStep, name: str) -> None:
    field = turn.field(ticket, name)
    if field.from_ and not field.ask:
        raise ExpressionError(f"{name} comes from {field.from_.source}, which is not known for this person")
    if field.type == "boolean":
        options = [option_to(turn, "yes", True), option_to(turn, "no", False)]
    else:
        options = [Option(label, value) for value, label in field.options.items()]
    ask_to_pick(turn, ticket, step, name, options)


def _question(turn: Turn, ticket: Ticket, step: AskStep, name: str) -> Marked:
    field = turn.field(ticket, name)
    # A reworded question covers the whole step, so the fields that are left over ask their own.
    whole = step.say if step.say and ticket.fields.keys().isdisjoint(step.ask) else None
    if template := whole or field.ask:
        return turn.render(ticket, template)
    key = "ask_yes_no" if field.type == "boolean" else "ask_choice" if field.options or step.options else "ask"
    return turn.words(key, label=field.title(name))


def _ask_which(turn: Turn, ticket: Ticket, unsure: Unsure, timeout: float | None = None) -> None:
    name = unsure.field
    label = turn.field(ticket, name).title(name)
    readings = [fenced(turn, ticket, name, reading) for reading in unsure.readings]
    if len(readings) == 1:
        text, options = turn.words("one_reading", label=label, value=readings[0]), yes_and_no(turn, unsure.readings[0])
    else:
        text = turn.words("which_reading", label=label)
        options = [Option(plain(shown), value) for shown, value in zip(readings, unsure.readings, strict=True)]
    ask_for_step(turn, ticket, "reading", text, options, field=name, timeout=timeout)


def _ask_with_options(turn: Turn, ticket: Ticket, node: Node, step: AskStep) -> None:
    name = next((name for name in step.ask if name not in ticket.fields), None)
    if name is None:
        ticket.go_to(node.next)
    elif options := _told_apart(_options(turn, ticket, step)):
        given = ticket.early.pop(name, None)
        if not (isinstance(given, Answer) and _take_picks(turn, ticket, step, given, options)):
            ask_to_pick(turn, ticket, step, name, options)
    elif ("empty",) in node.branches:
        ticket.go_to(node.branches["empty",])
    else:
        escalate(turn, ticket, f"There was nothing to choose from at {node.at}.")


def _options(turn: Turn, ticket: Ticket, step: AskStep) -> list[Option]:
    assert step.options
    scope = turn.scope(ticket)
    records = turn.evaluator.items(step.options, scope)
    scopes = [scope.with_local("option", record) for record in records]
    if step.where:
        scopes = [one for one in scopes if turn.evaluator.test(step.where, one)]
    if len(scopes) > MOST_OPTIONS:
        raise ExpressionError(f"`options` was given {len(scopes)} items, and takes at most {MOST_OPTIONS}")
    if not step.label:
        return [Option(UNDECLARED.show(one["option"]), one["option"]) for one in scopes]
    return [Option(plain(turn.evaluator.text(step.label, one)), one["option"]) for one in scopes]


def _told_apart(options: list[Option]) -> list[Option]:
    """Two of the same thing in an order must be two buttons that can each be named."""
    seen = Counter[str]()
    distinct = []
    for option in options:
        seen[option.label] += 1
        distinct.append(
            Option(f"{option.label} ({count})", option.value) if (count := seen[option.label]) > 1 else option
        )
    return distinct


def _take_picks(turn: Turn, ticket: Ticket, step: AskStep, answer: Answer, options: list[Option]) -> bool:
    """Only what is among the options now can be the answer, however it was given."""
    scope = turn.scope(ticket)
    field = scope.definition(answer.field)
    wanted = answer.value if field.many and isinstance(answer.value, list) else [answer.value]
    picks = [found for value in wanted if (found := next((o for o in options if o.value == value), None))]
    if not picks or len(picks) < len(wanted):
        return False
    values = [pick.value for pick in picks]
    stored = turn.evaluator.accept(field, values if field.many else values[0])
    sensitive = scope.any_sensitive(step.shown_names)
    shown = ", ".join(pick.label for pick in picks)
    write_field(ticket, answer.field, Value(stored, "user", shown=shown, sensitive=sensitive))
    ticket.misses = 0
    return True
