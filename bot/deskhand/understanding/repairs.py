"""What people say about the conversation itself: cancel, repeat, "why?", "get me a person"."""

import re
from functools import cache

from deskhand.engine.commands import (
    AskForPerson,
    Cancel,
    Change,
    Command,
    DontKnow,
    Greet,
    Repeat,
    StartAgain,
    Thank,
    Why,
)
from deskhand.understanding.courtesies import BYE, HELLO, INTERJECTION, THANKS
from deskhand.understanding.values.mention import grammar
from deskhand.understanding.values.utterance import Utterance

_LONGEST = 200


def _any(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


_OPENER = _any(
    INTERJECTION,
    "no|nah|yes|yeah|hi|hey|hello|but|and|look|wait|just|thanks|i'm afraid|you know what|on second thoughts?",
    "let'?s|(?:can|could|would|will|may) (?:you|we|i)",
    "i(?:'d| would) (?:like|rather|prefer)(?: to)?|i (?:just |really )?(?:want|need|wanna)(?: to)?",
)
_OPENING = f"{_OPENER} "
_CLOSING = "(?: (?:please|pls|thanks|thank you|thx|sorry|(?:right |for )?now|then|instead|anyway|really|again))*"
_THIS = _any(
    "it|this|that|everything|all|it all|all (?:of )?(?:this|that)|the whole thing",
    "(?:this|that|the|my) (?:request|ticket|process|chat|conversation)",
)
_A = "(?:(?:an?|the|your|some) )?(?:(?:real|live|actual|human|support|customer (?:service|support|care)) ){0,3}"
_HUMAN = _A + "(?:human(?: being)?s?|person|agents?|operator|representative)"
_STAFF = _A + _any(
    "human(?: being)?s?|person|people|agents?|operator|representative|rep|advis[eo]r|someone|somebody|anyone",
    "manager|supervisor|staff(?: member)?|member of staff|employee|specialist",
    "customer (?:service|support|care)|support(?: team)?",
)
_TO_A_PERSON = _any(
    f"(?:talk|speak|chat)(?:ing)? (?:to|with) {_STAFF}",
    f"(?:connect|transfer|put|pass|hand|forward) (?:me|this) (?:through |over |on )?(?:to|with) {_STAFF}",
    "(?:want|need|like|get|give|prefer|have)(?: me)? (?:an? )?(?:human(?! resources)|(?:real|live|actual) person)",
    f"(?:get|give) me {_STAFF}$",
)
_DONT_KNOW = _any(
    "(?:don'?t|do not|can'?t|cannot|can not|couldn'?t) (?:really |quite |even |actually )?(?:know|remember|recall)",
    "(?:can'?t|cannot|couldn'?t|hard to|difficult to) (?:really )?(?:say|tell)$",
    "no (?:idea|clue)|(?:haven'?t (?:got )?|not )a clue|dunno|idk|who knows",
    "not (?:really |too |quite |so )?(?:sure|certain)|unsure",
)
_WHY = "why (?:do|would|should|must|are|is) (?:you|i|that|this|it) (?:even |really )?" + _any(
    r"need\w*|want|ask\w*|have to|requir\w+|necessary|tell|give|matter"
)
_AGAIN = "(?:start|begin) (?:all )?(?:again|over(?: again)?|afresh|from (?:scratch|the (?:beginning|start|top)))"
_REPEAT = _any(
    "(?:say|ask) (?:that|it|me) (?:again|once more|one more time)",
    "repeat (?:that|it|yourself|what|(?:the|your) (?:last )?(?:question|message))",
)
_GIVE_UP = f"never ?mind|nvm|forget (?:about )?{_THIS}|(?:cancel|abort|stop|drop|scrap|end|close) {_THIS}"
_A_MOMENT = "(?:an?|one) (?:sec|second|moment|minute)"

_Phrases = dict[Command, str]

# A message that is only one of these is that command, even where any text would be an answer.
_UNMISTAKABLE: _Phrases = {
    Cancel(): f"cancel|abort|quit|stop(?: stop)*|{_GIVE_UP}",
    StartAgain(): _AGAIN,
    AskForPerson(): f"{_HUMAN}|(?:let me )?{_TO_A_PERSON}",
    Repeat(): f"{_REPEAT}|pardon(?: me)?|what|huh|come again|what was (?:that|the question)|what do you mean",
    DontKnow(): _any(
        f"skip(?: {_THIS}(?: one| question| step)?)?",
        f"(?:i |i'?m |i am |i have |i've )?(?:really |honestly )?{_DONT_KNOW}(?: it| that)?",
        "(?:rather |prefer )?not (?:to )?say",
    ),
    Why(): rf"why|what for|how come|{_WHY}(?: \w+){{0,4}}|what(?:'s| is| do you need) (?:that|this|it) for",
    Change(): f"(?:wait(?: wait)*|(?:hold|hang) on)(?: {_A_MOMENT})?|go back|(?:give me )?{_A_MOMENT}"
    "|let me (?:check|think|look|see|find (?:it|out))",
    Greet(): HELLO,
}
_SIGNS: dict[str, Command] = {"?": Repeat(), "👋": Greet(), ":wave:": Greet()}
# These could also answer "why are you returning it?" or "what is your role?".
_LIKELY: _Phrases = {
    Cancel(): "exit|leave it|i give up|don'?t bother|i don'?t want to (?:do this|go on|continue)(?: any ?more)?"
    "|abbrechen|annuler|cancelar",
    StartAgain(): "restart",
    AskForPerson(): f"(?:have |get |is there )?{_STAFF}(?: i can (?:talk|speak) (?:to|with))?|escalate(?: {_THIS})?",
    Repeat(): _any(
        "repeat|say again|what did you (?:say|ask)|where were we",
        "i (?:didn'?t|don'?t) (?:get|catch|understand)(?: that| it| the question)?",
    ),
    DontKnow(): "pass|i forgot(?: it)?|i don'?t have (?:it|one|that)",
    Change(): _any(
        "hold it|not yet|undo(?: that)?|oops|i made a mistake",
        "i(?:'ve| have)? changed my mind|change (?:something|that|it|my answer)",
    ),
    Greet(): _any(
        "morning|how are you|(?:some )?help(?: me)?|menu|start|what can you (?:do|help(?: me)? with)",
        "(?:are you|(?:is )?any(?:one|body)) (?:still )?there",
    ),
    Thank(): f"(?:{THANKS}|{BYE})(?: (?:and )?(?:{THANKS}|{BYE})){{0,3}}",
}
# These may stand anywhere in a message that is not an answer.
_WITHIN: _Phrases = {
    AskForPerson(): _TO_A_PERSON,
    StartAgain(): _AGAIN,
    Cancel(): _any(
        f"(?:{_GIVE_UP}|(?:want|like) to (?:cancel|stop|quit))(?: please| thanks| now)?$",
        r"^(?:\w+ )?(?:never ?mind|forget (?:it|that)|cancel (?:that|it|this) i)",
    ),
    Why(): _WHY,
    DontKnow(): _DONT_KNOW,
    Repeat(): f"(?:you|please) {_REPEAT}|^{_REPEAT}",
}
_ANY_WITHIN = _any(*_WITHIN.values())
_NOT_WANTED = (
    r"\b(?:don'?t|do not|not|no need to|never|already|without|was|been|did|didn'?t|can'?t|cannot|couldn'?t|won'?t)"
    r"(?: (?:want|need|have|like|to|a|an|you|me|let))* $"
)
_CORRECTION = _any(
    r"^(?:(?:oh|ah|um+|hm+|yes|yeah|ok) )*(?:no+(?! idea| clue| more| less)|nope|wait|sorry|oops|whoops|but)\b",
    r"\b(?:actually|i meant?|instead|correction|make (?:it|that)|should (?:be|have been)|typo|mistake|wrong)\b",
    r"\b(?:hang on|hold on|(?:change|update|correct|switch|move) (?:it|that|the|my)|spel+(?:t|ed))\b",
)
CHANGING = _any(
    r"chang\w+|correct(?= the| my)|correction|fix|edit|update|redo|different|another",
    r"wrong|incorrect|mistake|mistyped|typo|misspel\w+|(?:not|isn't) (?:right|correct|my|the)",
)
_HOLD = r"^(?:(?:oh|ah|please|actually|sorry) )*(?:no+|nope|stop|don'?t|do not)\b|\b(?:wait|hold on|hang on)\b"
_REQUEST = _any(
    r"(?:i|we)(?: also| just| really| actually| first)? (?:want|need|wanna|have to|must|lost|forgot|can'?t|cannot)",
    "(?:'d|would)(?: also)? like|(?:can|could|would|will) (?:you|i|we)|how (?:do|can|to|much|many|long)|help",
    "what(?:'s| is| are)|where(?:'s| is| are)|when (?:is|will|does)|is there|do you|instead",
    "^(?:please |actually |first )?(?:cancel|change|show|find|check|book|reset|create|get|give|tell|track|return)",
)


def plain_repair(utterance: Utterance) -> Command | None:
    """The command that the message unmistakably is, with nothing else in it but politeness."""
    return _SIGNS.get(utterance.folded.strip("? \n") or utterance.folded.strip()[:1]) or _whole(
        _UNMISTAKABLE, utterance
    )


def likely_repair(utterance: Utterance) -> Command | None:
    """The command that the message is, if it is not an answer."""
    return _whole(_LIKELY, utterance)


def repair_within(utterance: Utterance) -> Command | None:
    """The command that a longer message holds."""
    words = utterance.words
    for command, pattern in _WITHIN.items() if _says(_ANY_WITHIN, utterance) else ():
        found = grammar(r"\b(?:", pattern, r")\b").search(words)
        if found and not grammar(_NOT_WANTED).search(words, max(0, found.start() - 40), found.start()):
            return command
    return None


def is_correction(utterance: Utterance) -> bool:
    """In chat, "14*" corrects the line before."""
    typed = utterance.typed.strip()
    return _says(_CORRECTION, utterance) or (typed.count("*") == 1 and "*" in (typed[0], typed[-1]))


def wishes_to_change(utterance: Utterance) -> bool:
    return _says(CHANGING, utterance)


def says_to_hold(utterance: Utterance) -> bool:
    return _says(_HOLD, utterance)


def is_worded_as_a_request(utterance: Utterance) -> bool:
    return _says(_REQUEST, utterance)


def is_courtesy(utterance: Utterance) -> bool:
    """Whether the message thanks or takes leave, among other words."""
    return "?" not in utterance.folded and _says(f"{THANKS}|{BYE}", utterance)


def _says(pattern: str, utterance: Utterance) -> bool:
    return bool(grammar(r"\b(?:", pattern, r")\b").search(utterance.words))


def _whole(phrases: _Phrases, utterance: Utterance) -> Command | None:
    words = utterance.words
    if len(words) > _LONGEST:
        return None
    # An opener such as "wait" or "thanks" may be the command itself, so each place after one is tried.
    starts = [0]
    while opener := grammar(_OPENING).match(words, starts[-1]):
        starts.append(opener.end())
    one_of = _one_of(*phrases.values())
    places = [found.lastindex or 0 for start in starts if (found := one_of.fullmatch(words, start))]
    return list(phrases)[min(places) - 1] if places else None


@cache
def _one_of(*phrases: str) -> re.Pattern[str]:
    """The number of the group that matches is the place of its phrase."""
    return grammar(_any(*(f"({phrase})" for phrase in phrases)) + _CLOSING)
