"""Text: an ID that fits a pattern, or free words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from deskhand.desk.field import Field
from deskhand.desk.pattern import Matcher, Pattern
from deskhand.understanding.values.mention import Mention, Needs, longest
from deskhand.understanding.values.utterance import FILLER, Utterance

LONGEST_ID = 120
MOST_PARTS = 8

_PART = re.compile(r"[#+@]?\w(?:[\w./@+&'-]*\w)?")
_PREFIX = re.compile(r"\^?([A-Za-z#_-]+)\\d")
_PROSE = ("some words here", "Some Words Here", "12 Some Street")


def is_free_text(field: Field) -> bool:
    """Whether any words will do, so that a message cannot be told from an answer by its shape."""
    return field.type == "text" and (field.pattern is None or _fits_prose(field.pattern))


@lru_cache(maxsize=1024)
def _fits_prose(pattern: Pattern) -> bool:
    return any(map(pattern.fits, _PROSE))


def find_ids(utterance: Utterance, pattern: Pattern) -> list[Mention[str]]:
    """Words that fit the pattern, once case, spaces, dashes and a leading # are put right."""
    typed, matcher = utterance.typed[: len(utterance.folded)], Matcher(pattern)
    if len(whole := typed.strip().rstrip(".")) <= LONGEST_ID and whole and matcher.fits(whole):
        start = typed.index(whole)
        return [Mention(start, start + len(whole), (whole,), needs=_needs(whole, matcher))]
    found = []
    for start, end in _candidates(typed):
        written = typed[start:end]
        if value := _fitted(written, matcher):
            found.append(Mention(start, end, (value,), needs=_needs(written, matcher)))
        elif written.isdigit() and (prefix := _PREFIX.match(pattern.source)) and matcher.fits(prefix[1] + written):
            found.append(Mention(start, end, (prefix[1] + written,), needs="name", doubtful=True))
    # With the time gone, the IDs found so far may not be all that the message has.
    return [] if matcher.gave_up else longest(found)


def _candidates(typed: str) -> Iterator[tuple[int, int]]:
    parts = list(_PART.finditer(typed))
    # Only pieces of a code are joined: each has a digit, but for a short prefix or suffix.
    pieces = {
        at
        for at, part in enumerate(parts[1:], 1)
        if (len(part[0]) <= 4 and part[0].isupper()) or (not part[0].isalpha() and any(map(str.isdigit, part[0])))
    }
    for index, first in enumerate(parts):
        if first[0].lower() in FILLER and not first[0].isupper():
            continue
        yield first.span()
        for at in range(index + 1, index + MOST_PARTS) if pieces else ():
            if at not in pieces or typed[parts[at - 1].end() : parts[at].start()] != " ":
                break
            yield first.start(), parts[at].end()


def _fitted(written: str, matcher: Matcher) -> str | None:
    if len(written) > LONGEST_ID:
        return None
    joined = written.replace(" ", "")
    spellings = [written, joined, written.replace(" ", "-"), joined.replace("-", ""), joined.lstrip("#"), f"#{joined}"]
    for spelling in dict.fromkeys(spellings):
        if matcher.fits(spelling, any_case=True):
            cases = (spelling, spelling.upper(), spelling.lower(), spelling.capitalize())
            return next(filter(matcher.fits, cases), None)
    return None


def _needs(value: str, matcher: Matcher) -> Needs:
    """A pattern that a plain word or number fits says little about what the user meant."""
    if not any(map(str.isdigit, value)):
        return "name" if value.replace("'", "").isalpha() else "question"
    is_plain = re.fullmatch(r"[\d ]+", value) or matcher.fits("x" * len(value), any_case=True)
    return "question" if is_plain else "nothing"
