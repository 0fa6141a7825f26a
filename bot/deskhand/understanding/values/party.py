"""Numbers of people: "me and my wife", "2 adults and a child", "five of us"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from deskhand.understanding.values.mention import Mention, Needs, grammar, longest
from deskhand.understanding.values.utterance import Utterance, remembered

Who = Literal["people", "adults", "children"]

ANYONE = r"people|persons?|ppl|pax|guests?|attendees?|travell?ers?|passengers?|diners?|participants?|visitors?"
CHILD = r"child(?:ren)?|kids?|bab(?:y|ies)|infants?|toddlers?|teen(?:ager)?s?"
ADULT = r"adults?|grown[-\s]?ups?"
_YOUNG = rf"(?:grand)?(?:{CHILD}|sons?|daughters?)|boys?|girls?|twins"
_COMPANION = (
    r"wife|husband|gf|bf|partner|spouse|fianc[eé]e?|other half|date|boss"
    r"|(?:grand)?(?:m[ou]m|mother|dad|father|pa|ma)"
    r"|(?:(?:girl|boy)?friend|colleague|co-?worker|mate|client|sister|brother|sibling|cousin|aunt|uncle|niece|nephew"
    r"|(?:grand)?parent|other|relative)s?|family|team"
)
_STRANGER = rf"{ANYONE}|{ADULT}|seniors?|students?|(?:wo)?m[ae]n|lad(?:y|ies)|couples?"
_SPEAKER = r"me|myself|i(?!'| (?:have|want|need|am|will|would|was|can|think|booked)\b)|i(?<=and\si)"
_HOW_MANY = r"(?:(?:my|our|his|her|their) )?(?P<count>\d{1,3}|an?|my|our|his|her|their|some|a few|the)"
_ADJECTIVE = r"(?!(?:and|or|for|with|of|plus|is|are)\b)[a-z]+"
_MEMBER = (
    rf"(?<![\w$€£:/.'-])(?:(?P<speaker>{_SPEAKER})"
    rf"|{_HOW_MANY} (?:{_ADJECTIVE} )??(?P<noun>{_YOUNG}|{_COMPANION}|{_STRANGER})"
    r"|(?:(?<=plus\s)|(?<=\+\s)|(?<=\+))(?P<more>\d\d?)(?! ?[a-z:])"
    r"|(?P<rest>\d\d?)(?= (?:plus|not including|excluding) (?:me|myself)\b))(?![\w'])"
)
_ACCOMPANIED = r"(?:^|(?:i'm|i am|i'll be|i will be)(?: \w+ing)? )with"
_JOINT = r",? ?(?:and|n|&|\+|plus|with|not including|excluding)?"
_LAST_WORD = r"(?= ?(?:$|[,.!?](?!\d)|(?:at|on|in|for|please|to\w+|this|next|under)\b))"
_FOR = rf"\bfor (\d\d?)\b{_LAST_WORD}"
_TOTAL = (
    r"\b(?:(?:party|group|family|table|booth) (?:of|for)|total of|we(?:'re| are)|there(?:'ll| will) be) (\d{1,3})\b"
    rf"{_LAST_WORD}"
    r"|(?<![\w:.])(\d{1,3})(?= (?:of (?:us|them)|(?:in )?total|altogether|including (?:me|myself))\b)"
)
_PHRASES = {
    r"(?:just|only)(?: (?:for|going to be|gonna be))? (?:me|myself)|by myself|for myself|on my own|alone|solo": 1,
    r"^(?:(?:it'?s )?for )?(?:me|myself)\W*$": 1,
    r"both of us|us both|(?<=\ba\s)couple(?= ?(?:$|[,.!?]|(?:please|that|at|on|for|to\w+)\b))": 2,
}
_NO_CHILDREN = rf"\b(?:no|without(?: any)?) (?:{CHILD})\b|\bdon'?t have any\b|\b(?:just|only) adults|\badults only"
_PAIRS = r"couples?|(?:grand)?parents|twins"
_SEVERAL = r"(?<!s)s$|children|people|men$|family|team"


@dataclass(frozen=True, slots=True)
class _Member:
    """`count` is None for "my kids". A companion, such as "3 friends", may come with or without the speaker."""

    start: int
    end: int
    count: int | None
    kind: Literal["speaker", "companion", "child", "anyone"]


@remembered
def find_parties(utterance: Utterance, who: Who) -> list[Mention[int]]:
    """A party that cannot be counted, such as "me and my kids", is a mention with no readings."""
    found = [mention for party in _parties(utterance) if (mention := _counted(party, who, utterance))]
    if who == "children":
        none = grammar(_NO_CHILDREN).finditer(utterance.text)
        return [*found, *(Mention(*words.span(), (0,), True) for words in none)]
    totals = [
        Mention(*total.span(total.lastindex or 0), (int(total[1] or total[2]),))
        for total in (grammar(_TOTAL).finditer(utterance.text) if utterance.has_digits else ())
    ]
    if totals and who == "people":
        # "Six of us: 4 adults and 2 kids" says the sum itself.
        return [*totals, *(one.reading(()) if one.interpreted else one for one in found)]
    if not found and who == "people" and utterance.has_digits:
        found = [Mention(*count.span(1), (int(count[1]),), True) for count in grammar(_FOR).finditer(utterance.text)]
    for phrase, count in _PHRASES.items() if not found else ():
        matches = grammar(r"\b(?:", phrase, r")(?!\w)").finditer(utterance.text)
        found += [Mention(*words.span(), (count,), True, "question") for words in matches]
    return longest(found)


def _parties(utterance: Utterance) -> Iterator[list[_Member]]:
    party: list[_Member] = []
    for member in map(_member, grammar(_MEMBER).finditer(utterance.text)):
        if party and not _goes_on(party[-1], member, utterance):
            yield party
            party = []
        if not party and member.kind != "anyone" and (speaker := utterance.before(member.start, _ACCOMPANIED)):
            party.append(_Member(speaker.start(), member.start, 1, "speaker"))
        party.append(member)
    if party:
        yield party


def _goes_on(last: _Member, member: _Member, utterance: Utterance) -> bool:
    """Commas are often left out of "2 adults 2 kids", but "give me 2 adults" lists no speaker."""
    adjacent = not utterance.text[last.end : member.start].strip()
    is_listed = "speaker" not in (last.kind, member.kind) or not adjacent
    return is_listed and utterance.joins(last.end, member.start, _JOINT)


def _member(found: re.Match[str]) -> _Member:
    if found["speaker"]:
        return _Member(*found.span(), 1, "speaker")
    if not (noun := found["noun"]):
        return _Member(*found.span(), int(found["more"] or found["rest"]), "companion")
    count: int | None
    if found["count"].isdigit():
        count = int(found["count"]) * (2 if noun.startswith("couple") else 1)
    elif grammar(_PAIRS).fullmatch(noun):
        count = 2
    else:
        count = None if re.search(_SEVERAL, noun) else 1
    if grammar(_YOUNG).fullmatch(noun):
        return _Member(*found.span(), count, "child")
    return _Member(*found.span(), count, "companion" if grammar(_COMPANION).fullmatch(noun) else "anyone")


def _counted(party: list[_Member], who: Who, utterance: Utterance) -> Mention[int] | None:
    members = [one for one in party if who == "people" or (one.kind == "child") == (who == "children")]
    if len(party) == 1:
        return _alone(party[0], who, utterance) if members else None
    if not members:
        return None
    counts = [one.count for one in members if one.count is not None]
    kinds = {one.kind for one in party}
    total = sum(counts)
    readings = (total + 1, total) if who != "children" and kinds <= {"companion", "child"} else (total,)
    if who == "people" and utterance.after(party[0].start, rf"\d+ (?:{ANYONE})") and "speaker" not in kinds:
        # In "4 people with 2 kids" they may be among the four.
        readings = (counts[0], total)
    # "My wife and I would like a table" says who is asking, and "for my wife and me" who is coming.
    is_a_sum = (
        "speaker" not in kinds or len(party) > 2 or utterance.before(party[0].start, "for|be|is|it's|of|just|only")
    )
    needs: Needs = "nothing" if is_a_sum else "question"
    return Mention(members[0].start, members[-1].end, readings if len(counts) == len(members) else (), True, needs)


def _alone(member: _Member, who: Who, utterance: Utterance) -> Mention[int] | None:
    digits = grammar(r"\d+").match(utterance.text, member.start)
    if member.kind == "speaker" or member.count is None:
        return None
    if who != "children" and member.kind != "anyone":
        if utterance.before(member.start, "with|bring(?:ing)?|taking|meeting"):
            return Mention(member.start, member.end, (member.count + 1, member.count), True, "question")
        return None
    if not digits:
        is_plain = member.kind == "child" or (member.count == 1 and utterance.after(member.start, "an?"))
        return Mention(member.start, member.end, (member.count,), True, "name") if is_plain else None
    if int(digits[0]) != member.count:
        return Mention(member.start, member.end, (member.count,), True)
    # Of "4 people, 2 of them kids", not all are adults.
    is_mixed = who == "adults" and utterance.after(digits.end(), ANYONE) and grammar(CHILD).search(utterance.text)
    return Mention(*digits.span(), (member.count,), doubtful=bool(is_mixed))
