"""Each version of the files still opens whole. tests/e2e/state_test.c has more of version 1."""

import shutil

from town import ROOT, floor, replay

FIXTURES = ROOT / "tests/fixtures"


def start_on(town, fixture, *flags):
    town.data.mkdir()
    shutil.copy(FIXTURES / fixture, town.data / "state.db")
    town.start(*flags, "--log-level", "error")


def test_saved_state_of_version_2(town):
    start_on(town, "state.v2.db", FIXTURES / "lanes.v1.footing", "--worlds-dir", FIXTURES)
    assert town.worlds() == ["annex", "lanes", "tower"]
    assert town.request("GET", "/v1/waiting")["worlds"] == []
    car, body = town.elevator("annex"), town.call("body.get", "annex", id=1)
    assert town.call("world.get", "annex")["observe"] and (
        car["wait"],
        car["stops"][1]["called"],
    ) == (7, True)
    assert (body["parent"], body["position"], body["speed"]) == (car["id"], [-1, 0, 1], 7)
    vehicle, cargo = (
        town.call("vehicle.get", "tower", id=50),
        town.call("object.get", "tower", id=2),
    )
    assert (vehicle["position"], round(vehicle["yaw"]), vehicle["mask"]) == ([20, 5, 0], 90, 9)
    assert (cargo["local"], cargo["blocks"], cargo["turns"]) == ([-3, 0.5, 1], "sight", True)
    assert not town.prop("Box", "lanes")["solid"]
    assert town.prop("Guard", "lanes")["position"] == [2, 200, 0]
    assert town.call("object.list", "lanes", name="Sphere")["objects"] == []


def test_histories_of_version_1(town):
    start_on(town, "histories.v1.db", town.write("field.obj", floor(0)))
    [own] = town.request("GET", "/v1/worlds/field/corrections?id=7")["corrections"]
    assert (own["rule"], own["claimed"], own["from"]) == ("speed", [9, 0, 0], [0, 0, 0])
    assert own["time"] == "2026-12-31T05:16:20.285Z" and "in 50 ms" in own["explanation"]


def test_version_1_is_upgraded_and_its_cargo_outlasts_a_removed_vehicle(town):
    start_on(town, "cargo_state.v1.db", FIXTURES / "tower.v1.footing")
    for _ in range(2):
        cargo = town.call("object.get", "tower", id=2)
        assert (cargo["position"], round(cargo["yaw"]), cargo["parent"]) == ([20, 5.5, -1], 90, 0)
        town.crash()


def test_a_recording_of_version_2_that_goes_on_from_a_reload_and_shares_its_level():
    [copy] = (FIXTURES / "recordings.v2").glob("copy.*")
    assert replay(copy) == "same: 1 calls and 20 ticks\n"
