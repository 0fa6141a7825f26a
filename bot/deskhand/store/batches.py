"""Gathers what many tasks ask for, and sends it together."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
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
        self._requests: list[T] = []
        self._futures: list[asyncio.Future[Reply]] = []
        self._sender: asyncio.Task[None] | None = None

    def ask(self, request: T) -> asyncio.Future[Reply]:
        future = asyncio.get_running_loop().create_future()
        self._requests.append(request)
        self._futures.append(future)
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())
        return future

    async def _send_all(self) -> None:
        try:
            while requests := self._requests[: self._largest]:
                futures = self._futures[: self._largest]
                del self._requests[: self._largest], self._futures[: self._largest]
                try:
                    replies = await self._send(requests)
                except Exception as error:
                    replies = [error] * len(requests)
                for future, reply in zip(futures, replies, strict=True):
                    if not future.done():
                        (future.set_exception if isinstance(reply, Exception) else future.set_result)(reply)
                if self._rest:
                    await asyncio.sleep(self._rest(len(requests)))
        finally:
            self._sender = None
