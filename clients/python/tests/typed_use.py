"""Only mypy reads this. Under --strict, an ignore that hides no error is itself an error."""

import footing
from footing import maps


async def awaiting(client: footing.AsyncClient) -> None:
    world = client.world("demo")
    body: maps.Body = await world.body_spawn(7, (0, 0, 0), speed=6, fly=True)
    result: footing.RowResult = await world.queue_move(7, 1, body["epoch"], 50, [0, 0, 0])
    async for update in await world.subscribe(around=result.id, radius=5):
        if isinstance(update, footing.Events):
            print(update.events[0]["type"])
    await world.body_spawn(7, (0, 0, 0), sped=6)  # type: ignore[call-arg]
    await world.body_get("7")  # type: ignore[arg-type]


def blocking(client: footing.Client) -> None:
    world = client.world("demo")
    crate: maps.Object = world.object_add(8, (0, 0, 0), shapes=[{"type": "sphere", "radius": 1}])
    print(world.object_get_many([crate["id"]]).failed, client.hello()["boot"])
    world.body_set(7, engine="godot", skin=0.1, loose_jumps=1, air_speed=7, lag_ms=400)
    world.body_set(7, engine="source")  # type: ignore[arg-type]
    world.body_set(7, speed="fast")  # type: ignore[arg-type]
    world.raycast((0, 0, 0), (1, 0, 0), kind="smell")  # type: ignore[arg-type]
