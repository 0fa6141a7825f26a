"""Expressions and templates: parsed when a desk loads, compiled when first used."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import GeneratorType
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import jinja2
from jinja2 import nodes
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer
from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

from deskhand.desk.allowance import Allowance
from deskhand.desk.data import as_text, encode_json
from deskhand.desk.filters import GLOBALS, LEFT_OUT, filled
from deskhand.desk.keys import Unquoted
from deskhand.desk.sandbox import SANDBOX
from deskhand.errors import DeskhandError

Scope = Mapping[str, object]

BUILT_IN_NAMES = frozenset({"user", "ticket", "confirmed", "today", "now", *GLOBALS})
_ALLOWED_STATEMENTS = (nodes.Output, nodes.If, nodes.For)


class ExpressionError(DeskhandError):
    """An expression could not be worked out from the values at hand."""


class Namespace(Protocol):
    """As much of a `Scope` as an expression needs."""

    def __contains__(self, name: str, /) -> bool: ...

    def __getitem__(self, name: str, /) -> object: ...


class Slot(NamedTuple):
    """One `{{ … }}` of a template: the names that it may draw on, and the field that it is, if just one."""

    names: frozenset[str]
    field: str | None


Insert = Callable[[object, Slot], str]


class Written:
    """Something an admin wrote, which pydantic builds from its text. `names` are the names it reads."""

    json_schema: ClassVar[dict[str, object]] = {"type": ["string", "number", "boolean"]}
    names: frozenset[str] = frozenset()

    def __init__(self, source: Any) -> None:
        self.source = source

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.source!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: type, __: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(cls._validate)

    @classmethod
    def __get_pydantic_json_schema__(cls, _: object, __: GetJsonSchemaHandler) -> dict[str, object]:
        return dict(cls.json_schema)

    @classmethod
    def _validate(cls, written: object) -> Self:
        if isinstance(written, cls):
            return written
        if cls.json_schema and not isinstance(written, str):
            raise ValueError("expected text here. Put it in quotes if it starts with {{ or holds a colon")
        try:
            return cls(written)
        except jinja2.TemplateSyntaxError as error:
            raise ValueError(f"cannot read this expression: {error.message}") from None
        except RecursionError:
            raise ValueError("this expression is nested too deeply. Split it up with `set`") from None


class Expression(Written):
    """A bare expression, such as a condition."""

    source: str

    def __init__(self, source: str, node: nodes.Expr | None = None) -> None:
        super().__init__(str(source))
        self.node = node or _parse_expression(source)
        self.names = _names(nodes.Output([self.node]))

    def evaluate(self, scope: Namespace) -> object:
        """The result, which is a `sandbox.Empty` if it is an empty field or a missing key."""
        if isinstance(self.node, nodes.Name) and self.node.name in scope:
            return scope[self.node.name]
        run = _Run(self.names, scope)
        run.render(self._compiled)
        return run.result

    @cached_property
    def _compiled(self) -> jinja2.Template:
        return _compile(nodes.Template([nodes.Output([_filter(_Rewriter(self.names).visit(self.node), "_keep")])]))


class ListExpression(Expression):
    """A bare expression that gives a list, or the list itself. `words` are its items that had no quotes."""

    json_schema: ClassVar[dict[str, object]] = {"type": ["string", "array"]}
    words: tuple[str, ...] = ()

    @classmethod
    def _validate(cls, written: object) -> Self:
        if not isinstance(written, list):
            return super()._validate(written)
        if (shape := Shape._validate(written)).templates:
            raise ValueError('write a list that uses fields as one expression in quotes, like "[home, work]"')
        listed = super()._validate(encode_json(shape.content).decode())
        listed.words = tuple(item for item in written if isinstance(item, Unquoted))
        return listed


class Template(Written):
    """Text with `{{ … }}` in it. When it is exactly one, `whole` is that expression."""

    source: str

    def __init__(self, source: str) -> None:
        super().__init__(str(source))
        self.node = SANDBOX.parse(source) if "{{" in source or "{%" in source else None
        self.whole: Expression | None = None
        if self.node:
            self.names = _names(self.node)
            match self.node.body:
                case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
                    self.whole = Expression(source, only)

    def text(self, scope: Namespace, insert: Insert = lambda value, _: as_text(value)) -> str:
        """Render, with `insert` encoding each value for where it lands."""
        if not self.node:
            return self.source
        run = _Run(self.names, scope)
        template, run.slots = self._compiled
        run.insert = insert
        return run.render(template)

    def value(self, scope: Namespace) -> object:
        """Text or, for exactly one `{{ … }}`, a value of its own type, which may be `LEFT_OUT`."""
        if not self.whole:
            return self.text(scope)
        try:
            return filled(self.whole.evaluate(scope))
        except jinja2.UndefinedError as error:
            raise ExpressionError(str(error)) from None

    @cached_property
    def _compiled(self) -> tuple[jinja2.Template, list[Slot]]:
        rewriter = _Rewriter(self.names)
        return _compile(rewriter.visit(SANDBOX.parse(self.source))), rewriter.slots


class Shape(Written):
    """Any JSON with templates for its texts, such as a request body or a value to set."""

    json_schema: ClassVar[dict[str, object]] = {}

    def __init__(self, source: object) -> None:
        super().__init__(source)
        self.templates: list[Template] = []
        self.content = self._compile(source)
        self.names = frozenset[str]().union(*(template.names for template in self.templates))

    def value(self, scope: Namespace) -> object:
        """The JSON, without the keys and items that were empty and `| optional`."""
        return self._fill(self.content, scope)

    def _compile(self, source: object) -> object:
        match source:
            case dict():
                return {str(key): self._compile(item) for key, item in source.items()}
            case list():
                return [self._compile(item) for item in source]
            case str() if (template := Template(source)).node:
                self.templates.append(template)
                return template
            case Unquoted():
                return source.typed()
        return source

    def _fill(self, content: object, scope: Namespace) -> object:
        if isinstance(content, Template):
            return content.value(scope)
        if isinstance(content, dict):
            return {key: value for key, item in content.items() if (value := self._fill(item, scope)) is not LEFT_OUT}
        if isinstance(content, list):
            return [value for item in content if (value := self._fill(item, scope)) is not LEFT_OUT]
        return content


def _parse_expression(source: str) -> nodes.Expr:
    if source.lstrip().startswith("{{"):
        raise ValueError(f"write this without the braces: {source.strip().strip('{} ')}")
    parser = Parser(SANDBOX, source, state="variable")
    node = parser.parse_expression()
    if not parser.stream.eos:
        hint = ". To compare, write ==" if parser.stream.current.type == "assign" else ""
        raise ValueError(f'cannot read this expression: unexpected "{parser.stream.current.value}"{hint}')
    return node


def _names(root: nodes.Node) -> frozenset[str]:
    return frozenset(_free_names(root, frozenset()))


def _free_names(node: nodes.Node, bound: frozenset[str]) -> Iterator[str]:
    match node:
        case nodes.Name() if node.ctx == "load" and node.name not in bound:
            yield node.name
        case nodes.Filter() if node.name not in SANDBOX.filters:
            known = ", ".join(sorted(name for name in SANDBOX.filters if not name.startswith("_")))
            raise ValueError(f'no filter called "{node.name}". The filters are {known}')
        case nodes.Test() if node.name not in SANDBOX.tests:
            raise ValueError(f'no test called "{node.name}". To compare with a value, write ==')
        case nodes.Stmt() if not isinstance(node, _ALLOWED_STATEMENTS):
            raise ValueError("only {% if %} and {% for %} can be used in a text")
        case nodes.For():
            yield from _free_names(node.iter, bound)
            bound |= {"loop", *(name.name for name in nodes.Output([node.target]).find_all(nodes.Name))}
    for child in node.iter_child_nodes():
        yield from _free_names(child, bound)


class _Rewriter(NodeTransformer):
    """Sends each output through the caller's `insert`, makes written fractions decimals, and has whatever
    repeats or builds something draw on the run's `Allowance`."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names
        self.slots: list[Slot] = []
        self.loops = 0

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        """Works on a copy, since the checker reads the nodes as they were written."""
        parts = (list(part) if isinstance(part, list) else part for _, part in node.iter_fields())
        return super().generic_visit(type(node)(*parts))

    def visit_For(self, node: nodes.For) -> nodes.For:
        self.loops += 1
        loop: nodes.For = self.generic_visit(node)
        self.loops -= 1
        # The test is the one part that runs for every item, even of a recursive loop.
        loop.test = _filter(loop.test if isinstance(loop.test, nodes.Expr) else nodes.Const(True), "_timed")
        return loop

    def visit_Filter(self, node: nodes.Filter) -> nodes.Filter:
        applied: nodes.Filter = self.generic_visit(node)
        applied.name, applied.args = "_apply", [nodes.Const(node.name), *applied.args]
        return applied

    def visit_Concat(self, node: nodes.Concat) -> nodes.Concat:
        return nodes.Concat([_filter(self.visit(part), "_counted") for part in node.nodes])

    def visit_List(self, node: nodes.List | nodes.Tuple | nodes.Dict) -> nodes.Expr:
        built: nodes.Expr = self.generic_visit(node)
        reads = any(name.ctx == "load" for name in node.find_all(nodes.Name))
        return _filter(built, "_sized") if reads else built

    visit_Tuple = visit_Dict = visit_List

    def visit_Output(self, node: nodes.Output) -> nodes.Output:
        return nodes.Output([self._inserted(part) for part in node.nodes])

    def visit_Const(self, node: nodes.Const) -> nodes.Expr:
        return _filter(nodes.Const(repr(node.value)), "number") if isinstance(node.value, float) else node

    def _inserted(self, part: nodes.Expr) -> nodes.Expr:
        if isinstance(part, nodes.TemplateData):
            return _filter(nodes.Const(part.data), "_counted") if self.loops else part
        reads = _names(part)
        # A loop's variable may hold anything that the template reads.
        direct = reads <= self.names
        field = part.name if direct and isinstance(part, nodes.Name) else None
        self.slots.append(Slot(reads if direct else self.names, field))
        return _filter(self.visit(part), "_insert", nodes.Const(len(self.slots) - 1))


def _filter(value: nodes.Expr, name: str, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(arguments), [], None, None)


class _Run(Allowance):
    """A text is run with its `slots` and `insert`, and an expression leaves its `result`."""

    slots: list[Slot]
    insert: Insert
    result: object

    # Only statements that are not allowed could change these, so all runs share them.
    environment = SANDBOX
    eval_ctx = nodes.EvalContext(SANDBOX)
    name = None
    vars = {}
    blocks = {}

    def __init__(self, names: frozenset[str], scope: Namespace) -> None:
        self.parent = GLOBALS.copy()
        for name in names:
            if name in scope:
                self.parent[name] = scope[name]

    def render(self, template: jinja2.Template) -> str:
        try:
            return "".join(template.root_render_func(self))
        except (jinja2.TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ExpressionError(str(error)) from None
        except RecursionError:
            raise ExpressionError("this loop or its data is nested too deeply") from None


@jinja2.pass_context
def _insert(run: _Run, value: object, slot: int) -> str:
    if value is LEFT_OUT:
        return ""
    text = run.insert(filled(list(value) if isinstance(value, GeneratorType) else value), run.slots[slot])
    run.spend(len(text))
    return text


@jinja2.pass_context
def _keep(run: _Run, result: object) -> str:
    run.result = list(result) if isinstance(result, (GeneratorType, reversed)) else result
    return ""


@jinja2.pass_context
def _counted(allowance: Allowance, value: object) -> str:
    allowance.spend(len(text := str(value)))
    return text


@jinja2.pass_context
def _timed(allowance: Allowance, value: object) -> object:
    allowance.check_time()
    return value


@jinja2.pass_context
def _sized(allowance: Allowance, value: object) -> object:
    allowance.check_size(value)
    return value


@jinja2.pass_context
def _apply(allowance: Allowance, value: object, name: str, /, *args: object, **kwargs: object) -> object:
    return SANDBOX.call_filter(name, value, args, kwargs, allowance)


SANDBOX.filters |= {added.__name__: added for added in (_insert, _keep, _counted, _timed, _sized, _apply)}


def _compile(rewritten: nodes.Template) -> jinja2.Template:
    rewritten.set_lineno(1).set_environment(SANDBOX)
    return SANDBOX.from_string(rewritten)
