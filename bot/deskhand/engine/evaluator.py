"""Everything the engine needs to know about a value. The checker passes an abstract evaluator instead."""

from typing import Literal, Protocol

from deskhand.desk.data import as_json
from deskhand.desk.expressions import Expression, ExpressionError, Shape, Slot, Template
from deskhand.desk.field import UNDECLARED, Field
from deskhand.desk.filters import LEFT_OUT, is_empty
from deskhand.engine.scope import TicketScope
from deskhand.messages.text import Marked, literal, secret

BrokenBound = tuple[Literal["min", "max"], object]


class Evaluator(Protocol):
    """Each method raises `ExpressionError` or `InvalidValue` for what cannot be worked out."""

    def test(self, condition: Expression, scope: TicketScope) -> bool: ...

    def items(self, written: Expression | Shape, scope: TicketScope) -> list[object]:
        """A list, as JSON."""

    def value(self, written: Expression | Shape, field: Field, scope: TicketScope) -> object:
        """The form that `field` stores, or None to leave it empty."""

    def text(self, template: Template, scope: TicketScope) -> Marked: ...

    def accept(self, field: Field, value: object) -> object:
        """The form that `field` stores, for a value from outside."""

    def broken_bound(self, field: Field, stored: object, scope: TicketScope) -> BrokenBound | None: ...


class Concrete:
    def test(self, condition: Expression, scope: TicketScope) -> bool:
        return bool(condition.evaluate(scope))

    def items(self, written: Expression | Shape, scope: TicketScope) -> list[object]:
        result = _result(written, scope)
        if not isinstance(result, (list, tuple)):
            raise ExpressionError(f"{written.source} is {'empty' if is_empty(result) else 'not a list'}")
        return [as_json(item) for item in result]

    def value(self, written: Expression | Shape, field: Field, scope: TicketScope) -> object:
        result = _result(written, scope)
        return None if is_empty(result) or result is LEFT_OUT else field.accept(result)

    def text(self, template: Template, scope: TicketScope) -> Marked:
        def insert(value: object, slot: Slot) -> str:
            name = slot.field or ""
            held = None if name in scope.local else scope.ticket.fields.get(name)
            shown = (held.shown or scope.definition(name).show(held.data)) if held else UNDECLARED.show(value)
            return secret(shown) if scope.any_sensitive(slot.names) else literal(shown)

        return template.text(scope, insert)

    def accept(self, field: Field, value: object) -> object:
        return field.accept(value)

    def broken_bound(self, field: Field, stored: object, scope: TicketScope) -> BrokenBound | None:
        try:
            if field.min and not field.within(as_json(stored), lowest := _bound(field.min, scope), None):
                return "min", lowest
            if field.max and not field.within(as_json(stored), None, highest := _bound(field.max, scope)):
                return "max", highest
        except ValueError, ArithmeticError, TypeError:
            raise ExpressionError(f"its min or max is not a {field.type}") from None
        return None


def _result(written: Expression | Shape, scope: TicketScope) -> object:
    return written.evaluate(scope) if isinstance(written, Expression) else written.value(scope)


def _bound(written: Shape, scope: TicketScope) -> object:
    return None if (bound := written.value(scope)) is LEFT_OUT else bound


CONCRETE: Evaluator = Concrete()
