"""Hides secrets and sensitive values, in each encoding that a request or its echo may give them."""

import html
import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, quote_plus

from deskhand.desk.data import as_json, as_text, leaves
from deskhand.desk.expressions import Scope, Slot, Template
from deskhand.desk.written import expressions_in
from deskhand.errors import DeskhandError
from deskhand.messages.text import MASK
from deskhand.subbots.handoff import Handoff

# A shorter value is masked only where it stands alone, or "12" would garble every date.
SHORTEST_ANYWHERE = 4

_SAME_IN_EVERY_ENCODING = re.compile(r"[A-Za-z0-9_.~-]+")


class Masks:
    def __init__(self, secrets: frozenset[str], sensitive: Collection[str] = ()) -> None:
        self._spellings = _secret_spellings(secrets)
        if sensitive and (own := _spellings(sensitive)):
            self._spellings = sorted((*self._spellings, *own), key=len, reverse=True)

    def text(self, text: str) -> str:
        for spelling in self._spellings:
            if len(spelling) >= SHORTEST_ANYWHERE:
                text = text.replace(spelling, MASK)
            elif spelling in text:
                text = re.sub(rf"(?:(?<![^\W_])|(?<=%\w\w)|(?<=\\[nrt])){re.escape(spelling)}(?![^\W_])", MASK, text)
        return text


def sensitive_values(handoff: Handoff, secrets: object) -> list[str]:
    """The call's sensitive inputs, and whatever its templates make of them or of secrets, as with `| upper`."""
    names = set(filter(handoff.is_sensitive, handoff.call.inputs))
    values = [text for name in names for text in _texts(handoff.call.inputs[name])]
    if secrets:
        names.add("secrets")
    if names:
        subbot = handoff.subbot
        scope = {**handoff.scope, "secrets": secrets}
        for _, template in expressions_in((subbot.request, subbot.webhook, subbot.python)):
            if isinstance(template, Template) and template.names & names:
                values += _inserted(template, scope, names)
    return values


def _inserted(template: Template, scope: Scope, names: set[str]) -> list[str]:
    found: list[str] = []

    def keep(value: object, slot: Slot) -> str:
        if slot.names & names:
            found.extend(_texts(as_json(value)))
        return ""

    # What cannot be worked out was not sent either.
    with suppress(DeskhandError):
        template.text(scope, keep)
    return found


def _texts(value: object) -> Iterator[str]:
    return (as_text(leaf) for leaf in leaves(value) if leaf is not None)


def _spellings(values: Iterable[str]) -> list[str]:
    found: set[str] = set()
    for value in filter(None, values):
        if _SAME_IN_EVERY_ENCODING.fullmatch(value):
            found.add(value)
            continue
        in_json = json.dumps(value)[1:-1]
        for text in {value, in_json, in_json.replace("/", r"\/"), json.dumps(value, ensure_ascii=False)[1:-1]}:
            in_url = quote(text, "")
            found |= {text, in_url, quote(text), quote_plus(text), re.sub("%..", lambda code: code[0].lower(), in_url)}
            found |= {html.escape(text), html.escape(text, quote=False)}
    return sorted(found, key=len, reverse=True)


_secret_spellings = lru_cache(maxsize=256)(_spellings)
