"""A sub-bot, as admins write it."""

import re
from functools import cached_property
from typing import Annotated, Literal, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, ByteSize, model_validator

from deskhand.desk.expressions import BUILT_IN_NAMES, Expression, Shape, Template
from deskhand.desk.field import Field
from deskhand.desk.keys import Keys, OneOrMore, Seconds
from deskhand.desk.paging import Paging
from deskhand.desk.records import Records, Resolver
from deskhand.desk.subbot_sources import Mocks, Person, Python, Request, Webhook
from deskhand.desk.written import expressions_in

CallEffect = Literal["read", "write", "idempotent", "repeatable"]

TRIES = 3
# Seconds that a call may spend between tries and waiting for its turn, and on later pages or a search's resolvers.
LONGEST_WAIT = 60
LONGEST_PAGING = 240


def _status(written: str) -> str:
    if not re.fullmatch(r"[1-5](\d\d|xx)", written.lower()):
        raise ValueError(f'"{written}" is not a status. Write one like 200 or 404, or a class like 2xx')
    return written.lower()


class ResponsePrompt(Keys):
    instruction: Template
    """What the model is to make of the response's body."""
    into: str
    """The text field that takes the result. It can be shown, but never decides or sends anything."""
    otherwise: Template
    """Stands in when there is no model."""


class Response(Keys):
    save: dict[str, Shape] = {}
    """The fields to write, from `response.status`, `response.headers` and `response.body`."""
    format: Literal["json", "text", "xml"] | None = None
    """How to read the body. By default its Content-Type decides."""
    lists: OneOrMore[str] = ()
    """The XML elements that are a list even when there is only one."""
    failure_if: Expression | None = None
    """Makes this response a technical failure, in which nothing changed."""
    escalate: str | None = None
    """Hands the ticket straight to this queue."""
    escalate_if: Expression | None = None
    """Escalates only when this holds."""
    prompt: ResponsePrompt | None = None

    @model_validator(mode="after")
    def _names_its_queue(self) -> Self:
        if self.escalate_if and not self.escalate:
            raise ValueError("`escalate_if` needs a queue. Add `escalate: QUEUE`")
        return self


Responses = dict[
    Annotated[str, BeforeValidator(str), AfterValidator(_status)],
    Annotated[Response, BeforeValidator(lambda written: written or {})],
]


class SubBot(Keys):
    description: str = ""
    connection: str | None = None
    fields: dict[str, Field] = {}
    requires: Expression | None = None
    """What must hold at every call."""
    written_effect: CallEffect | None = pydantic.Field(None, alias="effect")
    written_timeout: Seconds | None = pydantic.Field(None, alias="timeout", gt=0)
    """How long one try may take: 30s by default, or 1d for a person."""
    request: Request | None = None
    webhook: Webhook | None = None
    person: Person | None = None
    python: Python | None = None
    mock: Mocks = ()
    """A fixed answer, or a list of them. It is the source when there is no other, or with `use_mock`."""
    use_mock: bool = False
    responses: Responses = {"2xx": Response.model_construct()}
    """Each status, or class such as 2xx, that is an answer. Any other is a technical failure."""
    largest_response: ByteSize = pydantic.Field(ByteSize(5_000_000), gt=0, le=100_000_000)
    """The most that is read, all pages together, such as 500KB."""
    paging: Paging | None = None
    cache: Seconds | None = pydantic.Field(None, gt=0)
    """How long a read's answer is used again for the same request with the same credentials."""
    records: Records | None = None
    """Lets a `search` step query it."""
    resolver: Resolver | None = None
    """Lets columns look up names and IDs in it."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        sources = sum(source is not None for source in (self.request, self.webhook, self.person, self.python))
        if sources > 1 or not (sources or self.mock):
            raise ValueError("a sub-bot has one source. Write `request`, `webhook`, `mock`, `person` or `python`")
        if self.use_mock and not self.mock:
            raise ValueError("`use_mock` needs an answer to give. Add one, like `mock: {body: {ok: true}}`")
        if (self.request or self.webhook) and not self.connection:
            raise ValueError("name the `connection` to call, from config/connections.yaml")
        if (self.paging or self.cache) and not (self.request and self.effect == "read"):
            raise ValueError("`paging` and `cache` are for a `request` that changes nothing. Add `effect: read`")
        if self.paging and self.paging.send_in == "json" and not (self.request and self.request.json_):
            raise ValueError("`send_in: json` needs a request with a `json` body")
        return self

    @model_validator(mode="after")
    def _lists_its_rows(self) -> Self:
        if not (listing := self.records or self.resolver):
            return self
        if self.records and self.resolver:
            raise ValueError("a sub-bot has `records` or is a `resolver`. Move one to a file of its own")
        if self.effect != "read" or self.person or self.webhook or self.python:
            raise ValueError("`records` and `resolver` are for a `request` that changes nothing. Add `effect: read`")
        if not (listing.rows or self.paging):
            raise ValueError("say where the list is in the response, like `rows: response.body.results`")
        return self

    @property
    def given_names(self) -> frozenset[str]:
        """What a search hands to its expressions, beside fields."""
        return frozenset(("entities",) if self.records else ("lookup",) if self.resolver else ())

    @cached_property
    def mocked(self) -> bool:
        """Whether its file has it answer from its mock."""
        return self.use_mock or not (self.request or self.webhook or self.person or self.python)

    @cached_property
    def effect(self) -> CallEffect:
        writes = self.webhook or self.python or (self.request and self.request.method not in ("GET", "HEAD"))
        return self.written_effect or ("write" if writes else "read")

    @cached_property
    def timeout(self) -> float:
        return self.written_timeout or (86400 if self.person else 30)

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The fields that it reads, `requires` aside."""
        parts = (self.request, self.webhook, self.person, self.python, self.mock, self.responses, self.paging)
        names = frozenset(self.person.show if self.person else ()).union(*(w.names for _, w in expressions_in(parts)))
        return names - BUILT_IN_NAMES - {"response", "secrets"} - self.given_names

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """The fields that it may write."""
        answered = (*self.person.answer, *self.person.optional) if self.person else ()
        saved = (name for response in self.responses.values() for name in response.save)
        return tuple(dict.fromkeys((*answered, *saved, *self.display_only)))

    @property
    def display_only(self) -> tuple[str, ...]:
        """The outputs that a model words."""
        return tuple(response.prompt.into for response in self.responses.values() if response.prompt)

    @cached_property
    def time_to_send(self) -> float:
        """Seconds within which every try and page has ended."""
        return self.timeout * TRIES + LONGEST_WAIT + (LONGEST_PAGING if self.paging else 0)

    @cached_property
    def patience(self) -> float:
        """Seconds after which a ticket stops waiting for the result, all tries and callbacks included."""
        if self.asks_a_person:
            return self.timeout
        if self.webhook and not self.mocked:
            return max(self.webhook.callback_within, self.time_to_send)
        return self.time_to_send + (LONGEST_PAGING if self.records else 0)

    @cached_property
    def asks_a_person(self) -> bool:
        return self.person is not None and not self.mocked

    @cached_property
    def answers_later(self) -> bool:
        """Whether the result may take long enough for the user to start another request meanwhile."""
        return bool(self.person or self.webhook) and not self.mocked

    def response_to(self, status: int) -> Response | None:
        return self.responses.get(str(status)) or self.responses.get(f"{status // 100}xx")
