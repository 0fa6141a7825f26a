"""Text that keeps what admins wrote apart from the values inserted into it.

Marked text is Markdown in which each inserted value is fenced by private-use characters. A channel
parses the Markdown around the fences and escapes what is inside them, so a value is never markup.
"""

import re
from urllib.parse import quote

Marked = str

MASK = "••••"
LITERAL_START, SECRET_START, END = "\ue000", "\ue002", "\ue001"
INSERTED = re.compile(f"[{LITERAL_START}{SECRET_START}]([^{END}]*){END}")

_SECRET = re.compile(f"{SECRET_START}[^{END}]*{END}")


def plain(text: Marked) -> str:
    """Drop the fences, for places that show text as it is."""
    if text.isascii():
        return text
    return text.replace(LITERAL_START, "").replace(SECRET_START, "").replace(END, "")


def literal(value: str) -> Marked:
    """Fence a value so that it is shown exactly as it is."""
    return f"{LITERAL_START}{plain(value)}{END}"


def secret(value: str) -> Marked:
    """Fence a sensitive value: the user sees it, transcripts and staff do not."""
    return f"{SECRET_START}{plain(value)}{END}"


def masked(text: Marked) -> Marked:
    return _SECRET.sub(literal(MASK), text) if SECRET_START in text else text


def as_link(text: Marked) -> str:
    """A web address in which each value is one component, unless it begins the address. Otherwise nothing."""
    address = INSERTED.sub(lambda value: quote(value[1], safe="") if value.start() else value[1], text.strip())
    return address if re.fullmatch(r"https?://[^\s<>|]+", address, re.IGNORECASE) else ""


def cut_short(text: str, kept: int) -> str:
    """The first `kept` characters, and an ellipsis if there were more."""
    return text if len(text) <= kept else f"{text[:kept]}…"
