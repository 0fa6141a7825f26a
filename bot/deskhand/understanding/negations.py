"""What each clause of an English message says "not" to, and in which way."""

import re
from typing import Literal, NamedTuple

Way = Literal[
    "refuses",  # don't change it
    "rejects",  # I don't want a change
    "complains",  # I can't change it
    "disowns",  # I'm not changing it
    "denies",  # it hasn't changed
]

# NFKC makes a space and a combining accent of an acute accent.
_APOSTROPHE = re.compile("['’‘`´ʼ′]| \u0301| (?<=n )(?=t )")
_MAY_NEGATE = re.compile(rf"n(?:ot?|othing|obody|ever|(?:{_APOSTROPHE.pattern}|(?<=[odsetai]n))t)(?![a-z])|stop")
_CLAUSE_END = re.compile(r"[.,;:!?\n–—]| (?:- |(?:but|because|since|so|and(?= (?:i|it|please|do)\b| don))\b)")
_WORD = re.compile(r"[^\W_]+")
_AUXILIARIES = "do|does|did|is|are|was|were|has|have|had|could|would|should|must|need"
_SPELLED_OUT = {f"{verb}nt": f"{verb} not" for verb in _AUXILIARIES.split("|")} | {
    "cant": "can not",
    "cannot": "can not",
    "wont": "will not",
    "never": "not",
    "im": "i am",
    "ive": "i have",
}
_ADVERBS = frozenset(("actually", "really", "even", "ever", "just", "also", "definitely"))

_NOT = "(?:not|no longer)"
_WISH = "(?:want|need|wish|like(?= to| you)|intend|plan|mean|ask|request)(?:n?ing|ed)?"
_OPENER = "(?:hi|hello|hey|no|oh|ok|wait|sorry|now|then|and|please|pls)"
_AFTER_I_OR_WE = "|".join(rf"(?<=\b{lead} )" for lead in ("i am", "we are", "i did", "we did", "i will", "we will"))
# The earliest match in a clause counts, and of two that begin together, the first written.
_WAYS: dict[Way, tuple[str, ...]] = {
    "refuses": (
        f"(?:{_NOT}|nobody|no one) (?:{_WISH}|going|trying|looking|have)(?: you| anyone)? to(?: be)?",
        "no (?:need|wish|desire|plans?|intention) (?:to|of)|(?:asked|told|decided)(?: you)? not to",
        rf"(?:^(?:{_OPENER} )*|(?:please|pls|thanks|said|do) )do not(?! (?:{_WISH}|have|forget|hesitate|think)\b)",
        "^(?:can|could|would) (?:you|we)(?: please)? not|lets not|not wanna",
        "(?:rather|prefer)(?: (?:you|we) did)? not(?: to)?",
        rf"^(?:{_OPENER} )*stop(?= \w+ing\b)",
    ),
    "rejects": (
        f"{_NOT} (?:{_WISH}(?: for)?|looking for|interested in|necessary|required)|no need(?: for)?",
        # With no comma, "no change my address please" is a correction.
        r"^no(?= (?!(?:please|thanks|i|we) |\w+ (?:an?|my|the|it|me) ).+ (?:please|thanks|needed|necessary|required)$)",
        "^no(?= changes?$)",
    ),
    "complains": (
        r"(?:can|could) not|(?:why|still) (?:\w+ ){0,3}not|^(?:is|are|was|were) (?:\w+ ){1,2}not|^i should not",
        r"not(?= been .* yet\b| yet been| .*\b(?:right|correct|correctly|properly|enough)\b)",
    ),
    "disowns": (
        f"(?:{_AFTER_I_OR_WE}|^)not(?! say| that)(?: be)?",
        r"(?:nothing|(?:no|not have (?:an?|any)) (?!way|option)\w+) to(?= \w+$)",
        "(?:should|must|need) not(?: be)?",
    ),
    "denies": (
        r"not (?:(?:think|believe|say)(?: that)?|that) (?:i(?: have)?|(?:\w+ ){1,3}(?:is|was|been))",
        f"(?:{_NOT}|nothing(?: is)?)(?: yet)?(?: been)?",
    ),
}
_EACH_WAY = "|".join(f"(?P<{way}>{'|'.join(patterns)})" for way, patterns in _WAYS.items())
_NEGATION = re.compile(rf"(?<!\S)(?:{_EACH_WAY})(?: |$)")


class Clause(NamedTuple):
    """`said` stands before the negation, or is the whole of a clause that has none."""

    said: str
    way: Way | None = None
    negated: tuple[str, ...] = ()


def may_negate(text: str) -> bool:
    """Far quicker than reading the clauses."""
    return _MAY_NEGATE.search(text.lower()) is not None


def read_clauses(text: str) -> list[Clause]:
    parts = map(_WORD.findall, _CLAUSE_END.split(_APOSTROPHE.sub("", text.lower())))
    return [_clause([_SPELLED_OUT.get(word, word) for word in part if word not in _ADVERBS]) for part in parts if part]


def _clause(words: list[str]) -> Clause:
    said = " ".join(words)
    if not (found := ("no" in said or "stop" in said) and _NEGATION.search(said)):
        return Clause(said)
    way, before, after = next(way for way in _WAYS if found[way]), said[: found.start()], said[found.end() :]
    # In "a refund isn't needed", the thing comes first.
    return Clause(before, way, tuple((before if way == "rejects" and not after else after).split()))
