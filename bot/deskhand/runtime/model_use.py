"""Has the model word things, within each person's daily budget."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from deskhand.engine.effects import MakeCall, Prompt
from deskhand.engine.events import ModelUsed
from deskhand.engine.staff.card import field_facts
from deskhand.messages.text import Marked
from deskhand.model.client import Answered, Model
from deskhand.model.writing import condense_response, summarise_ticket, word_message
from deskhand.runtime.entries import Happened
from deskhand.runtime.parts import Parts
from deskhand.store.budget import charge_model_call, model_calls_of
from deskhand.store.connection import RedisUnavailable
from deskhand.store.keys import person_of
from deskhand.store.lanes import inbox_of


async def may_use_model(parts: Parts, person: str) -> bool:
    return await model_calls_of(parts.store, person) < parts.store.versions.live.settings.model.calls_per_person


async def word_reply(parts: Parts, person: str, ticket: str | None, prompt: Prompt) -> Marked | None:
    return await _write(parts, person, ticket, lambda model: word_message(model, prompt.instruction, prompt.data))


async def reword_response(parts: Parts, call: MakeCall, prompt: Prompt) -> str | None:
    def condense(model: Model) -> Awaitable[Answered[str]]:
        return condense_response(model, prompt.instruction, prompt.data)

    # The call has been answered, and its result must not be lost for the sake of its wording.
    with suppress(RedisUnavailable):
        if call.person:
            return await _write(parts, call.person, call.ticket, condense)
    return None


async def summarise(parts: Parts, id: str) -> None:
    filed = await parts.tickets.get(id)
    if filed is None:
        return
    ticket, history = filed.ticket, await parts.tickets.history(id)
    desks = await parts.store.versions.desks(filed.user, [ticket.version])
    fields = {fact.label: fact.value for fact in field_facts(desks, ticket)}
    lines = [(record.kind, record.text) for record in history if record.kind in ("user", "bot", "staff")]
    await _write(
        parts,
        person_of(filed.user),
        id,
        lambda model: summarise_ticket(model, ticket.title, fields, lines),
        on_card=True,
    )


async def _write(
    parts: Parts,
    person: str,
    ticket: str | None,
    write: Callable[[Model], Awaitable[Answered[str]]],
    *,
    on_card: bool = False,
) -> str | None:
    if parts.model is None or not await may_use_model(parts, person):
        return None
    await charge_model_call(parts.store, person)
    answered = await write(parts.model)
    if ticket:
        used = ModelUsed(ticket, answered.tokens, (answered.value or "") if on_card else "")
        await parts.holder.push(parts.holder.lanes.unique(), inbox_of(person), Happened(used))
    return answered.value
