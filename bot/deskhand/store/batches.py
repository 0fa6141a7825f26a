"""Gathers what many tasks ask for, and sends it together."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from operator import itemgetter
from typing import Any

# What Redis answers depends on the command, so each caller gives it a type.
Reply = Any


class Batches[T]:
    """One batch is in flight at a time, so the busier the process, the more each round trip carries.

    `send` gives a reply or an exception for each request. `rest` is how long the next batch gathers after one
    of a given size.
    """

    def __init__(
        self,
        send: Callable[[Sequence[T]], Awaitable[list[Reply]]],
        largest: int = sys.maxsize,
        rest: Callable[[int], float] | None = None,
    ) -> None:
        self._send = send
        self._largest = largest
        self._rest = rest
        self._waiting: list[tuple[str, T, asyncio.Future[Reply]]] = []
        self._sender: asyncio.Task[None] | None = None

    def ask(self, request: T, group: str = "") -> asyncio.Future[Reply]:
        """A batch is sent and answered in the order of its groups."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((group, request, future))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())
        return future

    async def _send_all(self) -> None:
        try:
            while batch := sorted(self._waiting[: self._largest], key=itemgetter(0)):
                del self._waiting[: self._largest]
                try:
                    replies = await self._send([request for _, request, _ in batch])
                except Exception as error:
                    replies = [error] * len(batch)
                for (_, _, future), reply in zip(batch, replies, strict=True):
                    if not future.done():
                        (future.set_exception if isinstance(reply, Exception) else future.set_result)(reply)
                if self._rest:
                    await asyncio.sleep(self._rest(len(batch)))
        finally:
            self._sender = None
