"""What only the asyncio client does."""

import asyncio
from functools import wraps

import pytest

import footing


def in_a_loop(test):
    return wraps(test)(lambda **fixtures: asyncio.run(asyncio.wait_for(test(**fixtures), 60)))


async def calls_of(mock, count):
    while len(mock.calls) < count:
        await asyncio.sleep(0.005)
    return mock.calls


@in_a_loop
async def test_a_turns_rows_are_one_call_and_cancelling_one_spares_the_rest(mock):
    async def play(id):
        return await world.queue_move(id, 1, 0, 50, (0, 0, 0))

    async with footing.AsyncClient(mock.address, timeout=30) as client:
        world = client.world("w")
        first, *others = [asyncio.create_task(play(id)) for id in range(1, 10_001)]
        [(msgid, _, keys)] = await calls_of(mock, 1)
        first.cancel()
        rows = [[int(row[0]), 1, 0, 0, 0, 0, 0, 0, None, None] for row in keys["rows"]]
        mock.answer(msgid, {"tick": 1, "rows": rows})
        assert [result.id for result in await asyncio.gather(*others)] == list(range(2, 10_001))
        assert first.cancelled()


@in_a_loop
async def test_a_cancelled_call_still_takes_effect_in_its_order(daemon):
    async with footing.AsyncClient(daemon.address) as client:
        world = client.world("demo")
        world.body_spawn(7, (0, 0, 0)).cancel()
        assert (await world.body_get(7))["id"] == 7


@in_a_loop
async def test_a_cancelled_subscribe_leaves_nothing_behind(daemon):
    async with footing.AsyncClient(daemon.address) as client:
        world = client.world("demo")
        world.subscribe().cancel()
        while (await world.get())["subscriptions"]:
            await asyncio.sleep(0.005)


@in_a_loop
async def test_a_cancelled_reader_loses_no_update(daemon):
    async with footing.AsyncClient(daemon.address) as client:
        world = client.world("demo")
        async with await world.subscribe() as updates:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(anext(updates), 0.01)
            await world.step()
        assert {update.tick async for update in updates} == {1}


@in_a_loop
async def test_a_cancelled_connect_can_be_tried_again(mock):
    hello, mock.hello = mock.hello, None
    client = footing.AsyncClient(mock.address)
    with pytest.raises(asyncio.TimeoutError):
        await asyncio.wait_for(client.connect(), 0.05)
    mock.hello = hello
    async with client:
        assert client.connected
