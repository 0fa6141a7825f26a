"""Builds a sub-bot's request, encoding each value for where it lands. Credentials come later."""

import html
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from hashlib import sha256
from urllib.parse import quote, quote_plus, urlencode

from msgspec import Struct

from deskhand.desk import subbot_sources as keys
from deskhand.desk.data import as_text, encode_json, one_or_list
from deskhand.desk.expressions import Scope, Shape, Template
from deskhand.desk.filters import LEFT_OUT
from deskhand.subbots.handoff import CallFailed, Handoff
from deskhand.subbots.headers import find_header, header_value, merge_headers

Pairs = tuple[tuple[str, str], ...]

_SLOT = "\0"
_KEPT_IN_URLS = "%/:@!$&'()*+,;=?[]"
_DOT_SEGMENT = re.compile(r"(?:^|[/\\])\.\.?(?:$|[/\\])")
_JSON_QUOTE = re.compile(r'\\.|(")')


class Request(Struct, frozen=True):
    """`path` is encoded, and relative to the connection. `link` is an address that the API gave in its place."""

    method: str
    path: str
    query: Pairs = ()
    headers: dict[str, str] = {}
    body: bytes | None = None
    link: str = ""

    @property
    def target(self) -> str:
        """The path and the query."""
        return with_query(self.path, self.query)


def build_request(handoff: Handoff, secrets: Mapping[str, str], callback_url: str | None = None) -> Request:
    scope = {**handoff.scope, "secrets": secrets}
    if webhook := handoff.subbot.webhook:
        return _webhook_request(handoff, webhook, scope, callback_url)
    written = handoff.subbot.request
    assert written is not None
    headers = _headers(written.headers, scope)
    content_type = find_header(headers, "content-type") or find_header(handoff.connection.headers, "content-type")
    body, own_type = _body(written, scope, content_type.lower())
    if written.multipart is not None or (own_type and not content_type):
        headers = merge_headers(headers, {"Content-Type": own_type})
    return Request(written.method, _path(written.path, scope), _pairs(written.query, scope), headers, body)


def with_query(address: str, query: Pairs) -> str:
    return f"{address}{'&' if '?' in address else '?'}{urlencode(query, quote_via=quote)}" if query else address


def _webhook_request(handoff: Handoff, webhook: keys.Webhook, scope: Scope, callback_url: str | None) -> Request:
    signing = handoff.connection.webhook
    if signing is None:
        raise CallFailed(f'the connection "{handoff.subbot.connection}" needs `webhook: {{secret: …}}` to sign with')
    data = webhook.data.value(scope)
    payload = {
        "type": handoff.call.subbot,
        "timestamp": scope["now"],
        "ticket": handoff.call.ticket,
        "callback_url": callback_url,
        "data": None if data is LEFT_OUT else data,
    }
    return Request("POST", _path(webhook.path, scope), (), {"Content-Type": "application/json"}, encode_json(payload))


def _split(template: Template, scope: Scope) -> tuple[list[str], list[object]]:
    """The admin's own text, and the values that go between its pieces."""
    values: list[object] = []

    def keep(value: object, _: object) -> str:
        values.append(value)
        return _SLOT

    return template.text(scope, keep).split(_SLOT), values


def _text(value: object, where: str) -> str:
    if value is None:
        raise CallFailed(f"a value for {where} is empty. Mark it `| optional` if it may be")
    return as_text(value)


def _path(template: Template, scope: Scope) -> str:
    pieces, values = _split(template, scope)
    path = _written_path(pieces[0])
    for value, piece in zip(values, pieces[1:], strict=True):
        text = _text(value, "the path")
        # Some servers decode %2F before they route, so dots between encoded slashes are refused too.
        if "?" not in path and (not text or _DOT_SEGMENT.search(text)):
            raise CallFailed('a value in the path cannot be blank, "." or "..", since that names another address')
        path += quote(text, "") + _written_path(piece)
    return path


@lru_cache(maxsize=1024)
def _written_path(piece: str) -> str:
    return quote(piece, _KEPT_IN_URLS)


def _pairs(written: Mapping[str, Shape], scope: Scope) -> Pairs:
    pairs: list[tuple[str, str]] = []
    for name, shape in written.items():
        value = "" if shape.source is None else shape.value(scope)
        if value is not LEFT_OUT:
            pairs += [(name, _text(item, f'"{name}"')) for item in one_or_list(value)]
    return tuple(pairs)


def _headers(written: Mapping[str, Template], scope: Scope) -> dict[str, str]:
    headers = {}
    for name, template in written.items():
        if not (template.whole and template.value(scope) is LEFT_OUT):
            encode = _cookie_value if name.lower() == "cookie" and not template.whole else str
            headers[name] = header_value(name, _encoded(template, scope, encode, f"the header {name}"))
    return headers


def _cookie_value(text: str) -> str:
    return quote(text, "%/:@!$&'()*+=?[]|^")


def _encoded(template: Template, scope: Scope, encode: Callable[[str], str], where: str) -> str:
    return template.text(scope, lambda value, _: encode(_text(value, where)))


def _body(written: keys.Request, scope: Scope, content_type: str) -> tuple[bytes | None, str]:
    """The body, and its Content-Type if the admin names none."""
    if written.json_ and (data := written.json_.value(scope)) is not LEFT_OUT:
        return encode_json(data), "application/json"
    if written.form is not None:
        return urlencode(_pairs(written.form, scope)).encode(), "application/x-www-form-urlencoded"
    if written.multipart is not None:
        return _multipart(_pairs(written.multipart, scope))
    if written.body:
        return _raw(written.body, scope, content_type).encode(), "text/plain; charset=utf-8"
    return None, ""


def _multipart(pairs: Pairs) -> tuple[bytes, str]:
    # No value can hold its own hash, and the same fields give the same request, which the cache needs.
    boundary = sha256(encode_json(pairs)).hexdigest()[:40]
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
    parts = "".join(
        f'--{boundary}\r\nContent-Disposition: form-data; name="{name.translate(escapes)}"\r\n\r\n{value}\r\n'
        for name, value in pairs
    )
    return f"{parts}--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


def _raw(template: Template, scope: Scope, content_type: str) -> str:
    if "json" in content_type or "graphql" in content_type:
        return _raw_json(template, scope)
    if "xml" in content_type or "html" in content_type:
        return _encoded(template, scope, html.escape, "the body")
    return _encoded(template, scope, quote_plus if "urlencoded" in content_type else str, "the body")


def _raw_json(template: Template, scope: Scope) -> str:
    """Between quotes a value is part of that string. Anywhere else it is a whole JSON value."""
    pieces, values = _split(template, scope)
    parts, in_string = [], False
    for piece, value in zip(pieces, values, strict=False):
        in_string ^= "".join(_JSON_QUOTE.findall(piece)).count('"') % 2 == 1
        inserted = encode_json(_text(value, "the body"))[1:-1] if in_string else encode_json(value)
        parts += [piece, inserted.decode()]
    return "".join((*parts, pieces[-1]))
