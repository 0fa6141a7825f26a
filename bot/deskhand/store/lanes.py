"""Lanes: lists of work that are done in order, by whichever worker holds the lease."""

import secrets
import time
from collections.abc import Sequence
from itertools import count
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from deskhand.errors import DeskhandError
from deskhand.store.batches import Reply
from deskhand.store.format import encode
from deskhand.store.keys import Shard, platform_of
from deskhand.store.scripts import Script
from deskhand.store.store import Store

# As in lua/lanes.lua.
LEASE_SECONDS = 6
MOST_IN_VIEW = 32
# Slack may deliver an event again for a day.
ONCE_SECONDS = 25 * 3600
MOST_TAKEN = 50

LaneKind = Literal["inbox", "replies", "staff", "call"]
Write = tuple[str, ...]

_POLL = Script("lanes", "poll")
_RENEW = Script("lanes", "renew")
_RELEASE = Script("lanes", "release")


class LaneFull(DeskhandError):
    pass


class Lane(Struct, frozen=True, gc=False):
    """Only a worker with a channel for `platform` looks for it. It lives in the shard of its `person`."""

    platform: str
    kind: LaneKind
    topic: str
    person: str

    @property
    def name(self) -> str:
        return f"{self.platform}/{self.kind}/{self.topic}/{self.person}"


def inbox_of(person: str) -> Lane:
    return Lane(platform_of(person), "inbox", "", person)


def replies_of(person: str) -> Lane:
    return Lane(platform_of(person), "replies", "", person)


def edits_of(person: str) -> Lane:
    return Lane(platform_of(person), "replies", "edits", person)


def staff_of(platform: str, ticket: str, person: str) -> Lane:
    return Lane(platform, "staff", ticket, person)


def notices_of(platform: str, person: str) -> Lane:
    return Lane(platform, "staff", "", person)


def call_of(call: str, person: str) -> Lane:
    return Lane(platform_of(person), "call", call, person)


class Lease(Struct, eq=False):
    """The right to work on a lane, with its first `entries` and its `memory` as of the last step.

    The lease is certainly this worker's until `safe_until`, by the monotonic clock. Since an entry was
    last done, `lapses` holders have vanished, and this one has met `failures` and `delays`, of which
    one may have `begun` the first entry.
    """

    lane: Lane
    shard: Shard
    token: str
    entries: list[bytes]
    lapses: int
    memory: list[Reply]
    safe_until: float
    failures: int = 0
    delays: int = 0
    begun: bool = False


class Step(Struct):
    """What is committed together. `instead` takes the place of the entries that are `done`.

    Each of `drops` removes from a lane the entries that contain a text. With `only_at_length`, nothing
    is applied if the lane has grown. A lane that is `held_back` is pushed to but not taken, so it waits
    for the next push or poll.
    """

    done: Sequence[bytes] = ()
    instead: Sequence[object] = ()
    writes: list[Write] = []
    pushes: dict[Lane, list[object]] = {}
    drops: list[tuple[str, str]] = []
    only_at_length: int = 0
    held_back: Lane | None = None

    def push(self, lane: Lane, entry: object) -> None:
        self.pushes.setdefault(lane, []).append(entry)

    def copy(self) -> Step:
        pushes = {lane: [*entries] for lane, entries in self.pushes.items()}
        return replace(self, writes=[*self.writes], pushes=pushes, drops=[*self.drops])


class Lanes:
    """A worker's hold on lanes. It takes those of its `platforms` that it pushes to, if they are free."""

    def __init__(self, store: Store) -> None:
        self.platforms: set[str] = set()
        self.takes_work = True
        self._store = store
        self._name = secrets.token_urlsafe(9)
        self._count = count()

    def unique(self) -> str:
        """A name that no worker will ever give again."""
        return f"{self._name}{next(self._count):x}"

    async def push(
        self, once: str, lane: Lane, entry: object, writes: Sequence[Write] = (), longest: int = 0
    ) -> list[Lease] | None:
        """Returns the lane if it was free, or None if something called `once` was pushed before."""
        shard, token, safe_until = self._store.shard_of(lane.person), self.unique(), time.monotonic() + LEASE_SECONDS
        # Any worker can apply an event, so staff can act from a terminal with no server running.
        take = self.takes_work and (lane.kind == "inbox" or lane.platform in self.platforms)
        pushed = [encode(entry)]
        answer = await self._store.steps.push(
            shard, shard.once(once), str(ONCE_SECONDS), token, [(lane.name, take, pushed)], writes, longest
        )
        if answer is None:
            raise LaneFull(f"{lane.person} already has {longest} messages waiting. Send this one again later.")
        new, views = answer
        if not new:
            return None
        return [
            Lease(lane, shard, token, shown or _in_view(pushed), 0, memory, safe_until) for _, shown, memory in views
        ]

    async def commit(self, lease: Lease, step: Step, token: str) -> tuple[bool, list[Lease]]:
        """Returns whether the step was applied, and the other lanes that it took.

        The lease is brought up to date, and has no entries once it is finished or lost. After a fault,
        the same step can be committed again with the same `token`.
        """
        safe_until, lanes, pushes = time.monotonic() + LEASE_SECONDS, [*step.pushes, lease.lane], []
        for lane, entries in step.pushes.items():
            take = lane.platform in self.platforms and lane != step.held_back
            pushes.append((lane.name, take, list(map(encode, entries))))
        done = _places(step.done, lease.entries)
        applied, views = await self._store.steps.commit(
            lease.shard,
            lease.lane.kind,
            lease.lane.name,
            lease.token,
            token,
            done,
            list(map(encode, step.instead)) if done else (),
            step.writes,
            step.drops,
            pushes,
            step.only_at_length,
            lease.lapses > 0,
        )
        lease.token, lease.entries, taken = token, [], []
        if step.done and (applied or not step.only_at_length):
            lease.lapses, lease.failures, lease.delays, lease.begun = 0, 0, 0, False
        for number, shown, memory in views:
            lane = lanes[number - 1]
            if shown is None:
                shown = _in_view(pushes[number - 1][2])
            if lane == lease.lane:
                lease.entries, lease.memory, lease.safe_until = shown, memory, safe_until
            else:
                taken.append(Lease(lane, lease.shard, token, shown, 0, memory, safe_until))
        return applied == 1, taken

    async def poll(self, shard: Shard, now: float, woke: str) -> list[Lease]:
        """Puts `woke` in the inbox of each conversation whose timer is due, and takes what nobody is working on."""
        token, safe_until = self.unique(), time.monotonic() + LEASE_SECONDS
        views = await self._store.evaluate(shard, _POLL, list(self.platforms), repr(now), woke, token, MOST_TAKEN)
        return [
            Lease(Lane(*name.decode().split("/", 3)), shard, token, entries, lapses, memory, safe_until)
            for name, entries, lapses, memory in views
        ]

    async def renew(self, shard: Shard, leases: Sequence[Lease]) -> None:
        asked_at = time.monotonic()
        renewed = await self._store.evaluate(shard, _RENEW, [(lease.lane.name, lease.token) for lease in leases])
        for lease, still_held in zip(leases, renewed, strict=True):
            if still_held:
                lease.safe_until = asked_at + LEASE_SECONDS

    async def release(self, lease: Lease, rest: float = 0) -> None:
        lease.entries = []
        await self._store.evaluate(lease.shard, _RELEASE, lease.lane.name, lease.token, int(rest * 1000), lease.begun)


async def busy_lanes(store: Store, platform: str) -> int:
    """How many of a platform's lanes have work, whether or not a worker is on it."""
    return sum(await store.run_everywhere(lambda shard: ("ZCARD", shard.due(platform))))


def _places(done: Sequence[bytes], entries: list[bytes]) -> list[str]:
    """Where each entry is in its lane, unless it has been dropped since. Two entries can be the same."""
    places = []
    unclaimed: list[bytes | None] = [*entries]
    for entry in done:
        if entry in unclaimed:
            unclaimed[place := unclaimed.index(entry)] = None
            places.append(str(place))
    return places


def _in_view(pushed: list[str]) -> list[bytes]:
    return list(map(str.encode, pushed[:MOST_IN_VIEW]))
