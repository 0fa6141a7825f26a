"""The Teams channel."""

import logging
from typing import Self

from aiohttp import web
from msgspec.structs import replace

from deskhand.channels import splitting
from deskhand.channels.channel import Accept, Finding, Posted, Refused, TryLater
from deskhand.channels.teams import arrivals, cards
from deskhand.channels.teams.connector import Connector
from deskhand.channels.teams.directory import Directory
from deskhand.channels.teams.gate import Gate
from deskhand.channels.teams.payloads import Activity
from deskhand.channels.teams.references import Reference, References, Shelf
from deskhand.channels.teams.registration import read_registration
from deskhand.desk.environment import Environment
from deskhand.messages.address import Address, User
from deskhand.messages.card import Card
from deskhand.messages.message import Message

_INVOKE_ANSWER = {"statusCode": 200, "type": "application/vnd.microsoft.activity.message", "value": "✓"}

log = logging.getLogger(__name__)


class TeamsChannel:
    platform = arrivals.PLATFORM
    path = "/api/messages"
    # Within 7 a second, 8 in 2 seconds and 60 in 30 seconds. The hourly limit is left to Retry-After.
    pace = 0.6
    burst = 5

    def __init__(self, environment: Environment, accept: Accept, shelf: Shelf) -> None:
        registration = read_registration(environment)
        self._accept = accept
        self._gate = Gate(registration)
        self._connector = Connector(registration)
        self._references = References(shelf)
        self._directory = Directory(registration, self._connector, self._references)

    async def __aenter__(self) -> Self:
        await self._connector.transport.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connector.transport.__aexit__()

    async def handle(self, request: web.Request) -> web.Response:
        try:
            if not (activity := await self._gate.admit(request)):
                return web.Response(status=401)
            await self._receive(activity)
        except web.HTTPRequestEntityTooLarge:
            raise
        except Exception as error:
            log.warning("Teams must send an activity again: %r", error)
            return web.Response(status=503)
        return web.json_response(_INVOKE_ANSWER) if activity.type == "invoke" else web.Response()

    async def _receive(self, activity: Activity) -> None:
        team = activity.channel_data and activity.channel_data.team
        await self._references.keep_home(activity.service_url, team.id if team else None)
        sender = arrivals.sender_of(activity)
        if sender and activity.sender and (arrival := arrivals.arrival(activity, sender)):
            account, address = activity.sender.id or "", arrival.address
            reference = Reference(
                address.route, account, address.channel, not address.shared, sender.locale, sender.timezone
            )
            await self._references.keep_person(sender.id, reference)
            await self._accept(arrival)

    def split(self, content: Message | Card) -> list[Message | Card]:
        return splitting.split(content, cards.fits)

    async def post(self, to: Address, part: Message | Card, key: str, *, urgent: bool = False) -> Posted:
        """Teams cannot show a reply in the channel, but any reply brings its thread to the front."""
        activity = cards.render(part) | ({"importance": "high"} if urgent else {})
        if to.shared and not to.thread:
            thread = await self._connector.start_thread(to.route, to.channel, activity)
            root = thread.partition(arrivals.THREAD_MARK)[2]
            return Posted(to, root, thread=replace(to, thread=root))
        return Posted(to, await self._connector.send(to.route, _conversation(to), activity), thread=to)

    async def find(self, to: Address, key: str, since: float) -> Posted | None:
        """A bot cannot read a conversation back."""
        return None

    async def update(self, posted: Posted, part: Message | Card) -> None:
        await self._connector.update(posted.address.route, _conversation(posted.thread), posted.id, cards.as_card(part))

    async def direct_address(self, user_id: str) -> Address:
        return await self._directory.direct_address(user_id)

    async def queue_address(self, channel: str) -> Address:
        return Address(self.platform, channel, shared=True, route=(await self._directory.home()).service_url)

    async def profile(self, user_id: str) -> User:
        """Asked for in a conversation's first turn, and so after any erasure."""
        await self._references.restore_person(user_id)
        return await self._directory.profile(user_id)

    async def find_user(self, email: str) -> User | None:
        return await self._directory.find_user(email)

    async def is_member(self, channel: str, user_id: str) -> bool:
        return await self._directory.is_member(channel, user_id)

    async def diagnose(self, queue_channels: dict[str, str]) -> list[Finding]:
        try:
            await self._connector.tokens.current()
        except TryLater as error:
            fix = "Check TEAMS_APP_ID and TEAMS_TENANT_ID, and that TEAMS_APP_PASSWORD is an unexpired secret's value."
            return [Finding(f"The Teams bot cannot sign in. {error}", fix)]
        queues = [await self._diagnose_queue(queue, channel) for queue, channel in queue_channels.items()]
        return [Finding("The Teams bot can sign in"), *queues]

    async def _diagnose_queue(self, queue: str, channel: str) -> Finding:
        subject = f"The Teams channel of the queue {queue} ({channel})"
        try:
            address = await self.queue_address(channel)
            await self._connector.check_channel(address.route, address.channel)
        except (Refused, TryLater) as error:
            fix = (
                "With `deskhand serve` running, add the app to the team and mention it there once. "
                f"queues.{queue}.teams in config/desk.yaml must be a standard channel's id (19:…@thread.tacv2)."
            )
            return Finding(f"{subject} cannot be reached: {error}", fix)
        return Finding(f"{subject} is ready")


def _conversation(address: Address) -> str:
    return f"{address.channel}{arrivals.THREAD_MARK}{address.thread}" if address.thread else address.channel
