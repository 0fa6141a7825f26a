"""What Teams tells the bot only inside an activity, kept so that any worker can write to someone first."""

import time
from hashlib import sha256
from typing import Protocol

import msgspec

KEPT_FOR = 400 * 86400
# A worker goes by what it wrote for this long. The next message is then written again, even if nothing changed.
REWRITE_AFTER = 60
MOST_REMEMBERED = 10_000
MOST_TEAMS = 50


class Shelf(Protocol):
    """Values that all workers share."""

    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, value: bytes, seconds: float) -> None: ...

    async def erase(self, key: str) -> None: ...


class Home(msgspec.Struct, frozen=True):
    """Where the tenant is served from, and the teams that the bot has been heard from in."""

    service_url: str
    teams: tuple[str, ...] = ()


class Reference(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a person was last seen. `account` is the id that Teams gives them for this bot."""

    service_url: str
    account: str
    conversation: str
    personal: bool = False
    locale: str = ""
    timezone: str = ""


class References:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._written: dict[str, tuple[object, float]] = {}

    async def home(self) -> Home | None:
        return await self._read("home", Home)

    async def keep_home(self, service_url: str, team: str | None) -> None:
        if self._recently_written(f"home:{team}") == service_url:
            return
        known = await self.home() or Home(service_url)
        teams = tuple(dict.fromkeys((team, *known.teams)))[:MOST_TEAMS] if team else known.teams
        await self._shelf.put("teams:home", msgspec.json.encode(Home(service_url, teams)), KEPT_FOR)
        self._note_written(f"home:{team}", service_url)

    async def person(self, user_id: str) -> Reference | None:
        key = f"person:{user_id}"
        written = self._recently_written(key)
        return written if isinstance(written, Reference) else await self._read(key, Reference)

    async def keep_person(self, user_id: str, reference: Reference) -> None:
        await self._write(f"person:{user_id}", reference)

    async def restore_person(self, user_id: str) -> None:
        """Someone who writes just after being erased is still thought to be stored, but no other worker knows them."""
        key = f"person:{user_id}"
        if (written := self._recently_written(key)) and not await self._read(key, Reference):
            await self._shelf.put(f"teams:{key}", msgspec.json.encode(written), KEPT_FOR)

    async def owner_of(self, email: str) -> str | None:
        return await self._read(_email_key(email), str)

    async def keep_owner(self, email: str, user_id: str) -> None:
        key = _email_key(email)
        await self._write(key, user_id)
        await self._write(f"email-of:{user_id}", key)

    async def forget(self, user_id: str) -> None:
        keys = [f"person:{user_id}", f"email-of:{user_id}"]
        # The address may have passed to someone else since.
        if (email := await self._read(f"email-of:{user_id}", str)) and await self._read(email, str) == user_id:
            keys.insert(0, email)
        for key in keys:
            await self._shelf.erase(f"teams:{key}")

    async def _read[T](self, key: str, shape: type[T]) -> T | None:
        stored = await self._shelf.get(f"teams:{key}")
        return msgspec.json.decode(stored, type=shape) if stored else None

    async def _write(self, key: str, value: object) -> None:
        if self._recently_written(key) != value:
            await self._shelf.put(f"teams:{key}", msgspec.json.encode(value), KEPT_FOR)
            self._note_written(key, value)

    def _recently_written(self, key: str) -> object:
        written, until = self._written.get(key, (None, 0))
        return written if time.monotonic() < until else None

    def _note_written(self, key: str, value: object) -> None:
        if len(self._written) >= MOST_REMEMBERED:
            self._written.clear()
        self._written[key] = (value, time.monotonic() + REWRITE_AFTER)


def _email_key(email: str) -> str:
    return f"email:{sha256(email.casefold().encode()).hexdigest()}"
