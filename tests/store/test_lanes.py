import asyncio

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskhand.store import steps
from deskhand.store.connection import RedisUnavailable, connect
from deskhand.store.format import encode
from deskhand.store.lanes import MOST_IN_VIEW, Lanes, Step, inbox_of, replies_of
from deskhand.store.store import open_store
from tests.store.servers import redis_process

INBOX, REPLIES = inbox_of("slack:U1"), replies_of("slack:U1")


async def open_lanes(redis, namespace="deskhand"):
    lanes = Lanes(await open_store(redis, namespace))
    lanes.platforms.add("slack")
    return lanes


def stored(*texts):
    return [encode([text]).encode() for text in texts]


async def commit(lanes, lease, *done, **step):
    return await lanes.commit(lease, Step(done, **step), lanes.unique())


async def holding_replies(lanes, *texts):
    """The leases on a conversation's inbox and on its replies."""
    [inbox] = await lanes.push(lanes.unique(), INBOX, ["an event"])
    _, [replies] = await commit(lanes, inbox, pushes={REPLIES: [[text] for text in texts]})
    return inbox, replies


async def test_a_lane_that_is_emptied_under_its_holder_forgets_that_it_was_abandoned(redis):
    lanes = await open_lanes(redis)
    [first] = await lanes.push("first", REPLIES, ["a reply"])
    await redis.zadd(first.shard.due("slack"), {REPLIES.name: 0})
    [lease] = await lanes.poll(first.shard, 0, "")
    assert lease.lapses == 1

    await commit(lanes, lease, drops=[(REPLIES.name, "a reply")])

    assert not await redis.exists(lease.shard.prefix + "lapses")


async def test_finishing_an_entry_that_was_dropped_meanwhile_takes_no_other_with_it(redis):
    lanes = await open_lanes(redis)
    inbox, replies = await holding_replies(lanes, "first", "second")
    await commit(lanes, inbox, drops=[(REPLIES.name, "first")])

    await commit(lanes, replies, *stored("first"), instead=[["a part of it"]])

    assert replies.entries == stored("second")


async def test_a_holder_is_shown_only_the_start_of_a_long_push_and_then_the_rest(redis):
    lanes, texts = await open_lanes(redis), [str(n) for n in range(MOST_IN_VIEW + 2)]
    _, replies = await holding_replies(lanes, *texts)
    assert replies.entries == stored(*texts[:MOST_IN_VIEW])

    await commit(lanes, replies, *replies.entries)

    assert replies.entries == stored(*texts[MOST_IN_VIEW:])


_TEXTS = st.sampled_from("abc")
_MOVES = st.tuples(st.sampled_from(["push", "drop", "finish", "replace", "look"]), _TEXTS, st.integers(0, 3))


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(first=st.lists(_TEXTS, min_size=1, max_size=4), moves=st.lists(_MOVES, max_size=12))
async def test_a_lane_is_a_list_whatever_others_do_under_its_holder(redis_url, first, moves):
    async with connect(redis_url) as redis:
        await redis.flushall()
        lanes = await open_lanes(redis)
        inbox, lease = await holding_replies(lanes, *first)
        # Each entry is a list of its own, since two can say the same.
        lane = [[text] for text in first]
        seen = list(lane)
        for move, text, number in moves:
            if move == "push":
                await commit(lanes, inbox, pushes={REPLIES: [[text]]})
                lane.append([text])
            elif move == "drop":
                await commit(lanes, inbox, drops=[(REPLIES.name, f'"{text}"')])
                lane = [entry for entry in lane if entry != [text]]
            else:
                done = {"finish": seen[: number + 1], "replace": seen[:1], "look": []}[move]
                instead = [[text]] if move == "replace" else []
                await commit(lanes, lease, *lease.entries[: len(done)], instead=instead)
                left = [entry for entry in lane if not any(entry is one for one in done)]
                seen = list(lane := instead + left if len(left) < len(lane) else left)
                assert lease.entries == stored(*(text for [text] in lane))
                if not lane:
                    assert await redis.zscore(lease.shard.due("slack"), REPLIES.name) is None
                    return


async def test_steps_that_are_asked_for_together_share_scripts_of_a_limited_size(redis, monkeypatch):
    monkeypatch.setattr(steps, "MOST_IN_A_SCRIPT", 40)
    lanes, sizes = await open_lanes(redis), []
    command = steps._STEPS.command
    monkeypatch.setattr(steps._STEPS, "command", lambda key, some: sizes.append(len(some)) or command(key, some))

    taken = await asyncio.gather(*(lanes.push(str(n), inbox_of(f"slack:U{n}"), [str(n)]) for n in range(100)))

    assert sizes == [40, 40, 20]
    assert [(lease.lane.person, lease.entries) for [lease] in taken] == [
        (f"slack:U{n}", stored(str(n))) for n in range(100)
    ]


async def test_a_step_that_fails_takes_no_other_with_it(redis):
    lanes = await open_lanes(redis)
    await redis.set("text", "", ex=60)

    broken, sound = await asyncio.gather(
        lanes.push("one", inbox_of("slack:U2"), ["an event"], writes=[("RPUSH", "text", "")]),
        lanes.push("other", INBOX, ["an event"]),
        return_exceptions=True,
    )

    assert isinstance(broken, RedisUnavailable) and "WRONGTYPE" in str(broken)
    assert sound[0].entries == stored("an event")


async def test_a_full_redis_refuses_a_push_but_takes_the_commit_that_travels_with_it(tmp_path):
    with redis_process(tmp_path) as url:
        async with connect(url) as redis:
            lanes = await open_lanes(redis)
            _, replies = await holding_replies(lanes, "first", "second")
            await redis.config_set("maxmemory", 1)

            committing = asyncio.create_task(commit(lanes, replies, *stored("first")))
            with pytest.raises(RedisUnavailable, match="maxmemory"):
                await asyncio.create_task(lanes.push("new", inbox_of("slack:U2"), ["an event"]))
            await committing

            assert replies.entries == stored("second")


async def test_a_step_that_failed_half_way_and_is_offered_again_removes_no_later_entry(redis):
    lanes = await open_lanes(redis)
    await redis.set("text", "", ex=60)
    [lease] = await lanes.push("first", INBOX, ["first"])
    step, token = Step(stored("first"), writes=[("RPUSH", "text", "")]), lanes.unique()
    with pytest.raises(RedisUnavailable):
        await lanes.commit(lease, step, token)
    [later] = await lanes.push("second", INBOX, ["second"])

    assert await lanes.commit(lease, step, token) == (False, [])

    await commit(lanes, later)
    assert later.entries == stored("second")
