"""Bolt, as the way in for events and interactions, over HTTP or a socket."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import parse_qs

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response
from slack_bolt.async_app import AsyncApp
from slack_bolt.middleware.async_middleware import AsyncMiddleware
from slack_bolt.request.async_request import AsyncBoltRequest
from slack_bolt.response import BoltResponse

from deskhand.channels.slack.payloads import decode_object

Receive = Callable[[Mapping[str, object]], Awaitable[None]]

_SIGNATURE_HEADERS = ("x-slack-request-timestamp", "x-slack-signature")
_STORED = BoltResponse(status=200)

log = logging.getLogger(__name__)


class Entrance(AsyncApp):
    """Hands each verified payload to `receive`, and acknowledges it once that returns."""

    def __init__(self, token: str, secret: str, receive: Receive) -> None:
        super().__init__(
            name="slack_bolt.app",
            token=token,
            signing_secret=secret,
            request_verification_enabled=bool(secret),
            ssl_check_enabled=False,
            process_before_response=True,
            before_authorize=_StoreFirst(receive),
        )
        self._verifies = bool(secret)

    async def handle(self, request: web.Request) -> web.Response:
        if not self._verifies:
            return web.Response(status=401, text="SLACK_SIGNING_SECRET is not set, so no event is accepted over HTTP.")
        unverified = AsyncBoltRequest(
            body="", headers={name: request.headers.get(name, "") for name in _SIGNATURE_HEADERS}
        )
        # Given the body any sooner, Bolt would pick it apart before checking its signature.
        unverified.raw_body = (await request.read()).decode(errors="replace")
        answer = await self.async_dispatch(unverified)
        return await to_aiohttp_response(answer) if answer.body else web.Response(status=answer.status)

    def _init_context(self, req: AsyncBoltRequest) -> None:
        """Bolt would build a web client for each request, which only listeners use, and there are none."""


class _StoreFirst(AsyncMiddleware):
    """Answers every verified payload, once it is stored.

    It runs ahead of Bolt's authorisation, which answers 200 and drops the event whenever auth.test fails.
    """

    def __init__(self, receive: Receive) -> None:
        self._receive = receive

    async def async_process(
        self, *, req: AsyncBoltRequest, resp: BoltResponse, next: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse:
        if req.mode == "http":
            req.body = _payload(req.raw_body)
            if not req.body:
                return BoltResponse(status=400, body="This is not a request from Slack.")
        if req.body.get("type") == "url_verification":
            return await next()
        try:
            await self._receive(req.body)
        except Exception as error:
            log.warning("Slack must send an event again: %r", error)
            return BoltResponse(status=503)
        return _STORED


def _payload(body: str) -> dict[str, object]:
    """An event is JSON. An interaction is a form, with its JSON in `payload`."""
    if body.startswith("{"):
        return decode_object(body)
    form = {name: values[-1] for name, values in parse_qs(body).items()}
    return decode_object(form["payload"]) if "payload" in form else {**form}
