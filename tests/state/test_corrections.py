"""Each body's history of corrections, and its rows in a recording."""

import json
import os
import subprocess
import time
from datetime import datetime, timedelta, timezone

from town import ROOT, floor

LONGEST = 128


def history(town, id, query="", world="demo"):
    path = f"/v1/worlds/{world}/corrections?limit=1024&id={id}{query}"
    return town.request("GET", path)["corrections"]


def seqs(entries):
    return [entry["seq"] for entry in entries]


def open_field(town, *flags, **limits):
    town.write("field.obj", floor(0))
    town.edit(landscape=[], level=[{"file": "field.obj"}], buildings=[], zones=[])
    town.start(town.demo, "--config", town.write("c.json", json.dumps({"limits": limits})), *flags)


def spawn(town, *ids, **keys):
    calls = [{"world": "demo", "id": id, "position": [0, 0, 0]} | keys for id in ids]
    town.game.call_each("body.spawn", calls)


def cheat(town, ids, seq, height=3):
    """Each body has been corrected for all its earlier rows."""
    rows = town.call("move", rows=[[id, seq, seq - 1, 0, 0, height, 0] for id in ids])["rows"]
    assert {row[2] for row in rows} == {4}


def test_a_crowd_pushes_out_nobodys_corrections_and_a_restart_keeps_them(town):
    crowd = range(1, 5001)
    open_field(town)
    spawn(town, *crowd)
    for seq in range(1, 7):
        cheat(town, crowd, seq)
    before = history(town, 2500)
    assert seqs(before) == [6, 5, 4, 3, 2, 1]
    told = datetime.fromisoformat(before[0]["time"].replace("Z", "+00:00"))
    assert abs(told - datetime.now(timezone.utc)) < timedelta(minutes=5)
    town.restart()
    assert history(town, 2500) == before
    latest = town.request("GET", "/v1/worlds/demo/corrections")["corrections"]
    assert [(each["id"], each["seq"]) for each in latest] == [(5000 - i, 6) for i in range(100)]


def test_a_crash_in_a_flood_keeps_everybodys_latest_and_gravest(town):
    crowd = range(1, 101)
    open_field(town, correction_backlog_bytes=32768)
    spawn(town, *crowd)
    for seq in range(1, 61):
        cheat(town, crowd, seq, 30 if seq == 20 else 3)
    # Whole histories would take 50 ticks after the first 20. The saved call empties the journal.
    for _ in range(40):
        town.call("world.step")
        town.call("world.set", observe=False)
    town.crash()
    kept = [seqs(history(town, id)) for id in crowd]
    assert all(each[:4] == [60, 59, 58, 57] and 20 in each for each in kept)
    assert {len(each) for each in kept} == {6, 60}


def test_a_removal_saves_the_last_corrections_after_the_earlier_ones(town):
    open_field(town)
    spawn(town, 1)
    cheat(town, [1], 1)
    town.call("world.step", ticks=30)
    cheat(town, [1], 2)
    town.call("body.remove", id=1)
    town.crash()
    assert seqs(history(town, 1)) == [2, 1]


def test_a_worlds_latest_may_be_several_of_each_body(town):
    open_field(town)
    spawn(town, 1, 2, 3, 4)
    made = [(id, seq) for id in (1, 2, 3, 4) for seq in (1, 2, 3)]
    for id, seq in made:
        cheat(town, [id], seq)
    for limit in (1, 2, 4, 5, 20):
        latest = town.request("GET", f"/v1/worlds/demo/corrections?limit={limit}")["corrections"]
        assert [(each["id"], each["seq"]) for each in latest] == made[::-1][:limit]


def test_small_faults_push_out_no_large_one(town):
    open_field(town)
    spawn(town, 1)
    for seq in range(1, 301):
        cheat(town, [1], seq, 30 if seq == 50 else 3)
    kept = seqs(history(town, 1))
    assert len(kept) <= LONGEST and kept[:64] == list(range(300, 236, -1)) and 50 in kept


def test_an_id_that_is_used_again_starts_clean_even_after_a_crash(town):
    open_field(town)
    spawn(town, 1)
    cheat(town, [1], 1)
    town.call("world.step", ticks=30)
    town.call("body.remove", id=1)
    town.crash()
    assert seqs(history(town, 1)) == [1]
    spawn(town, 1)
    town.crash()
    assert history(town, 1) == []
    cheat(town, [1], 1, 4)
    both = history(town, 1, "&former=1")
    assert [(each["claimed"][1], each["former"]) for each in both] == [(4, False), (3, True)]
    assert history(town, 1) == both[:1]


def test_a_removed_bodys_history_ends_with_its_time(town):
    open_field(town, correction_keep_ms=1)
    spawn(town, 1, 2, 3)
    cheat(town, [1, 2, 3], 1)
    town.restart()
    for id in (1, 2):
        town.call("body.remove", id=id)
    spawn(town, 2)
    cheat(town, [2], 1)
    time.sleep(0.01)
    town.call("world.step")
    town.stop()
    open_field(town)
    assert [len(history(town, id, "&former=1")) for id in (1, 2, 3)] == [0, 1, 1]


def test_histories_share_their_limit_evenly(town):
    limit, crowd = 40000, range(1, 21)
    open_field(town, correction_bytes=limit)
    spawn(town, *crowd)
    for seq in range(1, 41):
        cheat(town, crowd, seq)
    for _ in range(2):
        kept = [seqs(history(town, id)) for id in crowd]
        assert sum(map(len, kept)) * 136 <= limit
        assert all(len(each) >= 6 and each[0] == 40 for each in kept)
        town.restart()


def test_transient_bodies_and_removed_worlds_leave_nothing(town):
    open_field(town)
    spawn(town, 1, transient=True)
    cheat(town, [1], 1)
    town.create("match")
    town.call("body.spawn", "match", id=2, position=[0, 0, 0])
    town.call("move", "match", rows=[[2, 1, 0, 0, 0, 3, 0]])
    assert history(town, 1)
    town.restart()
    assert history(town, 2, world="match") and not history(town, 1)
    town.call("world.remove", "match")
    town.create("match")
    town.restart()
    assert history(town, 2, world="match") == []


def test_each_rule_is_told_in_words_that_add_up(town):
    town.write("wall.obj", floor(0) + "v 1 0 -9\nv 1 9 -9\nv 1 9 9\nv 1 0 9\nf 5 6 7 8\n")
    town.edit(landscape=[], level=[{"file": "wall.obj"}], buildings=[], zones=[])
    town.start()
    claims = {
        "speed": ([0, 0, 0], [-9, 0, 0], "Claimed 9.00 m across in 50 ms", 9),
        "wall": ([0, 0, 0], [1.4, 0, 0], "Claimed a move of 1.40 m, into or through a wall", 1.4),
        "height": ([0, 0, 0], [0, 2, 0], "Claimed a height of 2.00 m", 2),
        "fall": ([0, 30, 0], [0, 10, 0], "Claimed a drop of 20.00 m in 50 ms", 20),
    }
    for id, (rule, (start, claim, words, amount)) in enumerate(claims.items(), 1):
        spawn(town, id, position=start)
        town.call("move", rows=[[id, 1, 0, 50, *claim]])
        [entry] = history(town, id)
        over = round(entry["excess"], 2)
        assert (entry["rule"], entry["from"]) == (rule, start)
        assert entry["explanation"].startswith(words)
        assert f"allowed {amount - over:.2f} m, so it was {over:.2f} m over" in entry["explanation"]


def replay_body(path, *flags):
    command = [os.environ["FOOTING_BINARY"], "replay", path, "--body", *map(str, flags)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def play_recorded(town):
    open_field(town, "--record", town.folder / "tapes")
    spawn(town, 7, 8)
    town.call("move", rows=[[8, 1, 0, 50, 0, 0, 0.1], [7, 1, 0, 50, 0.2, 0, 0]])
    town.call("move", rows=[[7, 2, 0, 50, 9, 0, 0], [7, 3, 0, 50, 9, 0, 0], [7, 4, "x"]])
    town.call("body.teleport", id=7, position=[5, 0, 5])


def test_replay_prints_one_bodys_rows_and_verdicts(town):
    play_recorded(town)
    [correction] = history(town, 7)
    town.stop()
    [tape] = (town.folder / "tapes").iterdir()
    track = json.loads(replay_body(tape, 7, "--json").stdout)
    assert track["same"] and [row["verdict"] for row in track["rows"]] == [0, 3, 5, 6]
    for key in ("seq", "claimed", "position", "rule", "excess", "explanation"):
        assert track["rows"][1][key] == correction[key]
    assert [(each["type"], each["before_row"]) for each in track["events"]] == [
        ("body.spawn", 0),
        ("body.teleport", 4),
    ]
    table = replay_body(tape, 7).stdout
    assert correction["explanation"] in table and "4 rows, 1 of them corrected" in table
    assert json.loads(replay_body(tape, 99, "--json").stdout)["rows"] == []
    assert replay_body(tape, "seven").returncode == 2


def test_replay_prints_the_rows_of_the_first_release():
    done = replay_body(ROOT / "tests/fixtures/yard.v1.recording", 1, "--json")
    rows = json.loads(done.stdout)["rows"]
    assert rows and all(row["time"] is None for row in rows)


def test_the_admin_port_finds_a_stretch_in_the_recordings_of_an_earlier_run(town):
    play_recorded(town)
    [correction] = history(town, 7)
    town.restart()
    town.call("move", rows=[[7, 9, 2, 50, 5, 0, 5]])
    town.restart()
    path = "/v1/worlds/demo/track?id=7&seconds=300"
    assert seqs(town.request("GET", path)["rows"]) == [1, 2, 3, 4, 9]
    assert seqs(town.request("GET", f"{path}&from={correction['time']}")["rows"])[-4:] == [
        2,
        3,
        4,
        9,
    ]
    assert town.request("GET", f"{path}&from=2001-01-01T00:00:00%2B02:00")["rows"] == []
    assert "from" in town.request("GET", f"{path}&from=yesterday", status=400)["message"]


def test_a_driver_has_a_history_rows_and_a_score(town):
    town.start(town.demo, "--record", town.folder / "tapes")
    town.call("vehicle.add", id=5, model="ferry", position=[20, 30, 32])
    town.call("vehicle.set", id=5, medium="air", speed=5)
    epoch = town.call("vehicle.get", id=5)["epoch"]
    town.call("drive", rows=[[5, 1, epoch, 50, 20, 30, 52, 0, 0, 0, 1]])
    [entry] = history(town, 5)
    assert entry["from"] == [20, 30, 32] and "20.00 m across in 50 ms" in entry["explanation"]
    town.request("GET", "/v1/worlds/demo/map/plan")
    assert town.request("GET", "/v1/worlds/demo/map/bodies")["scores"][0] == [5, 30]
    town.stop()
    [tape] = (town.folder / "tapes").iterdir()
    [row] = json.loads(replay_body(tape, 5, "--json").stdout)["rows"]
    assert (row["method"], row["claimed"], row["rule"]) == ("drive", [20, 30, 52], entry["rule"])
