"""What expressions can see."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from deskhand.desk.desk import Desk
from deskhand.desk.field import UNDECLARED, Field
from deskhand.desk.steps import AskStep
from deskhand.engine.desks import Desks
from deskhand.engine.effects import MakeCall
from deskhand.engine.state import Question, Ticket
from deskhand.messages.address import User

TICKET_MEMBERS = ("id", "procedure", "title", "request")

_CONTEXT = ("user", "ticket", "confirmed", "now", "today")
_NONE = frozenset[str]()


def local_time(desk: Desk, user: User, moment: float) -> datetime:
    return _time_in(user.timezone, desk.settings.timezone, int(moment))


# A busy worker asks for the same second many times.
@lru_cache(maxsize=64)
def _time_in(timezone: str, otherwise: str, second: int) -> datetime:
    try:
        zone = ZoneInfo(timezone or otherwise)
    except KeyError, ValueError, OSError:
        zone = ZoneInfo(otherwise)
    return datetime.fromtimestamp(second, zone)


def locale_of(desk: Desk, user: User) -> str:
    return (user.locale or desk.settings.locale).replace("-", "_")


def user_facts(desk: Desk, user: User) -> dict[str, object]:
    """`user`, as expressions see it. What is not known is left out, so that it counts as empty."""
    metadata = dict(user.metadata)
    if desk.users_by_key:
        for key in filter(None, (user.email.casefold(), user.id.casefold())):
            metadata |= {name: shape.value({}) for name, shape in desk.users_by_key.get(key, {}).items()}
    facts = metadata.copy()
    for name, value in (
        ("id", user.id),
        ("platform", user.platform),
        ("name", user.name),
        ("email", user.email),
        ("locale", locale_of(desk, user)),
        ("timezone", user.timezone or desk.settings.timezone),
    ):
        if value:
            facts[name] = value
    facts["groups"], facts["metadata"] = desk.groups_of(user), metadata
    return facts


class TicketScope(Struct):
    """A live view of a ticket. `local` holds names such as `option` and `row`."""

    desks: Desks
    ticket: Ticket
    user: User
    now: float
    local: Mapping[str, object] = {}

    def definition(self, name: str) -> Field:
        return definition(self.desks, self.ticket, name)

    def is_sensitive(self, name: str) -> bool:
        return name not in self.local and is_sensitive(self.desks, self.ticket, name)

    def any_sensitive(self, names: Iterable[str]) -> bool:
        sensitive = sensitive_fields(self.desks, self.ticket)
        return bool(sensitive) and not sensitive.difference(self.local).isdisjoint(names)

    def with_local(self, name: str, value: object) -> TicketScope:
        return replace(self, local={**self.local, name: value})

    def __contains__(self, name: str) -> bool:
        return name in self.ticket.fields or name in self.local or name in _CONTEXT

    def __getitem__(self, name: str) -> object:
        if name in self.local:
            return self.local[name]
        match name:
            case "confirmed":
                return self.ticket.confirmed
            case "user":
                return user_facts(self.desks.current, self.user)
            case "ticket":
                return _ticket_facts(self.ticket)
            case "now":
                return local_time(self.desks.current, self.user, self.now)
            case "today":
                return local_time(self.desks.current, self.user, self.now).date()
        return definition(self.desks, self.ticket, name).revive(self.ticket.fields[name].data)


def _ticket_facts(ticket: Ticket) -> dict[str, object]:
    return {key: getattr(ticket, key) for key in TICKET_MEMBERS}


def definition(desks: Desks, ticket: Ticket, name: str) -> Field:
    """A field as the ticket's version declares it."""
    if ticket.procedure is None:
        return UNDECLARED
    return desks[ticket.version].procedures[ticket.procedure].fields.get(name, UNDECLARED)


def sensitive_fields(desks: Desks, ticket: Ticket) -> frozenset[str]:
    """A field is sensitive if it was when the ticket began, is now, or was made from one that is."""
    now = desks.current
    names = desks[ticket.version].procedures[ticket.procedure].sensitive if ticket.procedure is not None else _NONE
    if ticket.version != now.version:
        names |= now.procedures.get(ticket.procedure or "", now).sensitive
    for name, value in ticket.fields.items():
        if value.sensitive:
            names |= {name}
    if names and isinstance(asked := ticket.waiting, Question) and asked.kind == "options" and asked.field:
        step = ticket.at.within(desks[ticket.version]).step
        if isinstance(step, AskStep) and names & step.shown_names:
            names |= {asked.field}
    return names


def is_sensitive(desks: Desks, ticket: Ticket, name: str) -> bool:
    return name in sensitive_fields(desks, ticket)


def call_context(scope: TicketScope) -> dict[str, object]:
    desk, ticket = scope.desks.current, scope.ticket
    return {
        "user": user_facts(desk, scope.user),
        "ticket": _ticket_facts(ticket),
        "confirmed": ticket.confirmed,
        "now": local_time(desk, scope.user, scope.now).isoformat(),
    }


def call_scope(desk: Desk, call: MakeCall) -> dict[str, object]:
    """What a sub-bot's expressions see, `response` and `secrets` aside."""
    own = desk.subbots[call.subbot].fields
    now = datetime.fromisoformat(str(call.context["now"]))
    inputs = {
        name: (own.get(name) or desk.fields.get(name, UNDECLARED)).revive(data) for name, data in call.inputs.items()
    }
    return {**inputs, **call.context, "now": now, "today": now.date()}
