"""HTTP headers, whose names are the same in any case."""

import re
from collections.abc import Mapping

from deskhand.subbots.handoff import CallFailed

CONTROL_IN_HEADER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def find_header(headers: Mapping[str, str], lower_name: str) -> str:
    for name, value in headers.items():
        if name.lower() == lower_name:
            return value
    return ""


def merge_headers(*layers: Mapping[str, str]) -> dict[str, str]:
    """Later layers win, whatever the case of a name."""
    return dict({pair[0].lower(): pair for layer in layers for pair in layer.items()}.values())


def header_value(name: str, value: str) -> str:
    if CONTROL_IN_HEADER.search(value):
        raise CallFailed(f"the header {name} would hold a line break or another control character")
    return value
