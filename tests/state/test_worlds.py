"""A world's records meet only its own level, and a reload interrupts nothing."""

import threading

import pytest
from town import BOX, PLOT, Game, floor


def test_loaded_worlds_wait_for_a_missing_mesh_and_come_back_with_a_put(town):
    town.start("--worlds-dir", town.levels)
    town.put("port", file="demo.json")
    town.create("copy", "port")
    for world in ("port", "copy"):
        town.call("building.place", world, id=1, model="cottage", position=PLOT)
    mesh = town.levels / "town/harbour.obj"
    mesh.rename(town.folder / "away")
    town.restart()
    assert town.worlds() == [] and town.waiting_worlds() == ["copy", "port"]
    assert 'saved world "port"' in town.log() and "harbour.obj" in town.log()
    (town.folder / "away").rename(mesh)
    town.put("port", file="demo.json")
    for _ in range(2):
        assert all(1 in town.ids("building", world) for world in ("port", "copy"))
        town.crash()


def test_a_put_keeps_what_it_leaves_out(town):
    town.start(*town.flags, "--axes=-x,y,z")
    town.call("body.spawn", id=1, position=[3, 0, 8])
    for source in ({}, {"file": "demo.json"}, {"scale": 1}, {}):
        town.put(**source)
        for _ in range(2):
            assert town.call("body.get", id=1)["position"] == [3, 0, 8]
            town.crash()
    town.put(axes=None)
    assert town.call("body.get", id=1)["position"] == [-3, 0, 8]


def test_a_given_level_is_read_again_without_a_worlds_folder(town):
    town.start(town.write("plain.obj", floor(0)))
    town.create("copy", "plain")
    town.write("plain.obj", floor(2))
    assert town.put("plain")["reloaded"]
    assert town.call("world.get", "copy")["bounds"]["max"][1] == 2


def height_of(town, world):
    return town.call("world.get", world)["bounds"]["max"][1]


def test_a_created_world_keeps_its_level_under_a_given_worlds_name(town):
    town.start(town.write("low.obj", floor(0)), town.write("high.obj", floor(50)))
    town.create("kin", "high")
    town.call("world.remove", "high")
    town.create("high", "low")
    town.call("body.spawn", "high", id=1, position=[0, 0, 0])
    town.crash()
    assert (height_of(town, "high"), height_of(town, "kin")) == (0, 50)
    assert town.call("body.get", "high", id=1)["position"] == [0, 0, 0]


def test_a_new_world_leaves_the_records_of_one_that_waits_under_its_name(town):
    low, high = town.write("low.obj", floor(0)), town.write("high.obj", floor(50))
    town.start(low, high)
    town.call("body.spawn", "high", id=1, position=[0, 50, 0])
    town.restart(low)
    town.create("high", "low")
    town.call("body.spawn", "high", id=2, position=[0, 0, 0])
    town.crash(low, high)
    assert town.ids("body", "high") == [2] and town.waiting_worlds() == ["high"]
    town.call("world.remove", "high")
    town.restart()
    assert town.ids("body", "high") == [1] and height_of(town, "high") == 50


@pytest.mark.parametrize("by_put", [False, True])
def test_a_given_level_stands_in_for_a_loaded_one_without_its_records(town, by_put):
    high = town.write("high.obj", floor(50))
    town.start()
    town.put(file="high.obj")
    town.call("body.spawn", id=1, position=[0, 50, 0])
    if by_put:
        high.unlink()
    town.restart(*town.flags if by_put else [town.demo])
    town.call("body.spawn", id=2, position=[0, 0, 8])
    town.call("world.step", ticks=100)
    assert 1 not in town.ids("body") and town.waiting_worlds() == ["demo"]
    town.write("high.obj", floor(50))
    if by_put:
        town.put(file="high.obj")
        assert town.ids("body") == [1]
    town.crash(town.demo, "--worlds-dir", town.levels)
    assert town.ids("body") == [1] and town.call("body.get", id=1)["position"] == [0, 50, 0]
    assert town.waiting_worlds() == ["demo"]


def test_a_world_that_waits_can_be_deleted(town):
    town.start()
    town.call("body.spawn", id=1, position=[0, 0, 8])
    town.restart(town.write("plain.obj", floor(0)))
    town.request("DELETE", "/v1/worlds/demo")
    town.crash(town.demo)
    assert 1 not in town.ids("body") and town.waiting_worlds() == []


@pytest.mark.parametrize("flags", [[], ["--no-save"]])
def test_a_reload_keeps_subscriptions_scores_and_time(town, flags):
    town.start(*town.flags, *flags)
    for id in (1, 2, 3):
        town.call("body.spawn", id=id, position=[id, 0, 8])
    town.call("body.remove", id=1)
    town.call("building.remove", id=9002)
    town.call("move", rows=[[2, 1, 0, 50, 2, 0, -30]])
    subs = [town.call("subscribe")["sub"], town.call("subscribe", around=2, radius=9)["sub"]]
    town.call("world.step", ticks=3)
    before = town.call("body.get", id=2)
    room = town.call("body.spawn", id=4, position=[29.5, 0, 4])["room"]
    town.game.heard.clear()
    town.put()
    town.put()
    after = town.call("body.get", id=2)
    assert before["violation"] > 0 and 9002 not in town.ids("building")
    assert (after["violation"], after["epoch"]) == (pytest.approx(before["violation"]), 1)
    assert town.request("GET", "/v1/worlds/demo/corrections")["corrections"]
    town.call("move", rows=[[3, 1, 0, 50, 3.1, 0, 8]])
    assert town.call("world.step")["tick"] == 4
    told = {(name, keys["sub"]): keys for name, keys in town.game.heard}
    assert {name for name, _ in told} == {"positions", "events"}
    assert [told["positions", sub]["entered"] for sub in subs] == [[4], []]
    assert [row[0] for row in told["positions", subs[1]]["rows"]] == [3]
    assert room and room in [event.get("room") for event in told["events", subs[0]]["events"]]


def test_a_player_who_falls_through_a_reload_is_not_corrected(town):
    town.start(town.write("demo.obj", floor(0)))
    town.call("body.spawn", id=1, position=[0, 100, 0])
    for seq in range(1, 80):
        if seq in (5, 60):
            town.put()
        town.call("world.step")
        height = 100 - 9.81 / 2 * (seq * 0.05) ** 2
        assert town.call("move", rows=[[1, seq, 0, 50, seq * 0.1, height, 0]])["rows"][0][2] == 0


def test_other_worlds_are_answered_and_the_game_goes_on_during_a_reload(town):
    town.start(town.write("big.obj", floor(0)), town.write("small.obj", floor(0)))
    for first in range(1, 20001, 10000):
        ids = range(first, first + 10000)
        objects = [{"id": i, "position": [i % 150, 9, i // 150], "shapes": BOX} for i in ids]
        town.call("object.add", "big", objects=objects)
    town.create("copy", "big")
    reload = threading.Thread(target=town.put, args=["big"])
    reload.start()
    other, counts = Game(town.address), set()
    while reload.is_alive():
        counts.add(other.call("world.list")["worlds"][0]["objects"])
    other.socket.close()
    assert counts - {20000}, "nothing was answered while the objects were put back"
    assert town.call("world.get", "big")["objects"] == 20000
