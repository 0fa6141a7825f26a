"""A person's Entra groups, from Microsoft Graph."""

import logging
from urllib.parse import quote

import msgspec

from deskhand.channels.channel import TryLater
from deskhand.channels.teams.payloads import GroupIds
from deskhand.channels.teams.registration import Registration
from deskhand.channels.teams.tokens import Tokens
from deskhand.channels.transport import JSON, Transport

GRAPH = "https://graph.microsoft.com"

log = logging.getLogger(__name__)


class Groups:
    def __init__(self, registration: Registration) -> None:
        self._tokens = Tokens(registration, GRAPH)

    async def of(self, user_id: str) -> tuple[str, ...]:
        """Ids, not names: anyone may be able to make a group and name it as they like."""
        url = f"{GRAPH}/v1.0/users/{quote(user_id, safe='')}/getMemberGroups"
        try:
            headers = {"Authorization": f"Bearer {await self._tokens.current()}", "Content-Type": JSON}
            async with Transport("Microsoft Graph") as transport:
                answer = await transport.send("POST", url, headers, b'{"securityEnabledOnly":false}')
            if answer.status >= 300:
                raise TryLater(f"it answered {answer.status}")
            return msgspec.json.decode(answer.body, type=GroupIds).value
        except (TryLater, ValueError) as error:
            log.warning("Groups cannot be read from Microsoft Graph: %s", error)
            return ()
