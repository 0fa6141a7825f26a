"""Messages and cards as Block Kit.

Text goes in rich text blocks, whose words Slack never parses. Its other format, mrkdwn, has no way to escape
`*`, `_` or a backtick, so it could not show every value as it is.
"""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from deskhand.channels.rendering import JsonObject, cells_of, is_brief, plain_text, section_text, words_of
from deskhand.channels.slack import controls, forms
from deskhand.channels.slack.markup import escape
from deskhand.messages.card import Card
from deskhand.messages.markdown import Kind, Paragraph, Span, parse, safe_link
from deskhand.messages.message import Message, Table
from deskhand.messages.text import literal

MOST_BLOCKS = 50
# chat.update refuses more text than this.
MOST_TEXT_BYTES = 4000
MOST_BLOCK_BYTES = 40_000
LONGEST_HEADER = 150
LONGEST_SECTION = 3000

_TONE_MARKS = {"waiting": "🟡", "alert": "🔴", "working": "🔵", "ended": "✅"}
_ELEMENTS: dict[Kind, str] = {"quote": "rich_text_quote", "code": "rich_text_preformatted"}


def render(part: Message | Card) -> JsonObject:
    """The members of chat.postMessage and chat.update that say what is shown."""
    words, blocks = _shown(part)
    return {"text": escape(words).strip() or "…", "blocks": blocks, "parse": "none"}


def render_plainly(part: Message | Card) -> JsonObject:
    """The same words and buttons, in the simplest blocks that Slack has."""
    words = plain_text(part).strip() or "…"
    pieces = (words[start : start + LONGEST_SECTION] for start in range(0, len(words), LONGEST_SECTION))
    sections = [{"type": "section", "text": {"type": "plain_text", "text": piece, "emoji": False}} for piece in pieces]
    buttons = _actions(part) if isinstance(part, Card) else controls.choices(part.buttons)
    return render(part) | {"blocks": [*sections, *buttons]}


def fits(part: Message | Card) -> bool:
    if is_brief(part):
        return True
    words, blocks = _shown(part)
    if len(escape(words).encode()) > MOST_TEXT_BYTES:
        return False
    return len(blocks) <= MOST_BLOCKS and len(msgspec.json.encode(blocks)) <= MOST_BLOCK_BYTES


def with_long_labels_spelled_out(message: Message) -> Message:
    """A label too long for its button is numbered, and given in full in the text."""
    long = {n: choice for n, choice in enumerate(message.buttons, 1) if len(choice.label) > controls.LONGEST_LABEL}
    if not long:
        return message
    numbered = {n: replace(choice, label=f"{n}. {choice.label}") for n, choice in long.items()}
    return replace(
        message,
        text=message.text + "\n\n" + "\n".join(literal(choice.label) for choice in numbered.values()),
        buttons=tuple(numbered.get(n, choice) for n, choice in enumerate(message.buttons, 1)),
    )


def _shown(part: Message | Card) -> tuple[str, list[JsonObject]]:
    """Its words alone, and its blocks."""
    if isinstance(part, Card):
        return plain_text(part), _card(part)
    paragraphs = parse(part.text)
    blocks = _rich_text(paragraphs)
    if part.table and part.table.columns:
        blocks.append(_table(part.table))
    if part.buttons:
        blocks += controls.choices(part.buttons)
    return words_of(paragraphs, part.table), blocks


def _card(card: Card) -> list[JsonObject]:
    title = f"{_TONE_MARKS[card.tone]} {card.title}"
    header: list[JsonObject] = [{"type": "header", "text": controls.plain_object(title, LONGEST_HEADER)}]
    return [
        *(header if len(title) <= LONGEST_HEADER else _rich_text(parse(f"**{literal(title)}**"))),
        *_rich_text(parse(card.summary)),
        *(block for section in card.sections for block in _rich_text(parse(section_text(section)))),
        *_actions(card),
    ]


def _actions(card: Card) -> list[JsonObject]:
    buttons = (forms.action_button(action, place) for place, action in enumerate(card.actions))
    return controls.rows([button for button in buttons if button])


def _rich_text(paragraphs: Sequence[Paragraph]) -> list[JsonObject]:
    elements: list[JsonObject] = []
    before: Kind | None = None
    for paragraph in paragraphs:
        gap = [Span("\n")] if before in ("text", "list") and paragraph.kind == "text" else []
        spans = [Span(span.text) for span in paragraph.spans] if paragraph.kind == "code" else paragraph.spans
        elements.append(
            {
                "type": _ELEMENTS.get(paragraph.kind, "rich_text_section"),
                "elements": [_leaf(span) for span in (*gap, *spans)],
            }
        )
        before = paragraph.kind
    return [{"type": "rich_text", "elements": elements}] if elements else []


def _leaf(span: Span) -> JsonObject:
    leaf: JsonObject = {"type": "link", "url": span.link} if span.link else {"type": "text"}
    leaf["text"] = span.text or " "
    if span.styles:
        leaf["style"] = dict.fromkeys(span.styles, True)
    return leaf


def _table(table: Table) -> JsonObject:
    heading = [_cell(Span(column, ("bold",))) for column in table.columns]
    rows = [[_cell(Span(text, link=safe_link(link))) for text, link in row] for row in cells_of(table)]
    return {"type": "table", "column_settings": [{"is_wrapped": True} for _ in heading], "rows": [heading, *rows]}


def _cell(span: Span) -> JsonObject:
    if not span.styles and not span.link:
        return {"type": "raw_text", "text": span.text or " "}
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [_leaf(span)]}]}
