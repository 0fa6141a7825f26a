"""What waits in each kind of lane."""

from typing import Literal

from msgspec import Struct

from deskhand.channels.channel import Clicked, Installed, Posted, Typed
from deskhand.engine.effects import CloseQuestion, MakeCall, Prompt, TellStaff
from deskhand.engine.events import Event
from deskhand.engine.staff.actions import StaffAction
from deskhand.messages.address import Address, User
from deskhand.messages.card import Card
from deskhand.messages.message import Message
from deskhand.store.format import Decoder


class _Entry(Struct, frozen=True, tag=True, omit_defaults=True, gc=False):
    pass


class Heard(_Entry, frozen=True):
    arrival: Typed


class Press(_Entry, frozen=True):
    arrival: Clicked


class Welcome(_Entry, frozen=True):
    arrival: Installed


class StaffRequest(_Entry, frozen=True):
    """Waits in the inbox of the person who asks, until they have been authorised."""

    id: str
    sender: User
    ticket: str
    action: StaffAction


class ListRequest(_Entry, frozen=True):
    """Someone wants to see the tickets that the bot holds."""

    sender: User


class PersonAnswer(_Entry, frozen=True):
    id: str
    sender: User
    token: str
    index: int
    inputs: dict[str, str] = {}


class Happened(_Entry, frozen=True):
    """An event. A refusal is left under `receipt` for a command that waits, or is told to the staff member."""

    event: Event
    receipt: str = ""
    answered_by: str = ""


class Due(_Entry, frozen=True):
    """Becomes a `CallDue` once nothing else is waiting, and not before a moment of the real clock."""

    ticket: str
    call: str
    not_before: float = 0


FromUser = Heard | Press | Welcome
FromStaff = StaffRequest | ListRequest | PersonAnswer
InboxEntry = FromUser | FromStaff | Happened | Due


class Post(_Entry, frozen=True):
    """`key` finds the post again, if it was made after `since`.

    While it waits, it is dropped by a takeover of the ticket that it is `bot_on`, and by an answer to the
    question that it `only_asks`.
    """

    key: str
    since: float
    content: Message | Card
    to: Address | None = None
    ticket: str | None = None
    bot_on: str | None = None
    question: str | None = None
    prompt: Prompt | None = None
    urgent: bool = False
    only_asks: str | None = None


class Edit(_Entry, frozen=True):
    posted: Posted
    message: Message


ReplyEntry = Post | CloseQuestion | Edit


class Refresh(_Entry, frozen=True):
    """Brings the card up to date. A new card is followed by the transcript as far as `at`."""

    key: str
    since: float
    at: float


class Ask(_Entry, frozen=True):
    """A question for the person `to`, or else for a queue's `channel`."""

    key: str
    since: float
    token: str
    card: Card
    to: str | None = None
    channel: str | None = None


class TakeBack(_Entry, frozen=True):
    call: str
    answered_by: str = ""


class Notice(_Entry, frozen=True):
    """Something for a queue's `channel` that belongs on no card."""

    key: str
    since: float
    channel: str
    message: Message


StaffEntry = Refresh | TellStaff | Post | Ask | TakeBack | Notice


class Call(_Entry, frozen=True):
    call: MakeCall
    user: User
    token: str = ""


class Summarise(_Entry, frozen=True):
    ticket: str


CallEntry = Call | Summarise

decode_inbox: Decoder[InboxEntry] = Decoder(InboxEntry)
decode_reply: Decoder[ReplyEntry] = Decoder(ReplyEntry)
decode_staff: Decoder[StaffEntry] = Decoder(StaffEntry)
decode_call: Decoder[CallEntry] = Decoder(CallEntry)


def mark_of(member: Literal["bot_on", "only_asks"], value: str) -> str:
    """Found only in such a `Post`: in a user's words, these quotation marks would be escaped."""
    return f'"{member}":"{value}"'
