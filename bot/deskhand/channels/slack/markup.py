"""Slack's markup: what a person typed is recovered from it, and plain text is kept out of it."""

import re

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def decode(text: str) -> str:
    """Tokens go first and entities second, so that a typed "<" never opens a token."""
    return _TOKEN.sub(_typed, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def without_mention(text: str, user_id: str) -> str:
    return re.sub(rf"<@{re.escape(user_id)}(?:\|[^<>]*)?>[:,]? ?", "", text) if "<@" in text else text


def _typed(token: re.Match[str]) -> str:
    target, label = token[1], token[2]
    if target.startswith(("@", "#")):
        return target[0] + (label or target[1:]).lstrip("@#")
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    scheme, _, rest = target.partition(":")
    if scheme == "tel":
        return label or rest
    if scheme == "mailto":
        return rest
    # Slack adds the scheme to a bare "example.com", and shortens the label of a long address.
    if label == rest.removeprefix("//"):
        return label
    return f"{label} ({target})" if label and label != target and "…" not in label else target
