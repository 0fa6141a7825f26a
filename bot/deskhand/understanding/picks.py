"""A message read as a pick among the buttons of the open question."""

from dataclasses import replace
from functools import lru_cache

from deskhand.desk.desk import Desk
from deskhand.desk.field import Field
from deskhand.engine.commands import AskForPerson, Choose, Command, Confirm, DontKnow
from deskhand.engine.expectation import Expectation
from deskhand.errors import DeskhandError
from deskhand.messages.text import plain
from deskhand.understanding.placing import as_command
from deskhand.understanding.values.boolean import read_yes_or_no, shows_doubt
from deskhand.understanding.values.choice import exact_option, pick_options
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.reader import names_of, read_whole
from deskhand.understanding.values.utterance import Utterance

_OWN_BUTTONS: dict[str, Command] = {
    "yes": Confirm(True),
    "no": Confirm(False),
    "skip": DontKnow(),
    "person": AskForPerson(),
}
_RATING = (
    r"(?:(?:i'd |i would )?(?:give|say|rate) (?:you |it )?(?:an? )?)?"
    r"([1-5])(?: ?(?:stars?|/ ?5|out of 5))?(?:[,.!]* (?:thanks|thank you))? ?[.!]*"
)
_HALF_OF_THE_DAY = r"(?:in the |at )?(?:(a ?m|morning)|p ?m|afternoon|evening|night)(?: please)?"


def takes_yes_or_no(expectation: Expectation) -> bool:
    if expectation.question == "reading":
        return _worded(expectation, "no") in expectation.options
    return expectation.question in ("confirm", "check", "go_back", "person")


def exact_pick(expectation: Expectation, field: Field | None, utterance: Utterance) -> Command | None:
    """An option's own label or value, or the desk's own word for a button. It wins over what else it may mean."""
    if not utterance.folded or (takes_yes_or_no(expectation) and shows_doubt(utterance)):
        return None
    if field and expectation.question == "field" and exact_option(utterance.typed, names_of(field)) is not None:
        return loose_pick(expectation, field, utterance)
    picked = exact_option(utterance.typed, tuple(zip(expectation.options)))
    if picked is not None and expectation.question in ("options", "choose", "rating"):
        return Choose((picked,))
    keys = tuple(_OWN_BUTTONS) if takes_yes_or_no(expectation) else ("skip", "person")
    if (own := exact_option(utterance.typed, tuple((_worded(expectation, key),) for key in keys))) is not None:
        return _OWN_BUTTONS[keys[own]]
    return None if picked is None else Choose((picked,))


def loose_pick(expectation: Expectation, field: Field | None, utterance: Utterance) -> Command | None:
    """An option by its place, by some of its words, or inside a sentence."""
    match expectation.question:
        case "field" if field and field.type in ("choice", "boolean"):
            whole = read_whole(field, utterance, expectation.question_text)
            return as_command(expectation.asked or "", whole, utterance) if whole else None
        case "rating":
            stars = grammar(_RATING).fullmatch(utterance.text.strip())
            return Choose((expectation.options.index(stars[1]),)) if stars and stars[1] in expectation.options else None
        case "reading" if field and not takes_yes_or_no(expectation):
            return _reading(expectation, field, utterance)
        case "options" | "choose" | "offer":
            return _option(expectation, utterance, many=bool(field and field.many)) or _agreeing(expectation, utterance)
    return None


def _option(expectation: Expectation, utterance: Utterance, *, many: bool = False) -> Choose | None:
    # "The last one" and "all" do not mean the bot's own buttons, which come after the options.
    own = {_worded(expectation, key) for key in ("skip", "done", "person")}
    labels = list(expectation.options)
    while labels and labels[-1] in own and expectation.question != "choose":
        labels.pop()
    picked = pick_options(utterance, tuple((label,) for label in labels), many=many)
    return Choose(picked.readings[0]) if picked and picked.sure else None


def _agreeing(expectation: Expectation, utterance: Utterance) -> Choose | None:
    """A "yeah" picks the one button that says yes, such as "Yes, send it"."""
    said = read_yes_or_no(utterance, expectation.question_text)
    if said is None:
        return None
    opening = (replace(utterance, typed=label.partition(",")[0]) for label in expectation.options)
    picks = tuple(at for at, label in enumerate(opening) if read_yes_or_no(label) is said)
    return Choose(picks) if len(picks) == 1 else None


def _reading(expectation: Expectation, field: Field, utterance: Utterance) -> Choose | None:
    """A value here is a new answer, not a place in the list. A bare "pm" picks between 07:00 and 19:00."""
    if half := grammar(_HALF_OF_THE_DAY).fullmatch(utterance.words):
        hours = [grammar(r"(\d\d):\d\d").search(label) for label in expectation.options]
        picks = tuple(at for at, hour in enumerate(hours) if hour and (int(hour[1]) < 12) == bool(half[1]))
        return Choose(picks) if len(picks) == 1 else None
    is_a_value = any(map(str.isdigit, utterance.folded)) or utterance.text.strip().isdigit()
    return None if is_a_value and field.type != "choice" else _option(expectation, utterance)


def _worded(expectation: Expectation, key: str) -> str:
    return _label(expectation.desk, expectation.locale, key)


@lru_cache(maxsize=1024)
def _label(desk: Desk, locale: str, key: str) -> str:
    try:
        return plain(desk.wording(key, locale).text({}))
    except DeskhandError:
        return ""
