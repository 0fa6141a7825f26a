"""Working out what a conversation is ready to hear."""

from deskhand.desk.desk import Desk
from deskhand.desk.steps import AskStep, SearchStep
from deskhand.engine.commands import Answer
from deskhand.engine.desks import Desks
from deskhand.engine.expectation import Expectation, Searched, asked_fields
from deskhand.engine.journal import answers_given
from deskhand.engine.questions import in_hand, open_question
from deskhand.engine.relay import with_staff
from deskhand.engine.scope import local_time, locale_of, sensitive_fields
from deskhand.engine.state import Conversation, Ticket


def searched(desk: Desk, ticket: Ticket) -> str | None:
    """The sub-bot whose search the ticket is in the middle of."""
    step = ticket.at.within(desk).step if ticket.search else None
    return step.call if isinstance(step, SearchStep) and step.call == ticket.searching.subbot else None


def expectation(desks: Desks, conversation: Conversation, now: float) -> Expectation:
    desk, user = desks.current, conversation.user
    question, ticket = open_question(conversation), in_hand(conversation)
    expected = Expectation(desk, locale_of(desk, user), local_time(desk, user, now))
    if question and question.kind != "relay":
        expected.question, expected.question_text, expected.asked = question.kind, question.text, question.field
        expected.options = tuple([option.label for option in question.options])
    if ticket is None:
        expected.with_staff = bool(with_staff(conversation))
    elif ticket.procedure is not None:
        _expect_on_ticket(expected, desks, ticket, ticket.procedure)
    return expected


def _expect_on_ticket(expected: Expectation, desks: Desks, ticket: Ticket, procedure: str) -> None:
    desk = desks[ticket.version]
    expected.procedure, expected.fields = procedure, asked_fields(desk, procedure)
    for name in sensitive_fields(desks, ticket):
        if (field := expected.fields.get(name)) and not field.sensitive:
            expected.fields = {**expected.fields, name: field.model_copy(update={"sensitive": True})}
    if isinstance(step := ticket.at.within(desk).step, AskStep):
        expected.step_fields = tuple([name for name in step.ask if name not in ticket.fields])
    elif (subbot := searched(desk, ticket)) and (records := desk.subbots[subbot].records):
        expected.search = Searched(subbot, records)
    early = {name: answer.value for name, answer in ticket.early.items() if isinstance(answer, Answer)}
    expected.answers = early | answers_given(ticket)
