"""What every side shares: its event loop, its garbage collector's settings, its HTTP clients and its way in.

A side is a process. It reads `USER<tab>TEXT` lines, and prints `USER` when it has taken that message.
"""

import asyncio
import os
import sys

import aiohttp
import uvloop
from pyreqwest.client import ClientBuilder

from deskhand.runtime.garbage import collect_less_often

QUESTIONS = {
    "player": "What is your Player ID?",
    "last_login": "When did you last log in?",
    "level": "What level had you reached?",
    "points": "Roughly how many points did you have?",
}


class Outside:
    """The game's API and the sink for replies, each reached with the client that Deskhand has for that job."""

    def __init__(self, session, sink):
        self._session = session
        self._sink = sink
        self._url = os.environ["GAME_URL"]
        self._headers = {"Authorization": f"Bearer {os.environ['GAME_TOKEN']}"}

    async def reply(self, user, text):
        request = self._sink.post(f"{self._url}/replies").body_json({"user": user, "text": text})
        await (await request.build().send()).bytes()

    async def exists(self, player):
        async with self._session.get(f"{self._url}/players/{player}", headers=self._headers) as response:
            await response.read()
            return response.status == 200

    async def verify(self, player, last_login, level, points):
        details = {"last_login": last_login, "level": level, "points": points}
        return (await self._post(f"/players/{player}/verify", details))["match"]

    async def recover(self, player):
        await self._post(f"/players/{player}/recover", None)

    async def _post(self, path, body):
        async with self._session.post(self._url + path, json=body, headers=self._headers) as response:
            response.raise_for_status()
            return await response.json()


def run_side(open_bot):
    """`open_bot(outside, store_url)` is an async context manager of `async take(user, text)`."""
    collect_less_often()
    uvloop.run(_run(open_bot))


async def _run(open_bot):
    lines = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
    async with (
        aiohttp.ClientSession() as session,
        ClientBuilder().no_proxy().error_for_status().build() as sink,
        open_bot(Outside(session, sink), os.environ["STORE_URL"]) as take,
        asyncio.TaskGroup() as turns,
    ):
        async for line in lines:
            turns.create_task(_turn(take, *line.decode().rstrip("\n").split("\t")))


async def _turn(take, user, text):
    await take(user, text)
    os.write(1, f"{user}\n".encode())
