"""The filters, tests and functions that expressions may use."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from jinja2 import Undefined

from deskhand.desk.data import LONGEST_NUMBER, as_text, encode_json, zoned
from deskhand.desk.keys import read_seconds


class LeftOut:
    """The value of an empty field marked `| optional`."""


LEFT_OUT = LeftOut()
TOO_MANY_DIGITS = f"a number of over {LONGEST_NUMBER:,} digits is too large"


def is_empty(value: object) -> bool:
    return value is None or isinstance(value, Undefined)


def filled(value: object) -> object:
    """Return the value, raising if it, or anything in it, is an empty field or a missing key."""
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if isinstance(value, dict):
        return {key: filled(item) for key, item in value.items() if item is not LEFT_OUT}
    if isinstance(value, (list, tuple)):
        return [filled(item) for item in value if item is not LEFT_OUT]
    return value


def _default(value: object, otherwise: object = "") -> object:
    return otherwise if is_empty(value) else value


def _quoted(value: object) -> str:
    return encode_json(as_text(filled(value))).decode()


def _number(value: object) -> Decimal:
    if abs((number := Decimal(as_text(filled(value)))).adjusted()) > LONGEST_NUMBER:
        raise ValueError(TOO_MANY_DIGITS)
    return number


def remainder(value: Any, divisor: object) -> object:
    """On text, Python's % is formatting, by which "%999999999d" is a gigabyte."""
    if isinstance(value, str):
        raise ValueError("% works on numbers only")
    return value % divisor


def _round(value: object, places: int = 0) -> Decimal:
    return _number(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _datetime(value: object) -> datetime:
    return zoned(datetime.fromisoformat(as_text(filled(value))))


def _date(value: object) -> date:
    return _datetime(value).date()


JINJA_FILTERS = (
    *("abs", "capitalize", "count", "dictsort", "first", "groupby", "items", "join", "last", "length"),
    *("list", "lower", "map", "max", "min", "reject", "rejectattr", "replace", "reverse", "select"),
    *("selectattr", "sort", "sum", "title", "trim", "truncate", "unique", "upper"),
)
FILTERS: dict[str, Callable[..., object]] = {
    "date": _date,
    "datetime": _datetime,
    "default": _default,
    "int": lambda value: int(_number(value)),
    "money": lambda value: f"{_round(value, 2):,}",
    "number": _number,
    "optional": lambda value: LEFT_OUT if is_empty(value) else value,
    "quoted": _quoted,
    "round": _round,
    "string": lambda value: as_text(filled(value)),
    "tojson": lambda value: encode_json(filled(value)).decode(),
    "values": lambda mapping: list(mapping.values()),
}
TESTS: dict[str, Callable[..., bool]] = {
    "divisibleby": lambda value, num: remainder(value, num) == 0,
    "even": lambda value: remainder(value, 2) == 0,
    "odd": lambda value: remainder(value, 2) == 1,
    "empty": is_empty,
    "none": is_empty,
    "filled": lambda value: not is_empty(value),
}
GLOBALS: dict[str, object] = {"duration": lambda written: timedelta(seconds=read_seconds(written))}
