"""body.export and body.import."""

import base64
import random
import struct
import zlib

import pytest
from town import SEED, Refusal

START = [0, 0, 8]


@pytest.fixture
def twins(town):
    town.start()
    town.create("twin")
    town.call("body.spawn", id=1, position=START, speed=6, engine="jolt")
    return town


def export(town, id=1):
    return town.call("body.export", id=id)["state"]


def refusal(town, state, **keys):
    with pytest.raises(Refusal) as caught:
        town.call("body.import", "twin", state=state, **keys)
    return caught.value.args


def sealed(content):
    return base64.b64encode(content + struct.pack("<I", zlib.crc32(content))).decode()


def any_calls(rng, body):
    """Honest steps, jumps, cheats, pushes and changes that wait."""
    seq, row = body["seq"], [1, body["seq"] + 1, body["epoch"], 50]
    if rng.random() < 0.1:
        yield "body.impulse", {"id": 1, "velocity": [rng.uniform(-4, 4), rng.uniform(0, 6), 0]}
    if rng.random() < 0.1:
        yield "body.set", {"id": 1, "speed": rng.uniform(3, 7), "from_seq": seq + 4}
    if rng.random() < 0.5:
        velocity = [rng.uniform(-6, 6), rng.choice([0, 0, 5]), rng.uniform(-6, 6)]
        yield "walk", {"rows": [row + velocity]}
    else:
        reach = rng.choice([0.2, 0.2, 2])
        yield "move", {"rows": [row + [x + rng.uniform(-reach, reach) for x in body["position"]]]}
    yield "world.step", {"ticks": rng.choice([1, 1, 1, 5])}


def test_a_copy_is_judged_exactly_as_the_original(twins):
    rng = random.Random(SEED)
    states = set()
    for turn in range(300):
        body = twins.call("body.get", id=1)
        if turn % 5 == 0:
            assert twins.call("body.import", "twin", state=export(twins)) == body
            states.add((body["state"], body["violation"] > 0))
        for method, keys in any_calls(rng, body):
            assert twins.call(method, "twin", **keys) == twins.call(method, **keys), turn
        if turn % 5 == 4:
            twins.call("body.remove", "twin", id=1)
    assert {("air", True), ("ground", True)} <= states


def test_another_place_raises_the_epoch_and_keeps_the_flight_and_the_score(twins):
    twins.call("world.step", ticks=100)
    twins.call("move", rows=[[1, 1, 0, 50, 9, 0, 8]])
    twins.call("walk", rows=[[1, 2, 1, 100, 2, 5, 0]])
    was = twins.call("body.get", id=1)
    body = twins.call("body.import", "twin", state=export(twins), id=2, position=[3, 2, 8])
    assert was["state"] == "air" and was["violation"] > 0
    changed = {"id": 2, "position": [3, 2, 8], "epoch": was["epoch"] + 1}
    assert body == was | changed
    assert refusal(twins, export(twins), id=2)[0] == "exists"
    twins.crash()
    assert twins.call("body.get", "twin", id=2)["speed"] == 6


def test_a_rider_boards_the_same_vehicle_or_is_left_where_it_was(twins):
    twins.call("vehicle.add", id=9, model="ferry", position=[0, 0, 25])
    rider = twins.call("body.spawn", id=2, position=[0, 0.2, 0], parent=9)
    left = twins.call("body.import", "twin", state=export(twins, 2), id=3)
    assert (left["parent"], left["position"]) == (0, rider["position"])
    twins.call("vehicle.add", "twin", id=9, model="ferry", position=[0, 0, 37])
    aboard = twins.call("body.import", "twin", state=export(twins, 2))
    assert (aboard["parent"], aboard["local"]) == (9, rider["local"])


def test_nobody_is_imported_into_something_solid(twins):
    wall = [{"type": "box", "half_extents": [2, 2, 2]}]
    twins.call("move", rows=[[1, 1, 0, 50, 0.1, 0, 8]])
    twins.call("object.add", "twin", id=5, position=START, shapes=wall)
    assert refusal(twins, export(twins))[0] == "blocked"
    assert 1 not in twins.ids("body", "twin")


def test_damage_and_a_newer_version_are_named(twins):
    state = export(twins)
    content = base64.b64decode(state)[:-4]
    flipped = state[:50] + ("A" if state[50] != "A" else "B") + state[51:]
    for wrong in ("", "hello!", state[:-8], flipped):
        code, message = refusal(twins, wrong)
        assert code == "invalid" and message.startswith('key "state"')
    assert "newer release" in refusal(twins, sealed(b"\2" + content[1:]))[1]
    assert refusal(twins, "A" * 200_000)[0] == "limit"
    assert twins.call("body.import", "twin", state=f" {state[:76]}\r\n{state[76:]}\n")["id"] == 1


def test_a_forged_state_is_refused_or_does_no_harm(twins):
    rng = random.Random(SEED)
    twins.call("body.impulse", id=1, velocity=[1, 4, 0])
    twins.call("body.set", id=1, speed=3, from_seq=9)
    twins.call("walk", rows=[[1, 1, 0, 50, 2, 5, 0]])
    content = base64.b64decode(export(twins))[:-4]
    values = [
        at + 4 for at in range(12, len(content) - 12) if content[at : at + 4] == b"\x08\0\0\0"
    ]
    numbers = [0, 1, 2, 3, -1, 0.5, 1e-300, 1e6, 1e12, -1e12, 1e300, float("inf"), float("nan")]
    taken = 0
    for _ in range(400):
        forged = bytearray(content)
        struct.pack_into("<d", forged, rng.choice(values), rng.choice(numbers))
        if rng.random() < 0.3:
            forged[rng.randrange(len(forged))] = rng.randrange(256)
        try:
            body = twins.call("body.import", "twin", state=sealed(bytes(forged)), id=1)
        except Refusal as refused:
            assert refused.args[0] in ("invalid", "blocked")
            continue
        taken += 1
        for seq, method in enumerate(("move", "walk"), body["seq"] + 1):
            twins.call(method, "twin", rows=[[1, seq, body["epoch"], 50, 0, 0.1, 8]])
            twins.call("world.step", "twin", ticks=2)
        assert all(abs(x) < 1e15 for x in twins.call("body.get", "twin", id=1)["position"])
        twins.call("body.remove", "twin", id=1)
    assert 50 < taken < 400
