"""What the map is told, without a browser. tests/map has what it then draws."""

import itertools
import random

import pytest
from town import SEED, block

MAP = "/v1/worlds/demo/map"


def box(low, high):
    """As `block`, with indices that count back from its own corners."""
    lines = block(low, high).splitlines()
    faces = ["f " + " ".join(str(int(i) - 9) for i in line.split()[1:]) for line in lines[8:]]
    return "\n".join(lines[:8] + faces) + "\n"


def serve_level(town, text):
    town.start(town.write("demo.obj", text))
    return town.request("GET", f"{MAP}/plan")


def storeys_of(town, places):
    for id, place in enumerate(places, 1):
        town.call("body.spawn", id=id, position=place)
    rows = town.request("GET", f"{MAP}/bodies")["bodies"]
    return [row[3] for row in sorted(rows)]


@pytest.mark.parametrize("seed", range(SEED, SEED + 4))
def test_a_floor_is_on_a_higher_storey_than_any_that_it_covers(town, seed):
    dice = random.Random(seed)
    slabs = [(0, 0, 60, 0)]
    for height in (-9, -6, -3, 3, 6, 9, 12, 15):
        slabs.append((dice.randrange(40), dice.randrange(40), dice.randrange(12, 21), height))
    serve_level(town, "".join(box((x, y - 0.2, z), (x + w, y, z + w)) for x, z, w, y in slabs))
    storeys = storeys_of(town, [[x + 1, y, z + 1] for x, z, _, y in slabs])
    assert storeys[0] == 0
    for (a, own), (b, other) in itertools.permutations(zip(slabs, storeys, strict=True), 2):
        shared = [min(a[i] + a[2], b[i] + b[2]) - max(a[i], b[i]) for i in (0, 1)]
        if a[3] > b[3] and min(shared) > min(a[2], b[2]) / 2:
            assert own > other, (a, b)


def test_a_ramp_that_leads_one_surface_over_itself_makes_two_storeys(town):
    corners = [(0, 0, 0), (0, 0, 20), (20, 0, 20), (20, 0, 0), (30, 2, 0), (30, 2, 20)]
    corners += [(30, 2, 40), (20, 4, 40), (20, 4, 20), (0, 4, 20), (0, 4, 40)]
    corners += [(0, 4, 0), (20, 4, 0), (40, 2, 0), (40, 2, 20), (40, 2, 40)]
    faces = ["1 2 3 4", "4 3 6 5", "5 6 15 14", "6 7 16 15", "9 8 7 6", "10 11 8 9", "12 10 9 13"]
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {f}\n" for f in faces)
    serve_level(town, text)
    assert len(town.request("GET", "/v1/worlds/demo/surfaces")["surfaces"]) == 1
    assert storeys_of(town, [[5, 0, 5], [5, 4, 5], [35, 2, 20]]) == [0, 1, 0]


def test_a_roof_larger_than_any_floor_is_not_the_ground(town):
    rooms = [box((12 * i, 19, 0), (12 * i + 12, 20 + i / 4, 20)) for i in range(3)]
    serve_level(town, "".join(rooms) + box((-2, 26, -2), (38, 27, 22)))
    assert storeys_of(town, [[5, 20, 5], [30, 20.5, 5], [5, 27, 5]]) == [0, 0, 1]


def test_objects_that_players_stack_make_storeys(town):
    serve_level(town, box((-20, -1, -20), (20, 0, 20)))
    slab = [{"type": "box", "half_extents": [4, 0.1, 4]}]
    for storey in (1, 2):
        town.call("object.add", id=10 + storey, position=[0, 3 * storey - 0.1, 0], shapes=slab)
    assert storeys_of(town, [[0, 0, 0], [0, 3, 0], [0, 6, 0], [9, 6, 0]]) == [0, 1, 2, 0]
    answer = town.request("GET", f"{MAP}/objects")
    assert [row[4] for row in answer["objects"]] == [1, 2] and len(answer["outlines"]) == 1


def test_tiles_of_any_place_and_size_and_none_of_an_old_plan(town):
    town.start()
    plan = town.request("GET", f"{MAP}/plan")
    for sheet, zoom, x in [(0, 7, 0), (0, 0, 70), (0, 22, 0), (0, 22, 1 << 22), (1, 4, 0)]:
        query = f"plan={plan['plan']}&sheet={sheet}&zoom={zoom}&x={x}&y={x}"
        assert town.request("GET", f"{MAP}/tile?{query}").startswith(b"\x89PNG")
    assert "sheet" in town.request("GET", f"{MAP}/tile?sheet=999", status=400)["message"]
    town.put()
    assert town.request("GET", f"{MAP}/plan")["plan"] != plan["plan"]
    town.request("GET", f"{MAP}/tile?plan={plan['plan']}", status=404)
