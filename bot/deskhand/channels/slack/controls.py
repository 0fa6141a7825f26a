"""Buttons and menus, as Slack's block elements."""

from collections.abc import Sequence
from itertools import batched

from deskhand.channels.rendering import JsonObject, shortened
from deskhand.messages.message import MOST_BUTTONS, Button

LONGEST_LABEL = 75
LONGEST_OPTION_VALUE = 150
MOST_IN_MENU = 100


def plain_object(text: str, limit: int = LONGEST_LABEL) -> JsonObject:
    return {"type": "plain_text", "text": shortened(text, limit), "emoji": False}


def button(pressed: Button, action_id: str) -> JsonObject:
    style: JsonObject = {} if pressed.style == "default" else {"style": pressed.style}
    return {
        "type": "button",
        "action_id": action_id,
        "text": plain_object(pressed.label),
        "value": pressed.value,
    } | style


def fit_a_menu(options: Sequence[tuple[str, str]]) -> bool:
    return all(0 < len(value) <= LONGEST_OPTION_VALUE for value, _ in options)


def menu(options: Sequence[tuple[str, str]], action_id: str) -> JsonObject:
    """With no placeholder, Slack shows its own in the reader's language."""
    listed = [{"value": value, "text": plain_object(label)} for value, label in options]
    element: JsonObject = {"type": "static_select", "action_id": action_id}
    if len(listed) <= MOST_IN_MENU:
        return element | {"options": listed}
    groups = [
        {"label": plain_object(f"{n * MOST_IN_MENU + 1}–{n * MOST_IN_MENU + len(group)}"), "options": group}
        for n, group in enumerate(batched(listed, MOST_IN_MENU, strict=False))
    ]
    return element | {"option_groups": groups}


def rows(elements: Sequence[JsonObject]) -> list[JsonObject]:
    return [{"type": "actions", "elements": row} for row in batched(elements, MOST_BUTTONS, strict=False)]


def choices(buttons: Sequence[Button]) -> list[JsonObject]:
    if len(buttons) > MOST_BUTTONS and fit_a_menu(options := [(choice.value, choice.label) for choice in buttons]):
        return rows([menu(options, "menu")])
    return rows([button(choice, f"button:{place}") for place, choice in enumerate(buttons)])
