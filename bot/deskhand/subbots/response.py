"""A reply as expressions see it: `response.status`, `.headers`, `.body` and `.links`."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from multidict import CIMultiDict

from deskhand.desk.data import Json, decode_json
from deskhand.desk.subbot import Response
from deskhand.subbots.handoff import CallFailed
from deskhand.subbots.reply import Reply

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_CHARSET = re.compile(r'charset="?([\w-]+)', re.IGNORECASE)
_LINK = re.compile(r'<([^<>]*)>[^<]*?\brel=(?:"([^"<]*)"|([\w-]+))', re.IGNORECASE)
RESPONSE_MEMBERS = ("status", "headers", "body", "links")


class ResponseView(Mapping[str, object]):
    """The body is read only if an expression asks for it. Paging puts `items` and `partial` in `added`."""

    def __init__(self, reply: Reply, keys: Response) -> None:
        self.reply = reply
        self.written = keys
        self.status = reply.status
        self.added: dict[str, object] = {}

    def __getitem__(self, name: str) -> object:
        return getattr(self, name) if name in RESPONSE_MEMBERS else self.added[name]

    def __contains__(self, name: object) -> bool:
        return name in RESPONSE_MEMBERS or name in self.added

    def __iter__(self) -> Iterator[str]:
        return iter((*RESPONSE_MEMBERS, *self.added))

    def __len__(self) -> int:
        return len(RESPONSE_MEMBERS) + len(self.added)

    @cached_property
    def headers(self) -> Mapping[str, str]:
        return CIMultiDict(self.reply.headers)

    @cached_property
    def links(self) -> dict[str, str]:
        found = _LINK.findall(self.reply.headers.get("link", ""))
        return {name: link for link, quoted, bare in found for name in (quoted or bare).lower().split()}

    @cached_property
    def body(self) -> Json:
        kind = self.written.format or _format(self.reply)
        try:
            if kind == "text":
                return body_text(self.reply)
            if not self.reply.body.strip():
                return None
            return _xml(self.reply.body, self.written.lists) if kind == "xml" else decode_json(body_text(self.reply))
        except (ValueError, SyntaxError, LookupError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise CallFailed(f"the body cannot be read as {kind.upper()}: {cause}") from None


def body_text(reply: Reply) -> str:
    charset = _CHARSET.search(reply.headers.get("content-type", ""))
    try:
        text = reply.body.decode(charset[1] if charset else "utf-8", "replace")
    except LookupError:
        text = reply.body.decode("utf-8", "replace")
    return text.removeprefix("\ufeff")


def _format(reply: Reply) -> str:
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind.endswith("xml"):
        return "xml"
    # Many APIs label their JSON as text.
    return "text" if kind.startswith("text/") and not reply.body.lstrip().startswith((b"{", b"[")) else "json"


def _xml(body: bytes, lists: Collection[str]) -> Json:
    from defusedxml.ElementTree import fromstring

    root = fromstring(body)
    return {_local(root.tag): _element(root, lists)}


def _element(element: Element, lists: Collection[str]) -> Json:
    text = (element.text or "").strip()
    children: dict[str, list[Json]] = {}
    for child in element:
        children.setdefault(_local(child.tag), []).append(_element(child, lists))
    if not children and not element.attrib:
        return text
    data: dict[str, Json] = {_local(name): value for name, value in element.attrib.items()}
    data |= {name: found if len(found) > 1 or name in lists else found[0] for name, found in children.items()}
    return {"text": text, **data} if text else data


def _local(name: str) -> str:
    return name.rpartition("}")[2]
