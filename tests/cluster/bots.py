"""Honest bots on the Python client: bots.py ADDRESSES BANK_MS ID WORLD...

In each world one runs to and fro and jumps, and a subscription follows it. They say "ready", play
until their input ends, and print what they counted. The C and Node.js clients have their twins."""

import asyncio
import json
import sys
from collections import Counter

import footing


def place(seq, id):
    """At 4 m/s, with a jump of 4 m/s in each second."""
    time = seq % 20 * 0.05
    return [abs(seq % 80 - 40) * 0.2, 0.5 + max(0, 4 * time - 4.905 * time * time), id]


async def play(world, id, subscription, tally, over):
    claims = []
    while not over.done() or len(claims) % 20:
        seq = len(claims) + 1
        claims.append(world.move([(id, seq, 0, 50, *place(seq, id))]))
        await asyncio.sleep(0.05)
    for moved in await asyncio.gather(*claims, return_exceptions=True):
        failed = isinstance(moved, Exception)
        tally["failed" if failed else "corrected" if moved.rows[0].verdict else "accepted"] += 1
    await world.body_teleport(id, [-5, 0.5, id])
    async for update in subscription:
        if isinstance(update, footing.Positions):
            tally["resets"] += update.reset
            if any(row.id == id and row.position[0] == -5 for row in update.rows):
                tally["followed"] += 1
                return


async def main(addresses, bank_ms, body, *worlds):
    tally = Counter(accepted=0, corrected=0, failed=0, followed=0, resets=0)
    async with footing.AsyncClient(addresses, timeout=60, heartbeat=60) as client:
        id, bots = int(body), []
        over = asyncio.create_task(asyncio.to_thread(sys.stdin.read))
        for world in map(client.world, worlds):
            await world.body_spawn(id, place(0, id), bank_ms=int(bank_ms))
            bots.append(play(world, id, await world.subscribe(), tally, over))
        print("ready", flush=True)
        await asyncio.gather(*bots)
    print(json.dumps(tally))


asyncio.run(main(*sys.argv[1:]))
