"""Placing worlds, finding them, and handing them on."""

import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from signal import SIGTERM

import jsonschema
import pytest
from rig import BALL, ROOT, START, Refusal, Wire, eventually


def check_schema(answer, name):
    api = json.loads((ROOT / "protocol/openapi.json").read_text())
    jsonschema.validate(answer, api | {"$ref": f"#/components/schemas/{name}"})


def test_worlds_are_spread_found_and_removed(make_cluster):
    cluster = make_cluster(3)
    a, b, c = cluster.nodes
    names = [f"match/{i} é" for i in range(8)]
    wire = Wire(a.address)
    creations = [("world.create", {"name": name, "from": "demo"}) for name in names]
    assert wire.pipeline(creations) == [{}] * 8
    page = a.request("GET", "/v1/cluster")
    check_schema(page, "ClusterPage")
    assert [node["worlds"] for node in page["nodes"]] == [3, 3, 3]
    assert a.call("hello")["worlds"] == [world["name"] for world in page["worlds"]]
    assert a.request("GET", "/v1/cluster?after=demo&limit=1")["worlds"][0]["name"] == names[0]

    holder = cluster.holder(names[0])
    for node in cluster.nodes:
        place = node.call("world.locate", world=names[0])
        assert (place["node"], place["address"]) == (holder.name, holder.address)
        if node is not holder:
            refusal = node.refusal("move", world=names[0], rows=[])
            assert (refusal.code, refusal.address) == ("moved", holder.address)
            assert node.request("GET", "/v1/worlds/match%2F0%20%C3%A9", status=421)["address"]
    assert holder.call("world.get", world=names[0])["node"] == holder.name
    assert f'held{{world="{names[0]}",node="{holder.name}"}} 1' in holder.request("GET", "/metrics")

    assert b.refusal("world.create", name=names[0], **{"from": "demo"}).code == "exists"
    assert b.refusal("world.create", name="x", **{"from": "nowhere"}).code == "not_found"
    holder.call("body.spawn", world=names[0], id=1, position=START)
    again = [("world.remove", {"world": names[0]}), creations[0]]
    assert Wire(holder.address).pipeline(again) == [{}, {}]
    assert cluster.ids("body", names[0]) == []
    cluster.call("world.remove", names[0])
    assert c.refusal("world.locate", world=names[0]).code == "not_found"
    assert c.refusal("body.get", world=names[0], id=1).code == "not_found"
    logs = cluster.etcd.members[0].keys(f"{cluster.prefix}/logs/")
    assert len({key.split("/")[0] for key in logs}) <= 8

    # A node with a crowd gets no more.
    crowded = cluster.holder("demo")
    spawn = {"world": "demo", "position": START, "mask": 0}
    Wire(crowded.address).pipeline([("body.spawn", spawn | {"id": i}) for i in range(1, 300)])
    b.refusal("world.locate", world="none")
    crowded.refusal("world.locate", world="none")  # it has sent a heartbeat since
    for name in ("late", "later"):
        cluster.create(name)
        assert cluster.holder(name) is not crowded


def test_one_of_many_creators_wins(make_cluster):
    cluster = make_cluster(2)
    wires = [Wire(node.address) for node in cluster.nodes]
    calls = [("world.create", {"name": f"w{i}", "from": "demo"}) for i in range(10)]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda wire: wire.pipeline(calls), wires)
    for answers in zip(first, second, strict=True):
        assert sorted(getattr(answer, "code", "") for answer in answers) == ["", "exists"]


def furnish(call):
    call("vehicle.add", id=20, model="ferry", position=[0, 0, 25])
    call("vehicle.add", id=21, model="cart", position=[0, 40, 0])
    call("vehicle.set", id=21, medium="air", acceleration=50)
    call("body.spawn", id=1, position=START)
    call("body.spawn", id=2, position=[2, 0, 8], transient=True)
    call("body.spawn", id=3, position=[0, 0.2, 0], parent=20)
    call("object.add", id=10, position=[-3, 9, 8], shapes=BALL, mass=5)
    # One waits to stand up under a beam.
    call("body.spawn", id=4, position=[3.5, 0, 8], height=1)
    call(
        "object.add",
        id=11,
        position=[3.5, 1.4, 8],
        shapes=[{"type": "box", "half_extents": [0.6, 0.2, 0.6]}],
    )
    call("body.set", id=4, height=1.8, from_seq=1)


def play(call, rng, turns):
    """Honest steps, jumps, cheats and pushes, beside a ferry under way. It gives every answer."""
    answers = []
    for turn in turns:
        answers.append(call("vehicle.move", id=20, position=[0, 0, 25 + turn / 10]))
        # A driver's rows come by the tick, but its speed is that of their own times.
        driven = call("vehicle.get", id=21)
        row = [21, turn + 1, driven["epoch"], 40, 0, 40, turn / 10, 0, 0, 0, 1]
        answers += [driven, call("drive", rows=[row])]
        for id in (1, 2, 3, 4):
            body = call("body.get", id=id)
            row = [id, body["seq"] + 1, body["epoch"], 50]
            if id == 4 and turn < 15:
                continue
            if rng.random() < 0.1:
                call("body.impulse", id=id, velocity=[rng.uniform(-2, 2), 4, 0])
            if rng.random() < 0.1:
                call("body.set", id=id, speed=rng.uniform(3, 7), from_seq=body["seq"] + 5)
            if rng.random() < 0.5:
                velocity = [rng.uniform(-3, 3), rng.choice([0, 5]), rng.uniform(-3, 3)]
                answers += [body, call("walk", rows=[row + velocity])]
            else:
                claim = [x + rng.uniform(-0.4, 0.4) for x in body["position"]]
                answers += [body, call("move", rows=[row + claim])]
        answers += [call("world.step"), call("object.get", id=10), call("elevator.list")]
    return answers


def test_a_drained_world_goes_on_exactly_as_one_that_stayed(make_cluster, tmp_path):
    cluster = make_cluster(3, "--clock", "manual", "--record", tmp_path / "recordings")
    cluster.create("stays")
    cluster.create("goes", transient=True)
    holders = {world: cluster.holder(world) for world in ("stays", "goes", "demo")}
    boot = holders["goes"].call("world.locate", world="goes")["boot"]
    answers = {}
    for world in ("stays", "goes"):
        wire, rng = Wire(holders[world].address), random.Random(1)

        def call(method, world=world, **keys):
            return wire.call(method, world=world, **keys)  # noqa: B023

        furnish(call)
        call("subscribe")
        answers[world] = play(call, rng, range(15))
        if world == "goes":
            drained = holders[world].request("POST", "/v1/drain")
            check_schema(drained, "Drained")
            assert drained == {"handed_on": 1}
            with pytest.raises(Refusal, match="moved"):
                call("world.get")
            assert wire.heard[-1][1]["reason"] == "moved"
            wire = Wire(cluster.holder(world).address)
            assert call("world.locate")["boot"] == boot
        answers[world] += play(call, rng, range(15, 50))
    assert answers["goes"] == answers["stays"]

    cluster.create("more")
    assert cluster.holder("more") is not holders["goes"]
    for node in cluster.nodes:
        node.stop()
    for path in (tmp_path / "recordings").glob("goes*"):
        subprocess.run([os.environ["FOOTING_BINARY"], "replay", path], check=True)


def test_a_drain_hands_on_the_corrections_of_what_is_transient(make_cluster):
    cluster = make_cluster(3)

    def corrected():
        page = cluster.holder("demo").request("GET", "/v1/worlds/demo/corrections?id=2&former=1")
        return [(entry["seq"], entry["former"]) for entry in page["corrections"]]

    for seq, transient in ((1, False), (2, True)):
        cluster.call("body.spawn", id=2, position=START, transient=transient)
        cluster.call("move", rows=[[2, seq, 0, 50, 0, 0, 50]])
        if not transient:
            cluster.holder("demo").request("POST", "/v1/drain")
            cluster.call("body.remove", id=2)
    before = corrected()
    assert sorted(before) == [(1, True), (2, False)]
    cluster.holder("demo").request("POST", "/v1/drain")
    assert corrected() == before


def test_the_last_node_refuses_to_drain_and_saves_as_it_stops(make_cluster):
    cluster = make_cluster(1, lease=4)
    [node] = cluster.nodes
    cluster.call("body.spawn", id=1, position=START)
    cluster.call("body.spawn", id=2, position=[2, 0, 8], transient=True)
    cluster.call("world.set", observe=True)
    cluster.call("move", rows=[[1, 1, 0, 50, 0.2, 0, 8]])
    assert node.request("POST", "/v1/drain", status=409)["code"] == "blocked"
    assert "etcdctl" in node.request("GET", "/v1/backup", status=400)["message"]
    node.stop()
    node.start()
    assert cluster.ids("body") == [1]
    assert cluster.call("body.get", id=1)["position"] == [0.2, 0, 8]
    assert cluster.call("world.get")["observe"]


def test_a_large_change_is_whole_and_logs_stay_short(make_cluster):
    cluster = make_cluster(2)
    rng = random.Random(1)
    wire = Wire(cluster.holder("demo").address)

    def scattered(id):
        place = [rng.uniform(-50, 50), rng.uniform(50, 150), rng.uniform(-50, 50)]
        return {"id": id, "position": place, "shapes": BALL, "user": rng.randbytes(500).hex()}

    cluster.create("busy")
    busy = Wire(cluster.holder("busy").address)
    busy.call("object.add", world="busy", **scattered(1))
    for step in range(150):
        busy.call("object.set", world="busy", id=1, position=[step, 50, 0])
    objects = [scattered(id) for id in range(1, 3001)]
    wire.call("object.add", world="demo", objects=objects)
    member = cluster.etcd.members[0]
    eventually(lambda: len(member.keys(f"{cluster.prefix}/logs/")) < 100, OSError)

    # A node that saw no handover restores the worlds from their logs.
    cluster.nodes[0].flags += ["--lease", "4"]
    for node in cluster.nodes:
        node.signal(SIGTERM)
    for node in cluster.nodes:
        assert node.process.wait() == 0
    cluster.nodes[0].start()
    assert cluster.ids("object") == list(range(1, 3001))
    assert cluster.call("object.get", id=3000)["user"] == objects[-1]["user"]
    assert cluster.call("object.get", "busy", id=1)["position"] == [149, 50, 0]


def test_a_loaded_level_reaches_every_node(make_cluster, tmp_path):
    levels = tmp_path / "levels"
    shutil.copytree(ROOT / "protocol/vectors", levels)
    cluster = make_cluster(2, "--worlds-dir", levels)
    a, b = cluster.nodes
    small = a.request("PUT", "/v1/worlds/yard", {"file": "land.obj"})["triangles"]
    assert b.call("world.locate", world="yard")["node"] == a.name
    assert b.request("PUT", "/v1/worlds/yard", {"file": "land.obj"}, 421)["address"] == a.address
    for name in ("one", "two"):
        cluster.create(name, "yard")
        cluster.call("body.spawn", name, id=1, position=[0, 1, 0])
    assert b in map(cluster.holder, ("one", "two"))

    large = a.request("PUT", "/v1/worlds/yard", {"file": "yard.json"})["triangles"]
    assert large != small
    for name in ("one", "two"):
        eventually(lambda name=name: cluster.call("world.get", name)["triangles"] == large)
        assert cluster.ids("body", name) == [1]
    a.request("DELETE", "/v1/worlds/yard")
    a.stop()
    assert [cluster.call("world.get", name)["triangles"] for name in ("one", "two")] == [large] * 2

    # A world whose level is missing says so, and can be removed.
    (levels / "yard.json").unlink()
    a.start()
    b.stop()
    eventually(lambda: "yard.json" in a.refusal("world.get", world="one").message)
    a.request("DELETE", "/v1/worlds/one")
    assert a.refusal("world.get", world="one").code == "not_found"
