"""The writes that store what a turn did."""

import math
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from deskhand.engine.effects import Record
from deskhand.engine.state import Conversation, Ticket
from deskhand.store.format import Decoder, encode
from deskhand.store.indexes import Filter, indexes_of, member_of
from deskhand.store.keys import Shard, platform_of
from deskhand.store.lanes import Write

# A conversation outlives its last ticket by this, and so also outlives the attempts that it counts for a day.
LINGER_SECONDS = 2 * 86400


class Kept(Struct, omit_defaults=True):
    """A conversation, when its user's profile was read, and how far ahead of the flood limit they have run."""

    conversation: Conversation
    profiled_at: float = 0
    busy_until: float = 0
    told_slow: bool = False


class Line(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A `Record` as it is stored, without the names and the ticket that every one would repeat."""

    at: float
    kind: str
    text: str = ""
    by: str = ""
    detail: dict[str, object] = {}


_NOTHING = encode({}).encode()

decode_kept: Decoder[Kept] = Decoder(Kept)
decode_ticket: Decoder[Ticket] = Decoder(Ticket)
decode_lines: Decoder[list[Line]] = Decoder(list[Line])


def saving_conversation(
    shard: Shard, person: str, kept: Kept, wake: float | None, retention: float, *, had_tickets: bool = False
) -> list[Write]:
    key, timers = shard.conversation(person), shard.timers(platform_of(person))
    writes: list[Write] = [
        ("HSET", key, "state", encode(kept)),
        ("ZREM", timers, person) if wake is None else ("ZADD", timers, repr(wake), person),
    ]
    if not kept.conversation.tickets:
        writes.append(("EXPIRE", key, str(math.ceil(retention) + LINGER_SECONDS)))
    elif not had_tickets:
        writes.append(("PERSIST", key))
    return writes


def saving_delivered(shard: Shard, person: str, delivered: object, stored: bytes | None) -> list[Write]:
    text = encode(delivered)
    return [] if text.encode() == (stored or _NOTHING) else [("HSET", shard.conversation(person), "delivered", text)]


def saving_cards(shard: Shard, ticket: str, platform: str, cards: object) -> Write:
    return ("HSET", shard.ticket(ticket), f"card:{platform}", encode(cards))


def saving_ticket(
    shard: Shard, person: str, email: str, before: Ticket | None, ticket: Ticket, retention: float
) -> Iterator[Write]:
    """An open ticket's state is part of its conversation's, so most turns write nothing here."""
    key = shard.ticket(ticket.id)
    if before is None or ticket.status == "escalated" or (before.status, before.queue) != (ticket.status, ticket.queue):
        member, was, now = member_of(ticket), indexes_of(before) if before else set(), indexes_of(ticket)
        if before is None:
            by_email = Filter(email=email).index if email else ""
            now |= {by_email} - {""}
            yield ("HSET", key, "person", person, "index", by_email)
        yield from (("ZREM", shard.tickets(index), member) for index in was - now)
        yield from (("ZADD", shard.tickets(index), "0", member) for index in now - was)
    if ticket.ended:
        yield ("HSET", key, "person", person, "ended", encode(ticket))
        yield ("ZADD", shard.expiring, repr((ticket.ended_at or ticket.updated_at) + retention), ticket.id)
        yield ("DEL", shard.awaited(ticket.id))


def saving_records(shard: Shard, records: Sequence[Record]) -> Iterable[Write]:
    by_ticket: dict[str, list[Line]] = {}
    for record in records:
        line = Line(record.at, record.kind, record.text, record.by, record.detail)
        by_ticket.setdefault(record.ticket, []).append(line)
    return [("RPUSH", shard.history(ticket), encode(lines)) for ticket, lines in by_ticket.items()]
