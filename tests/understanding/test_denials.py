"""The messages are model-written and model-labelled."""

import pytest

from deskhand.desk.settings import Routing
from deskhand.understanding.denials import Claims
from deskhand.understanding.phrasing import phrases_of
from deskhand.understanding.router import Router
from tests.understanding.routed_desks import SHOP, desk_of

EXAMPLES = SHOP | {
    "address": ["I have moved house", "change my delivery address", "the postal address you have for me is wrong"],
    "issue": ["create an issue", "file a new bug", "I want to report a bug"],
    "list_issues": ["show my open issues", "which issues are assigned to me"],
    "cancel": ["cancel my subscription", "I want to end my membership"],
    "newsletter": ["stop sending me emails", "unsubscribe from the newsletter"],
    "leave": ["I want to book time off", "request annual leave"],
    "password": ["I forgot my password", "reset my password"],
    "card": ["my card was stolen", "my card is broken"],
    "access": ["I need access to the wiki", "can I be added to the CRM"],
    "privacy": ["don't share my data", "who do you share my data with", "I didn't sign up for tracking"],
}
DECLINED = {
    "address": [
        "Don't change my delivery address",
        "please do not update my delivery address",
        "hi dont touch my delivery address",
        "I don't want to change my delivery address",
        "can you not change my delivery address",
        "I'd rather you didn't change my delivery address",
        "I asked you not to change my delivery address",
        "my delivery address doesn't need changing",
        "my delivery address must not be changed",
        "I got a letter about my delivery address. Don't change it",
        "Change my delivery address? No, don't",
        "I haven't moved house",
        "my postal address isn't wrong",
        "there is nothing wrong with my postal address",
        "no change to my delivery address please",
        "I have moved house, but don't change my delivery address",
        "change my delivery address. Actually, don't change it",
        "I have no wish to change my delivery address",
        "stop changing my delivery address",
    ],
    "issue": [
        "don't create an issue",
        "do *not* create an issue",
        "never file a bug for this",
        "no need to open an issue",
        "you don't have to create an issue",
        "I'm not reporting a bug",
        "I'm not trying to create an issue",
        "I didn't ask you to create an issue",
        "I said don't create an issue",
        "there's no bug to report",
        "let's not create an issue",
        "don't create an issue, show my open issues",
    ],
    "recover": [
        "I haven't lost my account",
        "I did not lose my account",
        "I never lost my account",
        "my account is not actually lost",
        "I don't think I've lost my account",
        "I found my account, it isn't lost",
        "I didn't say I lost my account",
        "I can't log in, but don't recover my account",
    ],
    "refund": [
        "don't refund my purchase",
        "I'm not asking for a refund",
        "no refund please",
        "a refund isn't needed",
        "I wasn't charged",
    ],
    "cancel": [
        "don't cancel my subscription",
        "I don't want to cancel my subscription",
        "I don't want my subscription cancelled",
        "I no longer wish to terminate my membership",
        "I won't be cancelling my subscription",
    ],
    "newsletter": ["don't stop sending me emails", "do not unsubscribe me from the newsletter"],
    "leave": ["don't book time off", "I don't want to book time off", "I don't need annual leave"],
    "password": ["I haven't forgotten my password", "don't reset my password"],
    "card": ["my card wasn't stolen", "my card is no longer broken", "I don't think my card was stolen"],
    "access": ["I don't need access to the wiki", "don't add me to the CRM"],
    "two_factor": ["don't turn on two-step verification", "I'd prefer not to set up 2FA"],
}
WANTED = {
    "recover": [
        "I can't log in",
        "I lost my account and I don't know what to do",
        "I haven't lost my account, I just can't log in",
        "I lost my account, and I haven't changed phones",
        "I can't log in, and I haven't changed phones",
    ],
    "track": ["my parcel hasn't arrived", "my order has not shipped yet", "never received my parcel"],
    "password": ["I don't remember my password", "don't know my password", "I couldn't reset my password"],
    "refund": [
        "why didn't you refund me",
        "why don't you refund my purchase",
        "I haven't been refunded",
        "still no refund",
        "I wasn't charged the right amount",
        "I shouldn't have been charged for this",
        "don't send another one, refund my purchase",
    ],
    "address": [
        "my delivery address hasn't been changed",
        "my postal address isn't right",
        "I can't change my delivery address",
        "no change my delivery address please",
        "don't forget to change my delivery address",
        "I haven't moved house but please change my delivery address",
        "don't change my name, change my delivery address",
    ],
    "issue": ["the export doesn't work, create an issue", "if you don't mind, file a new bug"],
    "list_issues": ["don't create an issue, show my open issues", "show my issues that are not assigned"],
    "cancel": ["I don't want my subscription any more", "don't renew my subscription"],
    "newsletter": ["don't send me emails", "I don't want to receive the newsletter"],
    "access": ["I don't have access to the wiki", "don't have access to the wiki", "no access to the wiki"],
    "privacy": ["please do not share my data", "I'd rather you didn't share my data", "I never signed up for tracking"],
}


def pairs(messages):
    return [(name, text) for name, texts in messages.items() for text in texts]


@pytest.fixture(scope="module")
def phrases():
    return phrases_of(desk_of(EXAMPLES))


@pytest.fixture(scope="module")
def router(tmp_path_factory, phrases):
    return Router(Routing().model, tmp_path_factory.mktemp("desk"), phrases)


@pytest.mark.parametrize(("name", "text"), pairs(DECLINED))
def test_a_message_that_declines_or_denies_a_procedure_does_not_start_it(router, phrases, name, text):
    assert Claims.of(phrases[name]).are_denied_by(text)
    assert router.route_now(text, EXAMPLES).procedure != name


@pytest.mark.parametrize(("name", "text"), pairs(WANTED))
def test_a_complaint_or_a_request_beside_a_refusal_is_no_denial(phrases, name, text):
    assert not Claims.of(phrases[name]).are_denied_by(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("recover", "I can't log in"),
        ("track", "my parcel hasn't arrived"),
        ("password", "I don't remember my password"),
        ("refund", "why didn't you refund me"),
        ("privacy", "please do not share my data"),
    ],
)
def test_a_request_that_is_negative_in_form_starts(router, name, text):
    assert router.route_now(text, EXAMPLES).procedure == name


@pytest.mark.parametrize("apostrophe", ["", *" '’‘`´ʼ′＇"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_refusal_is_offered_whatever_its_apostrophe_or_case(router, apostrophe, case):
    routed = router.route_now(case(f"don{apostrophe}t change my delivery address"), EXAMPLES)
    assert (routed.procedure, routed.candidates[0], routed.unrelated) == (None, "address", False)
