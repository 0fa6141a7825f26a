"""Turns what the engine decided into the writes and lane entries of one commit."""

import time
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from deskhand.engine.advance import Outcome
from deskhand.engine.desks import Desks
from deskhand.engine.effects import (
    CloseQuestion,
    Count,
    DropReplies,
    Effect,
    MakeCall,
    PrepareCall,
    Record,
    Send,
    SendSignInLink,
    ShowCard,
    TellStaff,
    Unmatched,
    VoidCall,
)
from deskhand.engine.questions import open_question
from deskhand.engine.state import Calling, Conversation, Question, Ticket
from deskhand.messages.text import plain
from deskhand.runtime.entries import Call, Due, Post, Refresh, Summarise, TakeBack, mark_of
from deskhand.runtime.parts import Parts
from deskhand.runtime.persons import platforms_asked
from deskhand.runtime.queues import queue_channels
from deskhand.runtime.signing_in import post_link
from deskhand.store.awaited import Awaited, dropping_awaited, new_token, saving_awaited
from deskhand.store.conversations import saving_records, saving_ticket
from deskhand.store.figures import saving_counts, saving_unmatched
from deskhand.store.keys import CHAT_PLATFORMS
from deskhand.store.lanes import Lease, Step, call_of, replies_of, staff_of


@dataclass(slots=True)
class Outbox:
    parts: Parts
    lease: Lease
    step: Step
    desks: Desks
    before: Conversation
    now: float

    def add(self, outcome: Outcome, answered_by: str) -> None:
        shard, person, step = self.lease.shard, self.lease.lane.person, self.step
        settings = self.parts.store.versions.live.settings
        records: list[Record] = []
        counts: list[Count] = []
        closings: list[CloseQuestion] = []
        for effect in outcome.effects:
            match effect:
                case Record():
                    records.append(effect)
                case Count():
                    counts.append(effect)
                case CloseQuestion():
                    closings.append(effect)
                case Unmatched():
                    step.writes += saving_unmatched(shard, person, effect.text, self.now, settings.retention)
                case _:
                    self._queue(effect, outcome)
        if (asked := _field_question(self.before)) and not _is_open(asked, outcome.conversation):
            step.drops.append((replies_of(person).name, mark_of("only_asks", asked.id)))
        # After the replies, since nobody is waiting for old buttons to go.
        for closing in closings:
            step.push(replies_of(person), closing)
        step.writes += saving_records(shard, records)
        if counts:
            today = datetime.fromtimestamp(self.now, ZoneInfo(settings.timezone)).date()
            step.writes += saving_counts(shard, today, counts)
        for ticket in outcome.tickets:
            earlier = self.before.tickets.get(ticket.id)
            # An ended ticket is not swept from under a question about it, such as its rating.
            question = outcome.conversation.question
            asked_for = question.expires_at - self.now if question and question.ticket == ticket.id else 0
            retention = max(settings.retention, asked_for)
            step.writes += saving_ticket(shard, person, self.before.user.email, earlier, ticket, retention)
            self._follow_up(earlier, ticket, answered_by)

    def _queue(self, effect: Effect, outcome: Outcome) -> None:
        person, step, unique = self.lease.lane.person, self.step, self.parts.holder.lanes.unique
        match effect:
            case Send():
                step.push(replies_of(person), self._post(effect, outcome.conversation))
            case SendSignInLink():
                post_link(self.parts, step, self.desks.current, outcome.conversation, effect)
            case DropReplies():
                step.drops.append((replies_of(person).name, mark_of("bot_on", effect.ticket)))
            case PrepareCall():
                pause = pause_before_write(self.desks, self.lease)
                step.push(self.lease.lane, Due(effect.ticket, effect.call, time.time() + pause if pause else 0))
            case MakeCall():
                self._call(effect)
            case ShowCard() | TellStaff():
                entry = Refresh(unique(), time.time(), self.now) if isinstance(effect, ShowCard) else effect
                for platform in self._platforms_with_a_card(effect.ticket, outcome):
                    step.push(staff_of(platform, effect.ticket, person), entry)
            case VoidCall():
                # `_follow_up` takes a question back however its wait ends. A callback stays welcome, since
                # a late one can still settle a write.
                pass

    def _post(self, send: Send, conversation: Conversation) -> Post:
        question = _field_question(conversation) if send.question else None
        says_no_more = question and not send.message.table and question.text == plain(send.message.text)
        return Post(
            self.parts.holder.lanes.unique(),
            time.time(),
            send.message,
            send.to or conversation.direct,
            send.ticket,
            bot_on=None if send.from_staff else send.ticket,
            question=send.question,
            prompt=send.prompt,
            only_asks=send.question if says_no_more else None,
        )

    def _call(self, call: MakeCall) -> None:
        subbot, person, token = self.desks[call.version].subbots[call.subbot], self.lease.lane.person, ""
        if subbot.webhook or subbot.asks_a_person:
            token = new_token(call)
            self.step.writes.append(saving_awaited(self.lease.shard, Awaited(call, person, token)))
        self.step.push(call_of(call.call, person), Call(call, self.before.user, token))

    def _platforms_with_a_card(self, id: str, outcome: Outcome) -> set[str]:
        """Those of the queue that the ticket is in, and of the one that it has just left."""
        states = (self.before.tickets.get(id), *outcome.tickets)
        queues = {ticket.queue for ticket in states if ticket and ticket.id == id and ticket.queue}
        return {platform for queue in queues for platform in queue_channels(self.parts.store.versions.live, queue)}

    def _follow_up(self, earlier: Ticket | None, ticket: Ticket, answered_by: str) -> None:
        person = self.lease.lane.person
        if self.parts.model and ticket.status == "escalated" and not (earlier and earlier.status == "escalated"):
            self.step.push(call_of(f"{ticket.id}.summary", person), Summarise(ticket.id))
        if not (earlier and isinstance(was := earlier.waiting, Calling) and was.answers_later):
            return
        asked = self.desks[ticket.version].subbots[was.subbot].person
        if asked and not (isinstance(ticket.waiting, Calling) and ticket.waiting.call == was.call):
            self.step.writes.append(dropping_awaited(self.lease.shard, ticket.id, was.call))
            for platform in platforms_asked(self.parts, person, asked.to is not None, asked.queue):
                self.step.push(staff_of(platform, ticket.id, person), TakeBack(was.call, answered_by))


def pause_before_write(desks: Desks, lease: Lease) -> float:
    return desks.current.settings.timing.before_write if lease.lane.platform in CHAT_PLATFORMS else 0


def _field_question(conversation: Conversation) -> Question | None:
    question = open_question(conversation)
    return question if question and question.kind == "field" else None


def _is_open(question: Question, conversation: Conversation) -> bool:
    still = open_question(conversation)
    return still is not None and still.id == question.id
