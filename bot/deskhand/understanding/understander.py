"""From a message to commands: as a reply first, then as a request, and by the model only when both fail."""

from msgspec import Struct

from deskhand.engine.commands import Answer, Cancel, Change, Command, DontKnow, Offer, Start, Thank, Unrelated, Unsure
from deskhand.engine.expectation import Expectation
from deskhand.messages.address import User
from deskhand.model.client import Model
from deskhand.understanding.proposals import propose
from deskhand.understanding.repairs import is_correction, is_courtesy, is_worded_as_a_request
from deskhand.understanding.replies import Reply, read_reply
from deskhand.understanding.requests import Requests, split_at_also
from deskhand.understanding.router import Router, Routers
from deskhand.understanding.search.completion import complete_search
from deskhand.understanding.search.follow_up import read_follow_up
from deskhand.understanding.search.recognition import sure_search
from deskhand.understanding.values.text import is_free_text
from deskhand.understanding.values.utterance import Utterance


class Reading(Struct, frozen=True):
    """`model_tokens` is None when the model was not asked."""

    commands: tuple[Command, ...]
    model_tokens: int | None = None


class _Keyless(Struct, frozen=True):
    """`likely` are the procedures to show the model, or None when there is no need to ask it."""

    commands: tuple[Command, ...]
    likely: tuple[str, ...] | None = None


class Understander:
    def __init__(self, routers: Routers, model: Model | None) -> None:
        self._routers = routers
        self._model = model

    async def understand(
        self, expectation: Expectation, user: User, text: str, *, may_use_model: bool = True
    ) -> Reading:
        utterance = Utterance(text, expectation.locale, expectation.now)
        requests = Requests(expectation, user)
        keyless = await self._without_the_model(requests, utterance)
        in_doubt = keyless.likely is not None and not any(isinstance(one, Start) for one in keyless.commands)
        if in_doubt and (start := sure_search(requests, utterance)):
            keyless = _Keyless((start,))
        if self._model is None or not may_use_model:
            return Reading(keyless.commands)
        proposed = None if keyless.likely is None else await propose(self._model, expectation, text, keyless.likely)
        commands = _combined(keyless.commands, proposed.value or ()) if proposed else keyless.commands
        searched = await complete_search(self._model, requests, commands, utterance)
        tokens = [answered.tokens for answered in (proposed, searched) if answered and answered.tokens is not None]
        return Reading(searched.commands, sum(tokens) if tokens else None)

    async def _without_the_model(self, requests: Requests, utterance: Utterance) -> _Keyless:
        expectation = requests.expectation
        is_free = not expectation.procedure and expectation.question in (None, "rating")
        if is_free and (start := requests.named_exactly(utterance)):
            return _Keyless((start,))
        if searched := expectation.search:
            router = await self._routers.for_desk(expectation.desk)
            return _Keyless(await read_follow_up(requests, searched, router, utterance))
        halves = split_at_also(utterance) if expectation.procedure else None
        if halves and (both := await self._answer_and_request(requests, *halves)):
            return _Keyless(both)
        reply = read_reply(expectation, utterance)
        if reply.settled:
            unread = not reply.commands and expectation.question == "field" and bool(utterance.words)
            return _Keyless(reply.commands, () if unread else None)
        router = await self._routers.for_desk(expectation.desk)
        if router is None:
            return _unrouted(requests, reply, utterance)
        return await (_mid_way if expectation.procedure else _opening)(router, requests, reply, utterance)

    async def _answer_and_request(self, requests: Requests, first: Utterance, second: Utterance) -> tuple[Command, ...]:
        """As in "level 12. Also, I need to change my address". Free text is the answer whatever it mentions."""
        expectation = requests.expectation
        asked = expectation.fields.get(expectation.asked or "")
        if asked and is_free_text(asked):
            return ()
        router = await self._routers.for_desk(expectation.desk)
        added = router and await requests.sure_of(router, second)
        if not added or added.procedure == expectation.procedure:
            return ()
        return *(one for one in read_reply(expectation, first).commands if isinstance(one, Answer | Unsure)), added


def _combined(keyless: tuple[Command, ...], proposed: tuple[Command, ...]) -> tuple[Command, ...]:
    """The model may settle a doubt and add values, but overrules neither a sure request nor a value that was read."""
    match keyless, proposed:
        case ([Start() as start], [Start() as other]) if start.procedure == other.procedure:
            return (_with_answers_of(other, start),)
        case [Offer(candidates)], [Start() as other]:
            return (
                _with_answers_of(other, next((one for one in candidates if one.procedure == other.procedure), other)),
            )
        case [Start()], _:
            return keyless
    return proposed or keyless


def _with_answers_of(proposed: Start, read: Start) -> Start:
    return Start(read.procedure, tuple({one.field: one for one in (*proposed.answers, *read.answers)}.values()))


def _unrouted(requests: Requests, reply: Reply, utterance: Utterance) -> _Keyless:
    if reply.commands or requests.expectation.with_staff:
        return _Keyless(reply.commands)
    if requests.expectation.procedure:
        return _Keyless((), ())
    allowed = tuple(requests.allowed)
    return _Keyless((requests.offer(allowed, utterance, unrouted=True),), allowed)


async def _mid_way(router: Router, requests: Requests, reply: Reply, utterance: Utterance) -> _Keyless:
    expectation = requests.expectation
    routing = await router.route(utterance.typed, requests.allowed)
    if routing.procedure and (routing.procedure != expectation.procedure or not reply.commands):
        given_up = [command for command in reply.commands if command == Cancel()]
        return _Keyless((*given_up, requests.start(routing.procedure, utterance)))
    if reply.commands:
        return _Keyless(reply.commands)
    likely = () if routing.unrelated else routing.candidates
    if expectation.question:
        return _Keyless((), likely)
    if is_courtesy(utterance):
        return _Keyless((Thank(),))
    others = tuple(name for name in likely if name != expectation.procedure)
    return _Keyless((requests.offer(others, utterance),) if others else (), likely)


async def _opening(router: Router, requests: Requests, reply: Reply, utterance: Utterance) -> _Keyless:
    if both := await requests.two(router, utterance):
        return _Keyless(both)
    routing = await router.route(utterance.typed, requests.allowed)
    if routing.procedure:
        start = requests.start(routing.procedure, utterance)
        return _Keyless((start,), (start.procedure,) if requests.lacks_free_text(start) else None)
    # "I don't know how to pay" is a request, though not a sure one.
    if requests.expectation.with_staff or (reply.commands and DontKnow() not in reply.commands):
        return _Keyless(reply.commands)
    if requests.expectation.question == "rating" and is_correction(utterance) and not is_worded_as_a_request(utterance):
        return _Keyless((Change(),))
    if not routing.unrelated:
        return _Keyless((requests.offer(routing.candidates, utterance),), routing.candidates)
    return _Keyless((Thank(),)) if is_courtesy(utterance) else _Keyless((Unrelated(),), routing.candidates)
