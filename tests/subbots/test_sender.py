import asyncio
import gzip
from compression import zstd

import brotli
import pytest
from aiohttp import web


@pytest.mark.parametrize(("encoding", "library"), [("gzip", gzip), ("br", brotli), ("zstd", zstd)])
async def test_each_encoding_that_a_browser_asks_for_is_read(rig, encoding, library):
    async def packed(request):
        headers = {"Content-Encoding": encoding, "Content-Type": "application/json"}
        return web.Response(body=library.compress(b'{"count": 7}'), headers=headers)

    rig.script = [packed]
    ended = await rig.call("request: {}\nresponses: {200: {save: {count: '{{ response.body.count }}'}}}")
    assert ended.values == {"count": 7}


async def test_a_body_that_stalls_ends_the_call_and_what_came_is_recorded(rig, monkeypatch):
    async def stall(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b"half")
        await asyncio.Event().wait()

    monkeypatch.setattr("deskhand.subbots.deadlines.ARMED_WITHIN", 0.01)
    rig.script = [stall]
    ended = await rig.call("request: {method: POST}\ntimeout: 1s")
    assert (ended.outcome, ended.record["response"]) == ("unusable", {"status": 200, "body": "half"})
