"""What Slack's blocks and Teams' cards have in common."""

import re
from collections.abc import Sequence

from deskhand.messages.card import Card, Fact, Section
from deskhand.messages.markdown import Paragraph, parse, without_markup
from deskhand.messages.message import MOST_BUTTONS, Message, Table
from deskhand.messages.text import Marked, literal

JsonObject = dict[str, object]

_BRIEF_TEXT = 200
_BRIEF_BUTTONS = 1000
# A link's address is repeated for each piece of its label.
_MAY_LINK = re.compile(r"\]\(|://|[<&]")


def is_brief(part: Message | Card) -> bool:
    """Whether it fits one post on any platform, whatever its characters become."""
    if isinstance(part, Card) or part.table or len(part.text) > _BRIEF_TEXT or _MAY_LINK.search(part.text):
        return False
    buttons = part.buttons
    return len(buttons) <= MOST_BUTTONS and sum([len(b.label) + len(b.value) for b in buttons]) <= _BRIEF_BUTTONS


def shortened(label: str, limit: int) -> str:
    label = " ".join(label.split()) or "–"
    return label if len(label) <= limit else f"{label[: limit - 1]}…"


def plain_text(part: Message | Card) -> str:
    """Every word of the part but its buttons, for notifications and screen readers."""
    if isinstance(part, Card):
        texts = (part.summary, *map(section_text, part.sections))
        return "\n".join((part.title, *(without_markup(parse(text)) for text in texts)))
    return words_of(parse(part.text), part.table)


def words_of(paragraphs: Sequence[Paragraph], table: Table | None) -> str:
    text = without_markup(paragraphs)
    return f"{text}\n{table.as_plain_text()}" if table else text


def cells_of(table: Table) -> list[list[tuple[str, str]]]:
    """Each row's cells as text and link, one to a column."""
    width = len(table.columns)
    return [
        [(cell, "" if place else row.link) for place, cell in enumerate((*row.cells, *[""] * width)[:width])]
        for row in table.rows
    ]


def _fact_line(fact: Fact) -> Marked:
    source = f" *({literal(fact.source)})*" if fact.source else ""
    return f"**{literal(fact.label)}:** {literal(fact.value)}{source}"


def section_text(section: Section) -> Marked:
    heading = [f"**{literal(section.heading)}**"] if section.heading else []
    return "\n".join((*heading, *section.lines, *map(_fact_line, section.facts)))
