"""Yes and no. A yes with any reservation is not a yes."""

from deskhand.understanding.values.mention import Mention, grammar
from deskhand.understanding.values.utterance import FILLER, Utterance, words_of

_YES = (
    r"y+e+s+|yse|yea+h*|ye[ph]|yup|yas|aye|affirmative|absolutely|definitely|certainly|of course|indeed|precisely"
    r"|confirmed|agreed|approved|ja|jawohl|oui|sí|sì|sim|that(?:'?s| is) what i (?:said|want|meant)"
    r"|(?:that|this|it|you)(?:'?s|'re| is| was| are)(?: all| exactly| absolutely| totally| quite)?"
    r" (?:right|correct|true)"
)
# These agree only when nothing else is said: "ok, so my card is broken" does not.
_ASSENT = (
    rf"{_YES}|y|ya|yah|k+|ok(?:ay|ey|ie)?(?: dok(?:ey|ie))?|sure(?:ly)?(?: thing| enough)?"
    r"|for sure|right|alright(?:y)?|all right|si"
    r"|exactly|correct|true|confirm|agree|approve|accept|fine|good|great|perfect|awesome|wonderful|excellent"
    r"|brilliant|cool|lovely|super|fantastic|totally|naturally|obviously|gladly|uh huh|mhm|lgtm|deal|works"
    r"|go(?: ahead| on| for it)?|proceed|continue|carry on|do(?: it| that| so)?|make it so|send it|ship it"
    r"|why not|no problem|no doubt|without a doubt|by all means|you bet|spot on|you got it|(?:that|this) is it"
    r"|i(?:'?m| am) (?:very |quite )?(?:sure|certain|happy|ready)|i(?:'?m| am) (?:ok|okay|fine|good) with (?:that|it)"
    r"|(?:it|that) (?:sure(?:ly)? |really )?(?:is|was|does)|i (?:do|did|am|have|would|will|consent)"
    r"|very well|suits me|(?:i'?m )?good to go|sounds like a plan|no objections?|100|that(?:'ll| will) do"
    r"|that'?s (?:it|the one|me)|i(?:'?d| would) (?:like|love) (?:that|to)"
)
_AROUND = (
    r"please|pls|thanks?|thank you|thx|cheers|oh|ah|well|um+|hm+|and|then|now|so|very|much|all|just|about|really"
    r"|with|that(?:'?s|'d|'ll)?|this|it'?s?|is|are|sounds?|looks?|seems?|would|will|be|i|you|can|may|let'?s|to|for|by|me"
    r"|everything|a lot|most"
)
_NO = r"no+|nope|nah|naw|nay|negative|never|nein|non|não|nao|nee|incorrect|wrong|false|decline|deny"
_DENIAL = (
    rf"^(?:(?:oh|ah|um+|hm+|well|sorry|actually|please|uh|hell|ok|thanks|but) )*(?:{_NO}|n$|not interested"
    r"|(?:that|it) won'?t be (?:necessary|needed)"
    r"|not (?:really|now|yet|at all|quite|exactly|right|correct|today|that|this|true)"
    r"|(?:absolutely|definitely|certainly|of course|probably|better|(?:i'?d )?rather) not"
    r"|i (?:don'?t|do not) (?:think so|want|need|agree)|i (?:don'?t|do not|didn'?t|did not|am not|haven'?t|disagree)$"
    r"|(?:don'?t|do not)(?: do| send| go| think so|$)|i'?m (?:afraid )?not$"
    r"|(?:that|this|it)(?:'?s| is| was)(?: not|n'?t| wrong| incorrect)|(?:that|it) ain'?t)\b|\banswer is no$"
)
_HARMLESS = r"\b(?:why not|no problem|no doubt|no worries|no objections?|without a doubt)\b"
_RESERVATION = (
    rf"\b(?:{_NO}|not|\w+n't|dont|cant|wont|didnt|isnt|doesnt|wasnt|cannot|nothing|neither|none|nicht|pas"
    r"|but|however|except|though|although|tho|unless|if|provided|providing|assuming|as long as|once|when|only"
    r"|aber|mais|pero|mas|maar|wait|hold|hang on|instead|rather|actually|later|first|before|after|without|apart"
    r"|maybe|perhaps|probably|possibly|might|unsure|guess|let me|one (?:sec|second|moment|minute)|kidding|jk"
    r"|different|other|make (?:it|that)(?! so)|should be|meant?|mistake|typo|forget|nevermind|yeah right"
    r"|what(?! i )|how|why|myself|ourselves|anyway|bye|leave it"
    r"|i(?:'?m| am) (?:good|fine|ok|okay|alright)\b(?! with| to)"
    r"|i(?:'?ll| will| can) do|do (?:it|that) (?:tomorrow|tonight|next|on|in|at))\b"
)
# People leave the question mark off: "is that ok", "ok are you sure".
_QUESTION = (
    r"\b(?:(?:^|(?<=ok\s)|(?<=so\s)|(?<=and\s)|(?<=yes\s))(?:is|was|does|will|would) (?:it|that|this|everything)"
    r"|(?:are|did|do|have|will) (?:you|we)|(?:can|should|do|may|must|am) i|you sure)\b"
)
_DOUBTFUL_SIGNS = (
    r"\?|👎|❌|🚫|🛑|✋|🤔|🙄|🤷|😕|:(?:-1|thumbsdown|x|thinking_face|face_with_rolling_eyes|shrug):|~\w+~"
)
# "It's fine" agrees to an offer, but not to "Is it damaged?".
_ABOUT_A_FACT = r"(?:is|are|was|were|has|have|did|does|do you (?:have|see))\b(?!.*\b(?:ok|okay|right|correct|fine)\b)"
_PRAISE = r"\b(?:fine|good|great|perfect|ok|okay|alright|all right|works|no problem|no worries)\b"
_ALTERATION = (
    r"\b(?:change\w*|update|switch|swap|edit|fix|use|add|remove|cancel|stop)\b|^\w+ (?:tomorrow|tonight|next \w+)$"
)
_HESITATION = r"(?:(?:oh|ah|well|um+|hm+|ok|okay|great|sure|hi) )*"
_CLOSING_YES = r"\b(?:that'?s (?:right|correct)|(?:is|are) correct|go ahead|yes(?: please)?)$"
_FRAMED_YES = rf"^{_HESITATION}(?:{_YES})\b|{_CLOSING_YES}"
_OPENING_YES = rf"(?:{_YES}|ok|okay|sure|fine)\b"
_ASSENTING_WORDS = rf"\b(?:{_ASSENT})\b(?!')"
_THUMBS = {"👍": True, "✅": True, "👌": True, ":+1:": True, ":thumbsup:": True, ":white_check_mark:": True}
_THUMBS |= {"👎": False, "❌": False, ":-1:": False, ":thumbsdown:": False, ":x:": False}
_LONGEST = 300


def read_yes_or_no(utterance: Utterance, question: str = "") -> bool | None:
    """Words of the question are no reservation: "yes, change it" agrees to "Shall I change it?"."""
    if (thumb := _thumb(utterance.folded)) is not None:
        return thumb
    words = utterance.words
    if len(words) > _LONGEST:
        return None
    said = grammar(_HARMLESS).sub("", words)
    if grammar(_DENIAL).search(said):
        return None if grammar(r"\b(?:yes|yeah|idea|clue|sure|know|(?<!t\s)go ahead)\b").search(said) else False
    asks = shows_doubt(utterance) and not grammar(r"can you do (?:it|that)$").search(words)
    alters = grammar(_ALTERATION).search(said) and not _only_echoes(said, question)
    if asks or alters or grammar(_RESERVATION).search(said):
        return None
    framed = grammar(_FRAMED_YES).search(words)
    leads = grammar(r" ?(?:correct|exactly|sure|right)[,.!]").match(utterance.folded)
    # "Book it" answers "Shall I book it?".
    orders = words.endswith((" it", " that")) and f"i {words.split()[0]} " in question.lower()
    echoes = (starts_with_yes(utterance) or orders or words.startswith("go ahead")) and _only_echoes(said, question)
    return True if framed or echoes or _only_agrees(words) or (leads and "right" not in leads[0]) else None


def shows_doubt(utterance: Utterance) -> bool:
    return bool(grammar(_QUESTION).search(utterance.words) or grammar(_DOUBTFUL_SIGNS).search(utterance.folded))


def read_boolean(utterance: Utterance, question: str) -> bool | None:
    """The answer to a field's own question."""
    praises = grammar(_PRAISE).search(utterance.words) and not grammar(rf"(?:{_YES})\b").match(utterance.words)
    said = read_yes_or_no(utterance, question)
    return None if said and praises and grammar(_ABOUT_A_FACT).match(question.lower()) else said


def starts_with_yes(utterance: Utterance) -> bool:
    return bool(grammar(_OPENING_YES).match(utterance.words))


def find_booleans(utterance: Utterance) -> list[Mention[bool]]:
    """A yes or no that may stand beside a field's name, as in "gift wrap: yes"."""
    found = grammar(r"\b(?:(yes|true)|no|false)\b(?= ?(?:$|[,.;!]|and\b))").finditer(utterance.text)
    return [Mention(*word.span(), (bool(word[1]),), needs="name") for word in found if word.start()]


def _thumb(text: str) -> bool | None:
    if not any(map(text.__contains__, _THUMBS)):
        return None
    signs = set(grammar(r":[\w+-]+:|\S").findall(text)) - set("🏻🏼🏽🏾🏿\ufe0f!")
    return _THUMBS.get(signs.pop()) if len(signs) == 1 else None


def _only_agrees(words: str) -> bool:
    rest, agreements = grammar(_ASSENTING_WORDS).subn("", words)
    is_a_sigh = words in ("oh right", "oh great")
    return agreements > 0 and not is_a_sigh and not grammar(rf"\b(?:{_AROUND})\b(?!')").sub("", rest).strip()


def _only_echoes(words: str, question: str) -> bool:
    said = set(grammar(_ASSENTING_WORDS).sub("", words).split()) - FILLER
    return bool(said) and said <= set(words_of(question).split())
