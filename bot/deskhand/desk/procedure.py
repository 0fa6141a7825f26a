"""A procedure: its file, and its steps laid out in a row with the links between them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pydantic

from deskhand.desk.field import Field, sensitive_among
from deskhand.desk.keys import Keys, OneOrMore, Seconds
from deskhand.desk.source import KeyPath, Position, Source
from deskhand.desk.steps import AskStep, BaseStep, CallStep, ConfirmStep, EachStep, Steps

# Branches that never fall through to the steps after them.
FINAL_BRANCHES = frozenset({"declined", "exhausted", "expired", "empty", "on_failure"})


class Remember(Keys):
    for_: Seconds = pydantic.Field(alias="for")
    fields: OneOrMore[str]


class ProcedureKeys(Keys):
    title: str
    description: str = ""
    examples: tuple[str, ...] = ()
    """What people say when they want this. Users can start only a procedure that has examples."""
    audience: OneOrMore[str] | None = None
    """Who may start it: `everyone`, `admins`, groups, email addresses or user ids."""
    public: bool = False
    """A request made in a channel is answered there, not in a direct message."""
    remember: Remember | None = None
    """Makes this an identification, whose fields are restored for the same person without asking."""
    fields: dict[str, Field] = {}
    steps: Steps
    on_failure: Steps | None = None
    """What happens on a technical failure."""

    @pydantic.field_validator("audience")
    @classmethod
    def _names_people(cls, audience: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if any(re.search(r"==|!=|\{\{|\buser\.\w+(?:\s|$)", member) for member in audience or ()):
            raise ValueError("an audience is not a condition. List groups, email addresses or user ids, like [sales]")
        return audience


@dataclass(frozen=True, slots=True)
class RanOut:
    """Stands where a list of steps ends: `steps` of the procedure, a `pass` of `each`, or a final branch."""

    of: str


@dataclass(slots=True)
class Node:
    """A step in its place. `branches` maps the keys that lead to each inner list to its first node."""

    index: int
    step: BaseStep | RanOut
    path: KeyPath
    at: Position
    parent: int | None
    next: int = -1
    branches: dict[KeyPath, int] = field(default_factory=dict)
    can_be_gone_back_to: bool = field(init=False)

    def __post_init__(self) -> None:
        named = isinstance(self.step, BaseStep) and bool(self.step.id)
        self.can_be_gone_back_to = named or isinstance(self.step, AskStep | CallStep | ConfirmStep)

    @property
    def handles_failure(self) -> bool:
        return "on_failure" in self.path


class Procedure:
    """`nodes` are in the order written, and the first is the start.

    `fields` is every field that its tickets can hold: the desk's, its own, and those of the sub-bots
    and procedures that it uses.
    """

    def __init__(self, name: str, keys: ProcedureKeys, source: Source, fields: Mapping[str, Field]) -> None:
        self.name = name
        self.keys = keys
        self.title = keys.title
        self.source = source
        self.fields = fields
        self.nodes: list[Node] = []
        self._lay_out(keys.steps, ("steps",), None, "steps")
        self.on_failure: int | None = None
        if keys.on_failure is not None:
            self.on_failure = len(self.nodes)
            self._lay_out(keys.on_failure, ("on_failure",), None, "on_failure")
        self.ids = {n.step.id: n.index for n in self.nodes if isinstance(n.step, BaseStep) and n.step.id}

    @cached_property
    def sensitive(self) -> frozenset[str]:
        return sensitive_among(self.fields)

    def _lay_out(self, steps: Steps, path: KeyPath, parent: int | None, ending: str | None) -> list[Node]:
        """Add the nodes of a list, and return those that lead to whatever follows it."""
        loose: list[Node] = []
        for position, step in enumerate(steps):
            node = self._add(step, (*path, position), parent, loose)
            loose = [node]
            for keys, inner in step.branches():
                own_ending = "pass" if isinstance(step, EachStep) else str(keys[0])
                ends = own_ending == "pass" or own_ending in FINAL_BRANCHES
                if inner or ends:
                    node.branches[keys] = len(self.nodes)
                    loose += self._lay_out(inner, (*node.path, *keys), node.index, own_ending if ends else None)
        if ending is None:
            return loose
        self._add(RanOut(ending), path, parent, loose)
        return []

    def _add(self, step: BaseStep | RanOut, path: KeyPath, parent: int | None, loose: list[Node]) -> Node:
        node = Node(len(self.nodes), step, path, self.source.locate(*path), parent)
        self.nodes.append(node)
        for earlier in loose:
            earlier.next = node.index
        return node
