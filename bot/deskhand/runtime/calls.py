"""Makes a sub-bot's call, and takes its callback."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.engine.desks import Desks
from deskhand.engine.effects import MakeCall
from deskhand.engine.events import CallEnded, SignInNeeded
from deskhand.runtime.entries import Call, Happened, Summarise, decode_call
from deskhand.runtime.holder import MOST_FAILURES
from deskhand.runtime.model_use import summarise
from deskhand.runtime.parts import Parts
from deskhand.runtime.persons import hand_in, put_question
from deskhand.store.awaited import Awaited, dropping_awaited, find_awaited
from deskhand.store.lanes import Lease, Step, inbox_of
from deskhand.subbots.oauth.user_tokens import NotSignedIn
from deskhand.subbots.reply import Reply

CALLBACK_PATH = "/callbacks/"


async def work_call(parts: Parts, lease: Lease) -> None:
    entry, step = decode_call(lease.entries[0]), Step([lease.entries[0]])
    if isinstance(entry, Summarise):
        if not lease.lapses + lease.failures:
            await summarise(parts, entry.ticket)
    elif ended := await _call(parts, lease, step, entry):
        step.push(inbox_of(lease.lane.person), Happened(ended))
        outcome = ended.outcome if isinstance(ended, CallEnded) else None
        if entry.token and outcome != "unknown":
            step.writes.append(dropping_awaited(lease.shard, ended.ticket, ended.call))
        if not await parts.holder.commit(lease, step) and entry.call.effect != "read" and outcome == "answered":
            # The lease was lost, so staff may have been told that the outcome is unknown. This settles it for them.
            await parts.holder.push(f"late:{ended.call}", inbox_of(lease.lane.person), Happened(ended))
        return
    await parts.holder.commit(lease, step)


async def _call(parts: Parts, lease: Lease, step: Step, entry: Call) -> CallEnded | SignInNeeded | None:
    call, earlier_tries = entry.call, lease.lapses + max(lease.failures, lease.begun)
    if earlier_tries and (earlier_tries >= MOST_FAILURES or not await _may_send_again(parts, call)):
        reason = "the worker that was making the call stopped"
        return CallEnded(call.ticket, call.call, "failed" if call.effect == "read" else "unknown", reason=reason)
    if read := parts.early_reads.pop(call.call, None):
        return await read
    desks = await parts.store.versions.desks(entry.user, [call.version])
    if not await parts.holder.still_holds(lease):
        return None
    # Whatever goes wrong from here on, the next try must take it that the call was sent.
    lease.begun = True
    ended = await make_call(parts, desks, lease.lane.person, entry, again=earlier_tries > 0)
    if ended is None and desks[call.version].subbots[call.subbot].asks_a_person:
        put_question(parts, step, desks, Awaited(call, lease.lane.person, entry.token), entry.user)
    return ended


async def make_call(
    parts: Parts, desks: Desks, person: str, entry: Call, *, again: bool = False
) -> CallEnded | SignInNeeded | None:
    """None if the answer comes later. `again` means that an earlier try may have been sent."""
    call = replace(entry.call, person=person)
    url = parts.public_url + CALLBACK_PATH + entry.token if entry.token and parts.public_url else None
    try:
        ended = await parts.caller.call(
            desks, call, url, stand_in=parts.stand_ins.get(call.subbot), public_url=parts.public_url
        )
    except NotSignedIn as missing:
        if parts.public_url and (call.effect == "read" or not again):
            return SignInNeeded(call.ticket, call.call, missing.connection)
        cause = "an earlier try was cut short" if parts.public_url else "DESKHAND_PUBLIC_URL is not set"
        ended = CallEnded(call.ticket, call.call, "failed", reason=f"the user has to sign in, but {cause}")
    if ended and ended.outcome == "failed" and again and call.effect != "read":
        # This try changed nothing, but the one before may have.
        return replace(ended, outcome="unknown")
    return ended


async def _may_send_again(parts: Parts, call: MakeCall) -> bool:
    if call.effect != "idempotent":
        return call.effect == "read"
    # Once staff have been told that the outcome is unknown, the write is theirs to settle.
    filed = await parts.tickets.get(call.ticket)
    return filed is not None and any((w.call, w.state) == (call.call, "sending") for w in filed.ticket.writes)


async def take_callback(parts: Parts, token: str, headers: Mapping[str, str], body: bytes) -> bool:
    """False for a token that was never given out, has been used, or whose ticket has ended."""
    awaited = await find_awaited(parts.store, token)
    filed = awaited and await parts.tickets.get(awaited.call.ticket)
    if not (awaited and filed):
        return False
    call = awaited.call
    desks = await parts.store.versions.desks(filed.user, [call.version])
    # The token in an approver's button must not be a way round being authorised.
    if not desks[call.version].subbots[call.subbot].webhook:
        return False
    reply = Reply(200, {name.lower(): value for name, value in headers.items()}, body)
    theirs = replace(call, person=awaited.person)
    return await hand_in(parts, awaited, Happened(await parts.caller.called_back(desks, theirs, reply)))
