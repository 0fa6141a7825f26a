"""A message read as a reply to what the conversation waits for, with no router and no model."""

from dataclasses import replace

from msgspec import Struct

from deskhand.desk.field import Field
from deskhand.engine.commands import AskForPerson, Cancel, Change, Command, Confirm, Thank, Why
from deskhand.engine.expectation import Expectation
from deskhand.understanding.bounds import lean_of
from deskhand.understanding.free_text import free_text_reply, named_texts
from deskhand.understanding.naming import Names
from deskhand.understanding.picks import exact_pick, loose_pick, takes_yes_or_no
from deskhand.understanding.placing import Placed, as_command, place_values
from deskhand.understanding.repairs import (
    CHANGING,
    is_correction,
    is_worded_as_a_request,
    likely_repair,
    plain_repair,
    repair_within,
    says_to_hold,
    wishes_to_change,
)
from deskhand.understanding.values.boolean import read_yes_or_no, starts_with_yes
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.reader import find_values
from deskhand.understanding.values.text import is_free_text
from deskhand.understanding.values.utterance import FILLER, Utterance, words_of

_SHORT = 4
_OBJECTION = r"\b(?:i said|i meant|should be|it'?s (?!ok|fine|all ?right|too|not|no\b))"


class Reply(Struct, frozen=True):
    """`settled` means that the message is not also worth reading as a request."""

    commands: tuple[Command, ...] = ()
    settled: bool = True


def read_reply(expectation: Expectation, utterance: Utterance) -> Reply:
    field = expectation.fields.get(expectation.asked or "")
    if exact := (field and _lone_answer(expectation, field, utterance)) or exact_pick(expectation, field, utterance):
        return Reply((exact,))
    pick = loose_pick(expectation, field, utterance)
    if repair := plain_repair(utterance):
        if repair == Cancel() and (pick or _cancelling_is_the_question(expectation, utterance)):
            # It may mean this request or the thing asked about, so only a yes settles it.
            agrees = takes_yes_or_no(expectation) and starts_with_yes(utterance)
            return Reply((Confirm(True),) if agrees else ())
        return Reply((repair,))
    takes_any_words = field and expectation.question == "field" and is_free_text(field)
    if field and takes_any_words and (text := free_text_reply(expectation, field, utterance)) is not None:
        return Reply(text)
    said = read_yes_or_no(utterance, expectation.question_text)
    answers_yes_or_no = said is not None and takes_yes_or_no(expectation)
    if not pick and (repair := likely_repair(utterance)) and not (repair == Thank() and answers_yes_or_no):
        return Reply((repair,))
    placed = place_values(expectation, utterance)
    if commands := _answers(expectation, pick, placed, utterance):
        few_words = placed.bare or (pick is not None and _new_words(expectation, utterance) <= 1)
        is_a_request = expectation.procedure is None or is_worded_as_a_request(utterance)
        return Reply(commands, settled=few_words or not is_a_request)
    return _without_answers(expectation, placed, said, utterance)


def _lone_answer(expectation: Expectation, field: Field, utterance: Utterance) -> Command | None:
    """Most replies are one word that is the value asked for, and then nothing else needs looking for."""
    name, is_picked = expectation.asked or "", field.type in ("choice", "boolean")
    if expectation.question != "field" or is_picked or name in expectation.answers or " " in utterance.typed:
        return None
    match find_values(field, utterance, lean_of(field, expectation)):
        case [only] if only.span == (0, len(utterance.typed)) and only.sure and only.needs != "name":
            return as_command(name, only, utterance)
    return None


def _cancelling_is_the_question(expectation: Expectation, utterance: Utterance) -> bool:
    asks = takes_yes_or_no(expectation) and "cancel" in expectation.question_text.lower()
    return asks and bool(grammar(r"(?!no\b|cancel$).*\bcancel\b(?!.*request)").match(utterance.words))


def _answers(
    expectation: Expectation, pick: Command | None, placed: Placed, utterance: Utterance
) -> tuple[Command, ...]:
    values = [*placed.answers, *named_texts(expectation, utterance)]
    corrects = any(value.field in expectation.answers for value in values) and is_correction(utterance)
    commands: list[Command] = [*values]
    if pick and not corrects:
        # Words that picked an option are not also another field's value.
        asked, given = expectation.asked, expectation.answers
        others = [value for value in values if asked and value.field != asked and value.field not in given]
        commands = [pick, *(others if _new_words(expectation, utterance) else ())]
    if commands and repair_within(utterance) == AskForPerson():
        commands.append(AskForPerson())
    return tuple(commands)


def _without_answers(expectation: Expectation, placed: Placed, said: bool | None, utterance: Utterance) -> Reply:
    short = len(utterance.words.split()) <= _SHORT and bool(utterance.folded)
    if said and (placed.stray or placed.refused or _redirects(expectation, utterance)):
        said = None
    if said and (takes_yes_or_no(expectation) or (short and expectation.question == "offer")):
        return Reply((Confirm(True),))
    if within := repair_within(utterance):
        may_be_a_request = within == Cancel() or expectation.procedure is None or is_worded_as_a_request(utterance)
        return Reply(
            (within,),
            settled=within == AskForPerson()
            or (within == Why() and bool(expectation.question))
            or not may_be_a_request,
        )
    if expectation.procedure and (change := _change(expectation, placed, said, utterance)):
        return change
    if said is False and (takes_yes_or_no(expectation) or (short and expectation.question == "options")):
        return Reply((Confirm(False),), settled=short or not is_worded_as_a_request(utterance))
    if (
        said is not None
        and short
        and expectation.question in (None, "rating")
        and not _new_words(expectation, utterance) > 1
    ):
        return Reply((Thank(),))
    return Reply(settled=(short and placed.stray) or not utterance.typed.strip())


def _change(expectation: Expectation, placed: Placed, said: bool | None, utterance: Utterance) -> Reply | None:
    """A wish to stop or correct something, with no new value."""
    if len(placed.refused) == 1:
        return Reply((Change(placed.refused[0]),))
    confirming, wishes = expectation.question in ("confirm", "check"), wishes_to_change(utterance)
    names = Names(expectation.fields, utterance)
    named = [name for name in names.anywhere() if name in expectation.answers]
    if wishes and len(named) == 1:
        about = [*names.spans, *(found.span() for found in grammar(CHANGING).finditer(utterance.text))]
        return Reply((Change(named[0]),), settled=confirming or utterance.holds_only(about))
    holds = says_to_hold(utterance)
    doubts = holds or said is False or is_correction(utterance) or (placed.stray and bool(named))
    if expectation.question is None and doubts:
        return Reply((Change(),), settled=holds or not is_worded_as_a_request(utterance))
    hedged = (
        said is None and starts_with_yes(utterance) and (is_correction(utterance) or _redirects(expectation, utterance))
    )
    # "That's wrong" and "no, it's the other one" refuse a detail, not the request.
    objects = (
        said is False and bool(expectation.answers) and (wishes or bool(grammar(_OBJECTION).search(utterance.words)))
    )
    if confirming and (
        hedged or objects or placed.stray or (said is None and (wishes or holds)) or "change" in utterance.words
    ):
        return Reply((Change(),), settled=hedged or not is_worded_as_a_request(utterance))
    return None


def _redirects(expectation: Expectation, utterance: Utterance) -> bool:
    """In "yes, send it to the office", new text may be meant for an answer that has no shape to be found by."""
    fields = (expectation.fields[name] for name in expectation.answers if name in expectation.fields)
    if not any(is_free_text(field) or field.type == "data" for field in fields):
        return False
    tail = grammar(r"\b(?:to|at|with|for|on|in|it's|is|\d+)\b.*").search(utterance.words)
    return tail is not None and _new_words(expectation, replace(utterance, typed=tail[0])) > 0


def _new_words(expectation: Expectation, utterance: Utterance) -> int:
    """How many words of substance are neither in the question nor on its buttons."""
    given = (str(value) for value in expectation.answers.values())
    known = set(words_of(" ".join((expectation.question_text, *expectation.options, *given))).split())
    known.update(utterance.text[start:end] for start, end in Names(expectation.fields, utterance).spans)
    return len(set(utterance.words.split()) - known - FILLER - {"correct", "all", "now"})
