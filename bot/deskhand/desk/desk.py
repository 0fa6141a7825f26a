"""A whole desk, checked and compiled."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from deskhand.desk.connection import Connection
from deskhand.desk.expressions import Shape, Template
from deskhand.desk.field import Field, sensitive_among
from deskhand.desk.keys import title_of
from deskhand.desk.procedure import Procedure, RanOut
from deskhand.desk.settings import SettingsKeys
from deskhand.desk.source import Source
from deskhand.desk.steps import BaseStep, RunStep
from deskhand.desk.subbot import SubBot
from deskhand.desk.wording import built_in_wording
from deskhand.messages.address import User


@dataclass(frozen=True, eq=False)
class Desk:
    """`files` maps each relative path to its text, which is all it takes to compile the desk again.

    `version` is their hash. Conversation tests are not part of it.
    """

    version: str
    files: Mapping[str, str]
    settings: SettingsKeys
    fields: Mapping[str, Field]
    connections: Mapping[str, Connection]
    procedures: Mapping[str, Procedure]
    subbots: Mapping[str, SubBot]
    subbot_sources: Mapping[str, Source]

    @cached_property
    def users_by_key(self) -> Mapping[str, Mapping[str, Shape]]:
        return {key.strip().casefold(): facts for key, facts in self.settings.users.items()}

    @cached_property
    def _members(self) -> Mapping[str, set[str]]:
        return {group: _folded(members) for group, members in self.settings.groups.items()}

    @cached_property
    def sensitive(self) -> frozenset[str]:
        return sensitive_among(self.fields)

    @cached_property
    def per_user_connections(self) -> list[str]:
        """Those that each user signs in to."""
        return [name for name, connection in self.connections.items() if connection.per_user]

    def fields_of_subbot(self, name: str) -> Mapping[str, Field]:
        return {**self.fields, **self.subbots[name].fields}

    def with_those_it_runs(self, name: str) -> Iterator[Procedure]:
        names = [name]
        for procedure in map(self.procedures.__getitem__, names):
            yield procedure
            runs = dict.fromkeys(node.step.run for node in procedure.nodes if isinstance(node.step, RunStep))
            names += [run for run in runs if run not in names]

    def steps_of(self, name: str) -> Iterator[BaseStep | RanOut]:
        """The steps of a procedure, and of those that it runs."""
        return (node.step for procedure in self.with_those_it_runs(name) for node in procedure.nodes)

    def groups_of(self, user: User) -> list[str]:
        """The user's groups on the platform, and the desk's groups that name them."""
        if not self._members:
            return list(user.groups)
        known_as = _known_as(user)
        named = [name for name, members in self._members.items() if known_as & members]
        return [*user.groups, *named]

    def includes(self, audience: Iterable[str], user: User) -> bool:
        wanted = _folded(audience)
        if "admins" in wanted:
            wanted |= _folded(self.settings.admins)
        return bool(wanted & (_known_as(user) | _folded(self.groups_of(user))))

    def is_admin(self, user: User) -> bool:
        return self.includes(self.settings.admins, user)

    def may_start(self, user: User, name: str) -> bool:
        procedure = self.procedures.get(name)
        return procedure is not None and bool(procedure.keys.examples) and self.may_use(user, name)

    def may_use(self, user: User, name: str) -> bool:
        audience = self.procedures[name].keys.audience if name in self.procedures else None
        return audience is None or self.includes(audience, user)

    def queue_title(self, name: str) -> str:
        queue = self.settings.queues.get(name)
        return (queue and queue.title) or title_of(name)

    def connection_title(self, name: str) -> str:
        keys = (connection := self.connections.get(name)) and connection.per_user
        return (keys and keys.title) or name.replace("_", " ")

    def wording(self, key: str, locale: str = "") -> Template:
        if translations := self.settings.translations:
            locale = locale.replace("-", "_")
            for language in (locale, locale.partition("_")[0]):
                if translated := translations.get(language, {}).get(key):
                    return translated
        return self.settings.wording.get(key) or built_in_wording(key)


def _folded(names: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in names}


def _known_as(user: User) -> set[str]:
    by_email = (user.email, f"*@{user.email.rpartition('@')[2]}") if user.email else ()
    return _folded(("everyone", user.id, *by_email, *user.groups))
