"""Where state goes, how the daemon stops, backups, and the folder of recordings."""

import os
import resource
import shutil
import signal
import socket
import subprocess
import threading
import time

import pytest
from town import BOX, FREE_PORTS, PLOT, ROOT, floor, replay

ADMIN = FREE_PORTS[2:]


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


@pytest.mark.parametrize("where", ["tcp", "socket", "home"])
def test_state_is_saved_by_default_in_a_folder_named_for_the_address(town, where):
    address = f"unix:{town.folder}/s" if where == "socket" else free_address()
    home = town.folder / "state"
    if where == "home":
        town.environment |= {"XDG_STATE_HOME": "", "HOME": str(town.folder)}
        home = town.folder / ".local/state"
    assert town.launch(town.demo, "--listen", address, *ADMIN)
    assert town.game.call("hello")["saves"]
    town.call("building.place", id=1, model="cottage", position=PLOT)
    town.kill()
    [folder] = (home / "footing").iterdir()
    assert folder.name.startswith("s_" if where == "socket" else address.replace(":", "_"))
    assert str(folder) in town.log() and folder.stat().st_mode & 0o77 == 0
    assert town.launch(town.demo, "--listen", address, *ADMIN)
    assert 1 in town.ids("building")


@pytest.mark.parametrize(
    "flags",
    [
        ["--no-save"],
        ["--data-dir", "data", "--no-save"],
        ["--clock", "manual"],
        ["--config", "c"],
        [],
    ],
)
def test_nothing_is_saved_on_request_or_for_a_test(town, flags):
    (town.folder / "c").write_text('{"save": false}')
    address = free_address() if flags else "127.0.0.1:0"
    assert town.launch("--listen", address, *ADMIN, *flags, cwd=town.folder)
    assert not town.game.call("hello")["saves"]
    assert "saves nothing" in town.request("GET", "/v1/backup", status=400)["message"]
    assert not (town.folder / "state").exists() and not town.data.exists()


def test_a_usual_place_that_cannot_be_made_is_named_with_the_flags_that_help(town):
    (town.folder / "state").write_text("a file")
    assert not town.launch("--listen", free_address(), *ADMIN)
    assert "Not a directory" in town.log() and "--no-save" in town.log()


def as_a_user(town):
    """Options that take root's rights away, with a program that the other user can reach."""
    if os.getuid() != 0:
        return {}
    shutil.copy(os.environ["FOOTING_BINARY"], town.folder / "footing")
    town.folder.chmod(0o755)
    town.environment["ASAN_OPTIONS"] = "detect_leaks=0"
    return {"user": 65534, "executable": "./footing", "cwd": town.folder}


def test_a_folder_that_cannot_be_written_says_so(town):
    town.data.mkdir(0o555)
    assert not town.launch(
        *FREE_PORTS, "--data-dir", "data", **{"cwd": town.folder} | as_a_user(town)
    )
    assert "Permission denied" in town.log()


def test_a_start_writes_no_file_outside_its_folder(town):
    """SQLite's sorting would make one, which shows in the time of the folder for such files."""
    town.start(town.write("demo.obj", floor(0)))
    objects = [{"id": i, "position": [i, 9, 0], "shapes": BOX * 4} for i in range(1, 8001)]
    town.call("object.add", objects=objects)
    (temporary := town.folder / "tmp").mkdir()
    os.utime(temporary, (0, 0))
    town.environment |= {"SQLITE_TMPDIR": str(temporary), "TMPDIR": str(temporary)}
    town.crash()
    assert town.call("world.get")["objects"] == 8000 and temporary.stat().st_mtime == 0


def test_each_new_folder_is_synced_into_its_parent(town):
    source, library = ROOT / "tests/state/log_syncs.c", town.folder / "log_syncs.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    town.environment |= {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    town.data = town.folder.resolve() / "new/data"
    town.start("--log-level", "error")
    assert {f"synced {path}" for path in (town.data, *list(town.data.parents)[:2])} <= set(
        town.log().splitlines()
    )


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_no_stop_signal_loses_a_move_however_often_it_comes(town, number):
    # The tests themselves may run under nohup.
    town.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    town.call("body.spawn", id=1, position=[0, 0, 8])
    town.call("move", rows=[[1, 1, 0, 50, 0.125, 0, 8]])
    deadline = time.monotonic() + 60
    while town.process.poll() is None:
        assert time.monotonic() < deadline
        town.process.send_signal(number)
        time.sleep(0.0002)
    town.restart()
    assert town.call("body.get", id=1)["position"] == [0.125, 0, 8]


def test_under_nohup_a_hang_up_is_ignored(town):
    town.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    town.process.send_signal(signal.SIGHUP)
    assert town.worlds() == town.worlds() == ["demo"]


@pytest.mark.parametrize("over_the_old", [False, True])
def test_a_backup_made_during_changes_is_one_moment_of_them(town, over_the_old):
    town.start(town.write("demo.obj", floor(0)))
    objects = [{"id": i, "position": [i, 9, 0], "shapes": BOX * 8} for i in range(1, 4001)]
    town.call("object.add", objects=objects)
    backups, group = [], 1
    taker = threading.Thread(target=lambda: backups.append(town.request("GET", "/v1/backup")))
    taker.start()
    while taker.is_alive():
        group += 1
        town.call("object.set", objects=[{"id": id, "group": group} for id in (1, 4000)])
    town.call("object.remove", id=2)
    town.stop()
    assert sorted(path.name for path in town.data.iterdir()) == ["state.db", "state.head"]
    if not over_the_old:
        town.data.rename(town.folder / "data.old")
        town.data.mkdir()
    (town.data / "state.db").write_bytes(backups[0])
    town.start()
    assert town.call("world.get")["objects"] == 4000
    assert town.call("object.get", id=1)["group"] == town.call("object.get", id=4000)["group"]


def test_recordings_share_one_level_and_few_descriptors(town):
    tapes = town.folder / "tapes"
    few = (resource.RLIMIT_NOFILE, (200, 200))
    town.start(*town.flags, "--record", tapes, preexec_fn=lambda: resource.setrlimit(*few))
    names = [f"w{number}" for number in range(400)]
    town.game.call_each("world.create", ({"name": name, "from": "demo"} for name in names))
    town.game.call_each("world.step", ({"world": name} for name in names))
    town.put()
    town.call("body.spawn", "w399", id=1, position=[0, 0, 8])
    town.stop()
    sizes = sorted(path.stat().st_size for path in tapes.iterdir())
    assert "stopped" not in town.log() and len(sizes) == 802 and sizes[-2] < 2000 < sizes[-1]
    for path in tapes.glob("w399.*"):
        assert replay(path).startswith("same") and "cut off" not in replay(path)
    holder = max(tapes.iterdir(), key=lambda path: path.stat().st_size)
    assert replay(holder.rename(town.folder / "moved")).startswith("same")
    assert f"its level is in {holder.name}" in replay(path)


def test_the_folder_of_recordings_keeps_to_its_limit_and_deletes_nothing(town):
    (tapes := town.folder / "tapes").mkdir()
    (tapes / "old.recording").write_bytes(bytes(30000))
    config = town.write("c.json", '{"limits": {"recording_folder_bytes": 50000}}')
    town.start(town.write("demo.obj", floor(0)), "--record", tapes, "--config", config)
    for id in range(1, 200):
        town.call("body.spawn", id=id, position=[0, 0, 0])
    town.stop()
    assert "limits.recording_folder_bytes" in town.log() and (tapes / "old.recording").exists()
    assert 30000 < sum(path.stat().st_size for path in tapes.iterdir()) <= 50000


def test_a_recorded_level_is_freed_once_it_is_replaced(town):
    def heap():
        lines = town.request("GET", "/metrics").decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("footing_heap"))

    town.start(*town.flags, "--record", town.folder / "tapes")
    first = heap()
    for _ in range(6):
        town.put()
    deadline = time.monotonic() + 20
    while heap() > 2 * first:
        assert time.monotonic() < deadline
        time.sleep(0.02)
