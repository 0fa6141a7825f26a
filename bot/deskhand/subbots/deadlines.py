"""Timeouts for work that nearly always ends long before them."""

import asyncio
from collections.abc import Awaitable

ARMED_WITHIN = 1.0


class Deadlines:
    """A timer costs a tenth of a whole HTTP request, so only work still under way at the next check is given one."""

    def __init__(self) -> None:
        self._unarmed: dict[asyncio.Timeout, float] = {}
        self._check: asyncio.TimerHandle | None = None

    async def within[T](self, seconds: float, work: Awaitable[T]) -> T:
        """Raises `TimeoutError` when `asyncio.timeout` would."""
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(seconds if seconds <= ARMED_WITHIN else None) as timeout:
            self._unarmed[timeout] = loop.time() + seconds
            self._check = self._check or loop.call_later(ARMED_WITHIN, self._arm)
            try:
                return await work
            finally:
                self._unarmed.pop(timeout, None)

    def _arm(self) -> None:
        unarmed, self._unarmed, self._check = self._unarmed, {}, None
        for timeout, due in unarmed.items():
            if timeout.when() is None:
                timeout.reschedule(due)
