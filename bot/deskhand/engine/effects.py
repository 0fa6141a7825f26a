"""What the engine asks to have done."""

from typing import Literal

from msgspec import Struct

from deskhand.desk.subbot import CallEffect
from deskhand.engine.search.query import Query
from deskhand.messages.address import Address
from deskhand.messages.message import Message
from deskhand.messages.text import Marked

RecordKind = Literal["user", "bot", "staff", "note", "action", "call", "status", "turn"]


class _Effect(Struct, frozen=True, tag=True, omit_defaults=True, gc=False):
    pass


class Prompt(Struct, frozen=True):
    """Has the model word a message from `data`, which holds no sensitive value."""

    instruction: str
    data: dict[str, object]


class Send(_Effect, frozen=True):
    """A message to the user, at `to` or else in their direct chat. `question` is the one it asks."""

    message: Message
    ticket: str | None = None
    to: Address | None = None
    question: str | None = None
    prompt: Prompt | None = None
    from_staff: bool = False


class CloseQuestion(_Effect, frozen=True):
    """Takes the buttons off a question, showing the answer, if any, in their place."""

    question: str
    answer: str = ""


class DropReplies(_Effect, frozen=True):
    """Staff have taken over: what the bot has queued for the user on this ticket is not sent."""

    ticket: str


class PrepareCall(_Effect, frozen=True):
    """Asks for a `CallDue` once every waiting message has been read."""

    ticket: str
    call: str


class MakeCall(_Effect, frozen=True):
    """Runs a sub-bot as `version` has it. Unless it is a read, the ticket already counts it as sent.

    `inputs` holds its fields as stored, `context` holds `user`, `ticket`, `confirmed` and `now`, and
    `engine.scope.call_scope` turns them into what its expressions see.
    """

    ticket: str
    call: str
    subbot: str
    version: str
    effect: CallEffect
    inputs: dict[str, object]
    context: dict[str, object]
    sensitive: tuple[str, ...] = ()
    query: Query | None = None
    # Whose own credentials the call may use. With nobody, it may use none.
    person: str = ""


class SendSignInLink(_Effect, frozen=True):
    """`text`, and then a new link to sign in by, in the user's direct chat."""

    ticket: str
    call: str
    connection: str
    text: Marked


class VoidCall(_Effect, frozen=True):
    """Nobody waits for this call any more, so a question put to a person can be taken back."""

    ticket: str
    call: str


class ShowCard(_Effect, frozen=True):
    """Posts the ticket's card in its queue, with the transcript so far, or brings the card up to date."""

    ticket: str


class TellStaff(_Effect, frozen=True):
    """A line for the thread under the ticket's card. `urgent` ones are shown in the channel too."""

    ticket: str
    text: Marked
    urgent: bool = False


class Record(_Effect, frozen=True):
    """A line of a ticket's history, with sensitive values masked.

    `user`, `bot` and `staff` lines make up the transcript. A `turn` line holds what replay needs.
    """

    ticket: str
    at: float
    kind: RecordKind
    text: str = ""
    by: str = ""
    detail: dict[str, object] = {}


class Count(_Effect, frozen=True):
    """Adds to one of today's figures for a procedure. `engine.figures` names them."""

    procedure: str
    figure: str
    amount: int = 1


class Unmatched(_Effect, frozen=True):
    """A request that matched no procedure, for the report."""

    text: str


Effect = (
    Send
    | CloseQuestion
    | DropReplies
    | PrepareCall
    | MakeCall
    | SendSignInLink
    | VoidCall
    | ShowCard
    | TellStaff
    | Record
    | Count
    | Unmatched
)
