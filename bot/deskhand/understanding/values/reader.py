"""The values that a message holds for a field, in the form that the field stores."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from deskhand.desk.data import Json
from deskhand.desk.field import Field, InvalidValue
from deskhand.understanding.values.boolean import find_booleans, read_boolean
from deskhand.understanding.values.calendar import Lean
from deskhand.understanding.values.choice import Names, find_options, pick_options
from deskhand.understanding.values.date import find_dates
from deskhand.understanding.values.datetime import find_datetimes, find_local_times
from deskhand.understanding.values.email import find_emails
from deskhand.understanding.values.mention import Mention
from deskhand.understanding.values.number import find_integers, find_numbers
from deskhand.understanding.values.phone import find_phones
from deskhand.understanding.values.range import Range, find_date_ranges, find_number_ranges, find_ranges
from deskhand.understanding.values.text import find_ids, is_free_text
from deskhand.understanding.values.time import find_times
from deskhand.understanding.values.url import find_urls
from deskhand.understanding.values.utterance import Utterance

_BY_SHAPE: dict[str, Callable[[Utterance], Sequence[Mention[object]]]] = {
    "boolean": find_booleans,
    "email": find_emails,
    "phone": find_phones,
    "url": find_urls,
}


def find_values(field: Field, utterance: Utterance, lean: Lean = None) -> list[Mention[Json]]:
    """Every mention that could be the field's value, in order. Free text has no shape to be found by."""
    found = _find(field, utterance, field.prefer or lean)
    return [mention for one in found if (mention := accepted(field, one)).readings]


def read_whole(field: Field, utterance: Utterance, question: str = "") -> Mention[Json] | None:
    """The message as a whole, taken as the answer to a question about a choice, a boolean or free text."""
    whole: Mention[object] = Mention(0, len(utterance.typed), ())
    if field.type == "choice" and (picked := pick_options(utterance, names_of(field), many=field.many)):
        values = list(field.options)
        whole = picked.reading(
            [values[at] for at in picks] if field.many else values[picks[0]] for picks in picked.readings
        )
    elif field.type == "boolean":
        whole = whole.reading([read_boolean(utterance, question)])
    elif is_free_text(field) and utterance.typed.strip():
        whole = whole.reading([utterance.typed.strip()])
    mention = accepted(field, whole)
    return mention if mention.readings else None


def readings_of(field: Field, text: str, locale: str, now: datetime) -> list[Json]:
    """Everything that some words could mean as the field's value."""
    utterance = Utterance(text, locale, now)
    whole = read_whole(field, utterance)
    return [
        reading for mention in ([whole] if whole else find_values(field, utterance)) for reading in mention.readings
    ]


def names_of(field: Field) -> tuple[Names, ...]:
    return tuple((label, value) for value, label in field.options.items())


def accepted(field: Field, mention: Mention[object]) -> Mention[Json]:
    """The mention with only the readings that the field takes."""
    return mention.reading(_stored(field, mention.readings))


def _stored(field: Field, readings: Sequence[object]) -> Iterator[Json]:
    for reading in readings:
        try:
            stored = field.accept(reading._asdict() if isinstance(reading, Range) else reading)
            if not isinstance(stored, dict) or field.within(stored["max"], stored["min"], None):
                yield stored
        except InvalidValue:
            continue


def _find(field: Field, utterance: Utterance, lean: Lean) -> Sequence[Mention[object]]:
    match field.type:
        case "integer" | "number":
            numbers = _apart((find_integers if field.type == "integer" else find_numbers)(utterance), utterance)
            return find_number_ranges(utterance, numbers) if field.range else numbers
        case "date":
            return (find_date_ranges if field.range else find_dates)(utterance, lean)
        case "time" | "datetime":
            moments: Sequence[Mention[object]]
            moments = find_local_times(utterance) if field.type == "time" else find_datetimes(utterance, lean)
            return find_ranges(utterance, moments) if field.range else moments
        case "choice":
            values = list(field.options)
            return [
                found.reading(values[at] for at in found.readings) for found in find_options(utterance, names_of(field))
            ]
        case "text" if field.pattern and not is_free_text(field):
            return find_ids(utterance, field.pattern)
        case _:
            return _BY_SHAPE[field.type](utterance) if field.type in _BY_SHAPE else []


def _apart(numbers: list[Mention[Decimal]], utterance: Utterance) -> list[Mention[Decimal]]:
    """The numbers that are no part of a date, a time or an address."""
    if not numbers or utterance.text.strip().isdigit():
        return numbers
    others: list[Mention[object]] = [
        *find_dates(utterance),
        *find_times(utterance),
        *find_emails(utterance),
        *find_urls(utterance),
    ]
    text = utterance.without(other.span for other in others if other.needs == "nothing")
    return [number for number in numbers if "|" not in text[number.start : number.end]]
