"""Which value of a message belongs to which field."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise, permutations

from deskhand.desk.data import Json
from deskhand.engine.commands import Answer, Unsure
from deskhand.engine.expectation import Expectation
from deskhand.understanding.bounds import in_bounds, lean_of
from deskhand.understanding.candidates import Candidate, Candidates, find_candidates
from deskhand.understanding.naming import Names, Naming
from deskhand.understanding.repairs import CHANGING, is_correction, wishes_to_change
from deskhand.understanding.values.boolean import starts_with_yes
from deskhand.understanding.values.calendar import tells_of_the_past
from deskhand.understanding.values.date import UNTIL
from deskhand.understanding.values.mention import Mention, either, grammar
from deskhand.understanding.values.number import CURRENCY
from deskhand.understanding.values.utterance import Utterance

_MOST_PERMUTED = 4
_TEMPORAL = ("date", "time", "datetime")
_NUMERIC = ("integer", "number")
_SELF_EVIDENT = ("text", "email", "phone", "url")
_ADDED = r"(?:[^\W\d]+,? )?(?:and|plus|\+)"
_CHANGED_TO = r"(?:chang|mov|switch|updat)\w+(?: \S+){0,9} to(?: the| just)?"
_MARKERS = rf"\b(?:{CHANGING}|instead|not|rather|but|us|move)\b"
_LENGTH_OF_TIME = r"(second|sec|minute|min|hour|hr|day|week|month|year|yr|time)s?"


@dataclass(frozen=True, slots=True)
class Placed:
    """`bare` means that the message holds nothing but values and their names.

    `stray` means that a value was left over, and `refused` lists the fields whose answer the message calls wrong.
    """

    answers: tuple[Answer | Unsure, ...]
    bare: bool
    stray: bool
    refused: tuple[str, ...]


_NOTHING = Placed((), bare=False, stray=False, refused=())


def place_values(expectation: Expectation, utterance: Utterance) -> Placed:
    found = find_candidates(expectation, utterance)
    return _Placing(expectation, utterance, found).placed() if found.offered or found.refused else _NOTHING


def as_command(field: str, mention: Mention[Json], utterance: Utterance) -> Answer | Unsure:
    quote = utterance.quote(*mention.span)
    if mention.sure:
        return Answer(field, mention.readings[0], quote, mention.interpreted)
    return Unsure(field, mention.readings, quote)


class _Placing:
    """Places values from the best evidence to the worst. Each one placed takes its words out of play."""

    def __init__(self, expectation: Expectation, utterance: Utterance, found: Candidates) -> None:
        self.expectation, self.utterance, self.fields = expectation, utterance, expectation.fields
        self.free = list(found.offered)
        self.spans = [one.mention.span for one in (*found.offered, *found.refused) if one.mention.needs != "name"]
        self.refused = [one.field for one in found.refused if self._is_held(one)]
        self.taken: dict[str, Mention[Json]] = {}
        self.passed_over: list[Candidate] = []

    @cached_property
    def names(self) -> Names:
        return Names(self.fields, self.utterance, self.spans)

    def placed(self) -> Placed:
        if self.free:
            self._place_named()
            self.free = [one for one in self.free if one.mention.needs != "name" or self._stands_alone(one)]
            self._place_replacement()
            self._place_correction()
            self._place_in_step()
            self._place_from_to()
            self._place_unasked()
        answers = (
            as_command(name, mention, self.utterance)
            for name, mention in sorted(self.taken.items(), key=lambda item: item[1].start)
            if not (mention.sure and self._is_held(Candidate(name, mention)))
        )
        left = [*self.free, *self.passed_over]
        repeated = [one.mention for one in left if self._is_held(one)]
        stray = any(not any(map(one.mention.overlaps, repeated)) for one in left)
        return Placed(tuple(answers), bool(self.taken) and self._is_all_there_is(), stray, tuple(self.refused))

    def _place_named(self) -> None:
        """In "level 12 points 1500", "level" can only name 12, which leaves "points" to 1500."""
        links = [(one, naming) for one in self.free for naming in self.names.beside(one.field, *one.mention.span)]
        links = [link for link in links if not any(self._outranks(other, link) for other in links)]
        links = [link for link in links if self._is_in_view(link[0])]
        while link := next((link for link in links if _is_forced(link, links)), None):
            one, naming = link
            if one.field not in self.expectation.answers or self._means_to_correct(one):
                self._take(one)
            else:
                self.free = [other for other in self.free if not other.mention.overlaps(one.mention)]
                self.passed_over.append(one)
            links = [
                other for other in links if other[1].at != naming.at and not other[0].mention.overlaps(one.mention)
            ]
        # A value that is named as something else is no answer to the question.
        for one, _ in links:
            named = {other.field for other, _ in links if other.mention.overlaps(one.mention)}
            self.free = [
                other for other in self.free if other.field in named or not other.mention.overlaps(one.mention)
            ]

    def _means_to_correct(self, candidate: Candidate) -> bool:
        """In "my friend is on level 3", the level is only mentioned."""
        return candidate.field in self.refused or is_correction(self.utterance) or self._is_all_there_is()

    @staticmethod
    def _outranks(link: tuple[Candidate, Naming], other: tuple[Candidate, Naming]) -> bool:
        return (
            link[0].mention.span == other[0].mention.span
            and link[1].at == other[1].at
            and link[1].words > other[1].words
        )

    def _place_replacement(self) -> None:
        """In "not 12, 14", 14 belongs to whichever field holds 12."""
        if len(self.refused) == 1:
            for one in self._free_for(self.refused[0]):
                self._take(one)

    def _place_correction(self) -> None:
        """A bare "actually 14" is about the last answer sooner than about the open question."""
        if len({one.mention.span for one in self.free}) != 1 or self.taken or not is_correction(self.utterance):
            return
        fitting = {one.field: one for one in self.free if self._fits(one)}
        earlier = [name for name in reversed(list(self.expectation.answers)) if name in fitting]
        asked = self.expectation.asked in fitting
        if (
            not earlier
            or self._is_held(fitting[earlier[0]])
            or (asked and earlier[0] != list(self.expectation.answers)[-1])
        ):
            return
        # A bare number is a count sooner than an hour.
        counts = (name for name in earlier if self.fields[name].type != "time" or self._is_plain(fitting[name]))
        one = fitting[next(counts, earlier[0])]
        unmistakable = self.fields[one.field].type in _SELF_EVIDENT or wishes_to_change(self.utterance)
        if (one.mention.needs == "nothing" and unmistakable) or self._is_all_there_is():
            self._take(one, doubtful=asked or len(earlier) > 1)

    def _place_in_step(self) -> None:
        asked = self.expectation.asked
        wanted = [name for name in dict.fromkeys((asked, *self.expectation.step_fields)) if name in self.fields]
        for name in filter(None, wanted):
            own = self._free_for(name)
            if name in self.taken or not own:
                continue
            spans = {one.mention.span for one in own}
            rivals = [
                other for other in filter(None, wanted) if other not in self.taken and self._spans_for(other) == spans
            ]
            if len(own) == len(rivals) > 1 and self._share_out(rivals):
                continue
            if name == asked:
                self._answer(own)
            elif len(own) == 1 == len(rivals) and self._is_plain_beside_an_answer(own[0]):
                self._take(own[0])

    def _share_out(self, names: list[str]) -> bool:
        """Several values for as many fields: by their limits, or in order where the order is plain."""
        if len(names) > _MOST_PERMUTED:
            return False
        own = {name: self._free_for(name) for name in names}
        ways = [
            [own[name][at] for name, at in zip(names, order, strict=True)] for order in permutations(range(len(names)))
        ]
        possible = [way for way in ways if all(map(self._fits, way))]
        if len(possible) != 1:
            question = replace(self.utterance, typed=self.expectation.question_text)
            places = [Names(self.fields, question).end_of_name(name) for name in names]
            asked_in_order = None not in places and all(a < b for a, b in pairwise(filter(None, places)))
            if not asked_in_order and not self._is_from_to(ways[0]):
                return False
        for one in possible[0] if len(possible) == 1 else ways[0]:
            self._take(
                replace(one, mention=replace(one.mention, interpreted=one.mention.interpreted or len(possible) > 1))
            )
        return True

    def _answer(self, own: list[Candidate]) -> None:
        """Answer the open question with the values that fit it best."""
        name = own[0].field
        for is_better in (self._is_the_new_value, self._is_money, self._counts_what_is_asked):
            own = list(filter(is_better, own)) or own
        mention = reduce(either, (one.mention for one in own))
        if len(own) == 2 and self.utterance.joins(own[0].mention.end, own[1].mention.start, _ADDED):
            mention = self._with_sum(mention, name)
        for one in own:
            self._take(one)
        doubtful = mention.doubtful or any(map(self._counts_something_else, own))
        self.taken[name] = replace(mention, doubtful=doubtful)

    def _is_the_new_value(self, candidate: Candidate) -> bool:
        return bool(self.utterance.before(candidate.mention.start, _CHANGED_TO))

    def _is_money(self, candidate: Candidate) -> bool:
        marked = grammar(CURRENCY).search(self.utterance.text, *candidate.mention.span)
        return self.fields[candidate.field].type == "number" and bool(marked)

    def _counts_what_is_asked(self, candidate: Candidate) -> bool:
        is_an_hour = self.fields[candidate.field].type in _NUMERIC and self.utterance.before(
            candidate.mention.start, "at"
        )
        return not is_an_hour and not self._counts_something_else(candidate)

    def _with_sum(self, mention: Mention[Json], name: str) -> Mention[Json]:
        """The likeliest reading of "2 adults and 3 children" is 5."""
        counts = [reading for reading in mention.readings if isinstance(reading, int)]
        if self.fields[name].type != "integer" or not counts:
            return mention
        return mention.reading([counts[0] + counts[-1], *counts])

    def _place_from_to(self) -> None:
        """In "from 3 to 7 May", two dates fill the two date fields in order."""
        temporal = [name for name in self.fields if name not in self.expectation.answers and name not in self.taken]
        for kind in _TEMPORAL:
            pair = [name for name in temporal if self.fields[name].type == kind]
            ends = [self._free_for(name) for name in pair]
            if len(pair) == 2 and len(ends[0]) == len(ends[1]) == 2 and self._is_from_to([ends[0][0], ends[1][1]]):
                self._take(ends[0][0])
                self._take(ends[1][1])

    def _place_unasked(self) -> None:
        """Values that nothing asked for or names: those that can only be one field's."""
        for name in [name for name in self.fields if name not in self.taken]:
            own = [one for one in self._free_for(name) if self._is_only_for(one)]
            if name in self.expectation.answers:
                is_lone = len(own) == 1 and not self.taken and not starts_with_yes(self.utterance)
                if is_lone and self._is_all_there_is() and self._fits(own[0]):
                    self._take(own[0], doubtful=own[0].mention.needs != "nothing" and not self._is_held(own[0]))
                elif len(own) == 1 and self.taken and self._corrects_beside_an_answer(own[0]):
                    self._take(own[0], doubtful=not self._is_all_there_is())
            else:
                for one in filter(self._is_in_view, filter(self._is_plain, own)):
                    self._take(one)

    def _corrects_beside_an_answer(self, candidate: Candidate) -> bool:
        """As 9pm does in "4 of us, and make it 9pm"."""
        is_new = not self._is_held(candidate) and self._fits(candidate)
        return is_new and candidate.mention.needs == "nothing" and is_correction(self.utterance)

    def _take(self, candidate: Candidate, *, doubtful: bool = False) -> None:
        mention = replace(candidate.mention, doubtful=True) if doubtful else candidate.mention
        earlier = self.taken.get(candidate.field)
        self.taken[candidate.field] = either(earlier, mention) if earlier else mention
        self.free = [one for one in self.free if not one.mention.overlaps(mention)]

    def _free_for(self, name: str) -> list[Candidate]:
        own = [one for one in self.free if one.field == name]
        return [one for one in own if self._is_plain(one)] or own

    def _spans_for(self, name: str) -> set[tuple[int, int]]:
        return {one.mention.span for one in self._free_for(name)}

    def _is_plain(self, candidate: Candidate) -> bool:
        match self.fields[candidate.field].type:
            case "time" if self.utterance.before(candidate.mention.start, "at"):
                return True
            case "phone" if not candidate.mention.interpreted:
                return True
        return candidate.mention.needs == "nothing"

    def _is_plain_beside_an_answer(self, candidate: Candidate) -> bool:
        return self._is_plain(candidate) or (bool(self.taken) and self._is_all_there_is())

    def _is_only_for(self, candidate: Candidate) -> bool:
        rivals = (one for one in self.free if one.field != candidate.field and one.mention.overlaps(candidate.mention))
        return not any(self._fits(one) and self._is_plain(one) >= self._is_plain(candidate) for one in rivals)

    def _is_from_to(self, way: list[Candidate]) -> bool:
        link = rf"(?:{UNTIL}|and)(?: the)?"
        is_pair = len(way) == 2 and self.fields[way[0].field].type in _TEMPORAL
        return is_pair and self.utterance.joins(way[0].mention.end, way[1].mention.start, link)

    def _is_held(self, candidate: Candidate) -> bool:
        answers = self.expectation.answers
        return candidate.field in answers and answers[candidate.field] in candidate.mention.readings

    def _fits(self, candidate: Candidate) -> bool:
        field = self.fields[candidate.field]
        return any(in_bounds(field, reading, self.expectation) for reading in candidate.mention.readings)

    def _stands_alone(self, candidate: Candidate) -> bool:
        """A word such as "one" is the answer only where the message says nothing else."""
        start, end = candidate.mention.span
        pronoun = (
            self.utterance.before(start, r"(?<!just\s)(?<!only\s)the|that|this|no")
            and self.utterance.quote(start, end).lower() == "one"
        )
        is_asked = candidate.field == self.expectation.asked and self.fields[candidate.field].type != "boolean"
        return is_asked and not pronoun and self.utterance.holds_only([(start, end)])

    def _is_all_there_is(self) -> bool:
        markers = grammar(_MARKERS).finditer(self.utterance.text)
        spans: Iterable[tuple[int, int]] = (
            *(one.mention.span for one in self.free),
            *(one.span for one in self.taken.values()),
            *(m.span() for m in markers),
        )
        return self.utterance.holds_only([*self.spans, *spans, *self.names.spans])

    def _counts_something_else(self, candidate: Candidate) -> bool:
        """The 3 of "I played for 3 years" is no level."""
        if self.fields[candidate.field].type not in _NUMERIC:
            return False
        unit = self.utterance.after(candidate.mention.end, _LENGTH_OF_TIME)
        question = f"{self.expectation.question_text} {candidate.field}".lower()
        return unit is not None and unit[1] not in question.replace("nights", "days")

    def _is_in_view(self, candidate: Candidate) -> bool:
        """Stories are full of dates: "I can't log in since yesterday" does not give the last login."""
        expectation, name = self.expectation, candidate.field
        if self.fields[name].type not in _TEMPORAL or name in expectation.step_fields or name in expectation.answers:
            return True
        procedure = expectation.desk.procedures.get(expectation.procedure or "")
        topic = f"{procedure.name} {procedure.title}" if procedure else ""
        return self._is_all_there_is() or self.names.says_all_of(name, topic) or self._is_the_only_plan(candidate)

    def _is_the_only_plan(self, candidate: Candidate) -> bool:
        """A day still to come is no part of a story, so it is for the one field that could take it."""
        field, today = self.fields[candidate.field], self.expectation.now.date().isoformat()
        alone = sum(other.type == field.type for other in self.fields.values()) == 1
        looks_back = "past" in (field.prefer, lean_of(field, self.expectation)) or tells_of_the_past(
            self.utterance.text
        )
        firsts = (one["min"] if isinstance(one, dict) else one for one in candidate.mention.readings)
        return alone and not looks_back and (field.type == "time" or all(str(first) >= today for first in firsts))


def _is_forced(link: tuple[Candidate, Naming], links: list[tuple[Candidate, Naming]]) -> bool:
    """The name stands beside nothing else, and names one field."""
    return all(other == link for other in links if other[1].at == link[1].at)
