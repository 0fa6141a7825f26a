"""JSON as Deskhand holds it: fractions are decimals, and dates are ISO 8601 text."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import cast

import msgspec

type Json = bool | int | Decimal | str | list[Json] | dict[str, Json] | None

# In digits. 1e999999999 is quick to type, and takes a gigabyte to write out.
LONGEST_NUMBER = 10_000

_encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
_decoder = msgspec.json.Decoder(float_hook=Decimal)


def encode_json(value: object) -> bytes:
    return _encoder.encode(value)


def decode_json(text: bytes | str) -> Json:
    return cast(Json, _decoder.decode(text))


def as_json(value: object) -> Json:
    if type(value) is str or type(value) is int or type(value) is bool or value is None:
        return value
    return decode_json(encode_json(value))


def one_or_list[T](value: T) -> list[T]:
    return value if isinstance(value, list) else [value]


def leaves(data: object) -> Iterator[object]:
    """Every value in it that is neither a list nor a map."""
    if isinstance(data, (dict, list)):
        for item in data.values() if isinstance(data, dict) else data:
            yield from leaves(item)
    else:
        yield data


def by_name(pairs: Iterable[tuple[str, Json]]) -> dict[str, Json]:
    """A query or a form as a map, in which a name that repeats has a list."""
    values: dict[str, list[Json]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: listed if len(listed) > 1 else listed[0] for name, listed in values.items()}


def zoned(moment: datetime) -> datetime:
    """A moment that names no zone is in UTC."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def as_text(value: object) -> str:
    """The spelling that a value has inside a longer text."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) <= LONGEST_NUMBER else str(value)
    data = as_json(value)
    return data if isinstance(data, str) else encode_json(data).decode()
