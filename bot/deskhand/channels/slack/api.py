"""Slack's Web API: one request a call, with each failure sorted into `TryLater` or `Refused`."""

from collections.abc import AsyncIterator, Awaitable, Mapping
from urllib.parse import urlencode

import msgspec
from slack_sdk.web.async_client import AsyncWebClient

from deskhand.channels.channel import Refused, TryLater
from deskhand.channels.slack.payloads import Page, decode_object
from deskhand.channels.transport import JSON, Answer, Transport

PAGE_SIZE = 200

_FORM = "application/x-www-form-urlencoded"
_OUTAGES = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
# An admin can mend a token, and the replies that waited meanwhile should then go out.
_NOT_TAKEN = {
    *("ratelimited", "rate_limited", "team_added_to_org", "org_login_required"),
    *("invalid_auth", "not_authed", "token_expired", "token_revoked", "account_inactive"),
}


class SlackRefused(Refused):
    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method}: {code}")
        self.code = code


class Api:
    """`client` gives the address, token, proxy and user agent. Its own way of sending costs half as much again."""

    def __init__(self, client: AsyncWebClient) -> None:
        self.transport = Transport("Slack", client.proxy)
        self._base_url = client.base_url
        headers = client.headers | {"Authorization": f"Bearer {client.token}"}
        self._form_headers = headers | {"Content-Type": _FORM}
        self._json_headers = headers | {"Content-Type": JSON}

    async def read[T](self, method: str, shape: type[T], **arguments: str | int) -> T:
        return _as(shape, method, await self._post(method, self._form_headers, urlencode(arguments).encode()))

    async def write[T](self, method: str, shape: type[T], arguments: Mapping[str, object]) -> T:
        return _as(shape, method, await self._post(method, self._json_headers, msgspec.json.encode(arguments)))

    async def pages(self, method: str, **arguments: str | int) -> AsyncIterator[Page]:
        while True:
            page = await self.read(method, Page, limit=PAGE_SIZE, **arguments)
            yield page
            if not page.response_metadata.next_cursor:
                return
            arguments["cursor"] = page.response_metadata.next_cursor

    async def probe(self, method: str, token: str = "") -> tuple[dict[str, object], Mapping[str, str]]:
        """The whole answer and its headers, asked for with another token if one is given."""
        headers = {**self._form_headers, "Authorization": f"Bearer {token}"} if token else self._form_headers
        answer = await self._post(method, headers)
        return _accepted(method, answer), answer.headers

    def _post(self, method: str, headers: Mapping[str, str], body: bytes = b"") -> Awaitable[Answer]:
        return self.transport.send("POST", self._base_url + method, headers, body)


def _as[T](shape: type[T], method: str, answer: Answer) -> T:
    try:
        return msgspec.convert(_accepted(method, answer), shape, strict=False)
    except msgspec.ValidationError as error:
        raise SlackRefused(method, f"its answer cannot be read ({error})") from None


def _accepted(method: str, answer: Answer) -> dict[str, object]:
    status, data = answer.status, decode_object(answer.body)
    if status == 200 and data.get("ok"):
        return data
    code = str(data.get("error", ""))
    reason = f"Slack answered {method} with {code or status}"
    if status == 429 or code in _NOT_TAKEN:
        raise TryLater(reason, after=answer.retry_after, may_have_arrived=False)
    if status >= 500 or code in _OUTAGES or not code:
        raise TryLater(reason)
    raise SlackRefused(method, code)
