"""What a field's limits and question say about which reading is meant. The engine is what enforces limits."""

from functools import lru_cache

from deskhand.desk.data import Json
from deskhand.desk.expressions import Shape
from deskhand.desk.field import Field
from deskhand.engine.expectation import Expectation
from deskhand.errors import DeskhandError
from deskhand.understanding.values.calendar import Lean, tense_of
from deskhand.understanding.values.mention import grammar

_HALVES = {False: "morning|breakfast|wake", True: "afternoon|evening|tonight|dinner"}


def in_bounds(field: Field, value: Json, expectation: Expectation) -> bool:
    """A limit that cannot be worked out here rules nothing out."""
    try:
        return field.within(value, _limit(field.min, expectation), _limit(field.max, expectation))
    except DeskhandError, ValueError, TypeError, ArithmeticError:
        return True


def lean_of(field: Field, expectation: Expectation) -> Lean:
    """Whether a date field looks back or ahead, by its limits or the tense of its question."""
    if field.type not in ("date", "datetime"):
        return None
    back, ahead = _moves_with_today(field.max), _moves_with_today(field.min)
    if back != ahead:
        limit = field.max if back else field.min
        if "duration" not in (limit.names if limit else ()):
            return "past" if back else "future"
    return _tense_asked(field.ask.source) if field.ask else None


def _moves_with_today(limit: Shape | None) -> bool:
    return bool(limit and limit.names & {"today", "now"})


@lru_cache(maxsize=1024)
def _tense_asked(question: str) -> Lean:
    return tense_of(question.lower())


def halves_named(question: str) -> set[bool]:
    """For each half of the day that a question speaks of, whether it is after noon."""
    words = question.lower()
    return {late for late, names in _HALVES.items() if grammar(rf"\b(?<!good\s)(?:{names})\b").search(words)}


def _limit(limit: Shape | None, expectation: Expectation) -> object:
    if limit is None:
        return None
    fields, answers = expectation.fields, expectation.answers
    scope = {name: fields[name].revive(answers[name]) for name in limit.names if name in answers and name in fields}
    scope |= {"today": expectation.now.date(), "now": expectation.now}
    return limit.value(scope) if limit.names - {"duration"} <= scope.keys() else None
