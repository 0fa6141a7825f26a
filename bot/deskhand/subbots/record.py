"""The record of one call: its inputs, request, response, timing and mapping, masked and kept short."""

from collections.abc import Mapping
from functools import lru_cache

from deskhand.desk.data import as_text
from deskhand.engine.events import CallEnded
from deskhand.messages.text import MASK
from deskhand.subbots.credentials import SECRET_NAME, Credentials, Outgoing
from deskhand.subbots.handoff import Handoff
from deskhand.subbots.interpretation import Result
from deskhand.subbots.masking import Masks, sensitive_values
from deskhand.subbots.reply import NoReply, Reply
from deskhand.subbots.response import body_text

# Characters kept of each body, address and value.
LONGEST_RECORDED = 600


class CallRecord:
    """Filled in as a call goes on. `facts` holds `ms`, `tries`, `pages`, `cached`, `mock` and the like."""

    def __init__(self, handoff: Handoff, longest: int = LONGEST_RECORDED) -> None:
        self.handoff = handoff
        self.credentials: Credentials | None = None
        self.tokens: list[str] = []
        self.outgoing: Outgoing | None = None
        self.reply: Reply | NoReply | None = None
        self.facts: dict[str, object] = {}
        self._longest = longest
        self._hides_records = handoff.call.query is not None and longest == LONGEST_RECORDED

    def masks(self) -> Masks:
        credentials = self.credentials
        sensitive = sensitive_values(self.handoff, credentials.secrets if credentials else {})
        return Masks(frozenset(credentials.hidden if credentials else ()), (*sensitive, *self.tokens))

    def end(self, result: Result) -> CallEnded:
        call, masks = self.handoff.call, self.masks()
        reply = self.reply if isinstance(self.reply, Reply) else None
        reason = self._short(masks.text(result.reason))
        record = {
            "subbot": call.subbot,
            "outcome": result.outcome,
            "inputs": self._values(call.inputs, masks),
            "entities": self.handoff.entities,
            "request": self.outgoing and self.request(self.outgoing, masks),
            "response": reply and self._response(reply, masks),
            "saved": self._values(result.values, masks),
            "escalate": result.escalate,
            "error": reason,
        }
        filled = {name: value for name, value in record.items() if value} | self.facts
        status = reply.status if reply else 0
        return CallEnded(
            call.ticket, call.call, result.outcome, result.values, status, result.escalate, reason, filled, result.found
        )

    def request(self, outgoing: Outgoing, masks: Masks) -> dict[str, object]:
        return {
            "method": outgoing.method,
            "url": self._short(masks.text(outgoing.url)),
            "headers": {name: self._short(_header(name, value, masks)) for name, value in outgoing.headers.items()},
            "body": None if outgoing.body is None else self._short(masks.text(outgoing.body.decode())),
        }

    def _response(self, reply: Reply, masks: Masks) -> dict[str, object]:
        # Where a sensitive value lies in the body is known only if the mapping worked, so none of it is kept.
        # Records are for the person who searched, and staff may not be in the audience.
        is_private = self.handoff.learns_sensitive or (self._hides_records and reply.status < 300)
        body = MASK if is_private else self._short(masks.text(body_text(reply)))
        return {"status": reply.status, "body": body}

    def _values(self, values: Mapping[str, object], masks: Masks) -> dict[str, object]:
        shown: dict[str, object] = {}
        for name, value in values.items():
            text = as_text(value)
            kept = MASK if self.handoff.is_sensitive(name) else self._short(masks.text(text))
            shown[name] = value if kept == text else kept
        return shown

    def _short(self, text: str) -> str:
        if len(text) <= self._longest:
            return text
        return f"{text[: self._longest]}… ({len(text) - self._longest:,} more characters)"


def _header(name: str, value: str, masks: Masks) -> str:
    masked = masks.text(value)
    return MASK if value and MASK not in masked and _names_a_secret(name) else masked


@lru_cache(maxsize=256)
def _names_a_secret(header: str) -> bool:
    return SECRET_NAME.search(header) is not None
