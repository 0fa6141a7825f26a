"""One turn: the engine's answer to an event, committed with everything that follows from it."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.engine.advance import advance
from deskhand.engine.commands import Command
from deskhand.engine.desks import Desks
from deskhand.engine.effects import Effect, MakeCall, PrepareCall
from deskhand.engine.events import CallDue, Event, ModelUsed, SetAside, StaffActed
from deskhand.engine.state import Conversation
from deskhand.engine.timers import next_wake
from deskhand.engine.wording import worded
from deskhand.messages.address import Address
from deskhand.messages.message import Message
from deskhand.messages.text import Marked, literal
from deskhand.runtime import head_start
from deskhand.runtime.entries import Happened, Post
from deskhand.runtime.order import next_entry
from deskhand.runtime.outbox import Outbox
from deskhand.runtime.parts import Parts, Turn
from deskhand.runtime.staff_words import FAILED
from deskhand.store.conversations import Kept, saving_conversation
from deskhand.store.keys import person_of
from deskhand.store.lanes import MOST_IN_VIEW, Lease, Step, replies_of

RECEIPT_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass(slots=True)
class TurnInHand:
    """Nothing that is done to it counts until `apply` or `finish` has committed `step`."""

    parts: Parts
    lease: Lease
    kept: Kept
    step: Step
    model_tokens: int | None = None
    # Whether an event that is stored while this turn is being worked out may have to go before it.
    can_be_overtaken: bool = False
    _had_tickets: bool = field(init=False)

    def __post_init__(self) -> None:
        self._had_tickets = bool(self.kept.conversation.tickets)

    async def desks(self) -> Desks:
        conversation = self.kept.conversation
        versions = [ticket.version for ticket in conversation.tickets.values()]
        return await self.parts.store.versions.desks(conversation.user, versions)

    def withdrawn_version(self, conversation: Conversation) -> str | None:
        if withdrawn := self.parts.store.versions.withdrawn:
            tickets = conversation.tickets.values()
            return next((t.version for t in tickets if t.status == "open" and t.version in withdrawn), None)
        return None

    def say(self, wording: str, to: Address | None, **values: object) -> None:
        user = self.kept.conversation.user
        self._post(worded(self.parts.store.versions.desk_for(user), user, wording, **values), to)

    def tell(self, text: Marked) -> None:
        """In the person's direct chat."""
        self._post(text, self.kept.conversation.direct)

    async def apply(self, event: Event, commands: Sequence[Command] = (), entry: Happened | None = None) -> None:
        parts, before = self.parts, self.kept.conversation
        named: str | None = getattr(event, "ticket", None)
        if named and named not in before.tickets and (filed := await parts.tickets.get(named)):
            before.tickets[named] = filed.ticket
        desks, now = await self.desks(), parts.clock()
        outcome = advance(desks, before, event, commands, now)
        if entry:
            await self._answer(entry, FAILED if isinstance(event, SetAside) else outcome.refusal)
        if outcome.refusal:
            await parts.holder.commit(self.lease, self.step)
            return
        if self.model_tokens is not None and outcome.tickets:
            self.step.push(self.lease.lane, Happened(ModelUsed(outcome.tickets[-1].id, self.model_tokens)))
        turn = Turn(event, outcome, before, now)
        # After a commit whose answer was lost, only such a turn can tell whether it still has to be made.
        if self.can_be_overtaken and (call := head_start.call_to_begin(self.lease, desks, outcome)):
            await self._commit_after_head_start(desks, turn, call)
        else:
            await self._commit(desks, turn, entry.answered_by if entry else "")

    async def _commit(self, desks: Desks, turn: Turn, answered_by: str = "") -> bool:
        self._add(self.step, desks, turn, answered_by)
        if applied := await self.finish():
            self._announce(turn)
        return applied

    async def _commit_after_head_start(self, desks: Desks, turn: Turn, call: MakeCall | PrepareCall) -> None:
        parts, user = self.parts, turn.before.user
        read = head_start.begin_read(parts, self.lease, desks, user, call) if isinstance(call, MakeCall) else None
        try:
            event = await head_start.quick_result(read) if read else CallDue(call.ticket, call.call)
            if event and await self._commit_with(desks, turn, call, event):
                return
            if await self._commit(desks, turn) and read:
                # Until the commit, another turn could give its own call this name. The call's lane has yet to run.
                parts.early_reads[call.call], read = read, None
        finally:
            if read:
                read.cancel()

    async def _commit_with(self, desks: Desks, turn: Turn, carried_out: Effect, event: Event) -> bool:
        """Commits a turn with the one that follows from it, unless something has arrived to go between them."""
        between, step, now = turn.outcome.conversation, self.step.copy(), self.parts.clock()
        if self.withdrawn_version(between):
            return False
        left = [effect for effect in turn.outcome.effects if effect is not carried_out]
        self._add(step, desks, replace(turn, outcome=replace(turn.outcome, effects=left)))
        desks = await self.desks()
        following = Turn(event, advance(desks, between, event, (), now), between, now)
        self._add(step, desks, following)
        self._save(step)
        step.only_at_length = 1
        if applied := await self.parts.holder.commit(self.lease, step):
            self._announce(turn)
            self._announce(following)
        return applied

    def _add(self, step: Step, desks: Desks, turn: Turn, answered_by: str = "") -> None:
        Outbox(self.parts, self.lease, step, desks, turn.before, turn.at).add(turn.outcome, answered_by)
        self.kept.conversation = turn.outcome.conversation

    def _save(self, step: Step) -> None:
        lease, wake = self.lease, next_wake(self.kept.conversation)
        retention = self.parts.store.versions.live.settings.retention
        step.writes += saving_conversation(
            lease.shard, lease.lane.person, self.kept, wake, retention, had_tickets=self._had_tickets
        )

    async def finish(self) -> bool:
        lease = self.lease
        self._save(self.step)
        if not self.can_be_overtaken:
            return await self.parts.holder.commit(lease, self.step)
        while self._is_next():
            self.step.only_at_length = len(lease.entries) if len(lease.entries) < MOST_IN_VIEW else 0
            if len(lease.entries) > 1:
                self._hold_back_a_question()
            if await self.parts.holder.commit(lease, self.step):
                return True
        return False

    def _hold_back_a_question(self) -> None:
        """What is waiting may be its answer, and then it need never be asked."""
        replies = replies_of(self.lease.lane.person)
        if any(isinstance(entry, Post) and entry.only_asks for entry in self.step.pushes.get(replies, ())):
            self.step.held_back = replies

    def _is_next(self) -> bool:
        entries, stored = self.lease.entries, self.step.done[0]
        if len(entries) <= 1:
            return entries == [stored]
        chosen = next_entry(self.lease, has_channel=True)
        return chosen is not None and chosen[0] == stored

    def _post(self, text: Marked, to: Address | None) -> None:
        post = Post(self.parts.holder.lanes.unique(), time.time(), Message(text), to)
        self.step.push(replies_of(self.lease.lane.person), post)

    async def _answer(self, entry: Happened, refusal: str | None) -> None:
        holder, event = self.parts.holder, entry.event
        if entry.receipt:
            receipt = self.lease.shard.receipt(entry.receipt)
            self.step.writes.append(("SET", receipt, refusal or "", "EX", str(RECEIPT_SECONDS)))
        elif refusal and isinstance(event, StaffActed):
            # The actor may be in another shard, so this cannot be part of the commit.
            post = Post(holder.lanes.unique(), time.time(), Message(literal(refusal)))
            await holder.push(post.key, replies_of(person_of(event.actor)), post)

    def _announce(self, turn: Turn) -> None:
        for watcher in self.parts.watchers:
            try:
                watcher(turn)
            except Exception:
                log.exception("A watcher failed.")
