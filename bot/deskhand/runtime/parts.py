"""What every part of a worker can reach."""

from asyncio import Task
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec import Struct

from deskhand.channels.channel import Channel
from deskhand.engine.advance import Outcome
from deskhand.engine.events import CallEnded, Event, SignInNeeded
from deskhand.engine.state import Conversation, Ticket
from deskhand.model.client import Model
from deskhand.runtime.holder import Holder
from deskhand.store.store import Store
from deskhand.store.tickets import Tickets
from deskhand.subbots.caller import Caller, StandIn
from deskhand.understanding.understander import Understander

if TYPE_CHECKING:
    from deskhand.runtime.backlog import Backlog

Clock = Callable[[], float]
Read = Task[CallEnded | SignInNeeded | None]


class Turn(Struct, frozen=True):
    """An event that has been applied."""

    event: Event
    outcome: Outcome
    before: Conversation
    at: float

    def moved(self) -> list[Ticket]:
        """The tickets that it opened, or whose status it changed."""
        was = {id: ticket.status for id, ticket in self.before.tickets.items()}
        return [ticket for ticket in self.outcome.tickets if ticket.status != was.get(ticket.id)]


@dataclass(slots=True)
class Parts:
    store: Store
    tickets: Tickets
    holder: Holder
    understander: Understander
    caller: Caller
    model: Model | None
    clock: Clock
    public_url: str
    channels: dict[str, Channel] = field(default_factory=dict)
    watchers: list[Callable[[Turn], None]] = field(default_factory=list)
    stand_ins: dict[str, StandIn] = field(default_factory=dict)
    # By call: reads that left before their turn was committed, until their lane takes them over.
    early_reads: dict[str, Read] = field(default_factory=dict)
    backlogs: dict[tuple[str, str], Backlog] = field(default_factory=dict)
