"""Words that are only manners: greetings, thanks and pleas for help."""

import re

HELLO = (
    "(?:hi+|hello+|hey+|hiya|howdy|yo|greetings|good (?:morning|afternoon|evening|day)"
    "|hallo|hola|bonjour|salut|olá|guten (?:tag|morgen))"
    "(?: (?:there|bot|team|all|everyone|again))?(?: how are you(?: doing| today)?)?"
)
THANKS = (
    "(?:(?:many|great|perfect|awesome|cool) )?"
    "(?:thanks?|thank (?:you|u)|thx|ty|cheers|ta|much appreciated|danke|merci|gracias|grazie|obrigad[oa])"
    r"(?: (?:a lot|a million|(?:so|very) much|for (?:your |the |all )*(?:help\w*|time|that|everything)))?"
)
BYE = (
    "(?:(?:good ?)?bye(?: bye)?|see (?:you|ya)(?: later| soon)?|ciao|adios|good night"
    "|have a (?:nice|good|great) (?:day|one)|that'?s all|that is all|nothing else|all done)"
)
INTERJECTION = "oh|ah|um+|hm+|uh|ugh|well|ok|okay|so|sorry|please|pls|actually|honestly|to be honest"
_PLEA = "(?:(?:can|could) you (?:please )?)?(?:help(?: me)?|advise)|what (?:should|do|can) i do(?: now)?|now what"

_ONE = f"(?:{HELLO}|{THANKS}|{BYE}|{INTERJECTION}|{_PLEA})"
_ONLY_MANNERS = re.compile(f"{_ONE}(?: {_ONE}){{0,3}}")


def is_only_manners(words: str) -> bool:
    """`words` are in lower case, one space apart."""
    return _ONLY_MANNERS.fullmatch(words) is not None
