"""Prints the median CPU time that a client spends on a tick of 10,000 rows."""

import asyncio
import statistics
import time

from daemon import Daemon

import footing

IDS = range(10_000, 20_000)
TICKS = 41


async def measure(name, tick, first_seq):
    times = []
    for seq in range(first_seq, first_seq + TICKS):
        start = time.process_time()
        results = await tick(seq)
        times.append(time.process_time() - start)
        assert {result.verdict for result in results} == {footing.Verdict.ACCEPTED}
    print(f"{name:24}{1000 * statistics.median(times):6.1f} ms")


async def main(address):
    def rows(seq):
        return [(id, seq, 0, 1, 0.5, 0.0, 0.5) for id in IDS]

    def queue(world, seq):
        return [world.queue_move(id, seq, 0, 1, (0.5, 0.0, 0.5)) for id in IDS]

    async def async_move(seq):
        return (await world.move(rows(seq))).rows

    async def async_queue_move(seq):
        return [await row for row in queue(world, seq)]

    async def blocking_move(seq):
        return blocking_world.move(rows(seq)).rows

    async def blocking_queue_move(seq):
        return [row.result() for row in queue(blocking_world, seq)]

    async with footing.AsyncClient(address) as client:
        world = client.world("demo")
        await asyncio.gather(*(world.body_spawn(id, (0.5, 0, 0.5)) for id in IDS))
        with footing.Client(address) as blocking:
            blocking_world = blocking.world("demo")
            ticks = (async_move, async_queue_move, blocking_move, blocking_queue_move)
            for index, tick in enumerate(ticks):
                await measure(tick.__name__, tick, 1 + index * TICKS)


if __name__ == "__main__":
    daemon = Daemon("--clock", "manual")
    try:
        asyncio.run(main(daemon.address))
    finally:
        daemon.kill()
