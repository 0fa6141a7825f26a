import time

import jwt
import pytest

from deskhand.channels.channel import Installed, Refused, TryLater
from deskhand.channels.teams.channel import TeamsChannel
from deskhand.channels.teams.references import References
from deskhand.errors import DeskhandError
from deskhand.messages.message import Button, Message
from tests.fakes.teams import APP_ID, BOT, ISSUER, PASSWORD, TENANT, FakeTeams

OTHER = "00000000-0000-4000-8000-0000000000ff"


@pytest.mark.parametrize(
    "wrong",
    [
        {"key": "another"},
        {"iss": "https://example.com"},
        {"iss": f"https://login.microsoftonline.com/{TENANT}/v2.0"},
        {"aud": OTHER},
        {"aud": None},
        {"exp": 1},
        {"exp": None},
        {"nbf": 2**40},
        {"serviceurl": "https://example.com/"},
        {"serviceurl": None},
    ],
    ids=str,
)
async def test_a_token_with_anything_wrong_gets_401_and_stores_nothing(teams, redis, wrong):
    message = teams.platform.message(teams.user, "hello")
    assert await teams.platform.deliver(message, authorization=f"Bearer {teams.platform.token(**wrong)}") == 401
    assert (teams.accepted, await redis.dbsize()) == ([], 0)


async def test_a_request_with_no_signed_token_gets_401(teams):
    claims = {"iss": ISSUER, "aud": APP_ID, "serviceurl": teams.platform.service_url, "exp": 2**40}
    unsigned, nameless = (jwt.encode(claims, None, "none", headers) for headers in ({"kid": "microsoft"}, {}))
    for authorization in ("", "Bearer", "Bearer a.b.c", "Basic YTpi", f"Bearer {unsigned}", f"Bearer {nameless}"):
        assert (
            await teams.platform.deliver(teams.platform.message(teams.user, "hi"), authorization=authorization) == 401
        )
    assert not teams.accepted


@pytest.mark.parametrize(
    "change",
    [
        {"channelData": {"tenant": {"id": OTHER}}},
        {"conversation": {"id": "a:1", "tenantId": OTHER}},
        {"conversation": {"id": "a:1"}, "channelData": None},
        {"serviceUrl": "https://example.com/"},
        {"channelId": "webchat"},
    ],
    ids=str,
)
async def test_a_good_token_admits_only_this_tenant_and_its_own_service_url(teams, redis, change):
    assert await teams.platform.deliver(teams.platform.message(teams.user, "hello") | change) == 401
    assert (teams.accepted, await redis.dbsize()) == ([], 0)


async def test_a_token_that_was_good_is_refused_once_it_has_expired(teams, monkeypatch):
    message, authorization = teams.platform.message(teams.user, "hello"), f"Bearer {teams.platform.token()}"
    assert await teams.platform.deliver(message, authorization=authorization) == 200
    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(jwt.api_jwt.PyJWT, "_validate_exp", _checked_at(later))
    assert await teams.platform.deliver(message, authorization=authorization) == 401


async def test_an_activity_is_asked_for_again_while_microsofts_keys_cannot_be_fetched(teams):
    message = teams.platform.message(teams.user, "hello")
    teams.platform.keys_are_away = True
    assert (await teams.platform.deliver(message), teams.accepted) == (503, [])
    teams.platform.keys_are_away = False
    assert await teams.platform.deliver(message) == 200


def _checked_at(moment, check=jwt.api_jwt.PyJWT._validate_exp):
    return lambda self, payload, now, leeway: check(self, payload, moment, leeway)


async def test_an_activity_with_unknown_or_null_members_is_accepted(teams):
    message = teams.platform.message(teams.user, "hello")
    message["from"]["name"] = None
    odd = {"attachments": None, "locale": None, "replyToId": "", "new": {"a": 1}, "entities": [None, {"type": "new"}]}
    assert await teams.platform.deliver(message | odd | {"timestamp": "2027-03-15T10:00:00.1234567Z"}) == 200
    assert teams.accepted[0].text == "hello"


@pytest.mark.parametrize(
    "change", [{"type": "typing"}, {"type": "new"}, {"from": {"id": BOT}}, {"from": None}, {"text": None}]
)
async def test_what_no_person_wrote_is_acknowledged_and_starts_no_turn(teams, change):
    assert await teams.platform.deliver(teams.platform.message(teams.user, "hello") | change) == 200
    assert not teams.accepted


async def test_only_a_personal_install_is_welcomed(teams):
    await teams.platform.install(teams.user, teams.room)
    await teams.platform.install(teams.user)
    assert [(type(arrival), arrival.address.shared) for arrival in teams.accepted] == [(Installed, False)]


async def test_a_press_also_counts_as_an_invoke(teams):
    (post,) = await teams.show(Message("Sure?", buttons=(Button("Yes", "yes:1"),)))
    click = teams.platform.click(teams.user, post, "Yes")
    value = {"action": {"type": "Action.Execute", "data": click["value"]}}
    assert (
        await teams.platform.deliver(click | {"type": "invoke", "name": "adaptiveCard/action", "value": value}) == 200
    )
    assert teams.accepted[-1].value == "yes:1"


async def test_pasted_content_is_read_from_its_html(teams):
    pasted = [{"contentType": "text/html", "content": "<div><b>P123456</b><br>a &amp; b</div>"}]
    await teams.platform.deliver(teams.platform.message(teams.user, "") | {"attachments": pasted})
    assert (teams.accepted[0].text, teams.accepted[0].attachments) == ("P123456\na & b", ())


async def test_a_query_string_is_not_read_as_entities(teams):
    await teams.platform.deliver(teams.platform.message(teams.user, "") | {"text": "https://example.com/?a=1&copy=2"})
    assert teams.accepted[0].text == "https://example.com/?a=1&copy=2"


async def test_the_first_reply_after_an_idle_hour_goes_with_a_fresh_token(teams, monkeypatch):
    to = (await teams.heard()).address
    for text in ("One", "Two"):
        await teams.channel.post(to, Message(text), "key")
    assert len(teams.platform.tokens) == 1
    later = time.time() + 3700
    monkeypatch.setattr(time, "time", lambda: later)
    await teams.channel.post(to, Message("Three"), "key")
    assert (len(teams.platform.tokens), teams.platform.refusals) == (2, [])


async def test_a_token_that_teams_refuses_is_replaced(teams):
    to = (await teams.heard()).address
    await teams.channel.post(to, Message("One"), "key")
    teams.platform.tokens.clear()
    with pytest.raises(TryLater):
        await teams.channel.post(to, Message("Two"), "key")
    await teams.channel.post(to, Message("Two"), "key")
    assert [post.text for post in teams.platform.direct(teams.user)] == ["One", "Two"]


async def test_a_managed_identity_needs_no_password(linked, monkeypatch):
    async with linked(FakeTeams(), TEAMS_APP_PASSWORD="", TEAMS_MANAGED_IDENTITY="true") as link:
        monkeypatch.setenv("IDENTITY_ENDPOINT", f"{link.platform.url}/identity")
        monkeypatch.setenv("IDENTITY_HEADER", PASSWORD)
        assert [post.text for post in await link.show(Message("Hello"))] == ["Hello"]


async def test_a_person_who_blocked_the_bot_is_refused_for_good(teams):
    teams.platform.blocked.add(teams.user)
    with pytest.raises(Refused, match="403"):
        await teams.show(Message("Hello"))


async def test_another_worker_can_write_first_from_the_stored_reference(teams):
    async with TeamsChannel(teams.platform.environment, teams.accept, teams.shelf) as other:
        with pytest.raises(Refused):
            await other.queue_address(teams.room)
        await teams.heard()
        await other.post(await other.direct_address(teams.user), Message("News"), "key")
        await other.post(await other.queue_address(teams.room), Message("News"), "key")
    assert [len(teams.platform.direct(teams.user)), len(teams.platform.posts[teams.room])] == [1, 1]


async def test_someone_who_writes_just_after_being_erased_can_be_answered_by_any_worker(teams):
    stored = References(teams.shelf)
    await teams.heard()
    await stored.forget(teams.user)
    await teams.heard()
    # The first turn of a conversation reads its profile.
    assert (await teams.channel.profile(teams.user)).id == teams.user
    assert await stored.person(teams.user)


async def test_groups_come_from_graph_when_asked_for(linked):
    async with linked(FakeTeams(), TEAMS_READ_GROUPS="true") as link:
        link.platform.groups[OTHER] = [link.user]
        await link.heard()
        assert (await link.channel.profile(link.user)).groups == (OTHER,)


@pytest.mark.parametrize("change", [{"TEAMS_APP_ID": "bot"}, {"TEAMS_TENANT_ID": "common"}, {"TEAMS_APP_PASSWORD": ""}])
def test_a_missing_setting_is_named(change):
    with pytest.raises(DeskhandError, match=next(iter(change))):
        TeamsChannel(FakeTeams().environment | change, None, None)
