"""One HTTP or webhook call, with its tries, redirects, pages and cache."""

import time
import uuid
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from deskhand.desk.paging import Paging
from deskhand.subbots.credentials import Credentials
from deskhand.subbots.handoff import CallFailed
from deskhand.subbots.interpretation import Result, declared_failure, interpret, will_call_back
from deskhand.subbots.limits import Limiter, retry_after
from deskhand.subbots.oauth.client_tokens import ClientTokens
from deskhand.subbots.oauth.endpoint import Token
from deskhand.subbots.oauth.user_tokens import UserTokens
from deskhand.subbots.pages import Pages, resolve_link
from deskhand.subbots.record import CallRecord
from deskhand.subbots.reply import NoReply, Reply
from deskhand.subbots.request import Request
from deskhand.subbots.response import ResponseView
from deskhand.subbots.sender import Sender
from deskhand.subbots.shared import Shared
from deskhand.subbots.tries import Tries

MOST_REDIRECTS = 5


@dataclass(frozen=True, slots=True)
class Network:
    """What all of a worker's exchanges go through."""

    sender: Sender
    tokens: ClientTokens
    limiter: Limiter
    shared: Shared


class Exchange:
    def __init__(
        self,
        network: Network,
        record: CallRecord,
        credentials: Credentials,
        tries: Tries,
        key: str | None,
        own: UserTokens | None,
    ) -> None:
        self._network = network
        self._record = record
        self._handoff = record.handoff
        self._subbot = record.handoff.subbot
        self._credentials = credentials
        self._oauth2 = credentials.connection.auth and credentials.connection.auth.oauth2
        self._own = own
        self._refused: str | None = None
        self._tries = tries
        self._key = key
        self._message_id = key or (uuid.uuid4().hex if self._subbot.webhook else "")
        self._cached: list[Reply] = []
        self._replies: list[Reply] = []
        self._room: int = self._subbot.largest_response

    async def run(self, request: Request) -> Result | None:
        """None: the webhook will call back."""
        cache_name = await self._cache_name(request) if self._subbot.cache else None
        if cache_name and (kept := await self._network.shared.get(cache_name)):
            self._cached = msgspec.msgpack.decode(kept, type=list[Reply])[::-1]
            self._record.facts["cached"] = True
            cache_name = None
        if self._subbot.paging:
            result = await self._read_pages(request, self._subbot.paging)
        elif will_call_back(self._subbot, reply := await self._fetch(request)):
            return None
        else:
            result = interpret(self._handoff, reply)
        # A "not found" is not kept: the user may be about to put that right.
        if cache_name and result.outcome == "answered" and self._replies[-1].status < 300:
            replies = [replace(page, headers=_without_cookies(page.headers)) for page in self._replies]
            await self._network.shared.put(cache_name, msgspec.msgpack.encode(replies), self._subbot.cache or 0)
        return result

    async def _cache_name(self, request: Request) -> str | None:
        """Sensitive values must be gone when their ticket ends, so a call that has any is not cached."""
        handoff = self._handoff
        if handoff.learns_sensitive or any(map(handoff.is_sensitive, handoff.call.inputs)):
            return None
        asked = (
            handoff.call.version,
            handoff.call.subbot,
            handoff.enough,
            self._credentials.identity,
            self._own and await self._own.identity(),
            self._credentials.address(request),
        )
        return f"cache:{sha256(msgspec.msgpack.encode(asked)).hexdigest()}"

    async def _read_pages(self, request: Request, paging: Paging) -> Result:
        pages = Pages(self._handoff, paging)
        request = pages.first(request)
        while True:
            reply = await self._fetch(request)
            keys = self._subbot.response_to(reply.status) if isinstance(reply, Reply) else None
            page = ResponseView(reply, keys) if isinstance(reply, Reply) and keys else None
            if page is None or page.status >= 300 or page.reply.fault or declared_failure(self._handoff, page):
                result = interpret(self._handoff, reply)
                if pages.response and page and result.outcome == "answered":
                    raise CallFailed(f"a later page's answer was {page.status}, so the list is not whole")
                return result
            following = pages.add(page)
            if following is None:
                break
            request = pages.request_for(following, request, self._credentials.address(request).url)
        assert pages.response is not None
        self._record.facts |= {"pages": len(self._replies), "partial": pages.response["partial"]}
        self._record.reply = pages.response.reply
        return interpret(self._handoff, pages.response.reply, pages.response)

    async def _fetch(self, request: Request) -> Reply | NoReply:
        if self._cached:
            return self._keep(self._cached.pop())
        attempt = self._send_as_user if self._own else self._send
        for _ in range(MOST_REDIRECTS + 1):
            reply = await self._tries.run(partial(attempt, request), renews_token=bool(self._oauth2))
            if isinstance(reply, NoReply):
                return reply
            if not self._is_followed(reply):
                return self._keep(reply)
            link = resolve_link(self._credentials.address(request).url, reply.headers["location"])
            request = replace(request, link=link)
            if reply.status == 303 and request.method != "HEAD":
                request = replace(request, method="GET", body=None)
        raise CallFailed(f"the API redirected more than {MOST_REDIRECTS} times")

    def _keep(self, reply: Reply) -> Reply:
        self._record.reply = reply
        self._replies.append(reply)
        self._room -= len(reply.body)
        return reply

    def _is_followed(self, reply: Reply) -> bool:
        """To follow a redirect is to send again, so only a read does."""
        redirects = reply.status in (301, 302, 303, 307, 308) and "location" in reply.headers
        return redirects and self._subbot.effect == "read" and not self._tries.is_answer(reply)

    async def _send_as_user(self, request: Request) -> Reply | NoReply:
        refused = self._refused
        reply = await self._send(request)
        if self._refused == refused:
            return reply
        if self._tries.may_resend:
            return await self._send(request)
        # A write is never sent again by itself, but the refused token is replaced for the next call.
        await self._token()
        return reply

    async def _token(self) -> Token | NoReply | None:
        latest = self._tries.latest_start
        if self._own:
            return await self._own.get(latest, self._refused)
        return await self._network.tokens.get(self._oauth2, self._credentials, latest) if self._oauth2 else None

    async def _send(self, request: Request) -> Reply | NoReply:
        network, credentials, subbot = self._network, self._credentials, self._subbot
        addressed = credentials.address(request)
        if time.time() > self._tries.latest_start:
            raise CallFailed(f"the call was not finished within {subbot.time_to_send:g}s")
        place = await network.limiter.take_turn(credentials, subbot.timeout, self._tries.latest_start)
        try:
            token = await self._token()
            if isinstance(token, NoReply):
                return token
            if token:
                self._record.tokens.append(token.value)
            outgoing = credentials.sign(addressed, self._key, token.value if token else None, time.time())
            if subbot.webhook:
                outgoing = credentials.sign_webhook(outgoing, self._message_id, time.time())
            self._record.outgoing = self._record.outgoing or outgoing
            reply = await network.sender.send(
                outgoing, credentials, subbot.timeout, self._room, only_once=not self._tries.may_resend
            )
        finally:
            if place:
                await network.limiter.leave(credentials.name, place)
        if self._own and token and isinstance(reply, Reply) and reply.status == 401:
            self._refused = token.value
        elif isinstance(reply, Reply) and reply.status >= 400 and not self._tries.is_answer(reply):
            if token and reply.status == 401:
                await network.tokens.discard(credentials, token)
            if reply.status in (429, 503) and (seconds := retry_after(reply)):
                await network.limiter.pause(credentials, seconds)
        return reply


def _without_cookies(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name != "set-cookie"}
