"""Messages and cards as Teams' activities.

Words on an Adaptive Card go in text runs, the one element that does not read them as Markdown.
"""

import re
from collections.abc import Iterator, Sequence

import msgspec

from deskhand.channels.rendering import JsonObject, cells_of, is_brief, plain_text, section_text, shortened
from deskhand.messages.card import Action, Card, Input
from deskhand.messages.html import as_html
from deskhand.messages.markdown import Span, Style, parse, safe_link
from deskhand.messages.message import MOST_BUTTONS, Button, Message, Table
from deskhand.messages.text import Marked

# The member of a submission that holds the value of the button or menu.
PRESSED = "pressed"

# Microsoft advises 80 KB of UTF-16 at most, and UTF-8 is never under half that size.
MOST_BYTES = 38_000
LONGEST_SUMMARY = 200

_TONES = {"waiting": "warning", "alert": "attention", "working": "accent", "ended": "good"}
_BUTTON_STYLES = {"default": "default", "primary": "positive", "danger": "destructive"}
_RUN_STYLES: dict[Style, JsonObject] = {
    "bold": {"weight": "bolder"},
    "italic": {"italic": True},
    "strike": {"strikethrough": True},
    "code": {"fontType": "monospace"},
}
_LONE_PARAGRAPH = re.compile("<p>([^<]*)</p>")
# Even a text run evaluates {{DATE(…)}}, but not across two runs.
_BETWEEN_BRACES = re.compile(r"(?<=\{)(?=\{)")


def render(part: Message | Card) -> JsonObject:
    if isinstance(part, Message) and not part.buttons and not part.table:
        # A lone paragraph goes bare, which reads better in the preview of a chat.
        text = lone[1] if (lone := _LONE_PARAGRAPH.fullmatch(html := as_html(part.text))) else html
        return {"type": "message", "textFormat": "xml", "text": text or "…"}
    return as_card(part)


def as_card(part: Message | Card) -> JsonObject:
    """The words go on the card: Teams would post text beside a card as a second message, which no update reaches."""
    body, actions = _card(part) if isinstance(part, Card) else _message(part)
    content = _adaptive(body, actions)
    return {
        "type": "message",
        "summary": shortened(plain_text(part), LONGEST_SUMMARY),
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": content}],
    }


def fits(part: Message | Card) -> bool:
    return is_brief(part) or len(msgspec.json.encode(render(part))) <= MOST_BYTES


def _adaptive(body: list[JsonObject], actions: list[JsonObject]) -> JsonObject:
    return {"type": "AdaptiveCard", "version": "1.5", "body": body, "actions": actions}


def _message(message: Message) -> tuple[list[JsonObject], list[JsonObject]]:
    body = [*_text(message.text), *([_table(message.table)] if message.table else ())]
    if len(message.buttons) <= MOST_BUTTONS:
        return body, [_submit(button) for button in message.buttons]
    menu = _menu([(button.value, button.label) for button in message.buttons]) | {"id": PRESSED, "isRequired": True}
    return [*body, menu], [{"type": "Action.Submit", "title": "OK", "style": "positive"}]


def _card(card: Card) -> tuple[list[JsonObject], list[JsonObject]]:
    runs = _runs(Span(card.title, ("bold",)))
    title: JsonObject = {"type": "RichTextBlock", "inlines": [run | {"size": "medium"} for run in runs]}
    body: list[JsonObject] = [{"type": "Container", "style": _TONES[card.tone], "items": [title, *_text(card.summary)]}]
    for section in card.sections:
        if items := list(_text(section_text(section))):
            body.append({"type": "Container", "separator": True, "spacing": "medium", "items": items})
    return body, [_action(action, place) for place, action in enumerate(card.actions)]


def _action(action: Action, place: int) -> JsonObject:
    mode: JsonObject = {"mode": "secondary"} if place >= MOST_BUTTONS else {}
    if not action.inputs:
        return _submit(action.button) | mode
    send = _submit(action.button) | {"title": action.button.label.removesuffix("…")}
    form = _adaptive([_input(box, place) for box in action.inputs], [send])
    return {"type": "Action.ShowCard", "title": action.button.label, "card": form} | mode


def _submit(button: Button) -> JsonObject:
    style = _BUTTON_STYLES[button.style]
    return {"type": "Action.Submit", "title": button.label, "style": style, "data": {PRESSED: button.value}}


def _input(box: Input, place: int) -> JsonObject:
    element: JsonObject = _menu(box.options) if box.options else {"type": "Input.Text", "isMultiline": box.multiline}
    return element | {"id": f"{place}:{box.name}", "label": box.label, "isRequired": box.required}


def _menu(options: Sequence[tuple[str, str]]) -> JsonObject:
    return {"type": "Input.ChoiceSet", "choices": [{"title": label, "value": value} for value, label in options]}


def _table(table: Table) -> JsonObject:
    heading = [Span(column, ("bold",)) for column in table.columns]
    rows = [[Span(text, link=safe_link(link)) for text, link in row] for row in cells_of(table)]
    return {
        "type": "Table",
        "columns": [{"width": 1} for _ in heading],
        "rows": [
            {"type": "TableRow", "cells": [{"type": "TableCell", "items": list(_lines([span]))} for span in row]}
            for row in (heading, *rows)
        ],
    }


def _text(text: Marked) -> Iterator[JsonObject]:
    for paragraph in parse(text):
        lines = list(_lines(paragraph.spans))
        if paragraph.kind == "text":
            yield from lines
        elif paragraph.kind == "list":
            yield from (line | {"spacing": "none"} for line in lines)
        else:
            yield {"type": "Container", "style": "emphasis", "items": lines}


def _lines(spans: Sequence[Span]) -> Iterator[JsonObject]:
    """One block a line, as clients differ over a line break inside a run."""
    lines: list[list[JsonObject]] = [[]]
    for span in spans:
        first, *others = (_runs(Span(text, span.styles, span.link)) for text in span.text.split("\n"))
        lines[-1] += first
        lines += others
    spacing = "default"
    for runs in lines:
        if runs:
            yield {"type": "RichTextBlock", "spacing": spacing, "inlines": runs}
        spacing = "none" if runs else "default"


def _runs(span: Span) -> list[JsonObject]:
    run: JsonObject = {"type": "TextRun"}
    for style in span.styles:
        run |= _RUN_STYLES[style]
    if span.link:
        run |= {"color": "accent", "selectAction": {"type": "Action.OpenUrl", "url": span.link}}
    return [run | {"text": text} for text in _BETWEEN_BRACES.split(span.text) if text]
