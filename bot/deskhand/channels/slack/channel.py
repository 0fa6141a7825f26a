"""The Slack channel."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Self

import msgspec
from aiohttp import web
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from deskhand.channels import splitting
from deskhand.channels.channel import Accept, Finding, Posted, Refused
from deskhand.channels.rendering import JsonObject
from deskhand.channels.slack import arrivals, blocks, diagnosis, forms
from deskhand.channels.slack.api import Api, SlackRefused
from deskhand.channels.slack.directory import Directory
from deskhand.channels.slack.entrance import Entrance
from deskhand.channels.slack.manifest import EVENTS_PATH
from deskhand.channels.slack.payloads import Envelope, Press, Receipt, RoomAnswer, Submission
from deskhand.desk.environment import Environment
from deskhand.errors import DeskhandError
from deskhand.messages.address import Address, User
from deskhand.messages.card import Card
from deskhand.messages.message import Message

_USER_IDS = ("U", "W")
_BAD_BLOCKS = ("invalid_blocks", "msg_blocks_too_long")

log = logging.getLogger(__name__)


class SlackChannel:
    platform = arrivals.PLATFORM
    path = EVENTS_PATH
    pace = 1.0
    burst = 5

    def __init__(self, environment: Environment, accept: Accept, *, listen: bool = True) -> None:
        """Without `listen`, no socket is opened, so a passing command takes no events from the workers."""
        self._environment = environment
        self._accept = accept
        token, secret, app_token, url = (
            environment.get(f"SLACK_{name}", "").strip()
            for name in ("BOT_TOKEN", "SIGNING_SECRET", "APP_TOKEN", "API_URL")
        )
        if not token:
            raise DeskhandError("SLACK_BOT_TOKEN is not set. Copy it from the Slack app's OAuth & Permissions page.")
        self._app_token = app_token if listen else ""
        self._entrance = Entrance(token, secret, self._receive)
        client = self._entrance.client
        client.base_url = f"{url.rstrip('/')}/" if url else client.base_url
        self._api = Api(client)
        self._directory = Directory(self._api)
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self._opened.enter_async_context(self._api.transport)
        if self._app_token:
            socket = AsyncSocketModeHandler(self._entrance, self._app_token)
            self._opened.push_async_callback(socket.close_async)
            # Connecting is retried for as long as Slack is away, which must not hold up the rest of the server.
            self._opened.callback(asyncio.create_task(socket.connect_async()).cancel)  # type: ignore[no-untyped-call]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def handle(self, request: web.Request) -> web.Response:
        return await self._entrance.handle(request)

    async def _receive(self, body: Mapping[str, object]) -> None:
        match body:
            case {"type": "event_callback", "event": {"type": "message" | "app_mention"}}:
                await self._on_message(msgspec.convert(body, Envelope))
            case {"type": "block_actions", "actions": [_, *_]}:
                await self._on_press(msgspec.convert(body, Press))
            case {"type": "view_submission"}:
                await self._accept(arrivals.submitted(msgspec.convert(body, Submission)))

    async def _on_message(self, envelope: Envelope) -> None:
        if not (post := arrivals.written(envelope.event)):
            return
        bot_id = next((grant.user_id for grant in envelope.authorizations or () if grant.is_bot), "")
        if not bot_id and "<@" in (post.text or ""):
            bot_id = (await self._directory.identity()).user_id
        if typed := arrivals.typed(envelope, post, bot_id):
            await self._accept(typed)

    async def _on_press(self, press: Press) -> None:
        clicked = arrivals.pressed(press)
        if press.actions[0].action_id.startswith(forms.OPENS_FORM):
            view = forms.modal(clicked.value, clicked.address)
            await self._api.write("views.open", Receipt, {"trigger_id": press.trigger_id, "view": view})
        elif clicked.value:
            await self._accept(clicked)

    def split(self, content: Message | Card) -> list[Message | Card]:
        if isinstance(content, Message):
            content = blocks.with_long_labels_spelled_out(content)
        return splitting.split(content, blocks.fits)

    async def post(self, to: Address, part: Message | Card, key: str, *, urgent: bool = False) -> Posted:
        body: JsonObject = {
            "channel": to.channel,
            "mrkdwn": False,
            # Fetching a link for its preview would use up one that works once.
            "unfurl_links": False,
            "unfurl_media": False,
            "metadata": {"event_type": "deskhand_post", "event_payload": {"key": key}},
        }
        if to.thread:
            body |= {"thread_ts": to.thread, "reply_broadcast": urgent}
        receipt = await self._show("chat.postMessage", part, body)
        if receipt.channel and to.channel.startswith(_USER_IDS):
            # An update needs the chat's own id.
            to = msgspec.structs.replace(to, channel=receipt.channel)
        return _posted(to, receipt.ts)

    async def _show(self, method: str, part: Message | Card, body: JsonObject) -> Receipt:
        """Slack has limits on blocks that it does not publish, and no words may be lost to one."""
        try:
            return await self._api.write(method, Receipt, blocks.render(part) | body)
        except SlackRefused as refusal:
            if refusal.code not in _BAD_BLOCKS:
                raise
            log.warning("A post is shown without its formatting: %s", refusal)
            return await self._api.write(method, Receipt, blocks.render_plainly(part) | body)

    async def find(self, to: Address, key: str, since: float) -> Posted | None:
        method, thread = ("conversations.replies", {"ts": to.thread}) if to.thread else ("conversations.history", {})
        oldest = f"{max(since, 0):.6f}"
        try:
            async for page in self._api.pages(
                method, channel=to.channel, oldest=oldest, include_all_metadata=1, **thread
            ):
                for post in page.messages:
                    if post.metadata and post.metadata.event_payload.get("key") == key:
                        return _posted(to, post.ts)
        except Refused as refusal:
            log.warning("A post may be repeated, as it cannot be looked for: %s", refusal)
        return None

    async def update(self, posted: Posted, part: Message | Card) -> None:
        await self._show("chat.update", part, {"channel": posted.address.channel, "ts": posted.id})

    async def direct_address(self, user_id: str) -> Address:
        """Slack also takes a user's id as the channel of a post, which needs no further scope."""
        try:
            opened = await self._api.write("conversations.open", RoomAnswer, {"users": user_id})
        except Refused as refusal:
            log.info("A direct message is sent to its user's id: %s", refusal)
            return Address(self.platform, user_id)
        return Address(self.platform, opened.channel.id or user_id)

    async def queue_address(self, channel: str) -> Address:
        await self._directory.check_fit_for_staff(channel)
        return Address(self.platform, channel, shared=True)

    async def profile(self, user_id: str) -> User:
        return await self._directory.profile(user_id)

    async def find_user(self, email: str) -> User | None:
        return await self._directory.find_user(email)

    async def is_member(self, channel: str, user_id: str) -> bool:
        return await self._directory.is_member(channel, user_id)

    async def diagnose(self, queue_channels: dict[str, str]) -> list[Finding]:
        return await diagnosis.diagnose(self._api, self._environment, queue_channels)


def _posted(to: Address, ts: str) -> Posted:
    return Posted(to, ts, thread=msgspec.structs.replace(to, thread=to.thread or ts), at=float(ts or 0))
