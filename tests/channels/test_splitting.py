import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.channels.rendering import is_brief, plain_text
from deskhand.channels.slack import blocks
from deskhand.channels.splitting import split
from deskhand.channels.teams import cards
from deskhand.messages.markdown import parse
from deskhand.messages.message import Button, Message
from deskhand.messages.text import literal, masked, secret


def within(limit):
    return lambda part: len(part.text) <= limit


@given(st.text("ab *`<\n", max_size=400), st.integers(8, 60))
def test_a_value_stays_whole_and_literal_however_it_is_split(value, limit):
    parts = split(Message(f"say {literal(value)} end"), within(limit))
    assert all(map(within(limit), parts))
    assert "".join("".join(map(plain_text, parts)).split()) == "".join(f"say {value} end".split())


def test_text_breaks_between_paragraphs_where_it_can():
    parts = split(Message("One two three four.\n\nFive six seven eight."), within(30))
    assert list(map(plain_text, parts)) == ["One two three four.", "Five six seven eight."]


def test_a_secret_is_still_masked_in_every_part():
    assert not any("9" in masked(part.text) for part in split(Message(secret("9" * 100)), within(30)))


def test_a_code_block_goes_on_in_the_next_part():
    parts = split(Message("```\n" + "a *b* c\n" * 20 + "```"), within(50))
    assert {paragraph.kind for part in parts for paragraph in parse(part.text)} == {"code"}
    assert sum(plain_text(part).count("a *b* c") for part in parts) == 20


@pytest.mark.parametrize("piece", ["\x01\n", "{", "😀\n", "*{*{", "- \x01\n", "> a\n\n"])
def test_a_brief_message_is_within_the_size_of_a_post_whatever_it_holds(piece):
    message = Message(f"***~~{piece * 200}"[:195] + "~~***", buttons=(Button("\x01" * 500, "\x01" * 500),))
    assert is_brief(message)
    assert len(msgspec.json.encode(cards.render(message))) <= cards.MOST_BYTES
    assert len(msgspec.json.encode(blocks.render(message))) <= blocks.MOST_BLOCK_BYTES
