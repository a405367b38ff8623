"""What the game did outlasts any edit of the level, at a start and at a reload alike."""

import sqlite3
from contextlib import closing

import pytest
from pytest import approx
from town import BOX, PLOT, Refusal, block, floor


@pytest.fixture(params=["restart", "reload"])
def again(request, town):
    return town.restart if request.param == "restart" else town.put


def place_cottage(town, world="demo", id=1):
    town.call("building.place", world, id=id, model="cottage", position=PLOT)


def saved_ids(town):
    town.stop()
    with closing(sqlite3.connect(town.data / "state.db")) as saved:
        return {id for (id,) in saved.execute("SELECT id FROM records WHERE id != 0")}


def test_a_cottage_does_not_need_its_zone_again(town, again):
    town.start()
    place_cottage(town)
    town.edit(zones=[])
    again()
    town.edit()
    town.put()
    assert town.call("building.get", id=1)["position"] == PLOT


def test_all_is_back_after_the_wrong_file(town):
    town.start()
    place_cottage(town)
    town.call("vehicle.add", id=2, model="ferry", position=[0, 0, 30])
    town.call("object.add", id=3, position=[0, 0.5, 0], parent=2, shapes=BOX)
    town.call("object.add", id=4, position=[-22, 0.5, 4], mass=5, shapes=BOX)
    town.call("body.spawn", id=5, position=[0, 0, 8])
    town.call("elevator.set", id=town.elevator()["id"], wait=9)
    town.write("wrong.obj", block([500, 0, 500], [501, 1, 501]))
    assert town.put(file="wrong.obj")["misfit_count"] == 6
    town.call("world.step", ticks=100)
    town.crash()
    assert town.waiting()[1:] == [1, 2, 3, 4, 5]
    assert town.put(file="demo.json")["misfits"] == []
    assert town.call("object.get", id=3)["parent"] == 2
    assert town.call("object.get", id=4)["position"] == [-22, 0.5, 4]
    assert town.call("body.get", id=5)["position"] == [0, 0, 8]
    assert town.elevator()["wait"] == 9
    assert 1 in town.ids("building") and town.waiting() == []


def test_a_record_waits_until_the_game_removes_it_or_uses_its_id(town, again):
    town.start()
    for id, position in enumerate([PLOT, [-34, 0, -11], [-22, 0, -11]], 1):
        town.call("building.place", id=id, model="cottage", position=position)
    town.without_cottages()
    again()
    assert town.waiting() == [1, 2, 3]
    assert 'saved id 1 of world "demo": not restored' in town.log()
    assert b"footing_waiting_records 3\n" in town.request("GET", "/metrics")
    with pytest.raises(Refusal, match="not_found"):
        town.call("body.remove", id=1)
    town.call("building.remove", id=2)
    town.call("body.spawn", id=3, position=[0, 0, 8])
    town.edit()
    town.crash()
    assert [id for id in town.ids("building") if id < 9000] == [1] and 3 in town.ids("body")


def test_a_building_waits_while_the_level_has_one_on_its_plot(town, again):
    town.start()
    place_cottage(town)
    town.edit(buildings=[{"id": 77, "model": "store", "position": PLOT}])
    again()
    assert town.ids("building") == [77] and town.waiting() == [1]


def test_a_gate_that_was_shut_again_is_shut(town):
    town.start()
    town.call("object.add", id=1, position=[3, 5, 8], shapes=BOX)
    town.call("vehicle.add", id=2, model="ferry", position=[3, 0, 30])
    town.call("world.step", ticks=50)
    town.call("object.set", id=1, position=[6, 5, 8])
    town.call("object.move", id=1, position=[3, 5, 8])
    town.call("vehicle.teleport", id=2, position=[6, 0, 30])
    town.call("vehicle.move", id=2, position=[3, 0, 30])
    town.restart()
    assert town.call("object.get", id=1)["position"] == [3, 5, 8]
    assert town.call("vehicle.get", id=2)["position"] == [3, 0, 30]


def test_an_elevator_follows_its_tags_but_for_what_the_game_set(town, again):
    town.start()
    town.call("world.step", ticks=100)
    town.edit_elevator(speed=4)
    again()
    assert town.elevator()["speed"] == 4
    town.call("elevator.set", id=town.elevator()["id"], wait=3)
    town.edit_elevator(speed=5, wait=8)
    again()
    assert (town.elevator()["speed"], town.elevator()["wait"]) == (5, 3)


def test_props_follow_the_scene_but_for_what_the_game_set(town, again):
    town.edit_props(crate={"at": [-2, 3, 14.5]})
    town.start()
    town.call("object.set", id=town.prop("door")["id"], solid=False)
    guard = town.prop("guard")["id"]
    town.call("body.set", id=guard, speed=2)
    town.call("world.step", ticks=60)
    fallen = town.prop("crate")["position"]
    again()
    assert fallen[1] < 1 and town.prop("crate")["position"] == fallen
    town.edit_props(door={"at": [1, 1, 12]}, guard={"at": [6, 1, 12], "mass": 9})
    again()
    assert (town.prop("door")["position"], town.prop("door")["solid"]) == ([1, 1, 12], False)
    assert town.prop("crate")["position"] == [-2, 0.5, 14.5]
    body = town.call("body.get", id=guard)
    assert (body["position"][0], body["mass"], body["speed"]) == (6, 9, 2)


def test_a_changed_or_removed_prop_is_so_still_when_the_scene_has_it_again(town, again):
    town.start()
    door = town.prop("door")["id"]
    town.call("object.set", id=door, position=[2, 1, 12])
    town.call("object.remove", id=town.prop("crate")["id"])
    town.edit_props(door=None, crate=None)
    again()
    assert town.waiting() == [door]
    town.edit_props()
    again()
    assert town.prop("door")["position"] == [2, 1, 12]
    assert town.call("object.list", name="crate")["objects"] == []


@pytest.mark.parametrize("walks_out", [False, True])
def test_a_body_is_outside_a_new_cottage_after_a_kill(town, walks_out):
    town.start()
    town.call("body.spawn", id=5, position=PLOT, speed=50)
    if walks_out:
        town.call("walk", rows=[[5, 1, 0, 200, 0, 0, 40]])
    place_cottage(town)
    before = town.call("body.get", id=5)
    town.crash()
    after = town.call("body.get", id=5)
    assert (after["position"], after["epoch"]) == (approx(before["position"]), before["epoch"])
    assert after["room"] is None and before["position"] != PLOT


def test_a_new_fixed_building_gives_way_to_an_id_in_use(town, again):
    town.start()
    town.call("body.spawn", id=9005, position=[0, 0, 8])
    town.edit(buildings=[{"id": 9005, "model": "cottage", "position": PLOT}])
    again()
    assert 9005 in town.ids("body") and "9005" in town.log() and "left out" in town.log()
    town.call("body.teleport", id=9005, position=[1, 0, 8])
    town.call("body.remove", id=9005)
    again()
    assert town.ids("building") == [9005]


def test_a_fixed_building_stays_removed_whatever_has_had_its_id_since(town, again):
    town.start()
    town.call("building.remove", id=9002)
    town.call("body.spawn", id=9002, position=[0, 0, 8])
    again()
    town.call("body.remove", id=9002)
    again()
    assert 9002 not in town.ids("building") and "left out" not in town.log()


CLOSED_IN = {
    "raised floor": (floor(3), lambda x, y, z: y == 3),
    "floor a step higher": (floor(0.25), lambda x, y, z: y == 0.25),
    "floor far above": (floor(60), lambda x, y, z: y == 60),
    "small block": (block([-2, 0, -2], [2, 4, 2]), lambda x, y, z: max(abs(x), abs(z)) > 2),
    "wide block": (block([-9, -1, -12], [11, 3, 10]), lambda x, y, z: y == 3),
    "tall block": (block([-7, 0, -6], [8, 25, 9]), lambda x, y, z: x < -7 or z < -6),
}


@pytest.mark.parametrize("edit", CLOSED_IN)
def test_a_body_that_the_level_closes_on_is_moved_and_logged(town, again, edit):
    mesh, is_free = CLOSED_IN[edit]
    town.write("floor.obj", floor(0))
    town.write("demo.json", '{"level": [{"file": "floor.obj"}]}')
    town.start()
    town.call("body.spawn", id=5, position=[0, 0, 0])
    town.write("edit.obj", mesh)
    files = '{"file": "edit.obj"}' + ', {"file": "floor.obj"}' * ("block" in edit)
    town.write("demo.json", f'{{"level": [{files}]}}')
    again()
    town.call("world.step", ticks=40)
    body = town.call("body.get", id=5)
    assert is_free(*body["position"]) and (body["state"], body["epoch"]) == ("ground", 1)
    assert 'saved id 5 of world "demo"' in town.log() and "moved" in town.log()


def test_a_body_stays_in_a_sealed_room_that_gets_a_ceiling_or_has_one(town, again):
    walls = block([-9, 0, -9], [9, 5, 9])
    town.start(town.write("demo.obj", walls.replace("f 3 7 8 4\n", "")))
    town.call("body.spawn", id=5, position=[1, 0, 1])
    town.write("demo.obj", walls)
    for _ in range(2):
        again()
        town.call("body.teleport", id=5, position=town.call("body.get", id=5)["position"])
        assert town.call("body.get", id=5)["position"] == [1, 0, 1]


def test_a_building_is_back_where_a_scenes_crate_first_stood(town, again):
    town.edit_props(crate={"at": [-30, 0.5, 6]})
    town.start()
    town.call("object.move", id=town.prop("crate")["id"], position=[-30, 0.5, 15])
    place_cottage(town)
    again()
    assert 1 in town.ids("building") and town.prop("crate")["position"][2] == 15


def test_a_rider_is_left_where_its_missing_vehicle_had_taken_it(town, again):
    town.start()
    town.call("vehicle.add", id=2, model="ferry", position=[0, 0, 30])
    town.call("body.spawn", id=5, position=[0, 0, 0], parent=2)
    town.call("vehicle.teleport", id=2, position=[-28, 1, 9])
    town.edit(models={k: v for k, v in town.manifest["models"].items() if k != "ferry"})
    again()
    assert town.call("body.get", id=5)["position"][::2] == [-28, 9]
    town.edit()
    again()
    assert town.call("body.get", id=5)["parent"] == 2


@pytest.mark.parametrize("waits", [False, True])
def test_an_elevators_record_goes_with_its_building(town, waits):
    town.write("town/land.obj", floor(0))
    zone = {"name": "all", "outline": [[0, -20], [45, -20], [45, 20], [0, 20]]}
    town.edit(buildings=[], level=[], zones=[zone])
    town.start()
    town.call("building.place", id=1, model="inn", position=[20, 0, 3])
    town.call("elevator.set", id=town.elevator()["id"], speed=3)
    if waits:
        town.edit(buildings=[], level=[], models={})
        town.put()
        assert len(town.waiting()) == 2
    town.call("building.remove", id=1)
    assert town.waiting() == [] and saved_ids(town) == set()
