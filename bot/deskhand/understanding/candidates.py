"""The values that a message puts forward for each field, less those that it takes back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from deskhand.desk.data import Json
from deskhand.desk.field import Field
from deskhand.engine.expectation import Expectation
from deskhand.understanding.bounds import halves_named, in_bounds, lean_of
from deskhand.understanding.counting import counted_by
from deskhand.understanding.values.choice import NEGATION
from deskhand.understanding.values.mention import Mention, either, grammar
from deskhand.understanding.values.reader import find_values
from deskhand.understanding.values.utterance import Utterance

# Past these, a message is a list or a log, and no value in it is plainly an answer.
MOST_VALUES = 40
MOST_RUNS_OF_DIGITS = 100

_REFUSED_BEFORE = (
    rf"(?:{NEGATION}|no longer)"
    r"(?: (?:on|at|for|in|the|an?|be|been|do|want|need|like|make it|really|say|said|mean|it|use|have|access to"
    r"|free|available|come|sure|know|attend|travel|log ?in|sign ?in))*"
    # Neither "how are you today" nor "I'm calling today" gives a day.
    r"|(?:how are you(?: doing)?|(?:i'm|i am) (?:calling|writing|ringing))"
    # "I'll let you know tomorrow" is when the answer will come.
    r"|(?:i|we)(?:'ll| will| can)? (?:tell you|let you know|get back to you|call (?:you )?back)(?: (?:on|in|by|at))?"
)
_REFUSED_AFTER = (
    r"(?:is|was|'s) (?:not|wrong|incorrect|no good|a typo|a mistake|my old"
    r"|too (?:late|early|soon|much|many|\w+ive)|out\b(?! of))"
    r"|can'?t (?:make it|come)|no good|isn't|wasn't|(?:does|wo|did)n'?t (?:work|suit)"
)
_BOUND = r"(?:over|under|above|below|than|at least|at most|up to|before|after)(?: the)?"
_SECOND_THOUGHT = r"[,.;-]* ?(?:(?:no|sorry|oops|wait|actually|i meant?|make (?:it|that)|or rather|it's)[,.;-]* ?)+"


@dataclass(frozen=True, slots=True)
class Candidate:
    field: str
    mention: Mention[Json]


@dataclass(frozen=True, slots=True)
class Candidates:
    """`refused` are the values that the message says are wrong, as 12 is in "not 12, 14"."""

    offered: tuple[Candidate, ...]
    refused: tuple[Candidate, ...]


_NONE = Candidates((), ())


def find_candidates(expectation: Expectation, utterance: Utterance) -> Candidates:
    if not expectation.fields or len(grammar(r"\d+").findall(utterance.text)) > MOST_RUNS_OF_DIGITS:
        return _NONE
    found = [
        Candidate(name, mention)
        for name, field in expectation.fields.items()
        for mention in counted_by(name, field, utterance, find_values(field, utterance, lean_of(field, expectation)))
    ]
    if not found or len({one.mention.span for one in found}) > MOST_VALUES:
        return _NONE
    plain = {one.mention.span for one in found if one.mention.needs == "nothing"}
    found = [one for one in found if not _is_part_of_another(one, plain, expectation)]
    wrong = {one.mention.span for one in found if _is_refused(one, expectation, utterance)}
    refused = [one for one in found if one.mention.span in wrong]
    offered = []
    for name in dict.fromkeys(one.field for one in found):
        field = expectation.fields[name]
        own = [_shown_if_a_bound(one.mention, utterance) for one in found if one.field == name]
        own = [one for one in own if one.span not in wrong]
        offered += [Candidate(name, _likeliest(field, one, expectation)) for one in _merged(field, own, utterance)]
    return Candidates(tuple(sorted(offered, key=lambda one: one.mention.start)), tuple(refused))


def _shown_if_a_bound(mention: Mention[Json], utterance: Utterance) -> Mention[Json]:
    """For "after 6pm" or "over 100" the bound itself is only a guess at the value."""
    is_a_bound = mention.start and utterance.before(mention.start, _BOUND)
    return replace(mention, interpreted=True) if is_a_bound else mention


def _is_part_of_another(candidate: Candidate, plain: set[tuple[int, int]], expectation: Expectation) -> bool:
    mention = candidate.mention
    if candidate.field == expectation.asked and mention.needs == "nothing":
        return False
    around = [span for span in plain if span[0] <= mention.start and mention.end <= span[1]]
    return any(
        span != mention.span or (mention.needs != "nothing" and candidate.field != expectation.asked) for span in around
    )


def _is_refused(candidate: Candidate, expectation: Expectation, utterance: Utterance) -> bool:
    start, end = candidate.mention.span
    if utterance.before(start, _REFUSED_BEFORE) or utterance.after(end, _REFUSED_AFTER):
        return True
    if expectation.fields[candidate.field].many and utterance.before(start, "no"):
        return True
    if expectation.answers.get(candidate.field) in candidate.mention.readings and utterance.before(start, r"not \w+"):
        return True
    return bool(
        utterance.before(start, r"(?:chang|mov|switch|updat|correct)\w*(?: \w+){0,4} from")
        and utterance.after(end, r"(?:[^\W\d]+ )?to")
    )


def _merged(field: Field, mentions: list[Mention[Json]], utterance: Utterance) -> Iterator[Mention[Json]]:
    """Join "12 or 13" into one doubt, "12, sorry, 13" into one value and "red and blue" into one selection."""
    while mentions:
        mention, *mentions = mentions
        while mentions:
            following = mentions[0]
            gap = mention.end, following.start
            if utterance.joins(*gap, _SECOND_THOUGHT):
                mention = replace(following, start=mention.start, interpreted=True)
            elif field.many and utterance.joins(*gap, r",? ?(?:and|&|plus)?") and mention.sure and following.sure:
                both = mention.readings + following.readings
                picks = [pick for some in both if isinstance(some, list) for pick in some]
                mention = replace(mention, end=following.end, readings=(field.accept(picks),))
            elif utterance.joins(*gap, _alternatives(field, mention, utterance)):
                mention = either(mention, following)
            else:
                break
            mentions = mentions[1:]
        yield mention


def _alternatives(field: Field, first: Mention[Json], utterance: Utterance) -> str:
    either_of = r",? ?(?:or(?: maybe| perhaps)?|maybe)"
    if field.type not in ("integer", "number"):
        return either_of
    return rf"{either_of}|to|(?<!\s)-" + ("|and" if utterance.before(first.start, "between") else "")


def _likeliest(field: Field, mention: Mention[Json], expectation: Expectation) -> Mention[Json]:
    """Opening hours, or a question about dinner, settle whether "at 7" is morning or evening."""
    if len(mention.readings) == 1 or field.type not in ("date", "time", "datetime"):
        return mention
    possible = tuple(reading for reading in mention.readings if in_bounds(field, reading, expectation))
    if field.type == "time" and not field.range and len(halves := halves_named(expectation.question_text)) == 1:
        possible = tuple(reading for reading in possible if (str(reading) >= "12") in halves) or possible
    return replace(mention, readings=possible, interpreted=True) if possible else mention
