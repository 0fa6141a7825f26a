"""A conversation and its tickets. Times are seconds since 1970, and field values are `desk.data.Json`."""

from typing import Literal

from msgspec import Struct

from deskhand.desk.desk import Desk
from deskhand.desk.procedure import Node
from deskhand.engine.commands import Answer, Search, Start, Unsure
from deskhand.engine.search.query import Query, Searching
from deskhand.messages.address import Address, User

Status = Literal["open", "escalated", "resolved", "rejected", "cancelled", "abandoned"]
ValueSource = Literal["user", "profile", "subbot", "procedure", "staff"]
Act = Literal["yes", "no", "skip", "done", "person"]
QuestionKind = Literal[
    "field",
    "options",
    "reading",
    "confirm",
    "check",
    "choose",
    "offer",
    "go_back",
    "person",
    "rating",
    "relay",
    "filter",
    "results",
]


class _Frozen(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Value(_Frozen, frozen=True):
    """A field's value and who wrote it. `by` names the sub-bot or staff member; `shown` is a record's label."""

    data: object
    source: ValueSource
    by: str = ""
    shown: str = ""
    sensitive: bool = False


class Place(_Frozen, frozen=True, array_like=True):
    procedure: str
    node: int

    def within(self, desk: Desk) -> Node:
        return desk.procedures[self.procedure].nodes[self.node]


class RunFrame(_Frozen, frozen=True, tag=True):
    """A `run` step that is under way, and how many marks there were before it."""

    place: Place
    marks: int


class EachFrame(_Frozen, frozen=True, tag=True):
    """An `each` step under way: the items left, a row for each finished pass, and the state passes start from."""

    place: Place
    items: tuple[object, ...]
    rows: tuple[object, ...]
    marks: int
    journal: int
    confirmed: bool
    sensitive: bool = False


Frame = RunFrame | EachFrame


class Mark(_Frozen, frozen=True):
    """A point that the ticket can go back to: the lengths that its journal and tags had there."""

    place: Place
    journal: int = 0
    tags: int = 0
    confirmed: bool = False
    stack: tuple[Frame, ...] = ()


class Option(_Frozen, frozen=True):
    """What a button stands for: a value, a request to start, or one of the engine's own acts."""

    label: str
    value: object = None
    start: Start | None = None
    act: Act | Literal["pick", "sample", "more", "download"] | None = None


class Question(_Frozen, frozen=True, tag=True):
    """`asked_at` is when the user could first see it: a typed yes sent before that does not count.

    `about` is the user's message that led to it, kept for the ticket that its answer may open.
    """

    id: str
    kind: QuestionKind
    text: str
    asked_at: float
    expires_at: float
    remind_at: float | None = None
    ticket: str | None = None
    field: str | None = None
    options: tuple[Option, ...] = ()
    picked: tuple[int, ...] = ()
    about: str = ""


class Calling(_Frozen, frozen=True, tag=True):
    call: str
    subbot: str
    expires_at: float
    remind_at: float | None = None
    sent: bool = False
    answers_later: bool = False
    # The connection that the user must sign in to before this call can be sent.
    sign_in_to: str = ""
    after_sign_in: bool = False


class Sleeping(_Frozen, frozen=True, tag=True):
    expires_at: float


class Paused(_Frozen, frozen=True, tag=True):
    """Set aside for another request. It takes its step again when the user comes back."""

    expires_at: float


Waiting = Question | Calling | Sleeping | Paused


class Write(_Frozen, frozen=True):
    """A call that may have changed something. `fingerprint` is the same for the same write."""

    call: str
    subbot: str
    fingerprint: str
    state: Literal["sending", "done", "failed", "unknown"]
    expires_at: float
    sealed_before: int = 0
    settled_by: str = ""


class Note(_Frozen, frozen=True):
    text: str
    by: str = ""


class Trouble(_Frozen, frozen=True):
    """What sent the ticket down a failing branch. `retry_to` is where a `retry` with no attempts left began."""

    reason: str
    retry_to: Place | None = None


class Escalation(_Frozen, frozen=True):
    """Why and since when staff have a ticket.

    `due_at` is the response target. While the user has the last word from staff it is None, and staff are
    nudged at `nudge_at` instead. `at_step` means that the procedure was interrupted and can go on from there.
    """

    reason: str
    at: float
    due_at: float | None
    nudge_at: float | None = None
    at_step: bool = False
    edited: tuple[str, ...] = ()
    missed: int = 0
    owner: User | None = None
    acknowledged: bool = False


class Ticket(Struct, omit_defaults=True):
    """One request. `procedure` is None when the user only asked for a person."""

    id: str
    procedure: str | None
    title: str
    version: str
    opened_at: float
    updated_at: float
    status: Status = "open"
    queue: str | None = None
    address: Address | None = None
    request: str = ""
    fields: dict[str, Value] = {}
    tags: list[str] = []
    staff_tags: list[str] = []
    notes: list[Note] = []
    writes: list[Write] = []
    failed_attempts: list[str] = []
    undelivered: list[str] = []
    escalation: Escalation | None = None
    summary: str = ""
    rating: int | None = None
    ended_at: float | None = None
    model_calls: int = 0
    model_tokens: int = 0
    place: Place | None = None
    stack: tuple[Frame, ...] = ()
    waiting: Waiting | None = None
    confirmed: bool = False
    # Answers given before their step was reached.
    early: dict[str, Answer | Unsure] = {}
    # Each field written, with the value it replaced, so that going back to a mark can undo it.
    journal: list[tuple[str, Value | None]] = []
    marks: list[Mark] = []
    # How many marks came before the last write. The ticket never goes back to those.
    sealed: int = 0
    last_write_at: Place | None = None
    # Interpreted values that the user has had no chance to object to. Unless None, a write must ask first.
    unseen: tuple[str, ...] | None = None
    # Each `retry` whose attempt was charged on this pass, and whether it can still be given back.
    charged: dict[str, bool] = {}
    # The tries of each `retry` that is `within: ticket`.
    attempts: dict[str, int] = {}
    trouble: Trouble | None = None
    misses: int = 0
    calls: int = 0
    # What the opening message asked of each search, until its step is reached.
    searches: tuple[Search, ...] = ()
    search: Searching | None = None

    @property
    def at(self) -> Place:
        assert self.place, "only a ticket with a procedure has steps"
        return self.place

    @property
    def with_staff(self) -> Escalation:
        assert self.escalation, "only an escalated ticket is with staff"
        return self.escalation

    @property
    def searching(self) -> Searching:
        assert self.search, "only a ticket at a `search` step has a search"
        return self.search

    @property
    def query(self) -> Query:
        assert self.searching.query, "the user has not yet said what to look for"
        return self.searching.query

    def go_to(self, node: int) -> None:
        self.place = Place(self.at.procedure, node)

    @property
    def ended(self) -> bool:
        return self.status not in ("open", "escalated")

    @property
    def all_tags(self) -> list[str]:
        return list(dict.fromkeys(self.tags + self.staff_tags))

    @property
    def done(self) -> list[Write]:
        return [write for write in self.writes if write.state == "done"]

    @property
    def unsettled(self) -> list[Write]:
        return [write for write in self.writes if write.state in ("sending", "unknown")]

    @property
    def troubled(self) -> bool:
        return bool(self.unsettled or self.undelivered or (self.escalation and self.escalation.missed))


class Identification(_Frozen, frozen=True):
    """What a procedure with `remember` found out about the person."""

    fields: dict[str, Value]
    expires_at: float


class Conversation(Struct, omit_defaults=True):
    """One person on one platform. The store gives it a `number`, and its tickets are NUMBER-1, NUMBER-2…

    `tickets` holds those that are open or escalated, and an ended one only while its rating is awaited
    or an event names it. `question` is one that belongs to no step, such as an offer of procedures.
    """

    number: str
    user: User
    tickets: dict[str, Ticket] = {}
    focus: str | None = None
    question: Question | None = None
    direct: Address | None = None
    last_said_at: float = 0
    tickets_opened: int = 0
    questions_asked: int = 0
    # When each attempt at a `retry` step stops counting.
    attempts: dict[str, list[float]] = {}
    # By procedure. Unlike signing in to a connection, these hold no credentials.
    sign_ins: dict[str, Identification] = {}
    told_unrouted: bool = False
