"""Where a message names a field, as "level" does in "level 12" and "pts" in "1500 pts"."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from deskhand.desk.field import Field
from deskhand.understanding.values.choice import is_typo
from deskhand.understanding.values.utterance import FILLER, Utterance, words_of

_PIECE = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|[\d|]+|[,;.!?\n]")
# These tell one field from another, but alone they name none.
_QUALIFIERS = frozenset({"last", "first", "new", "old", "next", "number", "user", "my", "total", "current", "your"})
_KINDS = frozenset({"date", "day", "time", "when", "datetime", "preferred", "requested", "desired"})
_LINKS = (FILLER - {"and", "or", "with", "no", "sorry"}) | {"reached", "since", "into", "out", "not", "wasn't", "isn't"}
_LINKS_BACK = frozenset({"is", "was", "as", "for", "my", "the", "of"})
_FARTHEST = 7


@dataclass(frozen=True, slots=True)
class Naming:
    """The field's name stands at `at`, beside a value. `words` counts how much of the name is there."""

    field: str
    at: int
    words: int


@dataclass(frozen=True, slots=True)
class _Piece:
    word: str
    start: int
    end: int
    names: frozenset[str]


class Names:
    """The words of one message, each with the fields that it names."""

    def __init__(
        self, fields: Mapping[str, Field], utterance: Utterance, values: Iterable[tuple[int, int]] = ()
    ) -> None:
        self._fields = fields
        self._own = {
            name: _words_for(name, field.label, field.ask and field.ask.source) for name, field in fields.items()
        }
        found = list(_PIECE.finditer(utterance.without(values)))
        following = [*(piece[0] for piece in found[1:]), ""]
        own = tuple(self._own.items())
        self._pieces = [
            _Piece(piece[0], *piece.span(), _fields_named(piece[0], after if len(after) <= 3 else "", own))
            for piece, after in zip(found, following, strict=False)
        ]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(piece.start, piece.end) for piece in self._pieces if piece.names]

    def beside(self, field: str, start: int, end: int) -> list[Naming]:
        """The field's name before a value and after it, where only linking words stand between."""
        before = [piece for piece in self._pieces if piece.end <= start][-_FARTHEST:]
        after = [piece for piece in self._pieces if piece.start >= end][:_FARTHEST]
        runs = (self._run(field, reversed(before), _LINKS), self._run(field, after, _LINKS_BACK))
        return [Naming(field, run[0].start, len(run)) for run in runs if self._names(field, run)]

    def anywhere(self) -> list[str]:
        """The fields that the message names most fully."""
        runs = {field: [piece for piece in self._pieces if field in piece.names] for field in self._own}
        counts = {field: len({piece.word for piece in run}) for field, run in runs.items() if self._names(field, run)}
        return [field for field, count in counts.items() if count == max(counts.values())]

    def end_of_name(self, field: str) -> int | None:
        """Where the first mention of the field ends."""
        named = [at for at, piece in enumerate(self._pieces) if field in piece.names]
        run = [self._pieces[at] for offset, at in enumerate(named) if at == named[0] + offset]
        return run[-1].end if self._names(field, run) else None

    def says_all_of(self, field: str, topic: str) -> bool:
        """Whether the message and its topic hold all of the field's name or label, bar words such as date."""
        said = [*(piece.word for piece in self._pieces), *words_of(topic).split(), ""]
        spellings = (_words_for(name, None, None) - _KINDS for name in (field, self._fields[field].title(field)))
        return any(all(any(map(_means, said, said[1:], repeat(word))) for word in words) for words in spellings)

    def _run(self, field: str, pieces: Iterable[_Piece], links: frozenset[str]) -> list[_Piece]:
        run = []
        for piece in pieces:
            if field in piece.names:
                run.append(piece)
            elif piece.word not in links:
                break
        return run

    def _names(self, field: str, run: list[_Piece]) -> bool:
        return any(piece.word not in _QUALIFIERS or self._own[field] <= _QUALIFIERS for piece in run)


@lru_cache(maxsize=4096)
def _words_for(name: str, label: str | None, ask: str | None) -> frozenset[str]:
    # "How many people?" names the unit of a field called party_size.
    unit = re.findall(r"how many (\w+)", (ask or "").lower())
    words = {*words_of(f"{name} {label or ''}").split(), *unit}
    return frozenset(words - (FILLER - {"id", "from", "to"}) or words)


@lru_cache(maxsize=8192)
def _fields_named(word: str, following: str, own: tuple[tuple[str, frozenset[str]], ...]) -> frozenset[str]:
    return frozenset(field for field, words in own if any(_means(word, following, meant) for meant in words))


def _means(word: str, following: str, meant: str) -> bool:
    if word[:1] != meant[:1]:
        return False
    if _stem(word) == _stem(meant) or (word and _stem(word) + following == meant):
        return True
    if len(word) < 3 or word in FILLER:
        return False
    letters = iter(meant)
    shortened = not re.search("[aeiou]", word[1:]) and all(c in letters for c in word)
    return shortened or (len(meant) > 4 and is_typo(word, meant))


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{2})(?:(?<=(\w))\1(?:ed|ing)|(?<=\w{3})(?:ed|ing|e|es)|'s|s)$", "", word)
