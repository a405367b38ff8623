"""Building in play, through the daemon: asking what fits, and getting every piece back."""

import json
import shutil

import pytest
from town import BOX, ROOT, Refusal, block, floor, replay

POSTS = [((-1.5, 0, -0.1), (-0.6, 3, 0.1)), ((0.6, 0, -0.1), (1.5, 3, 0.1))]
DOORWAY = [*POSTS, ((-0.6, 2.2, -0.1), (0.6, 3, 0.1))]
WALL = [{"type": "box", "half_extents": [1.5, 1.5, 0.1], "offset": [0, 1.5, 0]}]


def mesh(boxes):
    """Each box's faces count back from its own corners."""
    lines = [line.split() for box in boxes for line in block(*box).splitlines()]
    faces = [["f", *(str(int(n) - 9) for n in w[1:])] if w[0] == "f" else w for w in lines]
    return "".join(" ".join(words) + "\n" for words in faces)


def site(town, **models):
    town.write("plain.obj", floor(0))
    for name, boxes in models.items():
        town.write(f"{name}.obj", mesh(boxes))
    listed = {name: {"file": f"{name}.obj"} for name in models}
    return town.write("site.json", json.dumps({"level": [{"file": "plain.obj"}], "models": listed}))


def is_open(town, x):
    return not town.call("raycast", "site", **{"from": [x, 1, -2], "to": [x, 1, 2]})["hit"]


def overlap(town, world="site", **keys):
    found = town.call("overlap", world, **keys)
    return found["level"], found["ids"]


def test_overlap_tells_what_is_in_the_way_and_a_touch_is_not(town):
    town.start(site(town, door=DOORWAY))
    town.call("object.add", "site", id=1, position=[0, 0, 0], model="door")
    town.call("object.add", "site", id=2, position=[3, 0, 0], shapes=WALL, group=2)
    town.call("object.add", "site", id=3, position=[0, 0, 0], shapes=WALL, solid=False)
    town.call("body.spawn", "site", id=4, position=[0, 0, 0])
    assert overlap(town, position=[-3, 0, 0], shapes=WALL) == (False, [])
    assert overlap(town, position=[0, 0, 0], model="door") == (False, [1])
    assert overlap(town, position=[0, 0, 0], model="door", yaw=90) == (False, [1])
    assert overlap(town, position=[1, -1, 0], shapes=WALL) == (True, [1, 2, 4])
    assert overlap(town, position=[1, 0, 0], shapes=WALL, ignore=[4, 1]) == (False, [2])
    assert overlap(town, position=[1, 0, 0], shapes=WALL, mask=1, ignore=4) == (False, [1])
    for keys, code in [({}, "invalid"), ({"model": "gate"}, "not_found")]:
        with pytest.raises(Refusal, match=code):
            overlap(town, position=[0, 0, 0], **keys)


def test_overlap_sees_buildings_and_what_rides_a_vehicle(town):
    town.start()
    town.call("vehicle.add", id=1, model="ferry", position=[0, 20, 0], yaw=90)
    town.call("body.spawn", id=2, position=[0, 0, 0], parent=1)
    town.call("object.add", id=3, position=[0.9, 0.5, 0], parent=1, shapes=BOX)
    assert overlap(town, "demo", position=[0, 0.5, 0], parent=1, shapes=BOX) == (False, [2, 3])
    assert overlap(town, "demo", position=[0, 20.5, 0], shapes=BOX) == (False, [1, 2, 3])
    assert overlap(town, "demo", position=[0, 20.5, 0], shapes=BOX, ignore=1) == (False, [2, 3])
    across = [{"type": "box", "half_extents": [9, 0.1, 0.1]}]
    assert overlap(town, "demo", position=[-4, 1, -15], shapes=across) == (False, [9002])


def test_if_free_refuses_an_overlap_and_displaces_nobody(town):
    town.start(site(town, door=DOORWAY), "--record", town.folder / "tapes")
    body = town.call("body.spawn", "site", id=1, position=[0, 0, 0])
    with pytest.raises(Refusal, match=r"blocked.*1 is in the way"):
        town.call("object.add", "site", id=2, position=[0, 0, 0], shapes=WALL, if_free=True)
    pieces = [(2, [0, 0, 0]), (3, [3, 0, 0]), (4, [3, 0, 0]), (5, [9, -1, 0])]
    batch = [{"id": id, "position": at, "model": "door", "if_free": True} for id, at in pieces]
    assert town.call("object.add", "site", objects=batch)["failed"] == 2
    town.call("object.set", "site", id=3, position=[3.5, 0, 0], if_free=True)
    with pytest.raises(Refusal, match="blocked"):
        town.call("object.set", "site", id=3, position=[2, 0, 0], if_free=True)
    assert town.ids("object", "site") == [2, 3]
    assert town.call("object.get", "site", id=3)["position"] == [3.5, 0, 0]
    assert town.call("body.get", "site", id=1) == body
    for _ in range(80):
        assert is_open(town, 3.5) and not is_open(town, 4.5)
    town.stop()
    assert all(replay(tape).startswith("same") for tape in (town.folder / "tapes").glob("site*"))


def test_pieces_come_back_as_drawn_and_wait_for_their_model(town):
    town.start(site(town, door=DOORWAY))
    town.call("object.add", "site", id=1, position=[0, 0, 0], model="door", user="plot 7")
    town.call("object.add", "site", id=2, position=[9, 0, 0], model="door")
    town.call("object.set", "site", id=2, scale=[2, 1, 1])
    town.call("object.add", "site", id=3, position=[20, 0, 0], model="door", mass=900)
    before = town.call("object.list", "site")
    assert [each["shapes"][0]["type"] for each in before["objects"]] == ["mesh", "mesh", "hull"]
    town.crash(site(town, gate=DOORWAY))
    assert town.waiting("site") == [1, 2, 3]
    town.restart(site(town, door=DOORWAY))
    assert town.call("object.list", "site") == before
    assert [is_open(town, x) for x in (0, 1, 10, 11, 20)] == [True, False, True, False, False]


def test_objects_of_the_first_release_keep_the_box_and_the_hull_that_they_had(town):
    town.data.mkdir()
    shutil.copy(ROOT / "tests/fixtures/pieces_state.v1.db", town.data / "state.db")
    town.start(site(town, door=DOORWAY, godot=DOORWAY))
    for _ in range(2):
        objects = town.call("object.list", "site")["objects"]
        assert [each["shapes"][0]["type"] for each in objects] == ["box", "hull"]
        assert not is_open(town, 0) and not is_open(town, 9)
        town.call("object.set", "site", id=1, user="touched")
        town.crash()


def test_overlap_and_if_free_agree_about_a_ladder(town):
    town.write("plain.obj", floor(0))
    town.write("rails.obj", mesh(POSTS))
    models = {"rails": {"file": "rails.obj", "medium": "ladder"}}
    manifest = {"level": [{"file": "plain.obj"}], "models": models}
    town.start(town.write("site.json", json.dumps(manifest)))
    town.call("object.add", "site", id=1, position=[0, 1, 0], shapes=BOX)
    assert overlap(town, position=[0, 0, 0], model="rails") == (False, [1])
    with pytest.raises(Refusal, match="blocked"):
        town.call("object.add", "site", id=2, position=[0, 0, 0], model="rails", if_free=True)


def test_a_sphere_that_starts_on_things_touches_the_nearest(town):
    town.start(site(town, door=DOORWAY))
    town.call("object.add", "site", id=1, position=[0, 0, 0], model="door")
    town.call("object.add", "site", id=2, position=[9, 0, 0], shapes=WALL)
    town.call("body.spawn", "site", id=3, position=[-9, 0, 0])
    for start, id, touch in [
        ([0.4, 1, 0], 1, [0.6, 1, 0]),
        ([0.4, 0.1, 0], 0, [0.4, 0, 0]),
        ([9, 1, -0.3], 2, [9, 1, -0.1]),
        ([-9, 1, -0.6], 3, [-9, 1, -0.4]),
    ]:
        way = {"from": start, "to": [*start[:2], 5]}
        hit = town.call("raycast", "site", radius=2, **way)
        assert (hit["id"], hit["distance"]) == (id, 0)
        assert hit["position"] == pytest.approx(touch, abs=1e-3)


def test_a_doorway_on_a_vehicle_stops_it_as_drawn(town):
    town.write("plain.obj", floor(0))
    town.write("door.obj", mesh(DOORWAY))
    town.write("deck.obj", "o Deck[part=interior]\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nf 1 2 3\n")
    models = {name: {"file": f"{name}.obj"} for name in ("door", "deck")}
    manifest = {"level": [{"file": "plain.obj"}], "models": models}
    town.start(town.write("site.json", json.dumps(manifest)))
    town.call("vehicle.add", "site", id=1, position=[0, 0.1, 0], model="deck")
    town.call("object.add", "site", id=2, position=[4, 0, 0], model="door", parent=1)
    town.call("object.add", "site", id=3, position=[4, 1, 4], shapes=BOX)
    town.call("object.add", "site", id=4, position=[4, 2.6, 8], shapes=BOX)
    assert town.call("vehicle.move", "site", id=1, position=[0, 0.1, 12])["other"] == 4
    town.call("vehicle.add", "site", id=5, position=[-9, 0.1, 0], model="door")
    with pytest.raises(Refusal, match=r"not_found.*interior"):
        town.call("object.add", "site", id=6, position=[0, 0, 0], shapes=BOX, parent=5)
