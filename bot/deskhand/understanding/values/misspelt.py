"""Misspelt names of days and months, put right in place."""

import re

from rapidfuzz.distance import OSA

from deskhand.understanding.values.spelled import PADDING

# Each with a short form, for when the right spelling is longer than what was typed.
_NAMES = {
    **{f"{stem}day": stem[:3] for stem in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")},
    **{name: name[:3] for name in ("january", "february", "august", "september", "october", "november", "december")},
    "tomorrow": "tmrw",
    "yesterday": "yday",
}
_BY_ENDS = {
    (name[0], last): [other for other in _NAMES if other[0] == name[0] and last in other[-2:]]
    for name in _NAMES
    for last in name[-2:]
}
_REAL_WORDS = frozenset({"sundry", "sundae", "augusta", "auguste"})
_WORD = re.compile(r"(?<![\w@.])[adfjmnostwy][a-z]{4,9}(?![\w@])")


def with_calendar_words(text: str) -> str:
    return _WORD.sub(lambda word: _meant(word[0]).ljust(len(word[0]), PADDING), text)


def _meant(word: str) -> str:
    if word.removesuffix("s") in _NAMES or word in _REAL_WORDS:
        return word
    for name in _BY_ENDS.get((word[0], word[-1]), ()):
        allowed = 2 if len(name) > 7 and len(word) > 6 and word[-1] == name[-1] else 1
        if OSA.distance(word, name, score_cutoff=allowed) <= allowed:
            return name if len(name) <= len(word) else _NAMES[name]
    return word
