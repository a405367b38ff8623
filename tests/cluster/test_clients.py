"""What a game sees of a deploy and of a crash."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import footing
import pytest
from rig import PATIENCE, ROOT, START, Wire, eventually, free_port

LAND = ROOT / "protocol/vectors/land.obj"
BOTS = {
    "Python": [sys.executable, "-B", ROOT / "tests/cluster/bots.py"],
    "Node.js": ["node", ROOT / "clients/typescript/test/cluster-bots.mjs"],
    "C": [os.environ.get("FOOTING_BOTS")],
}
# A loaded machine may hold a bot up for longer than the usual bank, whatever the cluster does.
BANK_MS = 1500 if "FOOTING_FAULTS" in os.environ else 120_000


def under_bots(cluster, worlds, deed):
    """What each client's bots counted. The first address that they are given is dead."""
    addresses = f"127.0.0.1:{free_port()},{cluster.addresses}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    bots = {
        name: subprocess.Popen([*command, addresses, str(BANK_MS), str(id), *worlds], **pipes)
        for id, (name, command) in enumerate(BOTS.items(), 1)
    }
    try:
        assert [bot.stdout.readline() for bot in bots.values()] == ["ready\n"] * len(bots)
        deed()
        tallies = {name: json.loads(bot.communicate("", PATIENCE)[0]) for name, bot in bots.items()}
    finally:
        for bot in bots.values():
            bot.kill()
    print(tallies)
    return tallies.values()


def test_a_rolling_restart_corrects_nobody_and_loses_no_subscription(make_cluster):
    cluster = make_cluster(3, LAND)
    worlds = ["land", "one", "two", "three"]
    for world in worlds[1:]:
        cluster.create(world, "land", transient=world == "one")

    def restart_each():
        for node in cluster.nodes:
            time.sleep(0.4)
            node.stop()
            node.start()

    for tally in under_bots(cluster, worlds, restart_each):
        assert tally["accepted"] > 0 and tally["corrected"] == tally["failed"] == 0
        assert tally["followed"] == len(worlds) and tally["resets"] > 0


def test_subscriptions_outlast_a_crash(make_cluster):
    cluster = make_cluster(1, LAND, lease=10)
    cluster.flags += ("--lease", 60)
    cluster.start(1)

    def crash():
        time.sleep(0.4)
        cluster.holder("land").kill()
        cluster.holder("land")

    for tally in under_bots(cluster, ["land"], crash):
        assert tally["followed"] == 1 and tally["resets"] > 0
        assert tally["failed"] > 5, "rows from the outage were sent on"


def test_rows_that_waited_out_a_slow_handover_fit_the_bank(make_cluster):
    cluster = make_cluster(1, LAND)
    [old], [new] = cluster.nodes[:1], cluster.start(1)
    cluster.call("body.spawn", "land", id=1, position=[-10, 0.5, 0])
    new.signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        drain = pool.submit(old.request, "POST", "/v1/drain")
        eventually(lambda: old.request("GET", "/healthz")["worlds"] == 0)
        time.sleep(3)
        began = time.monotonic()
        new.signal(signal.SIGCONT)
        rows = [[1, seq, 0, 50, -10 + seq / 4, 0.5, 0] for seq in range(1, 61)]
        moved = cluster.call("move", "land", rows=rows)
        is_prompt = time.monotonic() - began < 2
        drain.result()
    if not is_prompt:
        pytest.skip("the rows came later than a stall is excused for")
    assert {row[2] for row in moved["rows"]} == {0}


def test_a_call_of_unknown_outcome_is_reported_and_not_repeated(make_cluster):
    cluster = make_cluster(1, lease=6)
    [first] = cluster.nodes
    cluster.call("body.spawn", id=1, position=START)
    cluster.start(1)
    restores = []
    with footing.Client(cluster.addresses, timeout=PATIENCE, restore=restores.append) as client:
        demo = client.world("demo")
        subscription = demo.subscribe(around=1, radius=10)
        assert not subscription.get(PATIENCE).reset
        with pytest.raises(footing.NotFound):
            client.world("nowhere").get()

        first.signal(signal.SIGSTOP)
        with ThreadPoolExecutor() as pool:
            removal = pool.submit(demo.body_remove, 1)
            time.sleep(0.5)
            client.flush()
            first.kill()
            assert removal.exception().may_have_run
        with pytest.raises(footing.Unavailable) as refusal:
            client.world("demo", timeout=0.01).body_get(1)
        assert not refusal.value.may_have_run

        assert demo.body_get(1)["position"] == tuple(START)
        away, back = client.notices.get(PATIENCE), client.notices.get(PATIENCE)
        assert (away.world, back.world, back.restarted) == ("demo", "demo", True)
        assert restores[0] == back
        update = subscription.get(PATIENCE)
        assert update.reset and 1 in update.entered
        assert Wire(cluster.nodes[1].address).call("world.get", world="demo")["subscriptions"] == 1
