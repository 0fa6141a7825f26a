"""HTTP as both platforms are spoken to."""

from collections.abc import Awaitable, Mapping
from typing import Self

import aiohttp
from msgspec import Struct
from yarl import URL

from deskhand.channels.channel import TryLater
from deskhand.deadlines import Deadlines

REQUEST_SECONDS = 8
LONGEST_RETRY_AFTER = 3600
JSON = "application/json;charset=utf-8"


class Answer(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def retry_after(self) -> float:
        seconds = self.headers.get("Retry-After", "")
        return min(int(seconds), LONGEST_RETRY_AFTER) if seconds.isdecimal() else 0


class Transport:
    """A pool of connections to one platform."""

    def __init__(self, platform: str, proxy: str | None = None) -> None:
        self._platform = platform
        self._proxy = proxy
        self._deadlines = Deadlines()
        self._session: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        # A token must not be among the session's own headers, since aiohttp also sends those to a proxy.
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(), cookie_jar=aiohttp.DummyCookieJar(), proxy=self._proxy
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def send(self, method: str, url: URL, headers: Mapping[str, str], body: bytes | None = None) -> Answer:
        """Raises `TryLater` if no whole answer comes."""
        if not self._session:
            raise TryLater(f"The connections to {self._platform} are closed", may_have_arrived=False)
        try:
            request = self._session.request(method, url, headers=headers, data=body)
            return await self._deadlines.within(REQUEST_SECONDS, _answer_to(request))
        except (aiohttp.ClientError, TimeoutError) as error:
            never_connected = isinstance(error, aiohttp.ClientConnectorError)
            reason = f"{self._platform} cannot be reached ({type(error).__name__})"
            raise TryLater(reason, may_have_arrived=not never_connected) from None


async def _answer_to(request: Awaitable[aiohttp.ClientResponse]) -> Answer:
    response = await request
    # Reading gives the connection back, or closes it on any failure.
    return Answer(response.status, response.headers, await response.read())
