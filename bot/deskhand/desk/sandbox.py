"""The Jinja environment that every expression runs in."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NoReturn, cast

import jinja2
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from deskhand.desk.allowance import Allowance
from deskhand.desk.data import LONGEST_NUMBER
from deskhand.desk.filters import FILTERS, GLOBALS, JINJA_FILTERS, TESTS, TOO_MANY_DIGITS, remainder

LONGEST_RESULT = 100_000
HIGHEST_POWER = 100


class Empty(jinja2.Undefined):
    """An empty field or a missing key: it can be tested and compared, but not written out."""

    __slots__ = ()

    def __str__(self) -> NoReturn:
        self._fail_with_undefined_error()

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, Empty)

    def __hash__(self) -> int:
        return hash(None)

    @property
    def _undefined_message(self) -> str:
        return self._undefined_hint or f'"{self._undefined_name}" is empty or missing'


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"+", "*", "**", "/", "%"})

    def getattr(self, obj: object, attribute: str) -> object:
        # Keys come first and mappings have no methods, so that `body.items` is the API's own list.
        return self._key(obj, attribute) if isinstance(obj, (dict, Mapping)) else super().getattr(obj, attribute)

    def getitem(self, obj: object, argument: object) -> object:
        return self._key(obj, argument) if isinstance(obj, (dict, Mapping)) else super().getitem(obj, argument)

    def _key(self, mapping: Mapping[object, object], key: object) -> object:
        return mapping[key] if key in mapping else self.undefined(name=str(key))

    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        return (
            attr not in _GROWING_METHODS and attr not in _CLOCK_METHODS and super().is_safe_attribute(obj, attr, value)
        )

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> object:
        if operator == "%":
            return remainder(left, right)
        if operator == "/" and isinstance(left, int):
            left = Decimal(left)
        elif operator == "**" and (abs(right) > HIGHEST_POWER or abs(left) > 10**HIGHEST_POWER):
            raise ValueError(f"a power above {HIGHEST_POWER} is too large")
        elif operator == "*":
            _foresee_product(cast(Allowance, context), left, right)
        elif operator == "+" and isinstance(left, str) and isinstance(right, str):
            cast(Allowance, context).spend(len(left) + len(right))
        elif operator == "+" and isinstance(left, (list, tuple)):
            cast(Allowance, context).check_size((left, right))
        operation: Callable[[Any, Any], object] = self.binop_table[operator]
        return operation(left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> object:
        allowance, owner = cast(Allowance, context), getattr(function, "__self__", None)
        allowance.check_time()
        if isinstance(owner, str) and function.__name__ == "replace":
            # Jinja adds a keyword of its own to a call in a loop.
            count = {"count": kwargs["count"]} if "count" in kwargs else {}
            _foresee_replace(allowance, owner, *args, **count)
            return function(*args, **count)
        if isinstance(owner, str) and function.__name__ == "join" and len(args) == 1:
            return owner.join(_joined(allowance, args[0], owner))
        result = super().call(context, function, *args, **kwargs)
        if isinstance(result, str):
            allowance.spend(len(result) - (len(owner) if isinstance(owner, str) else 0))
        return result

    def call_filter(  # type: ignore[override]
        self, name: str, value: Any, args: Sequence[Any], kwargs: Mapping[str, Any], context: Context
    ) -> object:
        """Every filter is applied here, whether an expression names it or `map` does."""
        allowance = cast(Allowance, context)
        allowance.check_time()
        if name == "join":
            return _join(allowance, value, *args, **kwargs)
        if name == "replace":
            _foresee_replace(allowance, str(value), *args, **kwargs)
        elif name == "sum":
            value = allowance.timed(value)
        elif name in ("map", "groupby") and value and (given := (*args[1:], *kwargs.values())):
            # Each item may become one of these, as with `default`.
            allowance.check_size(given, len(value := list(value)))
        result = super().call_filter(name, value, args, kwargs, context)
        if name != "replace" and isinstance(value, str) and isinstance(result, str):
            allowance.spend(len(result) - len(value))
        return result

    def call_test(  # type: ignore[override]
        self, name: str, value: Any, args: Sequence[Any], kwargs: Mapping[str, Any], context: Context
    ) -> object:
        """For each item of `select` and its like."""
        cast(Allowance, context).check_time()
        return super().call_test(name, value, args, kwargs, context)


def _foresee_product(allowance: Allowance, left: Any, right: Any) -> None:
    for repeated, times in ((left, right), (right, left)):
        if isinstance(repeated, (str, list, tuple)) and isinstance(times, int):
            if len(repeated) * times > LONGEST_RESULT:
                raise ValueError(f"the result would be longer than {LONGEST_RESULT:,}")
            if isinstance(repeated, str):
                allowance.spend(len(repeated) * times)
            else:
                allowance.check_size(repeated, times)
    if isinstance(left, int) and isinstance(right, int) and left.bit_length() + right.bit_length() > _MOST_BITS:
        raise ValueError(TOO_MANY_DIGITS)


def _foresee_replace(allowance: Allowance, text: str, old: object, new: object, count: int | None = None) -> None:
    times = min(n for n in (text.count(str(old)), count) if n is not None and n >= 0)
    allowance.spend(times * (len(str(new)) - len(str(old))))


def _join(allowance: Allowance, items: Iterable[object], d: object = "", attribute: str | int | None = None) -> str:
    """The parameters are named as Jinja names them."""
    parts = items if attribute is None else map(make_attrgetter(allowance.environment, attribute), items)
    return str(d).join(_joined(allowance, map(str, parts), str(d)))


def _joined(allowance: Allowance, parts: Iterable[str], separator: str) -> Iterator[str]:
    for part in parts:
        allowance.spend(len(part) + len(separator))
        yield part


_MOST_BITS = LONGEST_NUMBER * math.log2(10)
_GROWING_METHODS = frozenset(
    {"center", "ljust", "rjust", "zfill", "expandtabs", "format", "format_map", "translate", "encode"}
    | {"to_bytes", "as_integer_ratio"}
)
_CLOCK_METHODS = frozenset({"now", "today", "utcnow"})

SANDBOX = Sandbox(undefined=Empty, optimized=False)
SANDBOX.filters = {name: SANDBOX.filters[name] for name in JINJA_FILTERS} | FILTERS
SANDBOX.tests |= TESTS
SANDBOX.globals = dict(GLOBALS)
