"""Published desks, stored by content hash in one Redis hash and followed in memory."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from contextlib import asynccontextmanager
from typing import cast

import msgspec

from deskhand.desk.desk import Desk
from deskhand.desk.loader import compile_desk
from deskhand.engine.desks import Desks
from deskhand.errors import DeskhandError
from deskhand.messages.address import User
from deskhand.store.connection import REDIS_FAULTS, Client
from deskhand.store.publications import EVERYONE, Publication, Publications, VersionError

POLL_SECONDS = 1
MOST_COMPILED = 64
# A version that was in force this recently may have tickets that a sweep for its users did not see.
GRACE_SECONDS = 3600

# ARGV: the revision that was read, the new one, the publications, a version, its files, then versions to drop.
_SWAP = """
local revision = redis.call('HGET', KEYS[1], 'revision') or ''
if revision ~= ARGV[1] then return revision == ARGV[2] end
redis.call('HSET', KEYS[1], 'revision', ARGV[2], 'publications', ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'files:' .. ARGV[4], ARGV[5]) end
for i = 6, #ARGV do redis.call('HDEL', KEYS[1], 'files:' .. ARGV[i]) end
return true
"""

log = logging.getLogger(__name__)


class NothingPublished(VersionError):
    def __init__(self) -> None:
        super().__init__("No desk has been published. Run `deskhand publish`, or `deskhand serve` without --follow.")


class Versions:
    """`publications`, `live` and `desk_for` answer from memory, as of the last `refresh`."""

    def __init__(self, client: Client, prefix: str) -> None:
        self._client = client
        self._key = f"{prefix}desks"
        self._revision: bytes | None = None
        self._refreshing = asyncio.Lock()
        self._compiled: dict[str, Desk] = {}
        self._in_force: list[tuple[tuple[str, ...], Desk]] = []
        self.publications = Publications()

    @property
    def live(self) -> Desk:
        """The desk that was last published to everyone."""
        if not self._in_force:
            raise NothingPublished
        return self._in_force[-1][1]

    @property
    def withdrawn(self) -> frozenset[str]:
        return self.publications.withdrawn

    def desk_for(self, user: User) -> Desk:
        # The live desk says who is in a group, so that a version on trial cannot widen its own audience.
        live = self.live
        for audience, desk in self._in_force[:-1]:
            if live.includes(audience, user):
                return desk
        return live

    async def desks(self, user: User, versions: Iterable[str]) -> Desks:
        """The user's desk, with the versions that their tickets began on."""
        current, earlier = self.desk_for(user), {}
        for version in versions:
            if version != current.version:
                earlier[version] = await self.desk(version)
        return Desks(current, earlier)

    async def desk(self, version: str) -> Desk:
        desk = self._compiled.get(version)
        return desk or self._remember(version, await asyncio.to_thread(compile_desk, await self.files(version)))

    async def files(self, version: str) -> dict[str, str]:
        stored = await self._client.hget(self._key, f"files:{version}")
        if stored is None:
            raise VersionError(f"Version {version} of the desk is not in Redis. Publish it again, or restore a backup.")
        return msgspec.json.decode(stored, type=dict[str, str])

    async def stored(self) -> Publications:
        """The publications as they are now, without compiling any desk."""
        return (await self._read())[1]

    async def refresh(self) -> None:
        async with self._refreshing:
            if await self._client.hget(self._key, "revision") in (self._revision, None):
                return
            # Noted first, so that a desk which cannot be compiled is reported once and not every second.
            self._revision, publications = await self._read()
            try:
                self._in_force = [(entry.audience, await self.desk(entry.version)) for entry in publications.in_force]
            except (*REDIS_FAULTS, asyncio.CancelledError):
                self._revision = None
                raise
            self.publications = publications

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        await self.refresh()
        follower = asyncio.create_task(self._follow())
        try:
            yield
        finally:
            follower.cancel()

    async def publish(self, desk: Desk, *, by: str, audience: tuple[str, ...] = EVERYONE, note: str = "") -> bool:
        """False if that audience already had this version."""
        self._remember(desk.version, desk)
        new = Publication(desk.version, audience, time.time(), by, note)
        return await self._change(lambda publications: publications.publishing(new), desk)

    async def roll_back(self, *, by: str, to: str | None = None) -> None:
        if to is None:
            await self._change(lambda publications: publications.rolling_back(by))
        else:
            await self.publish(await self.desk((await self.stored()).named(to)), by=by, note="Rolled back")

    async def withdraw(self, version: str, *, by: str) -> None:
        await self._change(lambda publications: publications.withdrawing(publications.named(version), by))

    async def prune(self, in_use: Collection[str]) -> None:
        """Drops old versions, except those `in_use` by a ticket."""
        await self._change(lambda publications: publications.keeping(in_use, time.time() - GRACE_SECONDS))

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self.refresh()
            except REDIS_FAULTS as error:
                log.debug("Could not look for a new version: %s", error)
            except DeskhandError as error:
                log.error("Keeping the last good desk, because the published one cannot be run:\n%s", error)

    async def _read(self) -> tuple[bytes, Publications]:
        revision, stored = cast(list[bytes], await self._client.hmget(self._key, ["revision", "publications"]))
        return (revision, msgspec.json.decode(stored, type=Publications)) if stored else (b"", Publications())

    async def _change(self, change: Callable[[Publications], Publications], desk: Desk | None = None) -> bool:
        added: tuple[str, bytes] = (desk.version, msgspec.json.encode(dict(desk.files))) if desk else ("", b"")
        while True:
            revision, before = await self._read()
            after = change(before)
            dropped = {entry.version for entry in before.entries} - {entry.version for entry in after.entries}
            arguments: list[str | bytes] = [
                revision,
                secrets.token_hex(8),
                msgspec.json.encode(after),
                *added,
                *dropped,
            ]
            if after == before or await self._client.eval(_SWAP, 1, self._key, *arguments):
                await self.refresh()
                return after != before

    def _remember(self, version: str, desk: Desk) -> Desk:
        if len(self._compiled) >= MOST_COMPILED:
            del self._compiled[next(iter(self._compiled))]
        return self._compiled.setdefault(version, desk)
