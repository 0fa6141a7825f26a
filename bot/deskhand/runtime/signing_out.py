"""A user takes back their own credentials. This belongs to no ticket, so the engine never hears of it."""

import re
from contextlib import suppress

from deskhand.runtime.turn import TurnInHand
from deskhand.store.grants import RedisGrants
from deskhand.subbots.handoff import CallFailed

_SIGN_OUT = re.compile(
    r"(?:please )?(?:sign|log)(?: me)?[ -]?(?:out|off)(?: (?:of|from) (?:the )?(.+?))?(?:,? please)?"
)


def connections_to_leave(turn: TurnInHand, text: str) -> list[str]:
    """Nothing unless the whole message asks to sign out, of everything or of one connection by its name or title."""
    desk = turn.parts.store.versions.desk_for(turn.kept.conversation.user)
    names = desk.per_user_connections
    if not (names and (asked := _SIGN_OUT.fullmatch(" ".join(text.casefold().split()).rstrip(".!")))):
        return []
    return [name for name in names if asked[1] in (None, name.casefold(), desk.connection_title(name).casefold())]


async def sign_out(turn: TurnInHand, names: list[str]) -> None:
    person, desk = turn.lease.lane.person, turn.parts.store.versions.desk_for(turn.kept.conversation.user)
    for name in names:
        with suppress(CallFailed):
            await turn.parts.caller.user_tokens(desk, name, person).sign_out()
        # A connection that cannot be used must still let go of its tokens.
        await RedisGrants(turn.parts.store).drop(person, name)
    turn.say("signed_out", turn.kept.conversation.direct, service=", ".join(map(desk.connection_title, names)))
    await turn.finish()
