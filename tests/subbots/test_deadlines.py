import asyncio

import pytest

from deskhand.subbots.deadlines import Deadlines


@pytest.fixture(autouse=True)
def _armed_soon(monkeypatch):
    monkeypatch.setattr("deskhand.subbots.deadlines.ARMED_WITHIN", 0.01)


@pytest.mark.parametrize("seconds", [0.001, 0.02])
async def test_work_that_never_ends_is_stopped_each_time(seconds):
    deadlines = Deadlines()
    for _ in range(2):
        with pytest.raises(TimeoutError):
            await deadlines.within(seconds, asyncio.Event().wait())


async def test_a_deadline_stops_only_its_own_work():
    deadlines, go = Deadlines(), asyncio.Event()
    patient = asyncio.create_task(deadlines.within(3600, go.wait()))
    assert await deadlines.within(0.02, asyncio.sleep(0, "done")) == "done"
    with pytest.raises(TimeoutError):
        await deadlines.within(0.03, go.wait())
    go.set()
    assert await patient


async def test_being_cancelled_is_no_timeout():
    task = asyncio.create_task(Deadlines().within(3600, asyncio.Event().wait()))
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
