"""What a message asks to have done.

An embedding hears mostly the topic, so "delete my account" lies close to "I lost my account". Only the verb differs.
"""

import re
from collections.abc import Iterable

# Each action: the words that ask for it, and the further words by which a procedure shows that it does it.
_ACTIONS = {
    "end": (
        "cancel|delete|close|deactivate|terminate|erase|remove|revoke|unsubscribe|get rid of",
        r"stop|end\b|disabl|block|freez|quit|leav(?:e|ing) |off\b|withdraw|revers|undo|rid\b",
    ),
    "create": (
        "create|register|sign up|open an?|place an?",
        r"open|new|set ?up|make|start|book|order an?|add|join|rais|apply|get\b|need|request|submit|file|report",
    ),
    "change": (
        "change|edit|rename|modify|amend|update|reschedule",
        r"reset|new\b|mov(?:e|ing)|switch|correct|wrong|different|swap|exchang|replac|set\b|another|alter|postpon",
    ),
    "return": ("return|refund|send back", r"money back|reimburs|exchang|damaged|faulty|wrong (?:item|size)"),
    "renew": ("renew|upgrade|downgrade|extend", r"expir|switch|new\b|more\b|longer|increas|change"),
    "merge": ("merge|combine", "link|join|duplicat"),
    "sell": ("sell", "sale|sold|trade"),
    "approve": ("approve", "sign off|authori"),
    "track": (
        "track|where(?:'s| is| are) my",
        r"status|arriv|where|late\b|yet\b|when|wait|lost|missing|find|pending|show",
    ),
}
_LEAD = (
    r"(?:^|[.,!?] |\b(?:(?:want|need|like|wish|how|trying|going) to|wanna|please|pls|help me"
    r"|(?:can|could|do|would|will|may) (?:i|you|we)) )\s*(?:please |just )?"
)
# The verbs alone are far quicker to look for.
_ASKED = {action: (re.compile(verbs), re.compile(rf"{_LEAD}(?:{verbs})\b")) for action, (verbs, _) in _ACTIONS.items()}
# "Delete" also stands for "deleting" and "deletion", but "since I changed phones" only tells a story.
_STEMS = {action: re.sub(r"e(?=[|]|$)", "", verbs) for action, (verbs, _) in _ACTIONS.items()}
_SHOWN = {action: re.compile(rf"(?<!\bi )\b(?:{_STEMS[action]}|{more})") for action, (_, more) in _ACTIONS.items()}
_NAMED = re.compile("|".join(f"(?P<{action}>{stems})" for action, stems in _STEMS.items()))
_UNWANTED = re.compile(r"\b(?:(?:don'?t|do not|no longer) (?:want|need)|no need)\b")


def actions_asked(text: str) -> set[str]:
    words = _plain(text)
    if _UNWANTED.search(words):
        return {"end"}
    return {action for action, (verbs, asking) in _ASKED.items() if verbs.search(words) and asking.search(words)}


def actions_shown(texts: Iterable[str]) -> set[str]:
    """All that a procedure with these examples may do."""
    plain = list(map(_plain, texts))
    shown = {action for action, words in _SHOWN.items() if any(map(words.search, plain))}
    return shown.union(*map(actions_asked, plain))


def action_of(word: str) -> str | None:
    """The action that a verb names, in any of its forms."""
    if word in ("stop", "end", "quit", "disable", "block", "freeze"):
        return "end"
    found = _NAMED.match(word)
    return found.lastgroup if found else None


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
