"""A message prepared for reading. Every form of it has the same length, so a position means the same in all."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Concatenate, cast

from deskhand.understanding.values.conventions import Conventions, conventions_of
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.misspelt import with_calendar_words
from deskhand.understanding.values.spelled import PADDING, with_digits

# A longer message can still be a request or a free-text answer, but is not searched for values.
LONGEST_SEARCHED = 4000

_PLAIN = str.maketrans("’‘`´“”„–—−‑İ\u00a0\u202f\u2009\u200b\ufeff*" + PADDING, "''''\"\"\"----i" + " " * 7)
_NOT_PLAIN = re.compile(f"[{re.escape(''.join(map(chr, _PLAIN)))}]")
_DIGIT = re.compile(r"\d")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_FILLER = """
    a about actually afraid ah ahh am an and any anytime approx approximately are around as at be been believe by
    can cheers choose could course definitely do er erm exactly fine for from get give go good got great guess had
    has have hello here here's hey hi hmm how i i'd i'll i'm i've id if im in is ish it it'd it'll it's its just
    kindly let's lets like make maybe me mean meant mine my need no nope now of oh ok okay on one ones only oops
    option or perhaps pick please pls plz possible prefer probably really right roughly said say select should so
    sorry sure take thank thanks that that's thats the then there think this thx to try uh um use wait want was we
    we'll we're well were will with works would yeah yep yes you
"""
FILLER = frozenset(_FILLER.split())


@dataclass(frozen=True)
class Utterance:
    """`now` is in the user's time zone."""

    typed: str
    locale: str
    now: datetime
    found: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def conventions(self) -> Conventions:
        return conventions_of(self.locale)

    @cached_property
    def folded(self) -> str:
        """In lower case, with plain punctuation."""
        return fold(self.typed) if len(self.typed) <= LONGEST_SEARCHED else ""

    @cached_property
    def text(self) -> str:
        """Folded, with number words as digits, and the names of days and months spelt right."""
        if self.folded.isdecimal():
            return self.folded
        conventions = self.conventions
        text = with_digits(self.folded, conventions)
        return with_calendar_words(text) if conventions.language == "en" else text

    @cached_property
    def words(self) -> str:
        """The words alone, one space apart."""
        return words_of(self.folded)

    @property
    def has_digits(self) -> bool:
        return _DIGIT.search(self.text) is not None

    def quote(self, start: int, end: int) -> str:
        while self.text[end : end + 1] == PADDING:
            end += 1
        return self.typed[start:end].strip()

    def before(self, position: int, pattern: str) -> re.Match[str] | None:
        """Match the words that lead up to a position."""
        return grammar(r"(?<!\w)(?:", pattern, r") ?\Z").search(self.text, max(0, position - 60), position)

    def after(self, position: int, pattern: str) -> re.Match[str] | None:
        """Match the words that follow a position."""
        return grammar(" ?(?:", pattern, r")(?!\w)").match(self.text, position)

    def joins(self, start: int, end: int, pattern: str) -> bool:
        """Whether the pattern is all that stands between two positions."""
        return bool(grammar(" ?(?:", pattern, ") ?").fullmatch(self.text, start, end))

    def without(self, spans: Iterable[tuple[int, int]]) -> str:
        """The text with these parts struck out."""
        text = self.text
        for start, end in spans:
            text = text[:start] + "|" * (end - start) + text[end:]
        return text

    def holds_only(self, spans: Iterable[tuple[int, int]]) -> bool:
        """Whether the message says nothing of substance outside these parts."""
        return all(word in FILLER or word == "1" for word in WORD.findall(self.without(spans)))


def remembered[**P, T](find: Callable[Concatenate[Utterance, P], T]) -> Callable[Concatenate[Utterance, P], T]:
    """Search a message once, however many fields ask. Nothing outlives the message, which may be sensitive."""

    def recall(utterance: Utterance, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        key = (find, arguments, *keywords.items())
        if key not in utterance.found:
            utterance.found[key] = find(utterance, *arguments, **keywords)
        return cast(T, utterance.found[key])

    return recall


def fold(text: str) -> str:
    return (text.translate(_PLAIN) if _NOT_PLAIN.search(text) else text).lower()


def words_of(text: str) -> str:
    return " ".join(WORD.findall(fold(text)))
