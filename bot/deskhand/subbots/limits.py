"""Keeps calls within a connection's limits, and away from an API that has asked for a pause."""

import asyncio
import time
import uuid
from collections import defaultdict
from email.utils import parsedate_to_datetime

from deskhand.desk.connection import Limits
from deskhand.subbots.credentials import Credentials
from deskhand.subbots.handoff import CallFailed
from deskhand.subbots.reply import NoReply, Reply
from deskhand.subbots.shared import Shared

# One Retry-After keeps other calls away for no longer than this.
LONGEST_PAUSE = 300
POLL = 0.025
# How soon a worker learns of a pause that another was told of.
PAUSE_READ_EVERY = 0.1
# While one call reads the pause again, others go by the last reading if it is no older than this.
OLDEST_READING = 0.5


def retry_after(reply: Reply | NoReply) -> float | None:
    """The seconds for which the API asks to be left alone."""
    if isinstance(reply, NoReply) or not (written := reply.headers.get("retry-after", "").strip()):
        return None
    try:
        return (
            float(written) if written[0].isdigit() else max(parsedate_to_datetime(written).timestamp() - time.time(), 0)
        )
    except ValueError, OverflowError:
        return None


class Limiter:
    """Pauses are not read for every call, so that a busy connection with no `limits` costs few round trips."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._paused_until: dict[str, float] = {}
        self._pause_read_at: dict[str, float] = {}
        self._pause_readers: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._lines: dict[str, asyncio.Lock] = {}

    async def pause(self, credentials: Credentials, seconds: float) -> None:
        name, seconds = credentials.name, min(seconds, LONGEST_PAUSE)
        await self._read_pause(name)
        if (until := time.time() + seconds) > self._paused_until[name]:
            self._paused_until[name] = until
            await self._shared.put(f"pause:{name}", str(until).encode(), seconds)

    async def take_turn(self, credentials: Credentials, timeout: float, latest_start: float) -> str | None:
        """Wait until a request may start, which must be by `latest_start`, in seconds since 1970.

        If that took a place, `leave` it once the request has ended.
        """
        name, limits, now = credentials.name, credentials.connection.limits, time.time()
        age = now - self._pause_read_at.get(name, 0)
        if age >= PAUSE_READ_EVERY and (age > OLDEST_READING or not self._pause_readers[name].locked()):
            await self._share_a_reading(name, now)
        if self._paused_until[name] > now:
            await self._sit_out_pause(name, latest_start)
        return await self._keep_within(limits, name, timeout, latest_start) if limits else None

    async def leave(self, name: str, place: str) -> None:
        await self._shared.leave_place(f"places:{name}", place)

    async def _keep_within(self, limits: Limits, name: str, timeout: float, latest_start: float) -> str | None:
        place = None
        if limits.at_once:
            waits = max(latest_start - time.time(), 0) if limits.calls else 0
            await self._take_place(name, place := uuid.uuid4().hex, limits.at_once, waits + timeout + 1, latest_start)
        try:
            if limits.calls:
                longest_wait = latest_start - time.time()
                wait = await self._shared.book_start(f"rate:{name}", limits.calls, limits.per, longest_wait)
                if wait is None:
                    raise _busy(name)
                await asyncio.sleep(wait)
        except BaseException:
            if place:
                await self.leave(name, place)
            raise
        return place

    async def _read_pause(self, name: str) -> None:
        shared = float(await self._shared.get(f"pause:{name}") or 0)
        self._paused_until[name] = max(shared, self._paused_until.get(name, 0))
        self._pause_read_at[name] = time.time()

    async def _share_a_reading(self, name: str, asked_at: float) -> None:
        async with self._pause_readers[name]:
            if asked_at >= self._pause_read_at.get(name, 0) + PAUSE_READ_EVERY:
                await self._read_pause(name)

    async def _sit_out_pause(self, name: str, latest_start: float) -> None:
        until = self._paused_until[name]
        if (wait := until - time.time()) > 0:
            if until > latest_start:
                raise CallFailed(f'the API of "{name}" asked not to be called for another {wait:.0f}s')
            await asyncio.sleep(wait)

    async def _take_place(self, name: str, holder: str, places: int, seconds: float, latest_start: float) -> None:
        # Only the first in this worker's line asks the store, so a long line adds no load.
        try:
            async with asyncio.timeout(latest_start - time.time()):
                await (line := self._lines.setdefault(name, asyncio.Lock())).acquire()
        except TimeoutError:
            raise _busy(name) from None
        try:
            while not await self._shared.take_place(f"places:{name}", holder, places, seconds):
                if time.time() > latest_start:
                    raise _busy(name)
                await asyncio.sleep(POLL)
        finally:
            line.release()


def _busy(name: str) -> CallFailed:
    return CallFailed(f'more calls are waiting for "{name}" than its `limits` let through in time')
