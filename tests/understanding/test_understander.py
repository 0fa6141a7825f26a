from dataclasses import replace

import pytest

from deskhand.desk.loader import compile_desk
from deskhand.desk.settings import ModelKeys
from deskhand.engine.commands import Answer, AskForPerson, Cancel, Change, Greet, Offer, Start, Unrelated
from deskhand.engine.expectation import Expectation, asked_fields
from deskhand.messages.address import User
from deskhand.model.client import open_model
from deskhand.understanding.router import Routers
from deskhand.understanding.understander import Reading, Understander
from tests.fakes.openai import TOKENS, FakeOpenAI
from tests.understanding.asking import MONDAY, values_in

USER = User("test", "u1")
FILES = {
    "config/desk.yaml": "name: Test",
    "config/fields.yaml": r"""
player_id: {pattern: 'P\d{6}'}
last_login: {type: date, prefer: past}
level: {type: integer}
pin: {pattern: '\d{4}', sensitive: true}
start_date: {type: date, prefer: future}
end_date: {type: date, prefer: future}
city: {type: text}
""",
    "workflows/recover.yaml": """
title: Recover an account
examples: [I lost my account, can't log in since I changed phones, how do I get my old profile back]
steps: [{ask: [player_id, last_login, level]}]
""",
    "workflows/holiday.yaml": """
title: Book a holiday
examples: [I want to book time off, request annual leave, I need some days of vacation]
steps: [{ask: [start_date, end_date]}]
""",
    "workflows/weather.yaml": """
title: Check the weather
examples: [what is the weather like, will it rain, weather forecast please]
fields: {outing: {type: date}}
steps: [{ask: [city, outing]}]
""",
    "workflows/unlock.yaml": """
title: Unlock a card
audience: admins
examples: [unlock my card, my card is blocked]
steps: [{ask: pin}]
""",
}
DESK = compile_desk(FILES)
OPENING = Expectation(DESK, "en_US", MONDAY)


def asking(name, procedure="recover"):
    fields = asked_fields(DESK, procedure)
    return replace(OPENING, procedure=procedure, question="field", asked=name, fields=fields, step_fields=(name,))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("desk")


@pytest.fixture(scope="module")
def routers(folder):
    return Routers(folder)


@pytest.fixture
def understand(routers):
    async def understand(expectation, text):
        return (await Understander(routers, None).understand(expectation, USER, text)).commands

    return understand


@pytest.fixture
async def server():
    async with FakeOpenAI() as server:
        yield server


@pytest.fixture
async def with_model(routers, server):
    model = open_model(server.environment, ModelKeys())
    yield Understander(routers, model)
    await model.close()


@pytest.mark.parametrize(
    ("text", "procedure", "values"),
    [
        ("Hi, I lost my account, it's p123456.", "recover", {"player_id": "P123456"}),
        ("I lost my level 12 account, last logged in yesterday", "recover", {"level": 12, "last_login": "2027-03-14"}),
        ("I lost my account yesterday", "recover", {}),
        ("I can't log in since yesterday", "recover", {}),
        ("I lost my 2 accounts", "recover", {}),
        ("I want to book time off 3-7 May", "holiday", {"start_date": "2027-05-03", "end_date": "2027-05-07"}),
        ("I want to book time off on 3 May", "holiday", {}),
        ("what is the weather like? city: Leeds", "weather", {"city": "Leeds"}),
        ("will it rain on 10 April?", "weather", {"outing": "2027-04-10"}),
        ("it was wet on Friday, will it rain?", "weather", {}),
    ],
)
async def test_a_request_brings_only_the_values_that_plainly_belong_to_it(understand, text, procedure, values):
    (start,) = await understand(OPENING, text)
    assert (start.procedure, values_in(start.answers)) == (procedure, values)


async def test_two_requests_keep_their_order_when_the_first_is_the_shorter(understand):
    found = await understand(OPENING, "I lost my account and I would like to book some time off")
    assert found == (Start("recover"), Start("holiday"))


async def test_two_requests_in_one_message_both_start(understand):
    first, second = await understand(OPENING, "I lost my account P123456 and I want to book time off")
    assert (first.procedure, values_in(first.answers), second) == (
        "recover",
        {"player_id": "P123456"},
        Start("holiday"),
    )


@pytest.mark.parametrize(
    ("text", "command"),
    [("hello", Greet()), ("get me a human", AskForPerson()), ("who wrote Moby Dick", Unrelated())],
)
async def test_what_is_no_request_starts_nothing(understand, text, command):
    assert await understand(OPENING, text) == (command,)


async def test_a_procedure_outside_the_users_audience_is_neither_started_nor_offered(understand):
    assert "unlock" not in repr(await understand(OPENING, "unlock my card"))


@pytest.mark.parametrize("expectation", [OPENING, asking("level"), asking("start_date", "holiday")])
@pytest.mark.parametrize(
    "text", ["Don’t book time off", "I haven't lost my account", "level 12. Also, do not book time off"]
)
async def test_a_request_that_is_declined_or_denied_starts_nothing(understand, expectation, text):
    assert not any(isinstance(command, Start) for command in await understand(expectation, text))


async def test_a_new_request_mid_way_is_not_mistaken_for_an_answer(understand):
    assert await understand(asking("level"), "I need 5 days of vacation") == (Start("holiday"),)


async def test_an_answer_and_a_new_request_can_share_a_message(understand):
    found = await understand(asking("level"), "12. Also, I want to book time off")
    assert found == (Answer("level", 12, "12"), Start("holiday"))


async def test_giving_up_for_another_request_does_both(understand):
    assert await understand(asking("level"), "never mind, I want to book time off") == (Cancel(), Start("holiday"))


async def test_free_text_that_sounds_like_a_request_is_still_the_answer(understand):
    assert values_in(await understand(asking("city", "weather"), "I lost my account")) == {"city": "I lost my account"}


@pytest.mark.parametrize("text", ["any news?", "it happened on my phone", "the details I gave were right"])
async def test_chatter_for_staff_starts_nothing(understand, text):
    assert await understand(replace(OPENING, with_staff=True), text) == ()


async def test_with_no_router_the_users_procedures_are_offered_with_their_values(understand, tmp_path):
    desk = compile_desk(FILES | {"config/desk.yaml": f"routing: {{model: '{tmp_path}'}}"})
    (offer,) = await understand(replace(OPENING, desk=desk), "locked out of P123456")
    recover = Start("recover", (Answer("player_id", "P123456", "P123456"),))
    assert offer == Offer((Start("holiday"), recover, Start("weather")), unrouted=True)


async def test_an_example_needs_no_router_while_a_rating_is_still_open(understand, tmp_path):
    desk = compile_desk(FILES | {"config/desk.yaml": f"routing: {{model: '{tmp_path}'}}"})
    rating = replace(OPENING, desk=desk, question="rating", options=tuple("12345"))
    assert await understand(rating, "I lost my account") == (Start("recover"),)


async def test_plain_messages_never_reach_the_model(with_model, server):
    for expectation, text in [(OPENING, "I lost my account"), (asking("level"), "12"), (asking("level"), "cancel")]:
        assert (await with_model.understand(expectation, USER, text)).model_tokens is None
    assert server.requests == []


async def test_the_model_is_asked_once_about_a_message_that_could_not_be_read(with_model, server):
    server.answer(
        {
            "meaning": {"quote": "enough of machines", "value": "person"},
            "procedure": None,
            "values": {"player_id": None, "last_login": None, "level": None},
        }
    )
    reading = await with_model.understand(asking("level"), USER, "enough of machines for today")
    assert (reading, len(server.requests)) == (Reading((AskForPerson(),), TOKENS), 1)


async def test_the_model_adds_free_text_to_a_sure_request(with_model, server):
    server.answer(
        {
            "meaning": {"quote": "weather", "value": "request"},
            "procedure": "weather",
            "values": {"city": {"quote": "Leeds", "value": "Leeds"}},
        }
    )
    (start,) = (await with_model.understand(OPENING, USER, "what is the weather like in Leeds")).commands
    assert (start.procedure, values_in(start.answers)) == ("weather", {"city": "Leeds"})


async def test_the_model_cannot_overrule_a_sure_request(with_model, server):
    server.answer({"meaning": {"quote": "now", "value": "person"}, "procedure": None, "values": {"city": None}})
    assert (await with_model.understand(OPENING, USER, "what is the weather like now")).commands == (Start("weather"),)


async def test_a_failing_model_leaves_the_keyless_reading(with_model, server):
    server.fail(429)
    assert await with_model.understand(OPENING, USER, "who wrote Moby Dick") == Reading((Unrelated(),), 0)


async def test_the_model_sees_no_answer_to_a_sensitive_field_and_nothing_past_the_budget(with_model, server):
    await with_model.understand(asking("pin", "unlock"), USER, "it may be 12345")
    await with_model.understand(OPENING, USER, "who wrote Moby Dick", may_use_model=False)
    assert server.requests == []


async def test_a_correction_after_the_ticket_has_ended_is_a_wish_to_change_it(routers):
    rating = replace(OPENING, question="rating", options=tuple("12345"))
    reading = await Understander(routers, None).understand(rating, USER, "actually use user@example.com")
    assert reading.commands == (Change(),)
