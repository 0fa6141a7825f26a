"""One namespace in Redis, spread over its shards."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable

from deskhand.store.batches import Reply
from deskhand.store.connection import Client
from deskhand.store.keys import Shard
from deskhand.store.pipeline import Command, Pipeline
from deskhand.store.scripts import Script
from deskhand.store.steps import Steps
from deskhand.store.versions import Versions

LIVE = "deskhand"
# For a new namespace. An existing one keeps the count that it was made with.
SHARDS = 16


class Store:
    def __init__(self, client: Client, namespace: str, shards: int) -> None:
        self.client = client
        self.prefix = f"{namespace}:"
        self.shards = [Shard(namespace, index) for index in range(shards)]
        self.versions = Versions(client, self.prefix)
        self._pipeline = Pipeline(client)
        self.steps = Steps(self._pipeline, self.shards)

    def shard_of(self, name: str) -> Shard:
        """The shard of a person, or of anything else that is found by name."""
        return self.shards[zlib.crc32(name.encode()) % len(self.shards)]

    def shard_of_ticket(self, id: str) -> Shard:
        return self.shards[int(id.partition("-")[0]) % len(self.shards)]

    def conversation_number(self, shard: Shard, nth: int) -> str:
        return str(nth * len(self.shards) + shard.index)

    async def run(self, shard: Shard, *command: str | int | float) -> Reply:
        return await self._pipeline.run(shard.prefix, command)

    async def run_everywhere(self, command: Callable[[Shard], Command]) -> list[Reply]:
        return await asyncio.gather(*(self._pipeline.run(shard.prefix, command(shard)) for shard in self.shards))

    def evaluate(self, shard: Shard, script: Script, *arguments: object) -> Awaitable[Reply]:
        return self._pipeline.run(shard.prefix, script.command(shard.prefix, arguments))


async def open_store(client: Client, namespace: str = LIVE, shards: int = SHARDS) -> Store:
    key = f"{namespace}:shards"
    # Read first, so that a full Redis can still be opened.
    count = await client.get(key) or await client.set(key, shards, nx=True, get=True) or shards
    return Store(client, namespace, int(count))
