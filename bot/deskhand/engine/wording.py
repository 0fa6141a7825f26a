"""Built-in wording, filled in for one person."""

from collections.abc import Callable
from datetime import date, datetime, time
from functools import lru_cache, partial

from deskhand.desk.data import as_text
from deskhand.desk.desk import Desk
from deskhand.desk.expressions import ExpressionError, Slot
from deskhand.desk.field import Field
from deskhand.desk.wording import built_in_wording
from deskhand.engine.scope import locale_of
from deskhand.messages.address import User
from deskhand.messages.text import Marked, literal, plain


class Fenced(str):
    """Marked text to insert as it is, because its values are already fenced."""

    __slots__ = ()


def worded(desk: Desk, user: User, key: str, **values: object) -> Marked:
    values["desk"] = desk.settings.name
    try:
        return desk.wording(key, locale_of(desk, user)).text(values, _insert)
    except ExpressionError:
        # Wording that an admin broke must not stop a ticket from reaching staff.
        return built_in_wording(key).text(values, _insert)


def spelled_out(desk: Desk, user: User, field: Field, stored: object) -> str:
    """A value in a form that cannot be misread: a date has its weekday and the name of its month."""
    value = field.revive(stored)
    if isinstance(value, bool):
        return plain(worded(desk, user, "yes" if value else "no"))
    if not isinstance(value, (date, time)):
        return field.show(stored)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    day = _full_date(locale_of(desk, user))(value)
    return f"{day}, {value:%H:%M}" if isinstance(value, datetime) else day


@lru_cache(maxsize=256)
def _full_date(name: str) -> Callable[[date], str]:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(name)
    except ValueError, UnknownLocaleError:
        locale = Locale("en")
    return partial(locale.date_formats["full"].apply, locale=locale)


def _insert(value: object, _: Slot) -> str:
    return value if isinstance(value, Fenced) else literal(as_text(value))
