"""A message read as a request: which procedure, with the values that it already holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from deskhand.desk.desk import Desk
from deskhand.desk.field import Field
from deskhand.engine.commands import Answer, Offer, Search, Start, Unsure
from deskhand.engine.expectation import Expectation, asked_fields, searched_by
from deskhand.messages.address import User
from deskhand.understanding.free_text import named_texts
from deskhand.understanding.placing import place_values
from deskhand.understanding.router import Router
from deskhand.understanding.search.reading import read_search
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.text import is_free_text
from deskhand.understanding.values.utterance import Utterance, words_of

_ALSO = r"(?:[,.;!?] ?| )(?:(?:oh,? )?and also|also,?|(?:and )?i also|by the way,?|btw,?|(?:and )?another thing[,:]?) "
_AND = r",? (?:and(?: then)?|plus|as well as) |; "
_ALSO_OR_AND = f"{_ALSO}|{_AND}"
_MOST_JOINTS = 2
_FEWEST_WORDS = 2


@dataclass(frozen=True)
class Requests:
    """The requests that one user may make."""

    expectation: Expectation
    user: User

    @cached_property
    def allowed(self) -> list[str]:
        desk = self.expectation.desk
        return [name for name in desk.procedures if desk.may_start(self.user, name)]

    def start(self, procedure: str, utterance: Utterance) -> Start:
        desk, locale, now = self.expectation.desk, self.expectation.locale, self.expectation.now
        opening = Expectation(desk, locale, now, procedure, fields=_typed_fields(desk, procedure))
        found = (*place_values(opening, utterance).answers, *named_texts(opening, utterance))
        answers = tuple({one.field: one for one in found}.values())
        return Start(procedure, answers, self.searches(procedure, utterance, answers))

    def searches(self, procedure: str, utterance: Utterance, answers: Iterable[Answer | Unsure]) -> tuple[Search, ...]:
        """Words that gave a sensitive field its value are no part of a search."""
        desk = self.expectation.desk
        for answer in answers if searched_by(desk, procedure) else ():
            if answer.quote and asked_fields(desk, procedure)[answer.field].sensitive:
                utterance = replace(utterance, typed=utterance.typed.replace(answer.quote, ""))
        return tuple(read_search(searched, utterance) for searched in searched_by(desk, procedure))

    def offer(self, procedures: tuple[str, ...], utterance: Utterance, *, unrouted: bool = False) -> Offer:
        return Offer(tuple(self.start(name, utterance) for name in procedures), unrouted)

    def named_exactly(self, utterance: Utterance) -> Start | None:
        """A procedure's own title or example starts it, even if that is "cancel" and even with no router."""
        desk = self.expectation.desk
        named = [name for name in _by_phrase(desk).get(utterance.words, ()) if desk.may_start(self.user, name)]
        return self.start(named[0], utterance) if len(named) == 1 and utterance.words else None

    def lacks_free_text(self, start: Start) -> bool:
        """Whether the message may hold a value that only a model can mark off, such as a city or a title."""
        given = {answer.field for answer in start.answers}
        fields = asked_fields(self.expectation.desk, start.procedure)
        return any(is_free_text(field) and not field.from_ for name, field in fields.items() if name not in given)

    async def sure_of(self, router: Router, utterance: Utterance) -> Start | None:
        if len(utterance.words.split()) < _FEWEST_WORDS:
            return None
        procedure = (await router.route(utterance.typed, self.allowed)).procedure
        return self.start(procedure, utterance) if procedure else None

    async def two(self, router: Router, utterance: Utterance) -> tuple[Start, ...]:
        """Two requests, where each half of the message is surely one and they differ."""
        for halves in _splits(utterance, _ALSO_OR_AND) if len(self.allowed) > 1 else ():
            # The shorter half is quicker to route, and less often a request.
            shorter, longer = sorted(halves, key=lambda half: len(half.typed))
            one = await self.sure_of(router, shorter)
            if one and (other := await self.sure_of(router, longer)) and one.procedure != other.procedure:
                return (one, other) if shorter is halves[0] else (other, one)
        return ()


def split_at_also(utterance: Utterance) -> tuple[Utterance, Utterance] | None:
    """A message, and what it adds as another matter."""
    return next(iter(_splits(utterance, _ALSO)), None)


def _splits(utterance: Utterance, joint: str) -> list[tuple[Utterance, Utterance]]:
    if utterance.typed.isalnum():
        return []
    typed, pattern = utterance.typed, grammar(r"(?<=\S)(?!\w)(?:", joint, ")")
    joints = islice(pattern.finditer(utterance.folded), _MOST_JOINTS)
    return [
        (replace(utterance, typed=typed[: at.start()]), replace(utterance, typed=typed[at.end() :])) for at in joints
    ]


@lru_cache(maxsize=4096)
def _typed_fields(desk: Desk, procedure: str) -> Mapping[str, Field]:
    return {name: field for name, field in asked_fields(desk, procedure).items() if field.ask or not field.from_}


@lru_cache(maxsize=16)
def _by_phrase(desk: Desk) -> Mapping[str, set[str]]:
    named: dict[str, set[str]] = {}
    for name, procedure in desk.procedures.items():
        for phrase in (procedure.title, *procedure.keys.examples):
            named.setdefault(words_of(phrase), set()).add(name)
    return named
