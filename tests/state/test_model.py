"""Random calls of every method, among ticks, reloads, level edits, stops and kills.

The model knows only what the API showed after each call. From that and docs/state.md it says what
each thing may be after a start: as it is now, or after a kill, as it was at any time since a saved
call last changed it and within the last 2 s.
"""

import json
import random

import pytest
from town import BOX, LONG, ROOT, SEED, Refusal, block, replay

SCHEMA = json.loads((ROOT / "protocol/schema.json").read_text())
METHODS = {name: method for group in SCHEMA["methods"].values() for name, method in group.items()}
KINDS = {"body": "bodies", "object": "objects", "building": "buildings", "vehicle": "vehicles",
         "elevator": "elevators"}  # fmt: skip
AFRESH = {"velocity", "seq", "violation"}
# These follow from a body's place, and from how it got there.
DERIVED = {"surface", "site", "ceiling", "room", "user", "walkway", "zone", "awake"}
PLACE = ("position", "local", "parent", "epoch", "state")
ROUND_TICKS = 40


def flags_of(method):
    return METHODS[method].get("server", [])


def look(town, world):
    things = {}
    for kind, plural in KINDS.items():
        for item in town.call(f"{kind}.list", world)[plural]:
            if kind != "object" or item["kind"] == "object":
                thing = {key: value for key, value in item.items() if key not in AFRESH | DERIVED}
                if item["parent"]:
                    for key in ("position", "rotation", "yaw"):
                        thing.pop(key, None)
                things[item["id"]] = thing | {"kind": kind}
    things[0] = {"observe": town.call("world.get", world)["observe"], "kind": "world"}
    return things


def is_close(a, b):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_close(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_close, a, b))
    return a == b or (isinstance(a, float) and isinstance(b, float) and abs(a - b) < 1e-9)


class World:
    def __init__(self, things):
        self.tick = 0
        self.given = set()  # the (id, key) of each value that the game has set
        self.reset(things)

    def reset(self, things):
        self.things = things
        self.earlier = {id: [] for id in things}  # the (last tick, thing) that a kill may bring

    def see(self, things, is_saved):
        for id, thing in things.items():
            if id not in self.things or (is_saved and thing != self.things[id]):
                self.earlier[id] = []
            elif thing != self.things[id]:
                self.earlier[id].append((self.tick, self.things[id]))
        self.things = things

    def choices(self, id, is_killed):
        recent = [thing for tick, thing in self.earlier[id] if tick > self.tick - ROUND_TICKS]
        return [self.things[id], *recent * is_killed]

    def has_lost_moves(self):
        return any(len(self.choices(id, True)) > 1 for id in self.things)

    def follow_level(self, picks, key, value):
        for id, thing in self.things.items():
            if picks(thing) and (id, key) not in self.given:
                for version in (thing, *(old for _, old in self.earlier[id])):
                    version[key] = value


class Play:
    def __init__(self, town, seed):
        self.town, self.dice = town, random.Random(seed)
        self.succeeded, self.seq = set(), 0
        town.write("wrong.obj", block([500, 0, 500], [501, 1, 501]))
        town.start(*town.flags, "--record", town.folder / "tapes", "--log-level", "warning")
        town.put("loaded", file="demo.json")
        self.worlds = {name: World(look(town, name)) for name in town.worlds()}
        self.loaded = {"loaded"}  # those whose level is from the worlds folder

    def point(self, height=0.0):
        return [self.dice.uniform(-36, 6), height, self.dice.uniform(3, 15)]

    def keys_for(self, method, world):
        dice, kind = self.dice, method.split(".")[0]
        kind = kind if kind in KINDS else "vehicle" if method == "drive" else "body"
        things = self.worlds[world].things
        ids = [id for id, thing in things.items() if thing["kind"] == kind]
        id = dice.choice(ids or [1])
        thing, new = things.get(id, {}), dice.choice([*range(1, 25), 9002])
        ferries = [id for id, thing in things.items() if thing["kind"] == "vehicle"]
        aboard = {"parent": dice.choice(ferries or [0]), "position": [0.5, 0, dice.uniform(-2, 2)]}
        place = aboard if ferries and dice.random() < 0.3 else {"position": self.point()}
        at_sea = {"position": [dice.uniform(-30, 30), 0, 31], "yaw": dice.choice([0, 90, 33.3])}
        x, y, z = thing.get("local") or thing.get("position") or [0, 0, 0]
        self.seq += 1
        stride = dice.choice([0.1, 0.1, 9])
        row = [id, self.seq, thing.get("epoch", 0), 50]

        def some(**keys):
            return dict(dice.sample(sorted(keys.items()), dice.randint(1, 2)))

        def crate():
            return {"id": dice.randint(1, 24), "position": self.point(0.5), "shapes": BOX}

        settings = some(speed=dice.randint(3, 9), mass=dice.randint(1, 99), lag_ms=99,
                        air_speed=12, air_jumps=1, swim_speed=2,
                        fly=False, group=3, engine="rapier",
                        radius=dice.choice([0.2, 0.3]), observe=True, jump_speed=4.5)  # fmt: skip
        nature = some(solid=dice.random() < 0.5, mass=dice.choice([0, 5]), mask=dice.randint(1, 9),
                      blocks="move", yaw=dice.uniform(0, 90), turns=True, sensor=False,
                      carries=False, flow=[1, 0, 0], user="a crate")  # fmt: skip
        return {
            "move": {"rows": [[*row, x + stride, y, z, thing.get("parent", 0)]]},
            "walk": {"rows": [[*row, dice.uniform(-4, 4), dice.choice([0, 0, 4]), 1]]},
            "drive": {"rows": [[*row, x + stride, y, z, *thing.get("rotation", [0, 0, 0, 1])]]},
            "path": {"from": self.point(), "to": self.point()},
            "overlap": {"position": self.point(0.5), "shapes": BOX},
            "raycast": {"from": self.point(1), "to": self.point(1)},
            "ground": {"position": self.point(9)},
            "nearest_free": {"position": self.point()},
            "body.near": {"position": self.point(), "radius": 9},
            "world.set": {"observe": dice.random() < 0.3},
            "body.spawn": {"id": new, **place, **settings},
            "body.set": {"id": id, **settings, "from_seq": dice.choice([0, self.seq + 2])},
            "body.teleport": {"id": id, **place},
            "body.impulse": {"id": id, "velocity": [2, 5, 0]},
            "body.follow": {"id": id, **dice.choice([{}, {"position": self.point()}])},
            "body.export": {"id": id},
            "body.import": {"id": new, "position": self.point()},
            "object.add": dice.choice([crate() | nature, {"objects": [crate(), crate()]},
                                       crate() | aboard | {"position": [1, 0.5, 0]}]),
            "object.set": {"id": id, **dice.choice([nature, {"position": [x + 1, y + 1, z]}])},
            "object.move": {"id": id, "position": [x, y, z + dice.uniform(-2, 2)]},
            "building.place": {"id": new, "model": "cottage", "yaw": dice.choice([0, 90]),
                               "position": [dice.uniform(-34, -26), 0, dice.uniform(6, 11)]},
            "vehicle.add": {"id": new, "model": "ferry", "group": dice.randint(1, 3), **at_sea},
            "vehicle.move": {"id": id, "position": [x + dice.uniform(-1, 1), y, z]},
            "vehicle.set": {"id": id, "medium": "air", **some(speed=9, acceleration=4)},
            "vehicle.teleport": {"id": id, **at_sea},
            "elevator.call": {"id": id, "stop": dice.randrange(3)},
            "elevator.set": {"id": id, **some(speed=1.5, wait=dice.randrange(4), mode="call")},
            "unsubscribe": {"sub": 1},
        }.get(method, {"id": id} if method.endswith((".get", ".remove")) else {})  # fmt: skip

    def call(self, method):
        town, name = self.town, self.dice.choice(sorted(self.worlds))
        world = self.worlds[name]
        if method == "world.create":
            new = self.dice.choice(["copy", "twin"])
            if new in self.worlds:
                return
            town.create(new, name)
            self.worlds[new] = World(look(town, new))
            self.loaded = self.loaded | {new} if name in self.loaded else self.loaded - {new}
        elif method == "world.remove":
            if name in ("demo", "loaded"):
                return
            town.call(method, name)
            del self.worlds[name]
        elif method == "world.step":
            for _ in range(self.dice.choice([1, 1, 2, 5, 5, ROUND_TICKS + 1])):
                town.call(method, name)
                world.tick += 1
                world.see(look(town, name), False)
        else:
            keys = {} if method == "world.get" else self.keys_for(method, name)
            try:
                if method == "unsubscribe":
                    keys = town.call("subscribe", name)
                if method == "body.import":
                    source = self.keys_for("body.export", name)
                    keys |= {"state": town.call("body.export", name, **source)["state"]}
                town.call(method, None if METHODS[method].get("world") == "none" else name, **keys)
            except Refusal as refusal:
                assert refusal.args[0] in ("blocked", "exists", "not_found"), (method, keys)
                assert look(town, name) == world.things
                return
            world.see(look(town, name), "saved" in flags_of(method))
            if method.endswith(".set"):
                world.given |= {(keys.get("id"), key) for key in keys}
            world.given = {(id, key) for id, key in world.given if id in world.things}
        self.succeeded.add(method)

    def edit_level(self):
        speed, mass = self.dice.choice([1.5, 2.0, 3.0]), self.dice.choice([20.0, 30.0])
        self.town.edit_elevator(speed=speed)
        self.town.edit_props(crate={"mass": mass})
        for world in self.worlds.values():
            world.follow_level(lambda thing: thing["kind"] == "elevator", "speed", speed)
            world.follow_level(lambda thing: thing.get("name") == "crate", "mass", mass)

    def reload(self):
        for name in ("demo", "loaded"):
            self.town.put(name)

    def take_a_detour(self, again):
        """Serves a broken level for a moment."""
        town, how = self.town, self.dice.choice(["no model", "wrong file", "no folder", "no mesh"])
        flags, mesh = town.flags, town.levels / "town/harbour.obj"
        if how == "no model":
            town.without_cottages()
            again()
            assert all(t.get("model") != "cottage" for t in look(town, "demo").values())
            town.edit()
        elif how == "wrong file":
            town.put("loaded", file="wrong.obj")
            again()
            town.put("loaded", file="demo.json")
        else:
            mesh.rename(town.folder / "away" if how == "no mesh" else mesh)
            town.restart(*flags[1:] if how == "no mesh" else flags[:1])
            assert set(town.waiting_worlds()) >= self.loaded & self.worlds.keys()
            if how == "no mesh":
                (town.folder / "away").rename(mesh)
            town.restart(*flags)

    def interrupt(self):
        how = self.dice.choice(["reload", "stop", "kill", "kill"])
        again = {"reload": self.reload, "stop": self.town.restart, "kill": self.town.crash}[how]
        # Commits are in order, so this one's answer says that earlier rounds are saved.
        self.town.call("world.set", observe=self.worlds["demo"].things[0]["observe"])
        if self.dice.random() < 0.3:
            self.take_a_detour(again)
        if self.dice.random() < 0.4:
            self.edit_level()
        again()
        self.check(how == "kill")

    def was_moved(self, name, id):
        """A body's saved place may be within what has since been put or moved there."""
        return f'saved id {id} of world "{name}": its place is no longer' in self.town.log()

    def check(self, is_killed):
        assert self.town.worlds() == sorted(self.worlds)
        for name, world in self.worlds.items():
            found = look(self.town, name)
            assert found.keys() == world.things.keys(), (name, self.town.log())
            for id, thing in found.items():
                choices = world.choices(id, is_killed)
                if is_killed and world.has_lost_moves() and self.was_moved(name, id):
                    choices = [
                        saved | {key: thing[key] for key in PLACE if key in thing}
                        for saved in choices
                    ]
                changed = {k: (v, thing.get(k)) for k, v in choices[0].items() if v != thing.get(k)}
                story = f"{name} {id}, {is_killed=}: {changed}\n{self.town.log()}"
                assert any(is_close(saved, thing) for saved in choices), story
            world.reset(found)


@pytest.mark.parametrize("seed", range(SEED * 100, SEED * 100 + (20 if LONG else 1)))
def test_after_each_start_the_world_is_the_models(town, seed):
    play = Play(town, seed)
    methods = [name for name in METHODS if "internal" not in flags_of(name)]
    busy = ["body.spawn", "object.add", "move", "walk", "world.step", "object.move", "body.set"]
    calls = [*methods, *busy, *busy, "vehicle.add", "building.place"]
    for rounds in range(60):
        if rounds >= (20 if LONG else 8) and play.succeeded == set(methods):
            break
        for method in play.dice.sample(calls, len(calls)):
            play.call(method)
        play.interrupt()
    assert play.succeeded == set(methods)
    town.stop()
    tapes = [tape for tape in (town.folder / "tapes").iterdir() if tape.stat().st_size > 100]
    for tape in play.dice.sample(sorted(tapes), 12):
        assert "different" not in replay(tape)
