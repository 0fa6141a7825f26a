"""Whether a message declines or denies the very thing that a procedure is for.

An embedding barely hears "not". Nor does the word settle it, since "my card hasn't arrived" is a request. So what is
negated is held against what the procedure's examples ask for and tell of.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from deskhand.understanding.actions import action_of
from deskhand.understanding.negations import Clause, may_negate, read_clauses
from deskhand.understanding.phrasing import Phrases

_UNWILLING = ("refuses", "rejects")
_ASKING = re.compile(
    r"(?:^|\b(?:(?:want|need|like|wish|how) to|please|(?:can|could|do|would) (?:i|you|we)) )"
    r"(?:please |be |(?:i |we )?(?:want|need) (?!to )(?:an? |my )?)?(?!(?:i|we|you|can|could|how|please)\b)(\w+)"
)
_TELLING = re.compile(r"(?:^(?:i|we)(?: have| am| was)?|\b(?:is|are|was|were|been|got)) (?:been )?(\w+)|^(\w+) ")
_QUESTION = re.compile(r"(?:wh\w+|how|is|are|has|have|do|does|did|can|could|will)\b")
# To be without one of these is a complaint, even with no subject: "don't have access", "never got it".
_HOPED_FOR = """
    able accept allow appear arrive believe come complete correct deliver feel find get go got have know like
    make mind possible receive recall recognise recognize remember right see seem sure think understand use work worry
"""
_SMALL = """
    a about am an and any are at be do for from i in is it me my not of on or please that the there this to we what
    when where which why with you your
"""
_IRREGULAR = {"lost": "lose", "forgot": "forget", "forgotten": "forget", "stolen": "steal", "stole": "steal"}
_IRREGULAR |= {"broke": "break", "broken": "break", "sent": "send", "made": "make", "paid": "pay", "frozen": "freeze"}


def _stem(word: str) -> str:
    """The same for "cancel", "cancels" and "cancelling"."""
    stem = _IRREGULAR.get(word, word).removesuffix("s").removesuffix("ing").removesuffix("ed").removesuffix("e")
    return stem[:-1] if stem[-2:-1] == stem[-1:] else stem


_HOPES = frozenset(map(_stem, _HOPED_FOR.split()))
_EMPTY = _HOPES | frozenset(map(_stem, _SMALL.split()))


@dataclass(frozen=True, slots=True)
class Claims:
    """The words with which a procedure's examples ask, tell, negate and refuse, and all their words of substance."""

    asked: frozenset[str]
    told: frozenset[str]
    negated: frozenset[str]
    refused: frozenset[str]
    topic: frozenset[str]

    @classmethod
    def of(cls, phrases: Phrases) -> Self:
        clauses = [clause for text in (*phrases.examples, phrases.title) for clause in read_clauses(text)]
        refused = _meanings(clause.negated[0] for clause in clauses if clause.negated and clause.way in _UNWILLING)
        return cls(
            asked=_asked(clauses).union(["end"] if refused else []) - _EMPTY,
            told=_told(clauses) - _EMPTY,
            negated=_negated(clauses),
            refused=refused - _EMPTY,
            topic=frozenset(_stems(clauses)) - _EMPTY,
        )

    def are_denied_by(self, text: str) -> bool:
        if not may_negate(text) or not (clauses := read_clauses(text)):
            return False
        # "Change my address? No, don't."
        if clauses[-1].way == "refuses" and not clauses[-1].negated:
            return True
        if denials := list(filter(self._is_denial, clauses)):
            return not all(self._is_outweighed(denial, clauses) for denial in denials)
        # A refusal in other words than the examples' is of this procedure if nothing else in the message is about it.
        rest = [clause for clause in clauses if not self._may_be_refusal(clause)]
        return rest != clauses and self.topic.isdisjoint(_stems(rest))

    def _is_denial(self, clause: Clause) -> bool:
        if not clause.negated or clause.way == "complains":
            return False
        first = _stem(clause.negated[0])
        if clause.way not in _UNWILLING and first in self.negated:
            return False
        if clause.way == "denies":
            return first in self.told
        meant = _meanings(clause.negated if clause.way == "rejects" else clause.negated[:1])
        return self.refused.isdisjoint(meant) and (first in self.told or not self.asked.isdisjoint(meant))

    def _may_be_refusal(self, clause: Clause) -> bool:
        """To refuse a thing is to ask for a procedure that ends it."""
        if clause.way not in _UNWILLING or not clause.negated or "end" in self.asked:
            return False
        return _stem(clause.negated[0]) not in _HOPES

    def _is_outweighed(self, denial: Clause, clauses: list[Clause]) -> bool:
        """Only a later request outweighs a refusal. Any other reason for the procedure outweighs a denied fact."""
        if denial.way in _UNWILLING:
            return not self.asked.isdisjoint(_asked(clauses[clauses.index(denial) + 1 :]))
        plain = (clause for clause in clauses if not clause.way)
        return not (
            self.asked.isdisjoint(_asked(clauses))
            and self.negated.isdisjoint(_negated(clauses))
            and self.told.isdisjoint(_told(plain) - _negated(clauses))
        )


def _asked(clauses: Iterable[Clause]) -> frozenset[str]:
    return _meanings(verb for clause in clauses if not clause.way for verb in _ASKING.findall(clause.said))


def _told(clauses: Iterable[Clause]) -> frozenset[str]:
    statements = (clause.said for clause in clauses if not _QUESTION.match(clause.said))
    told = (found[1] or _if_past(found[2]) for said in statements for found in _TELLING.finditer(said))
    return frozenset(map(_stem, filter(None, told)))


def _negated(clauses: Iterable[Clause]) -> frozenset[str]:
    return frozenset(_stem(clause.negated[0]) for clause in clauses if clause.negated)


def _stems(clauses: Iterable[Clause]) -> Iterator[str]:
    return (_stem(word) for clause in clauses for word in (*clause.said.split(), *clause.negated))


def _meanings(words: Iterable[str]) -> frozenset[str]:
    return frozenset(action_of(word) or _stem(word) for word in words)


def _if_past(word: str) -> str:
    """The first word of "Lost card" tells, and that of "Show cards" asks."""
    return word if word in _IRREGULAR or word.endswith("ed") else ""
