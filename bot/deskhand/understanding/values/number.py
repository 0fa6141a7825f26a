"""Numbers: "1.500,50", "about 1.5k", "fifteen hundred", "$12"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from deskhand.understanding.values.conventions import Conventions
from deskhand.understanding.values.mention import Mention, Needs, grammar, longest
from deskhand.understanding.values.spelled import PADDING
from deskhand.understanding.values.utterance import Utterance, remembered

_SYMBOL = r"[$€£¥₹]|usd|eur|gbp|chf|cad|aud|inr"
CURRENCY = rf"{_SYMBOL}|dollars?|euros?|pounds?|bucks|quid|rupees|yen|francs?"
_SCALES = {
    **dict.fromkeys(("k", "thousand", "grand", "tsd", "mille"), 10**3),
    **dict.fromkeys(("m", "mn", "mio", "million", "millions", "millionen", "millones"), 10**6),
    **dict.fromkeys(("bn", "billion"), 10**9),
    "dozen": 12,
    "hundred": 100,
    "lakh": 10**5,
    "lakhs": 10**5,
    "crore": 10**7,
    "mil": 10**6,
}
_SCALE = "|".join(sorted(_SCALES.keys() - {"m"}, key=len, reverse=True))
_UNIT = r"ish|x|pts?|pcs?|points?|xp|[kmgt]b|kgs?|g|lbs?|[kcm]m|ml|pp|ppl|pax|days?|yrs?|years?"
_ORDINAL = r"st|nd|rd|th"


def _number(spaced: str) -> str:
    return (
        rf"(?<![\w/@])(?<!\d[.,:'])(?<![^\W\d]-)(?P<sign>(?<![\w-])-|minus |negative )?(?:(?:{_SYMBOL}) ?|x)?"
        rf"(?P<digits>{spaced}|\d++(?:[.,']\d++)*+|(?<![.,])\.\d++)(?P<half> and a half)?"
        rf"(?:(?: ?(?P<scale>{_SCALE})|(?P<mega>m))\b(?:(?<=sand) (?:and )?(?P<tail>\d00)\b)?)?"
        rf"(?:(?P<ordinal>{_ORDINAL})|{_UNIT}| ?(?:{CURRENCY})(?: (?:and )?(?P<cents>\d\d?) ?(?:cents?|pence|p))?)?"
        r"(?![\w@]|[/:]\d)"
    )


_NUMBER = _number(r"\d{1,3}(?:\x20(?=0)\d{3})(?:\x20\d{3})*(?:[.,]\d++)?(?!\d)")
_SPACED_NUMBER = _number(r"\d{1,3}(?:\x20\d{3})++(?:[.,]\d++)?(?!\d)")
_CODE = r"(?<![\w-])\w++(?:-\w++){2,}|\+\d[\d\s().-]{7,20}\d"
_IN_WORDS = rf"\b(?:(?P<half>half (?:of )?an? )|(?:a )?(?P<couple>couple (?:of )?)|a )(?P<scale>{_SCALE})\b"
_ALONE = {"none": 0, "nil": 0, "nothing": 0, "a couple": 2, "a pair": 2, "a single": 1}
_PRONOUN_AFTER = r"of|moment|sec|2nd|minute|more|thing|question|time|day|please"
_COUNTS_ONE = r"for|just|only|is|was|it's|be|than|to|about|and|or|not|have|need|want|book|add|order|with"
_FRACTION = r"\d/\d|and (?:a|\d) (?:quarter|3rd|third)s?"
_NOTES = {"fiver": 5, "tenner": 10, "dollar": 1, "buck": 1, "euro": 1, "pound": 1, "quid": 1}
_NOTE = rf"\ba ({'|'.join(_NOTES)})\b(?! account| card| and)"
_WORD_ALONE = re.compile(rf"\b(?:{'|'.join(_ALONE)})\b")
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}(?:[.,' ]\d{2,3})*[.,' ]\d{3}")
_GROUP_MARK = re.compile(r"\D")
_THREE_DECIMALS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_COINS = r"(?<![\w.,$€£])(?:(?P<whole>\d{1,9})[€$](?P<cents>\d\d)|(?P<pence>\d\d?)[p¢])(?!\w|\.m)"


@remembered
def find_numbers(utterance: Utterance) -> list[Mention[Decimal]]:
    """Every number, those inside dates and times included."""
    written = _written(utterance) if utterance.has_digits else ()
    worded = () if utterance.text.isdecimal() else _worded(utterance)
    return longest([*written, *worded])


def _written(utterance: Utterance) -> list[Mention[Decimal]]:
    text = utterance.without(map(re.Match.span, grammar(_CODE).finditer(utterance.text)))
    pattern = _SPACED_NUMBER if utterance.conventions.groups_with_spaces else _NUMBER
    return [mention for found in grammar(pattern).finditer(text) if (mention := _read(found, utterance)).readings]


def _read(found: re.Match[str], utterance: Utterance) -> Mention[Decimal]:
    readings, as_written = _digits(found["digits"], utterance.conventions)
    scale = _scale(found["scale"] or found["mega"], utterance)
    half = Decimal("0.5") if found["half"] else 0
    extra = int(found["tail"] or 0) + (Decimal(found["cents"]) / 100 if found["cents"] else 0)
    values = [(reading + half) * scale + extra for reading in readings]
    if scale > 1:
        values = [value.normalize() for value in values]
    if found["sign"]:
        values = [-value for value in values]
    mention = Mention(
        *found.span(), tuple(values), not as_written or scale > 1 or bool(extra), _needs(found, utterance)
    )
    return _with_what_follows(mention, utterance) if found.end() < len(utterance.text) else mention


def _with_what_follows(mention: Mention[Decimal], utterance: Utterance) -> Mention[Decimal]:
    values, (start, end) = mention.readings, mention.span
    if utterance.after(end, "cents?|pence"):
        values += tuple(value / 100 for value in values)
    if utterance.after(end, _FRACTION):
        values = ()
    if grammar(CURRENCY).search(utterance.text, start, end) and (cents := utterance.after(end, r"(\d\d) ?[.!]?$")):
        values = tuple(value + Decimal(cents[1]) / 100 for value in values)
        return Mention(start, cents.end(1), values, True, "question", True)
    return Mention(start, end, values, mention.interpreted, mention.needs)


def _scale(word: str | None, utterance: Utterance) -> int:
    if word == "mil" and utterance.conventions.language in ("es", "pt"):
        return 1000
    return _SCALES[word] if word else 1


def _digits(digits: str, conventions: Conventions) -> tuple[list[Decimal], bool]:
    """What the digits mean, and whether that is how the locale writes it."""
    if len(digits) > 60:
        return [], False
    own = "," if conventions.decimal == "," else "."
    for point in (own, "." if own == "," else ","):
        whole, _, fraction = digits.partition(point)
        if _GROUPED.fullmatch(whole) and (not fraction or fraction.isdecimal()):
            plain = _GROUP_MARK.sub("", whole) or "0"
            return [Decimal(f"{plain}.{fraction}" if fraction else plain)], point == own and " " not in digits
    return [], False


def _needs(found: re.Match[str], utterance: Utterance) -> Needs:
    if found["ordinal"]:
        return "name"
    # "One" is more often a pronoun, and in other languages an article.
    if found[0] == "1" and utterance.text[found.end() : found.end() + 1] == PADDING:
        placed = not found.start() or utterance.before(found.start(), _COUNTS_ONE)
        counts = placed and not utterance.after(found.end(), _PRONOUN_AFTER) and utterance.folded[found.start()] == "o"
        return "question" if counts else "name"
    return "question"


def _worded(utterance: Utterance) -> Iterator[Mention[Decimal]]:
    for found in grammar(_IN_WORDS).finditer(utterance.text):
        times = Decimal("0.5") if found["half"] else Decimal(2 if found["couple"] else 1)
        yield Mention(*found.span(), (Decimal(int(times * _SCALES[found["scale"]])),), True, "question")
    for found in grammar(_NOTE).finditer(utterance.text):
        yield Mention(*found.span(), (Decimal(_NOTES[found[1]]),), True, "name")
    for found in grammar(_COINS).finditer(utterance.text) if utterance.has_digits else ():
        amount = Decimal(f"{found['whole'] or 0}.{int(found['cents'] or found['pence']):02}")
        yield Mention(*found.span(), (amount,), True, "question")
    for found in _WORD_ALONE.finditer(utterance.text):
        yield Mention(*found.span(), (Decimal(_ALONE[found[0]]),), True, "name")


def find_integers(utterance: Utterance) -> list[Mention[Decimal]]:
    """Numbers for a field that takes no fraction, where "1.500" can only be meant as 1500."""
    return [_whole(mention, utterance.text[mention.start : mention.end]) for mention in find_numbers(utterance)]


def _whole(mention: Mention[Decimal], written: str) -> Mention[Decimal]:
    if not mention.interpreted and _THREE_DECIMALS.fullmatch(written):
        scaled = (value * 1000 if value.as_tuple().exponent == -3 else value for value in mention.readings)
        readings = tuple(scaled)
        return replace(mention, readings=readings, interpreted=readings != mention.readings)
    return mention
