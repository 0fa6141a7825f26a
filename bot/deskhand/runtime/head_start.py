"""Gives the call that a turn asks for a head start on the turn's commit, so that one commit can hold both.

Only what can be done again is begun early: a read, or the check that a write is still wanted. A write itself
always waits for its commit.
"""

import asyncio
import time

from deskhand.engine.advance import Outcome
from deskhand.engine.desks import Desks
from deskhand.engine.effects import Count, MakeCall, PrepareCall, Record
from deskhand.engine.events import Event
from deskhand.messages.address import User
from deskhand.runtime.calls import make_call
from deskhand.runtime.entries import Call
from deskhand.runtime.outbox import pause_before_write
from deskhand.runtime.parts import Parts, Read
from deskhand.store.lanes import Lease

# How long a turn waits for its read. Meanwhile the conversation's other events wait too.
READ_SECONDS = 0.5

# Effects that nobody is waiting to see.
_SILENT = {Record, Count}


def call_to_begin(lease: Lease, desks: Desks, outcome: Outcome) -> MakeCall | PrepareCall | None:
    """None if anything is waiting or has gone wrong, and for a read that something has to be said before."""
    if len(lease.entries) > 1 or lease.lapses or lease.failures or lease.delays or time.monotonic() > lease.safe_until:
        return None
    match [effect for effect in outcome.effects if type(effect) not in _SILENT]:
        case [MakeCall(effect="read") as read] if not desks[read.version].subbots[read.subbot].answers_later:
            return read
        case [*_, PrepareCall() as write] if not pause_before_write(desks, lease):
            return write
    return None


def begin_read(parts: Parts, lease: Lease, desks: Desks, user: User, call: MakeCall) -> Read:
    return asyncio.create_task(make_call(parts, desks, lease.lane.person, Call(call, user)))


async def quick_result(read: Read) -> Event | None:
    await asyncio.wait([read], timeout=READ_SECONDS)
    return read.result() if read.done() and not read.exception() else None
