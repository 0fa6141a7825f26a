"""A typed custom issue field, and the values it accepts."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import pydantic
from pydantic import BeforeValidator

from deskhand.desk.data import Json, as_json, as_text, decode_json, one_or_list, zoned
from deskhand.desk.expressions import Expression, Shape, Template
from deskhand.desk.keys import Keys, title_of
from deskhand.desk.pattern import Matcher, Pattern
from deskhand.errors import DeskhandError

FieldType = Literal[
    "text",
    "integer",
    "number",
    "boolean",
    "date",
    "time",
    "datetime",
    "email",
    "phone",
    "url",
    "choice",
    "data",
]
MOST_DIGITS = 40
_SURELY_SHORT = 10**MOST_DIGITS


class InvalidValue(DeskhandError):
    """The message completes "this must be …", and never holds the value, which may be sensitive."""


def _labelled(options: object) -> object:
    return {str(option): option for option in options} if isinstance(options, list) else options


Options = Annotated[dict[str, str], BeforeValidator(_labelled, json_schema_input_type=list[str | int] | dict[str, str])]


class Field(Keys):
    type: FieldType = "text"
    label: str | None = None
    """What people call the field."""
    description: str = ""
    """What the field holds, for the model and for other admins."""
    ask: Template | None = None
    """The question that asks for it."""
    why: Template | None = None
    """The answer to "why do you need that?"."""
    example: str | None = None
    """A good answer, shown after one that could not be read."""
    pattern: Pattern | None = None
    """A regular expression that the whole text must match."""
    min: Shape | None = None
    """The lowest number or earliest date or time. It may be an expression in braces."""
    max: Shape | None = None
    """The highest number or latest date or time. It may be an expression in braces."""
    prefer: Literal["past", "future"] | None = None
    """How to read a date with no year, or a bare weekday."""
    options: Options = {}
    """A list of choices, or a map from the value sent to APIs to the label people see."""
    many: bool = False
    """Several options may be chosen."""
    range: bool = False
    """The answer may be a range. The field then always holds `min` and `max`."""
    from_: Expression | None = pydantic.Field(None, alias="from")
    """Fills the field from what is known of the user, such as `user.email`. Chat cannot change it."""
    sensitive: bool = False
    """Masks the value everywhere but in replies to the user, and erases it when the ticket ends."""
    compose: bool = False
    """The model may write this text from what the user said, for the user to confirm."""

    def title(self, name: str) -> str:
        return self.label or title_of(name)

    @property
    def menu(self) -> Mapping[str, str]:
        """The values that staff pick one of, with their labels. With none, they type the value."""
        if self.type == "boolean":
            return {"true": "Yes", "false": "No"}
        return {} if self.many else self.options

    def from_box(self, text: str) -> object:
        """What staff or an admin mean by this text, for `accept`: JSON for data, and commas between options."""
        return decode_json(text) if self.type == "data" else text.split(",") if self.many else text

    def accept(self, value: object) -> Json:
        """The stored form of a value from an API, an expression, staff or a parser."""
        if self.type == "data":
            return as_json(value)
        matcher = Matcher(self.pattern) if self.pattern else None
        if self.many:
            return list(dict.fromkeys(as_text(self._accept_one(item, matcher)) for item in one_or_list(value)))
        if self.range:
            ends = value if isinstance(value, dict) else {"min": value, "max": value}
            return {end: self._accept_one(ends.get(end), matcher) for end in ("min", "max")}
        return self._accept_one(value, matcher)

    def revive(self, stored: object) -> object:
        """The form in which expressions see a stored value."""
        if self.range and isinstance(stored, dict):
            return {end: self.revive(value) for end, value in stored.items()}
        if isinstance(stored, str) and self.type in ("date", "time", "datetime"):
            return _READERS[self.type](stored)
        return stored

    def within(self, stored: Json, lowest: object, highest: object) -> bool:
        """Whether a value lies between two bounds, either of which may be None. Text is bounded in length."""
        if self.range and isinstance(stored, dict):
            return all(self.within(end, lowest, highest) for end in stored.values())
        by_length = isinstance(stored, list) or self.type == "text"
        read = _integer if by_length else _READERS[self.type]
        value: Any = len(stored) if by_length and isinstance(stored, (str, list)) else read(stored)
        return (lowest is None or value >= read(lowest)) and (highest is None or value <= read(highest))

    def show(self, value: object) -> str:
        """A value as people read it: a choice by its label."""
        if isinstance(value, list) and self.type != "data":
            return ", ".join(map(self.show, value))
        if self.range and isinstance(value, dict):
            return "–".join(dict.fromkeys(map(self.show, value.values())))
        return self.options.get(text := as_text(value), text)

    def _accept_one(self, value: object, matcher: Matcher | None) -> Json:
        if value is None or isinstance(value, (list, dict)):
            raise InvalidValue(f"a single {self.type} value")
        if self.type == "choice" and self.options:
            return self._option(as_text(value))
        try:
            stored = as_json(_READERS[self.type](value))
        except ValueError, ArithmeticError:
            raise InvalidValue(_EXPECTED[self.type]) from None
        if matcher and not matcher.fits(as_text(stored)):
            raise InvalidValue(f"text that matches {matcher.pattern.source}")
        return stored

    def _option(self, text: str) -> str:
        if text in self.options:
            return text
        for value, label in self.options.items():
            if text.strip().casefold() in (value.casefold(), label.casefold()):
                return value
        raise InvalidValue(f"one of {', '.join(self.options)}")


def sensitive_among(fields: Mapping[str, Field]) -> frozenset[str]:
    return frozenset(name for name, field in fields.items() if field.sensitive)


def _number(value: object) -> Decimal:
    number = Decimal(as_text(value))
    if not number.is_finite() or abs(number.adjusted()) > MOST_DIGITS:
        raise ValueError
    return Decimal(f"{number:f}")


def _integer(value: object) -> int:
    if type(value) is int and abs(value) < _SURELY_SHORT:
        return value
    if (number := _number(value)) != int(number):
        raise ValueError
    return int(number)


def _boolean(value: object) -> bool:
    return bool(("false", "true", "no", "yes").index(as_text(value).strip().lower()) % 2)


def _datetime(value: object) -> datetime:
    return zoned(datetime.fromisoformat(as_text(value).strip()))


def _date(value: object) -> date:
    return datetime.fromisoformat(as_text(value).strip()).date()


def _shaped(pattern: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not re.fullmatch(pattern, text := as_text(value).strip()):
            raise ValueError
        return text

    return read


def _url(value: object) -> str:
    parts = urlsplit(text := _shaped(r"\S+")(value))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError
    return text


_READERS: dict[str, Callable[[object], Any]] = {
    "text": as_text,
    "choice": as_text,
    "data": as_json,
    "integer": _integer,
    "number": _number,
    "boolean": _boolean,
    "date": _date,
    "time": lambda value: time.fromisoformat(as_text(value).strip()),
    "datetime": _datetime,
    "email": _shaped(r"[^@\s]{1,64}@[^@\s.]+(\.[^@\s.]+)+"),
    "phone": _shaped(r"\+?[\d ().-]{5,25}"),
    "url": _url,
}
_EXPECTED = {
    "integer": "a whole number",
    "number": "a number such as 12.50",
    "boolean": "true or false",
    "date": "a date such as 2027-03-15",
    "time": "a time such as 14:30",
    "datetime": "a date and time such as 2027-03-15T14:30:00Z",
    "email": "an email address",
    "phone": "a phone number",
    "url": "an address that starts with https://",
}


# The items of `each`, the rows of `into` and the records of `options` need no declaration.
UNDECLARED = Field.model_construct(type="data")
