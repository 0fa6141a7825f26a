"""What the bot says to a person."""

from typing import Literal

from msgspec import Struct

from deskhand.messages.text import MASK, Marked, masked, plain

MOST_BUTTONS = 5


class Button(Struct, frozen=True, omit_defaults=True, gc=False):
    """`value` comes back unchanged when the button is pressed. The label is plain text."""

    label: str
    value: str
    style: Literal["default", "primary", "danger"] = "default"


class Row(Struct, frozen=True, omit_defaults=True, gc=False):
    """Cells are plain text. `link` opens the record from its first cell."""

    cells: tuple[str, ...]
    link: str = ""


class Table(Struct, frozen=True, omit_defaults=True, gc=False):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    sensitive: bool = False

    def as_plain_text(self) -> str:
        rows = ((*row.cells, row.link) if row.link else row.cells for row in self.rows)
        return "\n".join(map(" | ".join, (self.columns, *rows)))


class Message(Struct, frozen=True, omit_defaults=True, tag=True, gc=False):
    """Text, then a table, then buttons. More than `MOST_BUTTONS` buttons are shown as a menu."""

    text: Marked
    table: Table | None = None
    buttons: tuple[Button, ...] = ()

    def masked(self) -> Message:
        """The message as anyone but its user may see it."""
        if self.table and self.table.sensitive:
            return Message(f"{masked(self.text)}\n{MASK}", None, self.buttons)
        return Message(masked(self.text), self.table, self.buttons)

    def as_plain_text(self) -> str:
        text = plain(self.text)
        return f"{text}\n{self.table.as_plain_text()}" if self.table else text
