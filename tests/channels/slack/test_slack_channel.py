import asyncio
import json
import time

import pytest

from deskhand.channels.channel import Refused, TryLater
from deskhand.channels.slack.channel import SlackChannel
from deskhand.messages.card import Action, Card, Input
from deskhand.messages.message import Button, Message
from deskhand.messages.text import literal
from tests.fakes.platform import require
from tests.fakes.slack import BOT, BOT_TOKEN, FakeSlack, signed


async def send(link, body, headers):
    headers = headers | {"Content-Type": "application/json"}
    async with link.platform.session.post(
        link.platform.bot_url + "/slack/events", data=body, headers=headers
    ) as answer:
        return answer.status, await answer.text()


async def test_an_event_needs_a_fresh_signature_of_its_own_body(slack):
    body = json.dumps(slack.platform.message(slack.user, "hello"))
    for headers in ({}, signed(body, "another secret"), signed(body + " "), signed(body, at=time.time() - 600)):
        assert (await send(slack, body, headers))[0] == 401
    assert not slack.accepted


async def test_with_no_signing_secret_no_http_event_is_accepted(linked):
    async with linked(FakeSlack(), SLACK_SIGNING_SECRET=" ") as link:
        body = json.dumps(link.platform.message(link.user, "hello"))
        assert [(await send(link, body, signed(body, secret)))[0] for secret in ("", " ")] == [401, 401]
        assert not link.accepted


@pytest.mark.parametrize("body", ["", "{", "[]", '{"event": 3}', '{"user": [1]}', b"\xff"])
async def test_a_body_that_is_not_slacks_is_refused(slack, body):
    assert (await send(slack, body, {}))[0] == 401


@pytest.mark.parametrize("body", ["", "{", "[]", "payload=3", '{"a":' * 100_000], ids=lambda body: body[:9])
async def test_a_signed_body_that_cannot_be_read_is_not_asked_for_again(slack, body):
    assert (await send(slack, body, signed(body)))[0] == 400


async def test_a_message_with_half_an_emoji_is_accepted(slack):
    assert (await slack.heard("cut \ud83d")).text.startswith("cut")


async def test_calls_go_through_the_proxy_that_the_environment_names_which_never_sees_the_token(slack, monkeypatch):
    asked = []

    async def refuse_to_tunnel(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        writer.close()

    async with await asyncio.start_server(refuse_to_tunnel, "127.0.0.1") as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        environment = slack.platform.environment | {"SLACK_API_URL": slack.platform.url.replace("http", "https")}
        async with SlackChannel(environment, slack.accept) as channel:
            with pytest.raises(TryLater):
                await channel.profile(slack.user)
    assert asked[0].startswith(b"CONNECT 127.0.0.1:") and BOT_TOKEN.encode() not in asked[0]


async def test_slacks_check_of_the_address_is_answered(slack):
    body = json.dumps({"type": "url_verification", "challenge": "abc"})
    status, answer = await send(slack, body, signed(body))
    assert (status, json.loads(answer)) == (200, {"challenge": "abc"})


@pytest.mark.parametrize(
    "change",
    [
        {"type": "reaction_added"},
        {"type": "team_join", "user": {"id": "U1"}},
        {"subtype": "channel_join"},
        {"bot_id": "B0BOT"},
        {"user": BOT},
        {"user": None},
        {"subtype": "message_deleted"},
        {"subtype": "message_changed", "message": {"text": "<https://example.com>", "ts": "1.0", "user": "U1"}},
        {"subtype": "message_changed", "message": {"text": "hello", "ts": "1.0", "edited": {"ts": "2.0"}}},
    ],
)
async def test_what_no_person_wrote_is_acknowledged_and_starts_no_turn(slack, change):
    message = slack.platform.message(slack.user, "hello")
    message["event"] |= change
    assert await slack.platform.deliver(message) == 200
    assert not slack.accepted


async def test_a_message_is_accepted_without_any_call_to_slack(slack):
    await slack.heard(channel=slack.room, mention=True)
    assert not slack.platform.calls


async def test_a_mention_is_known_when_the_envelope_does_not_name_the_bot(slack):
    message = slack.platform.message(slack.user, "help", channel=slack.room, mention=True)
    del message["authorizations"]
    await slack.platform.deliver(message)
    assert (slack.accepted[-1].text, slack.accepted[-1].mentioned) == ("help", True)


async def test_the_marks_around_a_pasted_bold_value_are_dropped_and_typed_ones_are_kept(slack):
    message = slack.platform.message(slack.user, "it is *`P123456`* or a*b*c")
    leaves = [{"text": "it is "}, {"text": "P123456", "style": {"bold": True, "code": True}}, {"text": " or a*b*c"}]
    message["event"]["blocks"] = [{"type": "rich_text", "elements": [{"elements": leaves}]}]
    await slack.platform.deliver(message)
    assert slack.accepted[0].text == "it is P123456 or a*b*c"


async def test_every_post_has_its_whole_text_beside_its_blocks(slack):
    (post,) = await slack.show(Message(f"**Hello** {literal('<A&B>')}, see [the guide](https://example.com)"))
    assert post.body["text"] == "Hello &lt;A&amp;B&gt;, see the guide (https://example.com)"
    assert (post.body["mrkdwn"], post.body["unfurl_links"]) == (False, False)


@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_post_whose_answer_was_lost_is_found_by_its_key(slack, in_thread):
    to = (await slack.heard(**{"channel": slack.room, "mention": True} if in_thread else {})).address
    slack.platform.fail("lose")
    with pytest.raises(TryLater):
        await slack.channel.post(to, Message("Hello"), "mine")
    assert (await slack.channel.find(to, "mine", time.time() - 60)).id == slack.platform.posts[to.channel][0].id
    assert await slack.channel.find(to, "another", time.time() - 60) is None


async def test_a_thread_that_the_bot_may_not_read_does_not_hold_up_its_post(slack, caplog):
    to = (await slack.heard(channel=slack.room, mention=True)).address
    slack.platform.scopes.remove("groups:history")
    assert await slack.channel.find(to, "mine", time.time() - 60) is None
    assert "may be repeated" in caplog.text


async def test_words_and_buttons_go_out_plainly_when_slack_refuses_their_blocks(slack, monkeypatch):
    monkeypatch.setattr("tests.fakes.slack_blocks._paragraph", lambda _: require(False, "msg_blocks_too_long"))
    to, words = (await slack.heard()).address, "word " * 700 + "end"
    posted = await slack.channel.post(to, Message(f"**{words}**", buttons=(Button("Yes", "yes"),)), "key")
    (post,) = slack.platform.direct(slack.user)
    assert (post.text.replace("\n", ""), post.buttons) == (words, ["Yes"])
    await slack.channel.update(posted, Card("#1", "Waiting", actions=(Action(Button("Claim", "claim")),)))
    assert (post.text, post.buttons) == ("#1\nWaiting", ["Claim"])


async def test_a_person_is_written_to_when_no_chat_can_be_opened(slack):
    slack.platform.scopes.remove("im:write")
    posted = await slack.channel.post(await slack.channel.direct_address(slack.user), Message("Hello"), "key")
    await slack.channel.update(posted, Message("Hello again"))
    assert [post.text for post in slack.platform.direct(slack.user)] == ["Hello again"]


async def test_a_list_of_members_without_even_the_bot_is_no_answer(slack, monkeypatch):
    monkeypatch.setattr(slack.platform, "_conversations_members", lambda _: {})
    with pytest.raises(Refused, match="no member"):
        await slack.channel.is_member(slack.room, slack.user)


async def test_replies_wait_for_a_bad_token_to_be_mended(linked):
    async with linked(FakeSlack(), SLACK_BOT_TOKEN="xoxb-revoked") as link:
        with pytest.raises(TryLater, match="invalid_auth"):
            await link.channel.post((await link.heard()).address, Message("Hello"), "key")


async def test_a_channel_shared_with_another_organisation_is_no_queue(slack):
    with pytest.raises(Refused, match="another organisation"):
        await slack.channel.queue_address(slack.platform.add_channel(external=True))


async def test_user_groups_are_read_when_the_app_may(slack):
    slack.platform.groups["sales"] = [slack.user]
    assert (await slack.channel.profile(slack.user)).groups == ("@sales",)
    slack.platform.scopes.remove("usergroups:read")
    async with SlackChannel(slack.platform.environment, slack.accept) as without_scope:
        assert (await without_scope.profile(slack.user)).groups == ()


async def test_a_menu_too_long_for_a_button_to_carry_becomes_a_box_to_type_in(slack):
    fields = tuple((f"field_{n**7}", f"Field {n**5}") for n in range(500))
    (post,) = await slack.show(
        Card("#1", "", actions=(Action(Button("Edit", "edit"), (Input("field", "Field", fields),)),))
    )
    await slack.platform.press(slack.user, post, "Edit", field="field_1")
    assert slack.accepted[-1].inputs == {"field": "field_1"}


async def test_socket_mode_acknowledges_only_what_was_stored(linked, monkeypatch):
    async with linked(FakeSlack(socket_mode=True)) as link:
        assert (await link.heard("hello")).text == "hello"
        link.store_is_down = True
        monkeypatch.setattr("tests.fakes.slack.ACK_SECONDS", 0.2)
        assert await link.platform.say(link.user, "again") == 504


async def test_socket_mode_connects_again_when_slack_says_so(linked):
    async with linked(FakeSlack(socket_mode=True)) as link:
        (first,) = await link.platform.until(lambda: link.platform.sockets)
        await first.send_json({"type": "disconnect", "reason": "refresh_requested"})
        await link.platform.until(lambda: link.platform.sockets and first not in link.platform.sockets)
        assert (await link.heard("still there?")).text == "still there?"
