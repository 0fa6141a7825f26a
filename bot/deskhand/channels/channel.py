"""What every platform offers the runtime, and what it hands over."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from msgspec import Struct

from deskhand.errors import DeskhandError
from deskhand.messages.address import Address, Attachment, User
from deskhand.messages.card import Card
from deskhand.messages.message import Message


class Arrival(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`id` is the same for every delivery of one happening, and `at` is on the platform's clock.

    `sender` holds whatever the payload says of the person, at least their id. In a shared channel,
    `address` names the thread that an answer belongs in.
    """

    id: str
    at: float
    sender: User
    address: Address


class Typed(Arrival, frozen=True):
    """A message, decoded to plain text, less any mention of the bot."""

    text: str
    attachments: tuple[Attachment, ...] = ()
    mentioned: bool = False
    edited: bool = False


class Clicked(Arrival, frozen=True):
    """A button, a menu choice or a submitted form."""

    value: str
    inputs: dict[str, str] = {}


class Installed(Arrival, frozen=True):
    """The person has added the bot."""


Incoming = Typed | Clicked | Installed

# Returns once the event is stored. If it raises, the platform must be made to deliver it again.
Accept = Callable[[Incoming], Awaitable[None]]


class Posted(Struct, frozen=True, omit_defaults=True):
    """A delivered part. `thread` is where replies to it go; `at` is the platform's time, if it gave one."""

    address: Address
    id: str
    thread: Address
    at: float = 0


class TryLater(DeskhandError):
    """A rate limit or an outage. `may_have_arrived` is false when the platform certainly took nothing."""

    def __init__(self, reason: str, *, after: float = 0, may_have_arrived: bool = True) -> None:
        super().__init__(reason)
        self.after = after
        self.may_have_arrived = may_have_arrived


class Refused(DeskhandError):
    """The platform will never take this, such as a post to an archived channel."""


class Finding(Struct, frozen=True):
    """One line of `deskhand doctor`. It has a `fix` only when something is wrong."""

    subject: str
    fix: str = ""


class Channel(Protocol):
    """A method that posts never repeats a request that may have arrived: the outbox does that."""

    platform: str
    # Seconds between posts to one channel that the platform sustains, and how many may go at once.
    pace: float
    burst: int

    def split(self, content: Message | Card) -> list[Message | Card]:
        """Parts that each fit one post, losing nothing. Buttons are on the last; a card comes first."""

    async def post(self, to: Address, part: Message | Card, key: str, *, urgent: bool = False) -> Posted:
        """`key` is stored with the post, where the platform allows, for `find`.

        An `urgent` post to a thread is brought to the notice of the whole channel.
        """

    async def find(self, to: Address, key: str, since: float) -> Posted | None:
        """The post that an earlier try made, if the platform can tell."""

    async def update(self, posted: Posted, part: Message | Card) -> None: ...

    async def direct_address(self, user_id: str) -> Address:
        """The bot's private chat with a person, opened if need be."""

    async def queue_address(self, channel: str) -> Address:
        """Raises `Refused` for a channel that is unfit for staff talk."""

    async def profile(self, user_id: str) -> User:
        """If this raises, carry on with the arrival's `sender`."""

    async def find_user(self, email: str) -> User | None: ...

    async def is_member(self, channel: str, user_id: str) -> bool:
        """Whether the person is an internal member of the channel. Raises `Refused` if the platform will not say."""

    async def diagnose(self, queue_channels: dict[str, str]) -> list[Finding]:
        """Check tokens, scopes and each queue's channel."""
