import asyncio
import threading

import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.desk.settings import Routing as RoutingKeys
from deskhand.understanding import router as routing
from deskhand.understanding.embedding import TOKENIZER, WEIGHTS, Embedder
from deskhand.understanding.phrasing import phrases_of
from deskhand.understanding.router import Router, Routers, Routing
from deskhand.understanding.training import SAVED
from tests.understanding.routed_desks import RECOVERY, SHOP, desk_of

MODEL = RoutingKeys().model


def train(folder, examples):
    return Router(MODEL, folder, phrases_of(desk_of(examples)))


def put_model_in(folder):
    for name in (TOKENIZER, WEIGHTS[0]):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).symlink_to(hf_hub_download(MODEL, name, local_files_only=True))


@pytest.fixture(scope="module", autouse=True)
def shop(tmp_path_factory):
    return train(tmp_path_factory.mktemp("shop"), SHOP)


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    return train(tmp_path_factory.mktemp("single"), RECOVERY)


@pytest.fixture
def embedded(monkeypatch):
    """Each text that is embedded, with the thread that did it."""
    seen, embed = {}, Embedder.embed

    def watched(self, text):
        seen[text] = threading.current_thread()
        return embed(self, text)

    monkeypatch.setattr(Embedder, "embed", watched)
    return seen


@pytest.mark.parametrize(
    ("text", "procedure"),
    [
        ("I can't get into my account any more", "recover"),
        ("could I get a refund?", "refund"),
        ("my package still hasn't arrived", "track"),
        ("enable 2fa", "two_factor"),
    ],
)
async def test_a_clear_request_in_new_words_starts(shop, text, procedure):
    routed = await shop.route(text, SHOP)
    assert (routed.procedure, routed.candidates[0], len(routed.candidates)) == (procedure, procedure, 3)


@pytest.mark.parametrize(
    "text",
    [
        "I lost my account, it's P123456",
        "lost account P123456 user@example.com",
        "I lost my account P123456 last login yesterday level 12 about 1,500 points",
        "My kid dropped the tablet in the bath on Tuesday. I lost my account. We bought a red one at the market.",
        "I lost my account. " + "and so on " * 4000,
    ],
    ids=lambda text: text[:40],
)
def test_a_request_that_carries_values_or_a_story_starts_on_any_size_of_desk(shop, single, text):
    assert shop.route_now(text, SHOP).procedure == single.route_now(text, RECOVERY).procedure == "recover"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Good afternoon! My parcel is late. Could you please help me? Many thanks", "My parcel is late."),
        ("hi there, my parcel is late :disappointed: :-(", "my parcel is late"),
        ("my parcel is late - please advise", "my parcel is late"),
        ("I want to say thanks", "I want to say thanks"),
        ("Hello Kitty parcel is late", "Hello Kitty parcel is late"),
        ("Hello, can you help?", "Hello, can you help?"),
    ],
)
def test_manners_are_not_embedded_unless_they_are_all_there_is(shop, embedded, text, read):
    shop.route_now(text, SHOP)
    assert list(embedded) == [read]


def test_manners_that_are_a_procedures_example_are_read(tmp_path, embedded):
    desk = RECOVERY | {"praise": ["thank you so much"]}
    train(tmp_path, desk).route_now("Thank you so much, Sam", desk)
    assert "Thank you so much, Sam" in embedded


@pytest.mark.parametrize("text", ["who painted the Mona Lisa?", "best recipe for pancakes", "", "???", "P123456"])
def test_an_unrelated_message_starts_nothing(shop, single, text):
    assert single.route_now(text, RECOVERY) == Routing(None, ("recover",), unrelated=True)
    assert shop.route_now(text, SHOP).procedure is None


def test_the_only_procedure_does_not_start_for_another_kind_of_request(single):
    assert single.route_now("I want a refund", RECOVERY).procedure is None


@pytest.mark.parametrize(
    "text", ["delete my account", "I want to open a new account", "change my username", "I don't need my old profile"]
)
def test_another_action_on_the_same_thing_is_offered_and_not_started(single, text):
    assert single.route_now(text, RECOVERY) == Routing(None, ("recover",), unrelated=False)


@pytest.mark.parametrize("text", ["I deleted the app and lost my account", "I changed my phone and can't log in"])
def test_an_action_that_is_only_told_of_does_not_stop_a_start(single, text):
    assert single.route_now(text, RECOVERY).procedure == "recover"


def test_an_action_may_be_asked_for_in_other_words_than_the_examples(tmp_path):
    desk = {"stop": ["stop my subscription"]}
    assert train(tmp_path, desk).route_now("please cancel my subscription", desk).procedure == "stop"


def test_a_request_between_two_procedures_offers_both(tmp_path):
    cards = {"lost_debit": ["I lost my debit card"], "lost_credit": ["I lost my credit card"], "track": SHOP["track"]}
    routed = train(tmp_path, cards).route_now("I lost my card", cards)
    assert (routed.procedure, routed.unrelated) == (None, False)
    assert set(routed.candidates[:2]) == {"lost_debit", "lost_credit"}


def test_a_message_that_is_near_its_examples_is_not_embedded_again_by_clauses(tmp_path, embedded):
    cards = {"lost_debit": ["I lost my debit card"], "lost_credit": ["I lost my credit card"]}
    router = train(tmp_path, cards)
    embedded.clear()
    assert router.route_now("I lost my card, the blue one", cards).procedure is None
    assert len(embedded) == 1


def test_an_exact_example_always_starts_unless_two_procedures_share_it(tmp_path):
    twins = {"a": ["reset my password", "it's broken", "🔑"], "b": ["reset my passwords", "it's broken"]}
    router = train(tmp_path, twins)
    typed = [" RESET my password! ", "reset my passwords", "🔑", "It’s broken"]
    assert [router.route_now(text, twins).procedure for text in typed] == ["a", "b", "a", None]
    assert router.route_now("its broken", {"b"}).procedure == "b"


def test_a_procedure_that_is_not_allowed_is_neither_started_nor_offered(shop):
    routed = shop.route_now("I want my money back", {"recover", "track"})
    assert routed.procedure != "refund"
    assert set(routed.candidates) == {"recover", "track"}
    assert shop.route_now("I want my money back", set()) == Routing(None, (), unrelated=True)


def test_a_desk_with_no_examples_needs_no_model(tmp_path):
    router = Router("no/such model", tmp_path, phrases_of(desk_of({"inner": []})))
    assert router.route_now("Inner", {"inner"}) == Routing(None, (), unrelated=True)


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=()), max_size=40))
def test_any_text_gets_three_distinct_candidates(shop, text):
    routed = shop.route_now(text, SHOP)
    assert len(set(routed.candidates)) == 3
    assert routed.procedure in (None, routed.candidates[0])


def test_only_new_examples_are_embedded_after_a_restart(tmp_path, embedded):
    before = train(tmp_path, SHOP).route_now("where is it", SHOP)
    embedded.clear()
    restarted = train(tmp_path, SHOP)
    train(tmp_path, SHOP | {"track": [*SHOP["track"], "is it on its way"]})
    assert list(embedded) == ["is it on its way"]
    assert restarted.route_now("where is it", SHOP) == before


def test_a_cache_that_is_cut_short_or_cannot_be_written_costs_only_time(tmp_path):
    train(tmp_path, RECOVERY)
    (tmp_path / SAVED).write_bytes((tmp_path / SAVED).read_bytes()[:-100])
    (tmp_path / "blocked").mkdir()
    (tmp_path / "blocked/.deskhand").write_text("")
    for folder in (tmp_path, tmp_path / "blocked"):
        assert train(folder, RECOVERY).route_now("I've lost my account", RECOVERY).procedure == "recover"


async def test_versions_with_the_same_examples_share_one_router_trained_off_the_event_loop(tmp_path, embedded):
    routers = Routers(tmp_path)
    desks = [desk_of(RECOVERY), desk_of(RECOVERY, "name: Renamed"), desk_of(SHOP)]
    first, renamed, other = await asyncio.gather(*map(routers.for_desk, desks))
    assert first is renamed is not other
    assert embedded and threading.current_thread() not in embedded.values()


async def test_a_missing_model_is_reported_once_and_used_when_it_appears(tmp_path, caplog, monkeypatch):
    (tmp_path / "own").mkdir()
    routers, desk = Routers(tmp_path), desk_of(RECOVERY, "routing: {model: own}")
    assert await routers.for_desk(desk) is None
    assert await routers.for_desk(desk_of(SHOP, "routing: {model: own}")) is None
    [line] = caplog.messages
    assert '"own" cannot be loaded' in line and "routing.model" in line

    put_model_in(tmp_path / "own")
    monkeypatch.setattr(routing, "RETRY_SECONDS", 0)
    while (router := await routers.for_desk(desk)) is None:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert (await router.route("I've lost my account", RECOVERY)).procedure == "recover"
