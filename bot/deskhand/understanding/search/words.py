"""A message with the parts that have been understood struck out, so that the rest can be said."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from deskhand.desk.records import Records
from deskhand.messages.text import cut_short
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.spelled import PADDING
from deskhand.understanding.values.utterance import FILLER, WORD, Utterance, words_of

Span = tuple[int, int]

_ASKING = """
    all also among any anything current currently data database detail details did display does each every everything
    exist fetch filter filtered find found having info information instead into list look looking lookup narrow ones our
    overall pull query record records result results retrieve rows search see set show still tell that their them
    these they those time up us value values view what what's whats where which who whose
"""
# Words that change nothing about which records are wanted. "My", "or" and "no" do.
EMPTY_WORDS = (FILLER | frozenset(_ASKING.split())) - {"my", "mine", "no", "or", "around"}
NEGATED = (
    r"(?:not|no|non|\w+n't|except|excluding|exclude|without|other than|but|apart from|never|drop|remove|hide"
    r"|ignore|ignoring|skip|omit|minus|besides|neither|(?:leave|take|filter) out|get rid of|instead of|rather than)-?"
    r"(?: (?:in|at|on|the|a|an|all|any|those|ones|yet|with|for|being|been|that|are|is|show|want|include))*"
)
LONGEST_PART = 80
MOST_PARTS = 8


def any_phrase(phrases: Iterable[str]) -> str:
    """A pattern for `grammar`, which takes singular and plural alike. The phrases are kept, so must be the desk's."""
    return _any_phrase(*phrases)


@lru_cache(maxsize=4096)
def _any_phrase(*phrases: str) -> str:
    spelled = sorted({words_of(phrase.lower()) for phrase in phrases} - {""}, key=len, reverse=True)
    return "(?:" + ("|".join(_either_number(phrase).replace(" ", r"[\s_-]+") for phrase in spelled) or "(?!)") + ")"


def _either_number(phrase: str) -> str:
    if phrase.endswith(("ies", "y")) and len(phrase) > 3:
        return f"{phrase.removesuffix('y').removesuffix('ies')}(?:y|ys|ies)"
    return f"{phrase}(?:e?s)?" if phrase.endswith(("ss", "us")) or len(phrase) < 4 else f"{phrase.removesuffix('s')}s?"


@lru_cache(maxsize=4096)
def _column_pattern(noun: str, *names: str) -> str:
    return any_phrase(name for name in names if not grammar(noun).fullmatch(name.lower()))


class Words:
    def __init__(self, records: Records, utterance: Utterance) -> None:
        self.records = records
        self.utterance = utterance
        self.text = utterance.text
        self.noun = any_phrase(records.called)
        self._taken = bytearray(len(self.text))
        self._refused = bytearray(len(self.text))

    def column(self, name: str) -> str:
        """A pattern for what a column is called, less any word that stands for the records themselves."""
        return _column_pattern(self.noun, name, self.records.title(name), *self.records.columns[name].words)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        """Whole words that are not yet understood."""
        for found in grammar(r"(?<!\w)(?:", pattern, r")(?!\w)").finditer(self.text):
            if self.is_free(found.span()):
                yield found

    def take_first(self, pattern: str) -> re.Match[str] | None:
        if found := next(self.find(pattern), None):
            self.take(found.span())
        return found

    def is_free(self, span: Span) -> bool:
        return 1 not in self._taken[span[0] : span[1]]

    def take(self, span: Span) -> None:
        self._taken[slice(*span)] = b"\1" * (span[1] - span[0])

    def refuse(self, span: Span) -> None:
        """These words are to be said back, and to be read as nothing else."""
        self.take(span)
        self._refused[slice(*span)] = b"\1" * (span[1] - span[0])

    def take_unless_negated(self, span: Span) -> bool:
        """No filter can say "not", and the opposite of what was asked must never be applied."""
        if negation := self.utterance.before(span[0], NEGATED):
            self.refuse((negation.start(), span[1]))
        else:
            self.take(span)
        return negation is None

    def unread(self) -> tuple[str, ...]:
        """The runs of words that mean something and were not understood, as they were typed."""
        if len(self.text) != len(self.utterance.typed):
            return (f"{self.utterance.typed[:LONGEST_PART]}…",)
        runs: list[list[int]] = []
        for word in grammar(rf"{WORD.pattern}|[<>≤≥≠]").finditer(self.utterance.folded):
            start, end = word.span()
            if self._refused[start] or (self._is_open(start) and word[0] not in EMPTY_WORDS):
                if runs and all(self._is_open(at) or self._refused[at] for at in range(runs[-1][1], start)):
                    runs[-1][1] = end
                else:
                    runs.append([start, end])
        parts = [self.utterance.typed[start:end] for start, end in runs]
        if len(parts) > MOST_PARTS:
            parts[MOST_PARTS - 1 :] = [self.utterance.typed[runs[MOST_PARTS - 1][0] :]]
        return tuple(cut_short(part, LONGEST_PART) for part in parts)

    def _is_open(self, at: int) -> bool:
        # What is left of a number word belongs with its digits.
        while at and self.text[at] == PADDING:
            at -= 1
        return not self._taken[at]
