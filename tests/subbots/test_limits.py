import asyncio

from aiohttp import web

from deskhand.store.connection import connect
from deskhand.store.shared import RedisShared
from tests.store.servers import one_node_cluster
from tests.subbots.rig import desk_of, ok


async def test_a_rate_limit_holds_across_workers(rig):
    desk = desk_of("request: {}", "limits: {calls: 2, per: 1h}")
    async with rig.worker() as other:
        results = [await rig.again(desk, worker) for worker in (rig.caller, other, other)]
    assert ([ended.outcome for ended in results], len(rig.seen)) == (["answered", "answered", "failed"], 2)


async def test_a_slow_api_at_its_limit_holds_up_only_its_own_calls(rig):
    full, release, inside = asyncio.Event(), asyncio.Event(), []

    async def answer(request):
        if request.path == "/slow" and not release.is_set():
            inside.append(request)
            if len(inside) == 2:
                full.set()
            await release.wait()
        return web.json_response({})

    rig.script, desk = [answer], desk_of("request: {path: /slow}", "limits: {at_once: 2}")
    async with rig.worker() as other:
        slow = asyncio.gather(*(rig.again(desk, worker) for worker in [rig.caller, other] * 3))
        await full.wait()
        assert (await rig.call("request: {path: /quick}")).outcome == "answered"
        assert len(inside) == 2
        release.set()
        assert {ended.outcome for ended in await slow} == {"answered"}


async def test_a_short_retry_after_is_waited_out_and_a_long_one_keeps_every_worker_away(rig):
    rig.script = [ok(status=429, Retry_After="0.01"), ok(), ok(status=429, Retry_After="3600")]
    desk = desk_of("request: {}")
    assert (await rig.again(desk)).record["tries"] == 2
    assert (await rig.again(desk)).status == 429
    async with rig.worker() as other:
        assert "asked not to be called" in (await rig.again(desk, other)).reason
    assert len(rig.seen) == 3


async def test_a_worker_that_is_already_calling_learns_of_a_pause_and_a_shorter_one_does_not_end_it(rig, monkeypatch):
    monkeypatch.setattr("deskhand.subbots.limits.PAUSE_READ_EVERY", 0)
    arrived, paused = asyncio.Event(), asyncio.Event()

    async def briefly(request):
        arrived.set()
        await paused.wait()
        return await ok(status=429, Retry_After="0.01")(request)

    rig.script = [briefly, ok(status=503, Retry_After="3600")]
    desk = desk_of("request: {}")
    async with rig.worker() as other, rig.worker() as third:
        under_way = asyncio.create_task(rig.again(desk, other))
        await arrived.wait()
        await rig.again(desk)
        paused.set()
        assert "asked not to be called" in (await under_way).reason
        assert "asked not to be called" in (await rig.again(desk, third)).reason
    assert len(rig.seen) == 2


async def test_a_call_that_the_rate_turns_away_gives_its_place_back(rig, redis):
    desk = desk_of("request: {}", "limits: {calls: 1, per: 1h, at_once: 1}")
    assert [(await rig.again(desk)).outcome for _ in range(2)] == ["answered", "failed"]
    assert not await redis.keys("test:*places:*")


async def test_what_is_shared_works_on_a_cluster(tmp_path):
    with one_node_cluster(tmp_path) as url:
        async with connect(url) as client:
            shared = RedisShared(client, "test:")
            assert [await shared.claim("lock", name, 60) for name in (b"a", b"b")] == [b"a", b"a"]
            await shared.drop("lock", b"b")
            assert await shared.get("lock") == b"a"
            assert [await shared.take_place("places", name, 1, 60) for name in "ab"] == [True, False]
            assert [await shared.book_start("rate", 1, 60, 1) for _ in "ab"] == [0, None]
