"""What a message means. Understanding proposes these, and the engine accepts or refuses them."""

from msgspec import Struct

from deskhand.engine.search.query import Computation, Condition


class _Command(Struct, frozen=True, tag=True, omit_defaults=True, gc=False):
    pass


class Answer(_Command, frozen=True):
    """A value for a field, which corrects it if it is filled.

    `value` is JSON, `quote` is the user's words for it, and `interpreted` means that the two differ by
    more than spelling, as "yesterday" does from a date.
    """

    field: str
    value: object
    quote: str = ""
    interpreted: bool = False


class Unsure(_Command, frozen=True):
    """Readings for the user to pick from: several of an ambiguous value, or one that the model composed."""

    field: str
    readings: tuple[object, ...]
    quote: str = ""


class Change(_Command, frozen=True):
    """A wish to correct a field with no new value yet or, with no field, a bare "wait"."""

    field: str | None = None


class Search(_Command, frozen=True):
    """What a message asks of a sub-bot's records. It narrows the search in hand unless it is `fresh`.

    `rules` names business rules by their first words. `adds` keeps a column's earlier values, and `again`
    the earlier computation. `of_those` points at the records on show. `unread` holds the parts of the message
    that were not understood.
    """

    subbot: str
    conditions: tuple[Condition, ...] = ()
    rules: tuple[str, ...] = ()
    computation: Computation | None = None
    fresh: bool = False
    adds: bool = False
    again: bool = False
    more: bool = False
    download: bool = False
    unread: tuple[str, ...] = ()
    of_those: bool = False

    @property
    def is_blank(self) -> bool:
        return not (self.conditions or self.rules or self.computation or self.fresh or self.more or self.download)


class Start(_Command, frozen=True):
    """A request, with the values that its message held, and what it asks of each sub-bot that is searched."""

    procedure: str
    answers: tuple[Answer | Unsure, ...] = ()
    searches: tuple[Search, ...] = ()


class Offer(_Command, frozen=True):
    """Requests that the message might be, best first. `unrouted` means that there is no router to say."""

    candidates: tuple[Start, ...]
    unrouted: bool = False


class Unrelated(_Command, frozen=True):
    """A request that no procedure serves."""


class Confirm(_Command, frozen=True):
    yes: bool


class Choose(_Command, frozen=True):
    """Options of the open question, by position from 0."""

    picks: tuple[int, ...]


class Cancel(_Command, frozen=True):
    pass


class Waver(_Command, frozen=True):
    """The model thinks that the user is giving up. Only the user can say so."""


class StartAgain(_Command, frozen=True):
    pass


class Repeat(_Command, frozen=True):
    pass


class DontKnow(_Command, frozen=True):
    """Also "skip"."""


class Why(_Command, frozen=True):
    pass


class AskForPerson(_Command, frozen=True):
    pass


class Greet(_Command, frozen=True):
    pass


class Thank(_Command, frozen=True):
    """Thanks, goodbye or a bare acknowledgement."""


# A message that could not be read has no commands.
Command = (
    Answer
    | Unsure
    | Change
    | Start
    | Search
    | Offer
    | Unrelated
    | Confirm
    | Choose
    | Cancel
    | Waver
    | StartAgain
    | Repeat
    | DontKnow
    | Why
    | AskForPerson
    | Greet
    | Thank
)
