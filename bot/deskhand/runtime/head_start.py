"""Gives the call that a turn asks for a head start on the turn's commit, so that one commit can hold both.

Only what can be done again is begun early: a read, or the check that a write is still wanted. A write itself
always waits for its commit.
"""

import asyncio
import time
from typing import Self

from deskhand.engine.advance import Outcome
from deskhand.engine.desks import Desks
from deskhand.engine.effects import Count, MakeCall, PrepareCall, Record
from deskhand.engine.events import CallDue, Event
from deskhand.runtime.calls import make_call
from deskhand.runtime.entries import Call
from deskhand.runtime.outbox import pause_before_write
from deskhand.runtime.parts import Parts
from deskhand.store.lanes import Lease

# How long a turn waits for its read. Meanwhile the conversation's other events wait too.
READ_SECONDS = 0.5


class HeadStart:
    """A context manager. A read that was begun is cancelled at the end, unless it is left to its lane."""

    def __init__(self, parts: Parts, lease: Lease) -> None:
        self._parts = parts
        self._lease = lease
        self._read = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._read and (read := self._parts.early_reads.pop(self._read, None)):
            read.cancel()

    def leave_to_its_lane(self) -> None:
        """The turn was committed alone, and its call's lane takes the read over."""
        self._read = ""

    async def next_event(self, desks: Desks, outcome: Outcome) -> tuple[MakeCall | PrepareCall, Event] | None:
        """The effect that has been carried out, and the event that came of it."""
        lease = self._lease
        if len(lease.entries) > 1 or lease.lapses or lease.failures or lease.delays:
            return None
        match [effect for effect in outcome.effects if not isinstance(effect, _SILENT)]:
            case [MakeCall(effect="read") as call] if not desks[call.version].subbots[call.subbot].answers_later:
                ended = await self._try_read(desks, Call(call, outcome.conversation.user))
                return (call, ended) if ended else None
            case [*_, PrepareCall() as write] if not pause_before_write(desks, lease):
                return write, CallDue(write.ticket, write.call)
        return None

    async def _try_read(self, desks: Desks, entry: Call) -> Event | None:
        if time.monotonic() > self._lease.safe_until:
            return None
        self._read = entry.call.call
        read = asyncio.create_task(make_call(self._parts, desks, self._lease.lane.person, entry))
        self._parts.early_reads[self._read] = read
        await asyncio.wait([read], timeout=READ_SECONDS)
        return read.result() if read.done() and not read.exception() else None


# Effects that nobody is waiting to see.
_SILENT = (Record, Count)
