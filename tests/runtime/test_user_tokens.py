"""The life of a user's token: kept apart, refreshed, revoked and erased."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from deskhand.authoring.personal_data import export, find_people
from deskhand.engine.desks import Desks
from deskhand.store.erasure import forget
from deskhand.store.grants import KEPT_SECONDS, RedisGrants
from deskhand.subbots.trial import trial_call
from tests.runtime.crm import crm, sign_in, start
from tests.runtime.rig import until

__all__ = ["crm"]

DEALS, ASKED = "These are the deals of Owner A.", "I need you to sign in"


async def signed_in(rig):
    await start(rig)
    await rig.say("deals")
    assert await sign_in(rig) == DEALS
    return f"slack:{rig.user}"


def let_pass(monkeypatch, module, seconds):
    monkeypatch.setattr(f"deskhand.{module}.time", SimpleNamespace(time=lambda: time.time() + seconds))


async def test_each_user_has_their_own_token_and_their_own_cache(rig, crm):
    rig.edit("handlers/my_deals.yaml", "request:", "cache: 1h\nrequest:")
    await signed_in(rig)
    other = rig.slack.add_person("User B")
    assert ASKED in await rig.say("deals", user=other)

    assert await sign_in(rig, "Owner B", other) == "These are the deals of Owner B."
    assert await rig.say("deals") == DEALS
    assert [account for account, _, _ in crm.requests] == ["Owner A", "Owner B"]


async def test_no_token_is_stored_in_the_clear_even_when_the_api_echoes_it(rig, crm):
    await signed_in(rig)
    stored = await rig.everything_stored()
    assert "echo" in stored
    assert [token for token in crm.issued if token in stored] == []


async def test_a_grant_that_is_moved_to_another_user_does_not_open(rig, crm):
    person, other = await signed_in(rig), rig.slack.add_person("User B")
    grants = RedisGrants(rig.store)
    await grants.put(f"slack:{other}", "crm", await grants.get(person, "crm"))
    assert ASKED in await rig.say("deals", user=other)


@pytest.mark.parametrize("variable", ["DESKHAND_TOKEN_KEY", "CRM_URL"])
async def test_a_new_key_or_a_new_host_means_signing_in_again(rig, crm, variable):
    await signed_in(rig)
    await rig.kill(rig.workers[0])
    rig.environment[variable] = rig.environment["SHOP_URL"] + "/some/other/value"
    await start(rig)

    assert ASKED in await rig.say("deals")
    assert (len(crm.requests), rig.api.requests) == (1, [])


async def test_an_expired_token_is_refreshed_once_across_workers(rig, crm, monkeypatch):
    person = await signed_in(rig)
    await start(rig)
    desk = rig.store.versions.live
    for hours in (1, 2):
        let_pass(monkeypatch, "subbots.oauth.user_tokens", hours * 3600)
        sources = [worker._parts.caller.user_tokens(desk, "crm", person) for worker in rig.workers * 3]
        tokens = await asyncio.gather(*(source.get(time.time() + 9999, None) for source in sources))
        assert {token.value for token in tokens} == {crm.issued[-2]}

    assert await rig.say("deals") == DEALS
    assert crm.grants == ["authorization_code", "refresh_token", "refresh_token"]


async def test_a_read_that_is_given_up_in_mid_refresh_signs_nobody_out(rig, crm):
    await signed_in(rig)
    crm.access.clear()
    crm.answering.clear()
    earlier, turns = rig.slack.message(rig.user, "hello"), len(rig.turns)
    await rig.slack.say(rig.user, "deals")
    await until(lambda: "refresh_token" in crm.grants)

    await rig.slack.deliver(earlier)
    await until(lambda: len(rig.turns) > turns)
    crm.answering.set()
    await rig.settle()

    assert rig.heard()[-1].endswith(DEALS)
    assert crm.grants.count("refresh_token") == 1


async def test_a_write_refused_for_its_token_is_not_sent_again_and_the_next_has_a_new_one(rig, crm):
    await signed_in(rig)
    crm.access.clear()
    assert "Something went wrong" in await rig.say("win", "D1234", "yes")
    assert await rig.say("win", "D1234", "yes") == "Won."
    assert [account for account, method, _ in crm.requests if method == "POST"] == [None, "Owner A"]


@pytest.mark.parametrize("gives_refresh_tokens", [True, False])
async def test_a_revoked_token_is_dropped_and_asked_for_again(rig, crm, gives_refresh_tokens):
    crm.gives_refresh_tokens = gives_refresh_tokens
    person = await signed_in(rig)
    crm.revoke("Owner A")

    assert ASKED in await rig.say("win", "D1234", "yes")
    assert await RedisGrants(rig.store).connections(person) == []
    assert (await sign_in(rig), len(crm.writes())) == ("Won.", 1)


@pytest.mark.parametrize("gives_refresh_tokens", [True, False])
async def test_an_api_that_refuses_every_token_ends_with_staff_and_not_in_a_circle(rig, crm, gives_refresh_tokens):
    crm.api_refuses_all, crm.gives_refresh_tokens = True, gives_refresh_tokens
    await start(rig)
    await rig.say("win", "D1234", "yes")
    await sign_in(rig)

    ticket = await rig.ticket()
    assert (ticket.status, ticket.unsettled) == ("escalated", [])


async def test_an_outage_of_the_token_endpoint_sends_no_write_and_signs_nobody_out(rig, crm, monkeypatch):
    monkeypatch.setattr("deskhand.subbots.tries.BACKOFF", 0.001)
    await signed_in(rig)
    crm.access.clear()
    crm.token_failure = 503
    await rig.say("win", "D1234", "yes")
    assert [write.state for write in (await rig.ticket()).writes] == ["failed"]

    crm.token_failure = None
    assert DEALS in await rig.say("deals")


@pytest.mark.parametrize("words", ["Sign out.", "please log me out of  example CRM", "logout from crm"])
async def test_signing_out_revokes_the_token_and_leaves_the_cache_behind(rig, crm, words):
    rig.edit("handlers/my_deals.yaml", "request:", "cache: 1h\nrequest:")
    await signed_in(rig)
    assert await rig.say(words) == "You're signed out of Example CRM."
    assert (crm.access, crm.refresh) == ({}, {})

    assert ASKED in await rig.say("deals")
    assert await sign_in(rig, "Owner B") == "These are the deals of Owner B."


async def test_signing_out_of_something_else_is_an_ordinary_message(rig, crm):
    person = await signed_in(rig)
    assert "signed out" not in await rig.say("sign out of my laptop")
    assert await RedisGrants(rig.store).connections(person) == ["crm"]


async def test_export_names_the_connection_and_forget_erases_the_token_even_in_mid_refresh(rig, crm):
    person = await signed_in(rig)
    exported = await export(rig.store, person)
    assert exported["signed_in_to"] == ["crm"]
    assert [
        secret for secret in (*crm.issued, await RedisGrants(rig.store).get(person, "crm")) if secret in repr(exported)
    ] == []

    crm.access.clear()
    crm.answering.clear()
    await rig.slack.say(rig.user, "deals")
    await until(lambda: "refresh_token" in crm.grants)
    await forget(rig.store, person)
    crm.answering.set()
    await rig.settle()
    assert await rig.redis.keys("*grants*") == []


async def test_someone_of_whom_only_a_token_is_left_can_be_found(rig):
    await RedisGrants(await rig.open_store()).put("slack:U1", "crm", "sealed")
    assert await find_people(rig.store, "U1") == ["slack:U1"]


async def test_a_grant_that_is_not_used_lapses(rig, crm, monkeypatch):
    person = await signed_in(rig)
    assert 0 < await rig.redis.ttl(rig.store.shard_of(person).grants(person)) <= KEPT_SECONDS
    let_pass(monkeypatch, "store.grants", KEPT_SECONDS + 1)
    assert ASKED in await rig.say("deals")


async def test_a_call_that_belongs_to_no_ticket_never_uses_a_users_token(rig, crm):
    await signed_in(rig)
    call = trial_call(desk := rig.store.versions.live, "my_deals", {"user.id": rig.user, "user.platform": "slack"})
    ended = await rig.workers[0]._parts.caller.call(Desks(desk), call)
    assert (ended.outcome, len(crm.requests)) == ("failed", 1)
