"""The words that the router compares: a desk's examples, and the part of a message that makes the request."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

from deskhand.desk.desk import Desk
from deskhand.understanding.courtesies import is_only_manners

LONGEST_REQUEST = 600
MOST_CLAUSES = 3

_WORD = re.compile(r"\w+")
_VALUE = re.compile(r"\d|\w@\w|://|^(?::[\w+-]+:)+$|^[:;]-?[()/|DP]$")
_CLAUSE_END = re.compile(r"[.,;:!?]+\s+|\s[-–—]\s|[\n。，！？]")


@dataclass(frozen=True, slots=True)
class Phrases:
    """What one procedure is known by."""

    examples: tuple[str, ...]
    title: str
    description: str

    @property
    def texts(self) -> tuple[str, ...]:
        return (*self.examples, self.title, *([self.description] if self.description else ()))


def phrases_of(desk: Desk) -> dict[str, Phrases]:
    return {
        name: Phrases(tuple(map(opening, keys.examples)), opening(keys.title), opening(keys.description))
        for name, procedure in sorted(desk.procedures.items())
        if (keys := procedure.keys).examples
    }


def opening(text: str) -> str:
    """The start of a text, where people say what they want, as valid and normalised Unicode."""
    start = text.lstrip()[:LONGEST_REQUEST].encode(errors="replace").decode()
    return unicodedata.normalize("NFKC", start)[:LONGEST_REQUEST]


def spelling(text: str) -> str:
    """The same for texts that differ only in case, spacing and punctuation."""
    return " ".join(_WORD.findall(text.casefold().replace("'", "").replace("’", ""))) or text.strip()


def without_values(text: str, terms: Container[str]) -> str:
    """Drop IDs, numbers, addresses and typed emoji, which blur a short request. `terms`, such as "2fa", stay."""
    # A script with no spaces would lose its whole sentence.
    kept = (w for w in text.split() if not (w.isascii() and _VALUE.search(w)) or spelling(w) in terms)
    return " ".join(kept) or text


def without_manners(text: str, examples: Container[str]) -> str:
    """Drop clauses such as "Good morning!", as the model's time grows with each word. A desk's `examples` stay."""
    ends = [0, *(found.end() for found in _CLAUSE_END.finditer(text)), len(text)]
    parts = [text[start:end] for start, end in pairwise(ends)]
    kept = "".join(part for part in parts if not is_only_manners(words := spelling(part)) or words in examples)
    return kept.rstrip(" ,;-–—") if kept != text and _WORD.search(kept) else text


def clauses(text: str) -> list[str]:
    """The first few parts of a message that has several."""
    parts = _CLAUSE_END.split(text.strip())
    return [part for part in parts if len(part.split()) > 1][:MOST_CLAUSES] if len(parts) > 1 else []
