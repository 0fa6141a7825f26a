"""A value as it occurs in a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Generic, Literal, TypeVar

# What it takes to believe that the words are a value. "yesterday" needs nothing, "7" is a time only after a
# question that asks for one, and "one" is a number only alone or beside the field's name.
Needs = Literal["nothing", "question", "name"]
MOST_READINGS = 4
# Declared, because a dataclass's `__replace__` would make mypy infer it to be invariant.
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, slots=True)
class Mention(Generic[T_co]):  # noqa: UP046
    """`readings` are best first. `doubtful` means that even a single one must be put to the user."""

    start: int
    end: int
    readings: tuple[T_co, ...]
    interpreted: bool = False
    needs: Needs = "nothing"
    doubtful: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def sure(self) -> bool:
        return len(self.readings) == 1 and not self.doubtful

    def overlaps(self, other: Mention[object]) -> bool:
        return self.start < other.end and other.start < self.end

    def reading[T](self, readings: Iterable[T]) -> Mention[T]:
        """The same words, read as other values."""
        return Mention(self.start, self.end, distinct(readings), self.interpreted, self.needs, self.doubtful)


def distinct[T](values: Iterable[T]) -> tuple[T, ...]:
    kept: list[T] = []
    for value in values:
        if value not in kept and len(kept) < MOST_READINGS:
            kept.append(value)
    return tuple(kept)


def either[T](first: Mention[T], second: Mention[T]) -> Mention[T]:
    """One mention that covers both and may be read as either."""
    return replace(
        first,
        start=min(first.start, second.start),
        end=max(first.end, second.end),
        readings=distinct(first.readings + second.readings),
        interpreted=first.interpreted or second.interpreted,
        doubtful=first.doubtful or second.doubtful,
    )


def longest[T](mentions: Iterable[Mention[T]]) -> list[Mention[T]]:
    """Mentions in order, without those inside another. Two that compete for a word become one to ask about."""
    kept: list[Mention[T]] = []
    for mention in sorted(mentions, key=lambda found: (found.start, -found.end)):
        if not kept or not mention.overlaps(kept[-1]):
            kept.append(mention)
        elif mention.end > kept[-1].end and mention.needs == kept[-1].needs:
            kept[-1] = either(kept[-1], mention)
        elif mention.end > kept[-1].end and mention.needs == "nothing":
            kept[-1] = mention
    return kept


@cache
def grammar(*parts: str) -> re.Pattern[str]:
    """Join and compile on first use. A space stands for any white space, and one before `?` for optional white space.

    Constant parts are quicker to look up than a pattern that is put together for each call.
    """
    return re.compile("".join(parts).replace(" ?", r"\s*+").replace(" ", r"\s++"))
