"""After a kill and any harm to its folder, a start has every acknowledged change or is refused."""

import random
import shutil
import time
from collections import Counter

import pytest
from town import LONG, SEED, floor

CROWD = range(1, 101)


def files(town):
    return {path.name: path.read_bytes() for path in town.data.iterdir() if path.is_file()}


def masses(town):
    return {body["id"]: body["mass"] for body in town.call("body.list")["bodies"]}


def change_crowd(town, dice, known, answers):
    """Changes every body, and reads only so many answers. Gives the changes left unanswered."""
    asked = {
        id: None if id in known and dice.random() < 0.3 else dice.randint(1, 9999) for id in CROWD
    }
    for id, mass in asked.items():
        if mass is None:
            town.game.send("body.remove", id, world="demo", id=id)
        elif id in known:
            town.game.send("body.set", id, world="demo", id=id, mass=mass)
        else:
            town.game.send("body.spawn", id, world="demo", id=id, mass=mass, position=[0, 0, 0])
    for _ in range(answers):
        id, _ = town.game.receive()
        known[id] = asked.pop(id)
        if known[id] is None:
            del known[id]
    return asked


def flip(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def harm(town, dice):
    path = dice.choice([path for path in sorted(town.data.iterdir()) if path.stat().st_size])
    data = path.read_bytes()
    how = dice.choice(["flip", "flip", "flip", "cut", "cut", "empty", "delete", "none"])
    if how == "flip":
        flip(path, dice.choice([i for i, byte in enumerate(data) if byte]), dice.randrange(8))
    elif how == "delete":
        path.unlink()
    elif how != "none":
        path.write_bytes(data[: dice.randrange(len(data))] if how == "cut" else b"")
    return how


def test_each_start_is_whole_or_refused_and_a_refusal_changes_nothing(town):
    dice, known, outcomes = random.Random(SEED), {}, Counter()
    town.start(town.write("demo.obj", floor(0)), clock="realtime")
    for _ in range(200 if LONG else 12):
        for _ in range(dice.randrange(4)):
            change_crowd(town, dice, known, len(CROWD))
        is_killed = dice.random() < 0.8
        unsure = change_crowd(town, dice, known, dice.randrange(len(CROWD)))
        time.sleep(dice.choice([0, dice.random() * 0.003]))
        town.kill() if is_killed else town.stop()
        shutil.copytree(town.data, town.folder / "sound")
        how = harm(town, dice)
        harmed = files(town)
        started = town.try_start(clock="realtime")
        outcomes[how, "whole" if started else "refused"] += 1
        if not started:
            assert how != "none" and "damaged" in town.log(), town.log()
            assert "--salvage" in town.log() or "newer" in town.log()
            assert {
                name: data for name, data in files(town).items() if data or name in harmed
            } == harmed
            shutil.rmtree(town.data)
            shutil.copytree(town.folder / "sound", town.data)
            town.start(clock="realtime")
        shutil.rmtree(town.folder / "sound")
        found = masses(town)
        for id in CROWD:
            assert found.get(id) in (known.get(id), unsure.get(id, known.get(id))), (how, id)
        known = found
    print(sorted(outcomes.items()))


@pytest.fixture
def crowd(town):
    town.start(town.write("demo.obj", floor(0)))
    for id in range(1, 201):
        town.call("body.spawn", id=id, position=[0, 0, 0])
    return town


def flip_early_in_the_log(town):
    town.kill()
    flip(town.data / "state.db-wal", 200000)
    return "state.db-wal is cut or flawed", range(5, 100)


def cut_to_nothing(town):
    town.kill()
    (town.data / "state.db").write_bytes(b"")
    return "it is empty", [0]


def copy_the_database_alone(town):
    town.kill()
    for name in ("state.db-wal", "state.head"):
        (town.data / name).unlink()
    return "state.db-wal is not beside it", [0]


def flip_a_worlds_name(town):
    town.stop()
    path = town.data / "state.db"
    flip(path, path.read_bytes().rindex(b"demo") + 3)
    return "is damaged", [199, 200]


def wreck_a_page(town):
    town.stop()
    path = town.data / "state.db"
    flip(path, path.stat().st_size - 3 * 4096, 6)
    return "is damaged", range(120, 200)


@pytest.mark.parametrize(
    "damage",
    [
        flip_early_in_the_log,
        cut_to_nothing,
        copy_the_database_alone,
        flip_a_worlds_name,
        wreck_a_page,
    ],
)
def test_damage_is_named_and_what_is_sound_can_be_salvaged(crowd, damage):
    cause, salvaged = damage(crowd)
    harmed = files(crowd)
    assert not crowd.try_start() and cause in crowd.log() and "backup" in crowd.log()
    crowd.start(*crowd.flags, "--salvage")
    [aside] = crowd.data.glob("*damaged*")
    assert all((aside / name).read_bytes() == data for name, data in harmed.items())
    assert "were salvaged" in crowd.log() and len(masses(crowd)) in salvaged
    crowd.crash(crowd.flags[0])
    assert len(masses(crowd)) in salvaged
