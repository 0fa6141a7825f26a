"""What can happen to a conversation."""

from typing import Literal

from msgspec import Struct

from deskhand.engine.search.query import Found
from deskhand.engine.staff.actions import StaffAction
from deskhand.messages.address import Address, Attachment, User

CallOutcome = Literal["answered", "failed", "unknown", "unusable"]


class _Event(Struct, frozen=True, tag=True, omit_defaults=True, gc=False):
    pass


class Said(_Event, frozen=True):
    """A message from the user. `at` is when it was sent, by the platform's clock."""

    text: str
    at: float
    address: Address
    attachments: tuple[Attachment, ...] = ()
    edited: bool = False


class Pressed(_Event, frozen=True):
    """The user pressed the button that has this value."""

    value: str


class CallDue(_Event, frozen=True):
    """The messages that were waiting when a call was prepared have all been read."""

    ticket: str
    call: str


class CallEnded(_Event, frozen=True):
    """A sub-bot hands back.

    `answered` brings `values`, JSON by field, where None empties the field. `failed` means that nothing
    changed outside, `unknown` that something may have. `unusable` is a success whose answer could not be
    read. `reason` and `record` are for staff, with secrets and sensitive values masked.
    """

    ticket: str
    call: str
    outcome: CallOutcome
    values: dict[str, object] = {}
    status: int = 0
    escalate: str | None = None
    reason: str = ""
    record: dict[str, object] = {}
    found: Found | None = None


class SignInNeeded(_Event, frozen=True):
    """A call has changed nothing, because it needs the user's own credentials for `connection`."""

    ticket: str
    call: str
    connection: str


class SignInEnded(_Event, frozen=True):
    """The user's browser has come back from signing in. `reason` is for staff."""

    ticket: str
    call: str
    outcome: Literal["granted", "refused", "failed"]
    reason: str = ""


class StaffActed(_Event, frozen=True):
    """The actor has already been authorised."""

    ticket: str
    actor: User
    action: StaffAction


class Woke(_Event, frozen=True):
    """The conversation's timer has fired. Whatever is due happens, so a second one is harmless."""


class Undelivered(_Event, frozen=True):
    """The platform refused a post for good: to the user, or to `queue`'s channel."""

    ticket: str
    reason: str
    queue: str | None = None


class SetAside(_Event, frozen=True):
    """An event failed three times, so a person must look. With no ticket, it is the one in hand, or a new one."""

    reason: str
    ticket: str | None = None


class Withdrawn(_Event, frozen=True):
    """A version of the desk was withdrawn, so its open tickets go to staff."""

    version: str


class ModelUsed(_Event, frozen=True):
    """A model call was made for a ticket, perhaps writing the summary for its card."""

    ticket: str
    tokens: int
    summary: str = ""


Event = (
    Said
    | Pressed
    | CallDue
    | CallEnded
    | SignInNeeded
    | SignInEnded
    | StaffActed
    | Woke
    | Undelivered
    | SetAside
    | Withdrawn
    | ModelUsed
)
