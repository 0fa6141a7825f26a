"""The Lua scripts in lua/. Each declares one key, a shard's prefix, and on a cluster touches only that shard."""

import hashlib
from collections.abc import Sequence
from importlib.resources import files

import msgspec

_SOURCES: dict[str, str] = {}


class Script:
    """Its files, joined. Arguments travel as one MessagePack array, which Lua unpacks in a single call."""

    def __init__(self, *names: str) -> None:
        source = "\n".join((files(__package__) / "lua" / f"{name}.lua").read_text("utf-8") for name in names)
        self._digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        _SOURCES[self._digest] = source

    def command(self, prefix: str, arguments: Sequence[object]) -> tuple[str | bytes, ...]:
        return ("EVALSHA", self._digest, "1", prefix, msgspec.msgpack.encode(arguments))


def source_of(digest: object) -> str:
    return _SOURCES[str(digest)]
