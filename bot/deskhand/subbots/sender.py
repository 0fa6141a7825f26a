"""The one place where a sub-bot's request goes on the wire."""

import ssl
from collections.abc import Awaitable
from functools import cache, partial

import aiohttp
from yarl import URL

from deskhand.subbots.credentials import Credentials, Outgoing
from deskhand.subbots.deadlines import Deadlines
from deskhand.subbots.handoff import CallFailed
from deskhand.subbots.reply import NoReply, Reply

LONGEST_CONNECT = 10


class Sender:
    """Sends once: it follows no redirect, keeps no cookie and never sends again by itself."""

    def __init__(self) -> None:
        self._pooled = _session(keep_alive=True)
        # A server may close an idle connection just as it is reused. A request that is lost in that way looks
        # like one that was carried out, so whatever cannot be sent again gets a connection of its own.
        self._fresh = _session(keep_alive=False)
        self._deadlines = Deadlines()

    async def close(self) -> None:
        await self._pooled.close()
        await self._fresh.close()

    async def send(
        self, outgoing: Outgoing, credentials: Credentials, timeout: float, largest: int, *, only_once: bool
    ) -> Reply | NoReply:
        url = URL(outgoing.url, encoded=True)
        request = (self._fresh if only_once else self._pooled).request(
            outgoing.method,
            url,
            headers=outgoing.headers,
            data=outgoing.body,
            allow_redirects=False,
            ssl=_tls(credentials),
            timeout=_connect_timeout(timeout),
            middlewares=() if outgoing.method.isupper() else (partial(_keep_case, outgoing.method),),
        )
        received = _Received()
        try:
            await self._deadlines.within(timeout, received.read(request, largest))
        except (aiohttp.ClientError, TimeoutError) as error:
            if not received.status:
                return _no_reply(error, url, timeout)
            received.fault = f"the answer was {received.status}, but its body did not arrive whole"
        return Reply(received.status, received.headers, bytes(received.body), received.fault)


class _Received:
    """As much of an answer as has come, which is kept if the rest does not."""

    def __init__(self) -> None:
        self.status = 0
        self.headers: dict[str, str] = {}
        self.body = bytearray()
        self.fault = ""

    async def read(self, request: Awaitable[aiohttp.ClientResponse], largest: int) -> None:
        response = await request
        self.status, headers = response.status, self.headers
        for name, value in response.headers.items():
            name = name.lower()
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
        try:
            while not self.fault and (chunk := await response.content.readany()):
                self.body += chunk
                if len(self.body) > largest:
                    self.fault = (
                        f"the answer is over {largest:,} bytes. Ask the API for less, or raise `largest_response`"
                    )
        finally:
            # A body that was read to its end has given its connection back already.
            if not response.closed:
                response.close()


def _no_reply(error: aiohttp.ClientError | TimeoutError, url: URL, timeout: float) -> NoReply:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            raise CallFailed(
                f"the certificate of {url.host} is not trusted: {error.certificate_error}. "
                "If a private authority issued it, name that under the connection's `tls: {ca: …}`"
            ) from None
        case aiohttp.ClientConnectorError():
            return NoReply(f"could not connect to {url.host_port_subcomponent}: {error.strerror or error}", sent=False)
        case aiohttp.ConnectionTimeoutError():
            return NoReply(f"could not connect to {url.host_port_subcomponent} in time", sent=False)
        case TimeoutError():
            return NoReply(f"there was no answer within {timeout:g}s", sent=True)
    return NoReply(f"the connection was lost before an answer came ({type(error).__name__})", sent=True)


def _session(keep_alive: bool) -> aiohttp.ClientSession:
    session = aiohttp.ClientSession(
        # With no limit on the pool, a slow API cannot take the connections that others need.
        connector=aiohttp.TCPConnector(limit=0, force_close=not keep_alive),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": "Deskhand"},
        skip_auto_headers=("Content-Type",),
    )
    # aiohttp has no public switch for its own resending of PUT and DELETE.
    session._retry_connection = False
    return session


@cache
def _connect_timeout(timeout: float) -> aiohttp.ClientTimeout:
    # Connecting gives up first, so that a write which never left is known not to have.
    connect = min(timeout / 2, LONGEST_CONNECT)
    return aiohttp.ClientTimeout(connect=connect, ceil_threshold=float("inf"))


async def _keep_case(
    method: str, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    request.method = method
    return await send(request)


def _tls(credentials: Credentials) -> ssl.SSLContext | bool:
    tls = credentials.connection.tls
    if tls is None:
        return True
    files = [path and credentials.expand(path) for path in (tls.ca, tls.certificate, tls.key)]
    try:
        return _tls_context(*files)
    except OSError as error:
        raise CallFailed(
            f'the `tls` files of "{credentials.name}" cannot be used: {error}. '
            f"Check that each is a PEM file with no password: {', '.join(filter(None, files))}"
        ) from None


@cache
def _tls_context(ca: str | None, certificate: str | None, key: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if ca:
        context.load_verify_locations(ca)
    if certificate:
        # An empty password fails on an encrypted key, where None would prompt on the terminal.
        context.load_cert_chain(certificate, key, password="")
    return context
