"""What the real daemon takes, answers and sends, against the schema."""

import json
import time

import jsonschema
import pytest
from daemon import ROOT

from protocol.generate import model

BALL = [{"type": "sphere", "radius": 0.5}]
HALL = """o hall[part=interior]
usemtl stone[room=hall,ceiling=4]
v -6 0 -3\nv -6 0 3\nv 6 0 3\nv 6 0 -3\nf 1 2 3 4
o lift[part=interior,walkway=elevator,stops=0/3,wait=1]
usemtl plain
v 0 0 -1\nv 0 0 1\nv 2 0 1\nv 2 0 -1\nf 5 6 7 8
"""


def test_the_check_refuses_a_key_too_many_or_too_few_and_a_wrong_type(serve):
    yard = serve()
    body = yard.call("body.spawn", id=1, position=[0, 0.5, 0])
    lacking = {key: value for key, value in body.items() if key != "seq"}
    for wrong in (body | {"colour": 1}, lacking, body | {"state": "asleep"}, body | {"room": 1}):
        with pytest.raises(jsonschema.ValidationError):
            yard.check(wrong, yard.result_of("/v1/rpc/body.get", "post"))


def test_every_method_and_notification_of_the_vectors(serve, schema):
    yard = serve()
    for step in json.loads((ROOT / "protocol/vectors.json").read_text("utf-8"))["steps"]:
        error, _ = yard.attempt(step["method"], step["params"])
        assert bool(error) == ("error" in step), step["name"]
    assert yard.answered == {method.name for method in schema.methods}
    assert yard.notified == {notification.name for notification in schema.notifications}


def play(yard):
    """Makes each type of event but `crush` happen, and leaves one of each kind of thing."""
    yard.call("subscribe")
    yard.call("world.step")
    yard.call("body.spawn", id=1, position=[0, 3, 0])
    yard.call("body.spawn", id=2, position=[100, 0, 0])
    yard.call("body.spawn", id=3, position=[0, 0.5, 9])
    yard.call("body.impulse", id=3, velocity=[-8, 3, 0])
    for seq in range(1, 5):
        yard.call("world.step", ticks=10)
        yard.call("move", rows=[[3, seq, 0, 500, 0, 0.5, 9]])
    yard.call("object.add", id=10, position=[0, 1, 20], shapes=BALL, sensor=True)
    yard.call("body.spawn", id=4, position=[0, 0.5, 20])
    yard.call("body.teleport", id=4, position=[0, 0.5, 25])
    yard.call("object.add", id=11, position=[1, 1, 25], shapes=BALL)
    yard.call("move", rows=[[4, 1, 1, 400, 1, 0.5, 25]])
    yard.call("vehicle.add", id=20, model="raft", position=[20, 1.5, 20])
    yard.call("body.spawn", id=21, position=[0, 0, 0], parent=20)

    for id, x in (6, -9), (8, 100):
        yard.call("body.spawn", id=id, position=[-10, 0.5, id])
        yard.call("body.follow", id=id, position=[x, 0.5, id])

    yard.call("body.spawn", id=5, position=[-22, 0.5, -22])
    yard.call("building.place", id=30, model="tower", position=[-24, 0.5, -24])
    [lift] = yard.call("elevator.list")["elevators"]
    yard.call("body.teleport", id=5, position=[-22, 0.5, -22])
    yard.call("body.teleport", id=5, position=[0, 0, 0], parent=lift["id"])
    yard.call("body.remove", id=5)
    yard.call("elevator.call", id=lift["id"], stop=1)
    yard.call("world.step", ticks=200)


def crush(serve, folder):
    """An elevator lifts its rider against the ceiling of a hall."""
    (folder / "hall.obj").write_text(HALL)
    manifest = {"version": 1, "landscape": [{"file": str(ROOT / "protocol/vectors/land.obj")}]}
    manifest["models"] = {"hall": {"file": "hall.obj"}}
    (folder / "yard.json").write_text(json.dumps(manifest))
    yard = serve(level=folder / "yard.json")
    yard.call("subscribe")
    yard.call("vehicle.add", id=1, model="hall", position=[0, 1, 0])
    [lift] = yard.call("elevator.list")["elevators"]
    yard.call("body.spawn", id=2, position=[0, 0, 0], parent=lift["id"])
    yard.call("world.step", ticks=200)
    return yard.events


def test_every_type_of_event(serve, schema, tmp_path):
    yard = serve()
    play(yard)
    [tag] = [key for key in model.keys_of(schema.types["WorldEvent"]) if key.name == "type"]
    assert yard.events | crush(serve, tmp_path) == set(model.words(tag.type))


def test_every_route(serve, schema, tmp_path):
    yard = serve(
        "--worlds-dir", ROOT / "protocol/vectors", "--data-dir", tmp_path, "--record", tmp_path
    )
    play(yard)
    queries = {"track": "?id=3&seconds=300"}
    track = "/v1/worlds/{name}/track"
    while not yard.request("GET", track, None, "?id=4&seconds=300", name="yard")["rows"]:
        time.sleep(0.01)
    ids = {"bodies": 1, "objects": 10, "vehicles": 20, "buildings": 30}
    for route in schema.routes:
        if route.path in ("/v1/cluster", "/v1/drain"):  # tests/cluster checks these
            continue
        name = "yard" if route.verb == "GET" else "copy"
        id = ids.get(route.path.split("/")[-2])
        body = {"file": "yard.json"} if route.body else None
        query = queries.get(route.path.split("/")[-1], "")
        result = yard.request(route.verb, route.path, body, query, name=name, id=id, method="hello")
        if route.verb == "GET" and route.result and not route.path.endswith("waiting"):
            assert [] not in result.values(), f"{route.path} shows no item to check"

    yard.call("body.spawn", id=7, position=[-22, 3.5, -22])
    misfits = yard.request("PUT", "/v1/worlds/{name}", {"file": "land.obj"}, name="yard")["misfits"]
    assert misfits
    assert yard.request("GET", "/v1/waiting")["worlds"]
    assert yard.request("GET", "/v1/worlds/{name}/waiting", name="yard")["waiting"]


def test_a_scenes_props_of_each_kind(serve):
    lanes = serve(level="tests/fixtures/lanes.ogex")
    objects = lanes.call("object.list", world="lanes")["objects"]
    assert {each["kind"] for each in objects} == {"object", "body", "level"}


@pytest.mark.parametrize(
    ("name", "method", "keys"),
    [("BodySettings", "body.spawn", {}), ("ObjectProperties", "object.add", {"shapes": BALL})],
)
def test_defaults_and_ranges(serve, schema, name, method, keys):
    yard = serve()
    keys = {"world": "yard", "position": [0, 1000, 0], **keys}
    usual = yard.call(method, id=1, **keys)
    for key in model.keys_of(schema.types[name]):
        if key.default is not None:
            default = json.loads(key.default)
            followed, _, divisor = str(default).partition(" / ")
            expected = usual[followed] / int(divisor or 1) if followed in usual else default
            assert usual[key.name] == expected, key.name
        for bound, beyond in zip(key.range, (-1e-4, 1e-4), strict=False):
            error, _ = yard.attempt(method, {**keys, "id": 1, key.name: bound + beyond})
            assert error["code"] == "invalid" and " from " in error["message"], key.name
            # The id is taken, and a bound may not suit the other settings, but it is in range.
            error, _ = yard.attempt(method, {**keys, "id": 1, key.name: bound})
            assert " from " not in error["message"], key.name


def test_each_engine_of_the_schema_has_a_preset(serve, schema):
    yard = serve()
    [engine] = [key for key in model.keys_of(schema.types["BodySettings"]) if key.name == "engine"]
    for id, name in enumerate(model.words(engine.type), 1):
        body = yard.call("body.spawn", id=id, position=[0, 0.5, 0], engine=name)
        assert body["engine"] == name.replace("unity", "physx")
