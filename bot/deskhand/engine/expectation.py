"""What a conversation is ready to hear, for understanding to read a message against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from deskhand.desk.desk import Desk
from deskhand.desk.field import UNDECLARED, Field
from deskhand.desk.records import Records
from deskhand.desk.steps import AskStep, SearchStep
from deskhand.engine.state import QuestionKind


class Searched(NamedTuple):
    subbot: str
    records: Records


# Not frozen, since one is made for every message and a frozen dataclass is slow to make.
@dataclass(slots=True)
class Expectation:
    """`now` is in the user's time zone.

    `question` is the kind that is open, `asked` its field, and `options` its buttons' labels, for `Choose`.
    A `confirm`, `check`, `go_back` or `person` question, or a `reading` with one reading, takes `Confirm`.
    `fields` are all that chat may write on the ticket in hand, `step_fields` the empty ones of the step it
    is at, and `answers` the values that the user has given, latest last. With no ticket in hand,
    `procedure` is None. `with_staff` means that a message which is nothing else goes to staff.
    """

    desk: Desk
    locale: str
    now: datetime
    procedure: str | None = None
    question: QuestionKind | None = None
    question_text: str = ""
    asked: str | None = None
    options: tuple[str, ...] = ()
    fields: Mapping[str, Field] = field(default_factory=dict)
    step_fields: tuple[str, ...] = ()
    answers: Mapping[str, object] = field(default_factory=dict)
    with_staff: bool = False
    search: Searched | None = None


@lru_cache(maxsize=4096)
def searched_by(desk: Desk, procedure: str) -> tuple[Searched, ...]:
    """What a procedure, or one that it runs, searches."""
    steps = desk.steps_of(procedure)
    names = dict.fromkeys(step.call for step in steps if isinstance(step, SearchStep))
    return tuple(Searched(name, records) for name in names if (records := desk.subbots[name].records))


@lru_cache(maxsize=4096)
def asked_fields(desk: Desk, procedure: str) -> Mapping[str, Field]:
    """The fields that a procedure, or one that it runs, asks the user for, in the order written."""
    fields = desk.procedures[procedure].fields
    steps = desk.steps_of(procedure)
    return {name: fields.get(name, UNDECLARED) for step in steps if isinstance(step, AskStep) for name in step.ask}
