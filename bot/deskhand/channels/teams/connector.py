"""The Bot Connector: one request a call, with each failure sorted into `TryLater` or `Refused`."""

from urllib.parse import quote

import msgspec

from deskhand.channels.channel import Refused, TryLater
from deskhand.channels.rendering import JsonObject
from deskhand.channels.teams.payloads import Member, Resource
from deskhand.channels.teams.registration import Registration
from deskhand.channels.teams.tokens import Tokens
from deskhand.channels.transport import JSON, Answer, Transport

RESOURCE = "https://api.botframework.com"

_NOT_TAKEN = {401, 412, 429}


class TeamsRefused(Refused):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"Teams refused it: {status} {detail:.200}")
        self.status = status


class Connector:
    """Every `service_url` must have come from a signed token, since the bot's own token is sent there.

    The SDK's client is not used. It refuses a member whose name is null, cuts long conversation ids, and nearly
    doubles the cost of a post.
    """

    def __init__(self, registration: Registration) -> None:
        self.tokens = Tokens(registration, RESOURCE)
        self.transport = Transport("Teams")
        self._registration = registration

    async def send(self, service_url: str, conversation: str, activity: JsonObject) -> str:
        answer = await self._request("POST", service_url, f"/{_segment(conversation)}/activities", activity)
        return _as(Resource, answer or b"{}").id or ""

    async def update(self, service_url: str, conversation: str, id: str, activity: JsonObject) -> None:
        path = f"/{_segment(conversation)}/activities/{_segment(id)}"
        await self._request("PUT", service_url, path, activity | {"id": id})

    async def start_thread(self, service_url: str, channel: str, activity: JsonObject) -> str:
        """Gives the thread's conversation id."""
        return await self._create(service_url, {"isGroup": True, "activity": activity}, {"channel": {"id": channel}})

    async def start_chat(self, service_url: str, account: str) -> str:
        return await self._create(service_url, {"isGroup": False, "members": [{"id": account}]}, {})

    async def member(self, service_url: str, conversation: str, known_as: str) -> Member | None:
        path = f"/{_segment(conversation)}/members/{_segment(known_as)}"
        try:
            return _as(Member, await self._request("GET", service_url, path))
        except TeamsRefused as refusal:
            if refusal.status == 404:
                return None
            raise

    async def check_channel(self, service_url: str, channel: str) -> None:
        await self._request("GET", service_url, f"/{_segment(channel)}/pagedmembers")

    async def _create(self, service_url: str, parameters: JsonObject, channel_data: JsonObject) -> str:
        tenant = self._registration.tenant_id
        common = {
            "bot": {"id": f"28:{self._registration.app_id}"},
            "tenantId": tenant,
            "channelData": channel_data | {"tenant": {"id": tenant}},
        }
        return _as(Resource, await self._request("POST", service_url, "", parameters | common)).id or ""

    async def _request(self, method: str, service_url: str, path: str, body: JsonObject | None = None) -> bytes:
        url = f"{service_url.rstrip('/')}/v3/conversations{path}"
        headers = {"Authorization": f"Bearer {await self.tokens.current()}", "Content-Type": JSON}
        answer = await self.transport.send(method, url, headers, msgspec.json.encode(body) if body else b"")
        if answer.status >= 300:
            raise self._sorted(answer)
        return answer.body

    def _sorted(self, answer: Answer) -> TryLater | Refused:
        status = answer.status
        if status == 401:
            self.tokens.discard()
        if status in _NOT_TAKEN or status >= 500:
            return TryLater(f"Teams answered {status}", after=answer.retry_after, may_have_arrived=status >= 500)
        return TeamsRefused(status, answer.body.decode(errors="replace"))


def _as[T](shape: type[T], body: bytes) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except ValueError:
        raise Refused("Teams gave an answer that cannot be read") from None


def _segment(id: str) -> str:
    return quote(id, safe=":@;=")
