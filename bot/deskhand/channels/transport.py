"""HTTP as both platforms are spoken to."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Self

from msgspec import Struct
from pyreqwest.client import Client, ClientBuilder
from pyreqwest.exceptions import ConnectError, ConnectTimeoutError, PoolTimeoutError, RequestError
from pyreqwest.proxy import ProxyBuilder

from deskhand.channels.channel import TryLater
from deskhand.errors import DeskhandError

REQUEST_SECONDS = 8
IDLE_SECONDS = 15
MOST_AT_ONCE = 100
LONGEST_RETRY_AFTER = 3600
JSON = "application/json;charset=utf-8"

_NEVER_LEFT = (PoolTimeoutError, ConnectError, ConnectTimeoutError)


class Answer(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def retry_after(self) -> float:
        seconds = self.headers.get("Retry-After", "")
        return min(int(seconds), LONGEST_RETRY_AFTER) if seconds.isdecimal() else 0


class Transport:
    """A pool of connections to one platform. It follows no redirect and never sends again by itself.

    Cancelling a `send` does not stop its request. Its timeout does, and so does closing the pool.
    """

    def __init__(self, platform: str, proxy: str | None = None) -> None:
        self._platform = platform
        self._proxy = proxy
        self._client: Client | None = None

    async def __aenter__(self) -> Self:
        # Half of the time, so that a request which never left is known not to have.
        to_start = timedelta(seconds=REQUEST_SECONDS / 2)
        builder = ClientBuilder().follow_redirects(False).timeout(timedelta(seconds=REQUEST_SECONDS))
        builder = builder.max_connections(MOST_AT_ONCE).pool_timeout(to_start).connect_timeout(to_start)
        builder = builder.pool_idle_timeout(timedelta(seconds=IDLE_SECONDS)).no_proxy()
        try:
            self._client = (builder.proxy(ProxyBuilder.all(self._proxy)) if self._proxy else builder).build()
        except ValueError:
            # Its words may quote the proxy's password.
            raise DeskhandError(
                f"No connection to {self._platform} can be set up. Check that this machine has CA certificates, "
                "and that SSL_CERT_FILE and HTTPS_PROXY are right if they are set."
            ) from None
        return self

    async def __aexit__(self, *_: object) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Answer:
        """Raises `TryLater` if no whole answer comes."""
        if not self._client:
            raise TryLater(f"The connections to {self._platform} are closed", may_have_arrived=False)
        try:
            builder = self._client.request(method, url).headers(headers)
            response = await (builder if method == "GET" else builder.body_bytes(body)).build().send()
            return Answer(response.status, response.headers, bytes(await response.bytes()))
        except RequestError as error:
            reason = f"{self._platform} cannot be reached ({type(error).__name__})"
            raise TryLater(reason, may_have_arrived=not isinstance(error, _NEVER_LEFT)) from None
        except ValueError:
            # Its words quote the token.
            reason = f"The address or token for {self._platform} cannot be sent. Check it for stray characters"
            raise TryLater(reason, may_have_arrived=False) from None
