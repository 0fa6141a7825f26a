"""Options: by label, by place ("the second one"), by a word of the label ("the blue one"), or with a typo."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz.distance import OSA

from deskhand.understanding.values.mention import Mention, Needs, grammar, longest
from deskhand.understanding.values.utterance import FILLER, WORD, Utterance, fold, words_of

# The names of one option: its label, then its value.
Names = tuple[str, ...]
Picks = tuple[int, ...]

NEGATION = (
    r"not|\w+n't|dont|cant|cannot|never|except|without|instead of|rather than|other than|apart from|hate|dislike"
    r"|(?:anything|all|everything|any ?(?:day|time|one|colou?r)) but|nicht|keine?|pas|niet|não"
)
# A question about an option is no pick of it, unless it asks to have it.
_ASKS_ABOUT = (
    r"(?:(?:and|but|so) )?(?:is|are|does|was|why|what(?! about)|what's|which|when|how(?! about))\b"
    r"(?!.*\b(?:ok|okay|possible|available|free|fine)\b)"
)
_EVERYDAY = FILLER | {"other", "others", "none", "all", "new", "old", "help", "more", "not", "both", "else", "account"}
_PLACE = r"(?:(?:number|option|no|nr|choice|item) )?(\d{1,3})(st|nd|rd|th)?"
_SEPARATOR = r"[,;&+\n]|\b(?:and|or|plus)\b|(?<=\b\d)\x20(?=\d\b)"
_MOST_PARTS = 30
_LONGEST_DESCRIPTION = 12
_ALL = r"(?:all|both|everything|every 1|each)(?: (?:of )?(?:them|those|these|the above|\d+))?"


@dataclass(frozen=True, slots=True)
class _Index:
    by_name: dict[str, Picks]
    words: tuple[frozenset[str], ...]
    longest_name: int


def exact_option(text: str, options: tuple[Names, ...]) -> int | None:
    """The one option that the whole text names."""
    for plain, known in _spellings(options) if options else ():
        if (wanted := plain(text)) and (named := known.get(wanted)):
            return named[0] if len(named) == 1 else None
    return None


def find_options(utterance: Utterance, options: tuple[Names, ...]) -> list[Mention[int]]:
    """Options that the message names in full."""
    index, words = _index(options), list(WORD.finditer(utterance.folded))
    found = []
    for at, first in enumerate(words):
        name = ""
        for last in words[at : at + index.longest_name]:
            name = f"{name} {last[0]}".lstrip()
            if picks := index.by_name.get(name):
                needs: Needs = (
                    "name" if name in _EVERYDAY or len(name) < 2 else "question" if name.isdigit() else "nothing"
                )
                found.append(Mention(first.start(), last.end(), picks, needs=needs))
    return longest(found)


def pick_options(utterance: Utterance, options: tuple[Names, ...], *, many: bool) -> Mention[Picks] | None:
    """What a reply picks from the options that it was shown. Each reading is a whole selection."""
    whole: Mention[Picks] = Mention(0, len(utterance.typed), ())
    if not utterance.folded:
        return None
    if (exact := exact_option(utterance.typed, options)) is not None:
        return whole.reading([(exact,)])
    # The "not" of a label such as "Not working" refuses nothing.
    labels = utterance.without(one.span for one in find_options(utterance, options) if one.needs == "nothing")
    refusal = grammar(rf"\b(?:{NEGATION}|no(?= \|))\b").search(labels)
    wanted = utterance.folded[: refusal.start() if refusal else None]
    if many and (every := _all(utterance, options)):
        return replace(whole.reading([every]), interpreted=True)
    if len(grammar(_SEPARATOR).findall(wanted)) > _MOST_PARTS + len(options):
        return None
    if refusal:
        # "Not the red one, the blue one": what is refused ends with its clause.
        wanted += "," + "".join(re.split(r"[,;.]|\bbut\b", utterance.folded[refusal.end() :], maxsplit=1)[1:])
    parts = list(_parts(replace(utterance, typed=wanted), options))
    if not parts or not all(part.readings for part in parts):
        return None
    asks = bool(grammar(_ASKS_ABOUT).match(utterance.words))
    whole = replace(whole, interpreted=any(part.interpreted for part in parts), doubtful=asks)
    picks = tuple(dict.fromkeys(pick for part in parts for pick in part.readings))
    if many and all(part.sure for part in parts) and not grammar(r"\bor\b").search(wanted):
        return whole.reading([picks])
    return whole.reading((pick,) for pick in picks) if len(parts) == 1 or not many else None


def _all(utterance: Utterance, options: tuple[Names, ...]) -> Picks:
    run = grammar(r"\b(1st|last) (\d\d?)\b").search(utterance.text)
    if run and utterance.holds_only([run.span()]) and 1 < (count := int(run[2])) <= len(options):
        return tuple(range(len(options))[slice(count) if run[1] == "1st" else slice(-count, None)])
    found = grammar(rf"\b{_ALL}\b(?: ?,? ?(?:but not|but|except(?: for)?|apart from|other than) (?P<but>.+))?").search(
        utterance.text
    )
    if not found or not utterance.holds_only([found.span()]) or ("both" in found[0] and len(options) != 2):
        return ()
    left_out = (
        list(_parts(replace(utterance, typed=utterance.typed[found.start("but") :]), options)) if found["but"] else []
    )
    if not all(part.sure for part in left_out):
        return ()
    return tuple(pick for pick in range(len(options)) if all(pick not in part.readings for part in left_out))


def _parts(utterance: Utterance, options: tuple[Names, ...]) -> Iterator[Mention[int]]:
    """One mention for each thing listed. Where labels are named in full, chatter around them is passed over."""
    whole = _described(0, len(utterance.folded), utterance, options)
    if whole and whole.sure and not grammar(_SEPARATOR).search(utterance.folded.replace(" and ", " ")):
        yield whole
        return
    named = [found for found in find_options(utterance, options) if _is_meant(found, utterance)]
    yield from named
    text = utterance.without(found.span for found in named)
    edges = [0, *(edge for found in grammar(_SEPARATOR).finditer(text) for edge in found.span()), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if "|" not in text[start:end] and (described := _described(start, end, utterance, options)):
            is_chatter = named and not described.readings and len(text[start:end].split()) > 2
            if not is_chatter:
                yield described


def _is_meant(found: Mention[int], utterance: Utterance) -> bool:
    """A label that is an everyday word counts only alone, and the "a" of "a big one" is no option A."""
    is_a_word = utterance.quote(*found.span) in ("a", "i", "I")
    return found.needs == "nothing" or (not is_a_word and utterance.holds_only([found.span]))


def _described(start: int, end: int, utterance: Utterance, options: tuple[Names, ...]) -> Mention[int] | None:
    index = _index(options)
    said = WORD.findall(utterance.folded[start:end])
    if picks := index.by_name.get(" ".join(said)):
        return Mention(start, end, picks)
    words = [word for word in said if word not in FILLER] or [word for word in said if said == ["one"]]
    if not words or len(words) > _LONGEST_DESCRIPTION:
        return Mention(start, end, ()) if words else None
    counted = words_of(replace(utterance, typed=" ".join(words)).text)
    picks = index.by_name.get(counted) or _by_place(counted, index)
    # Every word must fit, or "the red shirt" would pick the blue shirt.
    for fits in (_is_in, _is_nearly_in):
        if fitting := tuple(at for at, known in enumerate(index.words) if all(fits(word, known) for word in words)):
            # "Gren" is Green, though it is also nearly a word of Dark green.
            in_full = tuple(at for at in fitting if len(index.words[at]) == len(words))
            return Mention(start, end, tuple(dict.fromkeys(picks + (in_full or fitting))), interpreted=True)
    return Mention(start, end, picks, interpreted=True)


def _by_place(words: str, index: _Index) -> Picks:
    count = len(index.words)
    places = {"last": count, "bottom": count, "top": 1, "2nd last": count - 1, "penultimate": count - 1}
    places |= {"former": 1, "latter": 2} if count == 2 else {"middle": (count + 1) // 2} if count % 2 else {}
    found = grammar(_PLACE).fullmatch(words)
    # Among sizes 8, 10 and 12, "2" is a size that is not on offer.
    if found and (found[2] or not any(map(str.isdigit, index.by_name))):
        places[words] = int(found[1])
    return (places[words] - 1,) if 0 < places.get(words, 0) <= count else ()


def _is_in(word: str, known: frozenset[str]) -> bool:
    return word in known or f"{word}s" in known or word.removesuffix("s") in known


def _is_nearly_in(word: str, known: frozenset[str]) -> bool:
    return _is_in(word, known) or (word.isalpha() and any(is_typo(word, other) for other in known))


def is_typo(word: str, meant: str) -> bool:
    """In a short word, one changed letter makes another word, so only a swapped, lost or doubled one counts."""
    length = max(len(word), len(meant))
    if length < 4 or word[0] != meant[0] or (length < 6 and len(word) == len(meant) and sorted(word) != sorted(meant)):
        return False
    allowed = 1 if length < 9 else 2
    return OSA.distance(word, meant, score_cutoff=allowed) <= allowed


def _trimmed(text: str) -> str:
    return fold(text).strip().rstrip(".!")


@lru_cache(maxsize=256)
def _spellings(options: tuple[Names, ...]) -> list[tuple[Callable[[str], str], dict[str, Picks]]]:
    """Ever looser ways to spell a name, each with the options so named. A label wins over a value."""
    plains: tuple[Callable[[str], str], ...] = (str.strip, _trimmed, words_of)
    labels, values = [names[:1] for names in options], [names[1:] for names in options]
    return [(plain, _by_name(values, plain) | _by_name(labels, plain)) for plain in plains]


def _by_name(options: list[Names], plain: Callable[[str], str]) -> dict[str, Picks]:
    by_name: dict[str, Picks] = {}
    for at, names in enumerate(options):
        for name in set(map(plain, names)):
            by_name[name] = (*by_name.get(name, ()), at)
    return by_name


@lru_cache(maxsize=256)
def _index(options: tuple[Names, ...]) -> _Index:
    # A value such as "2" or "std" is for APIs, and counts only as the whole message.
    spoken = [(label, *(one for one in values if len(one) > 3 and not one.isdigit())) for label, *values in options]
    by_name = _by_name(spoken, words_of)
    words = tuple(frozenset(words_of(names[0]).split()) for names in options)
    return _Index(by_name, words, max((name.count(" ") + 1 for name in by_name), default=0))
