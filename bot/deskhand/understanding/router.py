"""Picks the procedure that a message asks for. numpy and the model are loaded only when a desk is trained."""

import asyncio
import logging
import time
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from deskhand.desk.desk import Desk
from deskhand.errors import DeskhandError
from deskhand.understanding.actions import actions_asked, actions_shown
from deskhand.understanding.denials import Claims
from deskhand.understanding.phrasing import (
    Phrases,
    clauses,
    opening,
    phrases_of,
    spelling,
    without_manners,
    without_values,
)
from deskhand.understanding.slices import Slices

if TYPE_CHECKING:
    from deskhand.understanding.neighbours import Match

CANDIDATES = 3
FAR = 0.6
CLEARER_BY = 0.2
KEPT_ROUTERS = 3
RETRY_SECONDS = 300

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Routing:
    """`procedure` is set when the router is sure. `candidates` are the best matches in order, even if `unrelated`."""

    procedure: str | None
    candidates: tuple[str, ...]
    unrelated: bool


class Router:
    """Making one blocks while it trains."""

    def __init__(self, model: str, folder: Path, phrases: Mapping[str, Phrases]) -> None:
        from deskhand.understanding.training import train

        self._slices = Slices()
        self._names = list(phrases)
        self._trained = train(model, folder, phrases) if phrases else None
        self._exact: dict[str, dict[str, None]] = {}
        for name, own in phrases.items():
            for example in own.examples:
                self._exact.setdefault(spelling(example), {})[name] = None
        for name, own in phrases.items():
            self._exact.setdefault(spelling(own.title), {name: None})
        self._actions = cache(lambda name: actions_shown(phrases[name].texts))
        self._claims = cache(lambda name: Claims.of(phrases[name]))
        self._terms = {spelling(w) for own in phrases.values() for text in own.texts for w in text.split()}

    async def route(self, text: str, allowed: Collection[str]) -> Routing:
        """Routes as if the desk had only the `allowed` procedures."""
        return await self._slices.run(partial(self.route_now, text, set(allowed)))

    def route_now(self, text: str, allowed: Container[str]) -> Routing:
        """As `route`, blocking for a few milliseconds."""
        text = opening(text)
        names = [name for name in self._names if name in allowed]
        if not self._trained or not names:
            return Routing(None, (), unrelated=True)
        trained, limits, places = self._trained, self._trained.thresholds, self._trained.places(names)

        def match(words: str) -> Match:
            return trained.examples.match(trained.embedder.embed(without_values(words, self._terms)), places)

        exact = [name for name in self._exact.get(spelling(text), ()) if name in allowed]
        if len(exact) == len(names) == 1:
            return Routing(exact[0], (exact[0],), unrelated=False)
        request = without_manners(text, self._exact)
        whole = match(request)
        candidates = tuple(dict.fromkeys([*exact, *(self._names[place] for place in whole.ranked)]))[:CANDIDATES]
        if exact:
            return Routing(exact[0] if len(exact) == 1 else None, candidates, unrelated=False)
        if whole.closeness < limits.related or not any(map(str.isalnum, text)):
            return Routing(None, candidates, unrelated=True)
        if limits.is_sure(whole):
            return Routing(candidates[0] if self._does(candidates[0], text) else None, candidates, unrelated=False)
        # A story around the request takes the message away from every example, though one clause is near.
        parts = map(match, clauses(request) if whole.closeness < FAR else ())
        clear = {p.ranked[0] for p in parts if limits.is_sure(p) and p.closeness >= whole.closeness + CLEARER_BY}
        if len(clear) == 1 and (name := self._names[clear.pop()]) in candidates and self._does(name, text):
            return Routing(name, tuple(dict.fromkeys([name, *candidates])), unrelated=False)
        return Routing(None, candidates, unrelated=False)

    def _does(self, name: str, text: str) -> bool:
        asked = actions_asked(text)
        if asked and asked.isdisjoint(self._actions(name)):
            return False
        return not self._claims(name).are_denied_by(text)


@dataclass(slots=True)
class _Training:
    """One router, shared by every version of the desk with the same model and phrases."""

    model: str
    phrases: Mapping[str, Phrases]
    task: asyncio.Task[Router | None]
    started: float
    is_retry: bool = False


class Routers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._recent: list[_Training] = []
        self._by_desk: WeakKeyDictionary[Desk, _Training] = WeakKeyDictionary()
        self._reported: set[str] = set()

    async def for_desk(self, desk: Desk) -> Router | None:
        """None while the embedding model cannot be had. It is tried again now and then, with nobody waiting."""
        training = self._by_desk.get(desk) or self._begin(desk)
        if training.is_retry and not training.task.done():
            return None
        router = await asyncio.shield(training.task)
        if router is None and time.monotonic() - training.started >= RETRY_SECONDS:
            training.task = asyncio.create_task(self._train(training.model, training.phrases))
            training.started, training.is_retry = time.monotonic(), True
        return router

    def _begin(self, desk: Desk) -> _Training:
        model, phrases = desk.settings.routing.model, phrases_of(desk)
        training = next((known for known in self._recent if (known.model, known.phrases) == (model, phrases)), None)
        if training is None:
            training = _Training(model, phrases, asyncio.create_task(self._train(model, phrases)), time.monotonic())
            self._recent = [training, *self._recent][:KEPT_ROUTERS]
        self._by_desk[desk] = training
        return training

    async def _train(self, model: str, phrases: Mapping[str, Phrases]) -> Router | None:
        try:
            return await asyncio.to_thread(Router, model, self._folder, phrases)
        except DeskhandError as error:
            if model not in self._reported:
                self._reported.add(model)
                log.warning("%s Until then, procedures are offered as buttons.", error)
            return None
