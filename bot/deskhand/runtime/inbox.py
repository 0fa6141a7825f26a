"""Takes a conversation's waiting events one at a time, in the right order."""

import logging
import time

from msgspec.structs import replace

from deskhand.channels.channel import Typed
from deskhand.engine.commands import Command, Greet
from deskhand.engine.events import CallDue, Pressed, Said, SetAside, Withdrawn
from deskhand.engine.expectation import asked_fields
from deskhand.engine.listening import expectation
from deskhand.engine.questions import in_hand
from deskhand.engine.search.replies import sample_on_button
from deskhand.engine.state import Conversation, Question
from deskhand.runtime import staff_requests
from deskhand.runtime.console_link import asks_for_the_console, send_console_link
from deskhand.runtime.entries import (
    Due,
    FromStaff,
    FromUser,
    Happened,
    Heard,
    InboxEntry,
    Press,
    Welcome,
)
from deskhand.runtime.giving_up import keeping
from deskhand.runtime.holder import MOST_FAILURES
from deskhand.runtime.intake import LONGEST_MESSAGE
from deskhand.runtime.model_use import may_use_model
from deskhand.runtime.order import next_entry
from deskhand.runtime.parts import Parts
from deskhand.runtime.profiles import refresh_profile
from deskhand.runtime.replies import read_delivered
from deskhand.runtime.signing_out import connections_to_leave, sign_out
from deskhand.runtime.staff_words import FAILED
from deskhand.runtime.turn import TurnInHand
from deskhand.store.budget import charge_model_call
from deskhand.store.conversations import Kept, decode_kept
from deskhand.store.keys import CHAT_PLATFORMS
from deskhand.store.lanes import Lease, Step

# One person may send this many messages at once, and then one in each interval.
FLOOD_BURST = 60
FLOOD_INTERVAL = 0.5
# While a write waits, the inbox is read at least this often.
LOOK_SECONDS = 0.5
# An answer can overtake the record that its question was delivered. These are the waits for that record. They
# outlast a lease, and a post whose receipt never comes, after which the question is found on the platform.
DELIVERY_WAITS = (0.005, 0.02, 0.075, 0.2, 0.7, *[1] * 10)

log = logging.getLogger(__name__)


async def work_inbox(parts: Parts, lease: Lease) -> None:
    chosen = next_entry(lease, has_channel=lease.lane.platform in parts.channels)
    if chosen is None:
        await parts.holder.lanes.release(lease)
        return
    stored, entry = chosen
    step = Step([stored])
    if isinstance(entry, Due) and (wait := entry.not_before - time.time()) > LOOK_SECONDS:
        await parts.holder.look_again(lease, LOOK_SECONDS)
        return
    kept = _kept(parts, lease, entry)
    if kept is None:
        # The conversation has been erased since.
        await parts.holder.commit(lease, step)
        return
    turn = TurnInHand(parts, lease, kept, step)
    if lease.lapses + lease.failures >= MOST_FAILURES:
        step.writes += keeping(parts, lease, stored)
        await _set_aside(turn, entry)
    elif version := turn.withdrawn_version(kept.conversation):
        step.done = []
        await turn.apply(Withdrawn(version))
    elif isinstance(entry, Happened):
        if isinstance(entry.event, SetAside):
            step.writes += keeping(parts, lease, stored)
        await turn.apply(entry.event, entry=entry)
    elif isinstance(entry, Due):
        if wait > 0:
            await parts.holder.pause(wait)
        turn.can_be_overtaken = True
        await turn.apply(CallDue(entry.ticket, entry.call))
    elif isinstance(entry, FromStaff):
        await refresh_profile(parts, kept, entry.sender)
        await staff_requests.handle(turn, entry)
    else:
        await refresh_profile(parts, kept, entry.arrival.sender)
        turn.can_be_overtaken = True
        await _hear(turn, entry)


def _kept(parts: Parts, lease: Lease, entry: InboxEntry) -> Kept | None:
    if state := lease.memory[0]:
        return decode_kept(state)
    if isinstance(entry, Happened | Due):
        return None
    sender = entry.sender if isinstance(entry, FromStaff) else entry.arrival.sender
    return Kept(Conversation(parts.store.conversation_number(lease.shard, lease.memory[2]), sender))


async def _hear(turn: TurnInHand, entry: FromUser) -> None:
    if turn.lease.lane.platform in CHAT_PLATFORMS:
        await _slow_a_flood(turn)
    match entry:
        case Heard(arrival=typed) if len(typed.text) > LONGEST_MESSAGE:
            turn.say("message_too_long", typed.address, limit=LONGEST_MESSAGE)
            await turn.finish()
        case Heard(arrival=typed) if names := connections_to_leave(turn, typed.text):
            await sign_out(turn, names)
        case Heard(arrival=typed) if await asks_for_the_console(turn, typed.text):
            await send_console_link(turn)
        case Heard(arrival=typed):
            await _time_the_question(turn, typed)
            said = Said(typed.text, typed.at, typed.address, typed.attachments, typed.edited)
            await turn.apply(said, await _understand(turn, typed.text))
        case Press(arrival=clicked):
            sample = sample_on_button(turn.kept.conversation, clicked.value)
            await turn.apply(Pressed(clicked.value), await _understand(turn, sample) if sample else ())
        case Welcome(arrival=installed) if not (installed.address.shared or turn.kept.conversation.tickets):
            await turn.apply(Said("", installed.at, installed.address), [Greet()])
        case Welcome(arrival=installed):
            turn.say("welcome", installed.address)
            await turn.finish()


async def _slow_a_flood(turn: TurnInHand) -> None:
    kept, now = turn.kept, time.time()
    if kept.busy_until < now:
        kept.busy_until, kept.told_slow = now, False
    kept.busy_until += FLOOD_INTERVAL
    if (wait := kept.busy_until - now - FLOOD_BURST * FLOOD_INTERVAL) > 0:
        if not kept.told_slow:
            turn.say("slow_down", kept.conversation.direct)
        kept.told_slow = True
        await turn.parts.holder.pause(min(wait, FLOOD_INTERVAL))


async def _time_the_question(turn: TurnInHand, typed: Typed) -> None:
    """A yes is compared with the moment that its question appeared, on the platform's own clock."""
    ticket = in_hand(turn.kept.conversation)
    if not (ticket and isinstance(question := ticket.waiting, Question) and question.kind in ("confirm", "check")):
        return
    waits = iter(DELIVERY_WAITS)
    while not (asked := read_delivered(turn.lease.memory[1]).asked.get(question.id)):
        if not (turn.lease.entries and (wait := next(waits, 0))):
            break
        await turn.parts.holder.look_again(turn.lease, wait)
    ticket.waiting = replace(question, asked_at=asked.posted.at if asked else typed.at + 1)


async def _understand(turn: TurnInHand, text: str) -> tuple[Command, ...]:
    parts, conversation, person = turn.parts, turn.kept.conversation, turn.lease.lane.person
    expected = expectation(await turn.desks(), conversation, parts.clock())
    allowed = parts.model is not None and await may_use_model(parts, person)
    reading = await parts.understander.understand(expected, conversation.user, text, may_use_model=allowed)
    if reading.model_tokens is not None:
        turn.model_tokens = reading.model_tokens
        await charge_model_call(parts.store, person)
    return reading.commands


async def _set_aside(turn: TurnInHand, entry: InboxEntry) -> None:
    log.error("Setting an event aside.", extra={"conversation": turn.kept.conversation.number})
    match entry:
        case Happened(event=event):
            ticket = getattr(event, "ticket", None)
            await turn.apply(SetAside(f"{type(event).__name__} failed three times.", ticket), entry=entry)
        case Due():
            await turn.apply(SetAside("A write could not be prepared. It was not sent.", entry.ticket))
        case Heard(arrival=typed) if not _may_be_sensitive(turn):
            await turn.apply(SetAside(f"the user wrote “{typed.text}”"))
        case Heard() | Press() | Welcome():
            await turn.apply(SetAside("something that the user sent. Ask them for it again, or see `deskhand export`."))
        case _:
            turn.tell(FAILED)
            await turn.finish()


def _may_be_sensitive(turn: TurnInHand) -> bool:
    conversation = turn.kept.conversation
    desk = turn.parts.store.versions.desk_for(conversation.user)
    earlier = any(ticket.version != desk.version for ticket in conversation.tickets.values())
    return earlier or any(field.sensitive for name in desk.procedures for field in asked_fields(desk, name).values())
