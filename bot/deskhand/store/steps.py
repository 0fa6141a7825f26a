"""Takes the steps that are waiting, from any number of lanes, in one run of one script.

Redis reads a pipeline 16 KB at a time and syncs its disk after each read, but it syncs once for a script.
On a cluster, a script can touch only one shard, so each shard has batches of its own.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Literal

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
    def __init__(self, pipeline: Pipeline, shards: Sequence[Shard]) -> None:
        self._pipeline = pipeline
        own = [Batches(partial(self._send, shard), MOST_IN_A_SCRIPT, _rest) for shard in shards]
        self._batches = own if pipeline.is_to_a_cluster else [own[0]] * len(shards)

    def take(self, shard: Shard, kind: Literal["push", "commit"], *arguments: object) -> asyncio.Future[Reply]:
        """A replica has the step on return, or a failover could take back one whose reply or write has left."""
        # Encoded here, so that a step which cannot be fails alone.
        return self._batches[shard.index].ask(msgspec.Raw(_encode((kind, shard.prefix, arguments))))

    async def _send(self, shard: Shard, steps: Sequence[msgspec.Raw]) -> list[Reply]:
        answers = await self._pipeline.run(shard.prefix, _STEPS.command(shard.prefix, steps), replicated=True)
        return [unavailable(answer) if isinstance(answer, Exception) else answer for answer in answers]


def _rest(steps: int) -> float:
    return min((steps - 1) * GATHER_SECONDS, LONGEST_GATHER_SECONDS)
