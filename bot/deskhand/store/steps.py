"""Takes the steps that are waiting, from any number of lanes, in one run of one script.

Redis reads a pipeline 16 KB at a time and syncs its disk after each read, but it syncs once for a script.
On a cluster, a script can touch only one shard, so each shard has batches of its own.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

import msgspec

from deskhand.store.batches import Batches, Reply
from deskhand.store.keys import Shard
from deskhand.store.pipeline import Pipeline, unavailable
from deskhand.store.scripts import Script

# After a batch, the next gathers for about as long as the answers take to act on. A lone step never waits.
GATHER_SECONDS = 0.0003
LONGEST_GATHER_SECONDS = 0.008
# Redis does nothing else while a script runs.
MOST_IN_A_SCRIPT = 256

_STEPS = Script("lanes", "push", "commit", "steps")
_encode = msgspec.msgpack.Encoder().encode


class Steps:
    """Each step is encoded as it is asked for, so that one which cannot be fails alone.

    A replica has it on return, or a failover could take back a step whose reply or write has already left.
    """

    def __init__(self, pipeline: Pipeline, shards: Sequence[Shard]) -> None:
        self._pipeline = pipeline
        own = [Batches(partial(self._send, shard), MOST_IN_A_SCRIPT, _rest) for shard in shards]
        self._batches = own if pipeline.is_to_a_cluster else [own[0]] * len(shards)

    def push(self, shard: Shard, *arguments: object) -> asyncio.Future[Reply]:
        """Pushes go first: a full Redis must refuse them, and refuses nothing once a commit has written."""
        return self._batches[shard.index].ask(msgspec.Raw(_encode(("push", shard.prefix, *arguments))))

    def commit(self, shard: Shard, lane_kind: str, *arguments: object) -> asyncio.Future[Reply]:
        """Lanes of a kind go on one after another, which runs faster than taking turns with other code."""
        return self._batches[shard.index].ask(msgspec.Raw(_encode(("commit", shard.prefix, *arguments))), lane_kind)

    async def _send(self, shard: Shard, steps: Sequence[msgspec.Raw]) -> list[Reply]:
        answers = await self._pipeline.run(shard.prefix, _STEPS.command(shard.prefix, steps), replicated=True)
        return [unavailable(answer) if isinstance(answer, Exception) else answer for answer in answers]


def _rest(steps: int) -> float:
    return min((steps - 1) * GATHER_SECONDS, LONGEST_GATHER_SECONDS)
