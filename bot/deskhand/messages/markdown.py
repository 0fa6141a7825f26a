"""Marked text, parsed once into paragraphs of styled spans that every platform renders in its own way."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from deskhand.messages.text import END, INSERTED, LITERAL_START, Marked, plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BULLET = "•"
LONGEST_LINK = 2000
# Longer templates are seldom repeated, and would make the cache large.
LONGEST_CACHED = 2000

Style = Literal["bold", "italic", "strike", "code"]
Kind = Literal["text", "list", "quote", "code"]

_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "strike"}
_SLOT = re.compile(f"{LITERAL_START}([0-9]+){END}")
_SAFE_LINK = re.compile(r"https?://[^\s/]|mailto:|tel:", re.IGNORECASE)
_BARE_LINK = re.compile(r"(https?://[^\s/<>\"][^\s<>\"]*[^\s<>\".,;:!?)\]'”’*_])")


class Span(Struct, frozen=True):
    """`text` is shown exactly as it is. `link` is empty, or an encoded web, mail or phone address."""

    text: str
    styles: tuple[Style, ...] = ()
    link: str = ""


class Paragraph(Struct, frozen=True):
    """A heading is a bold paragraph, and a list is one paragraph with a marker at the start of each line."""

    spans: tuple[Span, ...]
    kind: Kind = "text"


def parse(text: Marked) -> list[Paragraph]:
    """Inserted values are taken out first and put back last, so the Markdown parser never sees one."""
    if _can_be_kept(text):
        return list(_without_values(text))
    pieces = INSERTED.split(text)
    values = pieces[1::2]
    for place, piece in enumerate(pieces):
        pieces[place] = f"{LITERAL_START}{place // 2}{END}" if place % 2 else plain(piece)
    template = "".join(pieces)
    return _with_values((_remembered if len(template) <= LONGEST_CACHED else _parse_template)(template), values)


def in_words(text: Marked) -> str:
    return _words_without_values(text) if _can_be_kept(text) else without_markup(parse(text))


def _can_be_kept(text: Marked) -> bool:
    """Text that has a value in it may be a user's, and is never cached."""
    return END not in text and len(text) <= LONGEST_CACHED


@lru_cache(maxsize=2048)
def _without_values(text: Marked) -> list[Paragraph]:
    return _with_values(_parse_template(plain(text)), [])


@lru_cache(maxsize=2048)
def _words_without_values(text: Marked) -> str:
    return without_markup(_without_values(text))


def _with_values(paragraphs: Sequence[Paragraph], values: list[str]) -> list[Paragraph]:
    filled = []
    for paragraph in paragraphs:
        spans: list[Span] = []
        for span in paragraph.spans:
            spans += _filled(span, values)
        if "".join([span.text for span in spans]).strip():
            filled.append(Paragraph(tuple(spans), paragraph.kind))
    return filled


def without_markup(paragraphs: Sequence[Paragraph]) -> str:
    """The words alone, with each link's address after its label."""
    return "\n\n".join(["".join([_spelled_out(span) for span in paragraph.spans]) for paragraph in paragraphs])


def safe_link(address: str) -> str:
    """The address encoded for use as a link, or nothing if it must not be one."""
    address = address.strip()
    encoded = quote(address, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    return encoded if _SAFE_LINK.match(address) and len(encoded) <= LONGEST_LINK else ""


def _spelled_out(span: Span) -> str:
    is_own_label = not span.link or span.link in (safe_link(span.text), f"mailto:{span.text}")
    return span.text if is_own_label else f"{span.text} ({span.link})"


def _filled(span: Span, values: list[str]) -> list[Span]:
    text = _put_in(values, span.text)
    if span.link:
        address = _put_in(values, span.link, is_address=True)
        if link := safe_link(address):
            return [Span(text or link, span.styles, link)]
        return [Span(f"{text} ({address})" if address else text, span.styles)]
    if "://" in text and "code" not in span.styles:
        pieces = enumerate(_BARE_LINK.split(text))
        return [Span(piece, span.styles, safe_link(piece) if place % 2 else "") for place, piece in pieces if piece]
    return [Span(text, span.styles)] if text else []


def _put_in(values: list[str], template: str, *, is_address: bool = False) -> str:
    """In an address, each value is one component, unless it begins the address."""
    if END not in template:
        return template
    pieces = _SLOT.split(template)
    for place in range(1, len(pieces), 2):
        # A character reference in the template can spell a slot that does not exist.
        value = values[slot] if (slot := int(pieces[place])) < len(values) else ""
        pieces[place] = quote(value, safe="@", errors="replace") if is_address and (place > 1 or pieces[0]) else value
    return "".join(pieces)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            """Addresses are encoded once their values are in."""
            return url

    return (
        Parser("commonmark", {"html": False}).enable("strikethrough").disable(["code", "hr", "lheading", "reference"])
    )


def _parse_template(template: str) -> tuple[Paragraph, ...]:
    paragraphs: list[Paragraph] = []
    within: list[str] = []
    marker, list_has_begun = "", False
    for token in _parser().parse(template):
        if token.nesting > 0:
            within.append(token.tag)
        elif token.nesting < 0:
            within.pop()
        list_has_begun &= bool(within)
        if token.type == "list_item_open":
            marker += "    " * (0 if marker else within.count("li") - 1)
            marker += f"{token.info}. " if token.info else f"{BULLET} "
        elif token.type == "fence":
            paragraphs.append(Paragraph((Span(token.content.removesuffix("\n"), ("code",)),), "code"))
            list_has_begun = False
        elif token.type == "inline":
            spans = (Span(marker), *_spans(token.children or [], bold=within[-1].startswith("h")))
            if list_has_begun and "li" in within:
                spans = (*paragraphs.pop().spans, Span("\n"), *spans)
            kind: Kind = "quote" if "blockquote" in within else "list" if "li" in within else "text"
            paragraphs.append(Paragraph(spans, kind))
            marker, list_has_begun = "", "li" in within
    return tuple(replace(paragraph, spans=_joined(paragraph.spans)) for paragraph in paragraphs)


_remembered = lru_cache(maxsize=2048)(_parse_template)


def _spans(tokens: list[Token], *, bold: bool) -> Iterator[Span]:
    styles: list[Style] = ["bold"] if bold else []
    link = ""
    for token in tokens:
        current = tuple(dict.fromkeys(styles))
        match token.type:
            case "link_open" | "link_close":
                link = str(token.attrs.get("href", ""))
            case "strong_open" | "em_open" | "s_open":
                styles.append(_STYLES[token.tag])
            case "strong_close" | "em_close" | "s_close":
                styles.pop()
            case "softbreak" | "hardbreak":
                yield Span("\n", current, link)
            case "code_inline":
                yield Span(token.content, (*current, "code"), link)
            case "image":
                yield Span(token.content, current, str(token.attrs["src"]))
            case _ if token.content:
                yield Span(token.content, current, link)


def _joined(spans: Sequence[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for span in spans:
        if joined and (joined[-1].styles, joined[-1].link) == (span.styles, span.link):
            joined[-1] = replace(span, text=joined[-1].text + span.text)
        else:
            joined.append(span)
    return tuple(joined)
