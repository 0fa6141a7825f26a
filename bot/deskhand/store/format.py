"""Stored values: JSON behind the number of its format."""

import re
from decimal import Decimal

import msgspec

from deskhand.errors import DeskhandError

FORMAT = 1

_MARK = b"%d" % FORMAT
_STARTS = (_MARK + b"{", _MARK + b"[")
_NUMBERED = re.compile(rb"[0-9]+[{[]")
_encoder = msgspec.json.Encoder(decimal_format="number")


class NewerFormat(DeskhandError):
    def __init__(self) -> None:
        super().__init__("This was stored by a newer Deskhand. Upgrade to read it.")


class Unreadable(DeskhandError):
    def __init__(self) -> None:
        super().__init__(
            "What Redis holds for this is damaged. Restore a backup, or erase its person with `deskhand forget`."
        )


def encode(value: object) -> str:
    """Objects and arrays only, so that the format's number ends where the JSON begins."""
    return (_MARK + _encoder.encode(value)).decode()


class Decoder[T]:
    def __init__(self, shape: object) -> None:
        self._decoder: msgspec.json.Decoder[T] = msgspec.json.Decoder(shape, float_hook=Decimal)

    def __call__(self, stored: bytes) -> T:
        if not stored.startswith(_STARTS):
            raise NewerFormat if _NUMBERED.match(stored) else Unreadable
        try:
            return self._decoder.decode(stored[len(_MARK) :])
        except msgspec.DecodeError as error:
            raise Unreadable from error
