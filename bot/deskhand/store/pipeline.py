"""Sends each server everything that was asked of it during one tick of the event loop, in one write.

It talks to redis-py's connections and not to its pipelines, which cost several times the CPU and, on a
cluster, cannot carry the WAIT that has to follow a write on the same connection.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import cast

import hiredis
from redis.asyncio import Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import MovedError, NoScriptError, ResponseError

from deskhand.store.batches import Batches, Reply
from deskhand.store.connection import REDIS_FAULTS, Client, RedisUnavailable
from deskhand.store.scripts import source_of

Command = tuple[str | bytes | int | float, ...]

REPLY_SECONDS = 5
REPLICA_WAIT_MS = 1000
REPLICA_COUNT_SECONDS = 5

_FAULTS = (*REDIS_FAULTS, OSError)
_pack = cast(Callable[[Command], bytes], hiredis.pack_command)


class Pipeline:
    def __init__(self, client: Client) -> None:
        self._target = client if isinstance(client, RedisCluster) else _Server(client)
        self._servers: dict[str, _Server] = {}

    @property
    def is_to_a_cluster(self) -> bool:
        return not isinstance(self._target, _Server)

    async def run(self, key: str, command: Command, *, replicated: bool = False) -> Reply:
        """Runs a command on the server that has `key`. With `replicated`, a replica has its writes on return."""
        try:
            try:
                return await self._server(key).ask((command, replicated))
            except MovedError:
                await self._find(key)
                return await self._server(key).ask((command, replicated))
        except _FAULTS as error:
            await self._find(key)
            raise unavailable(error) from error

    def _server(self, key: str) -> _Server:
        if isinstance(self._target, _Server):
            return self._target
        node = self._target.get_node_from_key(key)
        assert node is not None
        if (server := self._servers.get(node.name)) is None:
            server = self._servers[node.name] = _Server(node)
        # The client may have made the node anew, and what is known of its replicas must outlast that.
        server.node = node
        return server

    async def _find(self, key: str) -> None:
        """Any ordinary command makes a cluster's client learn where the key lives now."""
        if not isinstance(self._target, _Server):
            with suppress(*_FAULTS):
                async with asyncio.timeout(REPLY_SECONDS):
                    await self._target.exists(key)


def unavailable(error: Exception) -> RedisUnavailable:
    cause = str(error).rstrip(".") or "no answer"
    return RedisUnavailable(f"Redis failed: {cause}. Check it with `deskhand doctor`.")


class _Server:
    def __init__(self, node: Redis | ClusterNode) -> None:
        self.node = node
        self.ask = Batches(self._send).ask
        self._replica_seen = deque([False], maxlen=2)
        self._counted_at = -math.inf

    async def _send(self, batch: Sequence[tuple[Command, bool]]) -> list[Reply]:
        async with asyncio.timeout(REPLY_SECONDS), self._connection() as connection:
            return await self._send_on(connection, batch)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AbstractConnection]:
        node = self.node
        if isinstance(node, ClusterNode):
            connection = node.acquire_connection()
            try:
                yield connection
            finally:
                node.release(connection)
        else:
            pooled = await node.connection_pool.get_connection()  # type: ignore[no-untyped-call]
            try:
                yield pooled
            finally:
                await node.connection_pool.release(pooled)

    async def _send_on(self, connection: AbstractConnection, batch: Sequence[tuple[Command, bool]]) -> list[Reply]:
        replies = await _exchange(connection, [command for command, _ in batch])
        if forgotten := [n for n, reply in enumerate(replies) if isinstance(reply, NoScriptError)]:
            loads: list[Command] = [("SCRIPT", "LOAD", text) for text in {source_of(batch[n][0][1]) for n in forgotten}]
            again = await _exchange(connection, loads + [batch[n][0] for n in forgotten])
            for n, reply in zip(forgotten, again[len(loads) :], strict=True):
                replies[n] = reply
        if any(replicated for _, replicated in batch) and not await self._replicate(connection):
            late = ResponseError("no replica confirmed the write")
            return [late if replicated else reply for (_, replicated), reply in zip(batch, replies, strict=True)]
        return replies

    async def _replicate(self, connection: AbstractConnection) -> bool:
        """A replica that is missing once may have been promoted, unknown to this server. Only twice is it gone."""
        if time.monotonic() - self._counted_at > REPLICA_COUNT_SECONDS:
            [info] = await _exchange(connection, [("INFO", "replication")])
            self._replica_seen.append(isinstance(info, bytes) and (b"state=online" in info or b"role:slave" in info))
            self._counted_at = time.monotonic()
        if not any(self._replica_seen):
            return True
        [confirmed] = await _exchange(connection, [("WAIT", 1, REPLICA_WAIT_MS)])
        return isinstance(confirmed, int) and confirmed > 0


async def _exchange(connection: AbstractConnection, commands: list[Command]) -> list[Reply]:
    await connection.send_packed_command(b"".join(map(_pack, commands)), check_health=False)
    replies = []
    for _ in commands:
        try:
            replies.append(await connection.read_response(timeout=math.inf))
        except ResponseError as error:
            replies.append(error)
    return replies
