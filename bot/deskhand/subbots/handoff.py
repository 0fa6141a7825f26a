"""One call, with all that the desk says about it."""

from collections.abc import Mapping

from deskhand.desk.connection import Connection
from deskhand.desk.field import Field
from deskhand.engine.desks import Desks
from deskhand.engine.effects import MakeCall
from deskhand.engine.scope import call_scope
from deskhand.errors import DeskhandError
from deskhand.subbots.records.entities import Entities, for_templates


class CallFailed(DeskhandError):
    """A technical failure. The message is for staff."""


class Handoff:
    """The sub-bot is as the ticket's version has it. Connections and `sensitive` are as they are now."""

    def __init__(self, desks: Desks, call: MakeCall) -> None:
        self.desks = desks
        self.desk = desk = desks[call.version]
        self.call = call
        self.current = desks.current
        self.subbot = desk.subbots[call.subbot]
        self.fields: Mapping[str, Field] = desk.fields_of_subbot(call.subbot)
        self.scope = call_scope(desk, call)
        self.script = f"handlers/{name}" if (name := self.subbot.request and self.subbot.request.script) else None
        # Paging may stop once it has this many items.
        self.enough: int | None = None
        self.take_entities({})
        as_now = self.current.subbots.get(call.subbot)
        self._declarations = (self.fields, self.current.fields, as_now.fields if as_now else {})

    @property
    def script_source(self) -> str | None:
        return self.desk.files[self.script] if self.script else None

    def take_entities(self, entities: Entities) -> None:
        self.entities = entities
        if self.subbot.records:
            self.scope["entities"] = for_templates(self.subbot.records, entities)

    @property
    def connection(self) -> Connection:
        if connection := self.current.connections.get(self.subbot.connection or ""):
            return connection
        raise CallFailed(f'config/connections.yaml no longer has the connection "{self.subbot.connection}"')

    @property
    def person(self) -> str:
        """Whose own credentials may be used. A dictionary is shared, so it may use nobody's."""
        return "" if self.subbot.resolver and self.subbot.resolver.refresh else self.call.person

    def is_sensitive(self, name: str) -> bool:
        for fields in self._declarations:
            if name in fields and fields[name].sensitive:
                return True
        return name in self.call.sensitive

    @property
    def learns_sensitive(self) -> bool:
        return any(map(self.is_sensitive, self.subbot.outputs))
