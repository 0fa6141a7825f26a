import pytest

from deskhand.runtime import head_start
from tests.runtime.rig import until


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(head_start, "READ_SECONDS", 60)


async def hold_the_read(rig):
    """The worker, once the read of W1234 has reached an API that does not answer yet."""
    rig.api.hold = "W1234"
    worker = await rig.start()
    await rig.say("refund")
    await rig.slack.say(rig.user, "W1234")
    await until(lambda: rig.api.sent("W1234"))
    return worker


async def has_order(rig):
    return "order" in (await rig.ticket()).fields


async def test_a_quick_read_is_committed_with_its_turn_and_both_are_in_the_history(rig, patient):
    await hold_the_read(rig)
    assert not await has_order(rig)

    rig.api.go.set()
    await rig.settle()

    assert rig.heard()[-1] == "Refund 12.10 for W1234?"
    assert [type(turn.event).__name__ for turn in rig.turns] == ["Said", "Said", "CallEnded"]
    history = await rig.tickets.history((await rig.ticket()).id)
    assert [record.kind for record in history][-5:] == ["user", "turn", "call", "bot", "turn"]


async def test_a_slow_read_goes_on_in_its_lane_and_is_sent_once(rig, monkeypatch):
    monkeypatch.setattr(head_start, "READ_SECONDS", 0.01)
    worker = await hold_the_read(rig)
    await until(lambda: has_order(rig))

    rig.api.go.set()
    await rig.settle()

    assert rig.heard()[-1] == "Refund 12.10 for W1234?"
    assert len(rig.api.requests) == 1
    assert not worker._parts.early_reads


async def test_a_correction_that_arrives_during_a_quick_read_goes_before_its_result(rig, patient):
    worker = await hold_the_read(rig)
    await rig.slack.say(rig.user, "sorry, I meant W9999")

    rig.api.go.set()
    await rig.settle()

    assert not any("for W1234" in text for text in rig.heard())
    assert rig.heard()[-1] == "Refund 12.10 for W9999?"
    assert [request["path"] for request in rig.api.requests] == ["/orders/W1234", "/orders/W9999"]
    assert not worker._parts.early_reads


async def test_a_worker_that_dies_during_a_quick_read_loses_no_message(rig, patient):
    worker = await hold_the_read(rig)
    await rig.kill(worker)
    assert not worker._parts.early_reads
    rig.api.go.set()

    await rig.start()
    await rig.lapse_leases()
    await rig.settle()

    assert rig.heard() == ["Which order?", "Refund 12.10 for W1234?"]


async def test_what_is_said_before_a_read_does_not_wait_for_it(rig, patient):
    rig.edit("workflows/refund.yaml", "  - call: look_up", "  - say: Looking.\n  - call: look_up")

    await hold_the_read(rig)

    await rig.slack.until(lambda: rig.heard()[-1] == "Looking.")
    rig.api.go.set()
    await rig.settle()
    assert rig.heard()[-1] == "Refund 12.10 for W1234?"


async def test_a_read_that_fails_ends_with_staff_as_any_other_does(rig, patient):
    rig.api.status = 418
    await rig.start()

    await rig.say("refund", "W1234")

    assert (await rig.ticket()).status == "escalated"
    assert len(rig.api.requests) == 1


async def test_a_write_never_has_a_head_start(rig, patient):
    rig.api.hold = "refund"
    await rig.start()
    await rig.say("refund", "W1234")

    await rig.slack.say(rig.user, "yes")
    await until(lambda: rig.api.sent("refund"))

    assert [write.state for write in (await rig.ticket()).writes] == ["sending"]


async def test_the_read_of_a_turn_that_lost_its_lease_is_not_taken_for_another_turns(rig, patient):
    rig.api.hold = "W1234"
    await rig.start()
    await rig.say("refund")
    earlier = rig.slack.message(rig.user, "W9999")
    await rig.slack.say(rig.user, "W1234")
    await until(lambda: rig.api.sent("W1234"))
    await rig.slack.deliver(earlier)

    await rig.lapse_leases()

    await until(lambda: rig.api.sent("W9999"), timeout=5)
