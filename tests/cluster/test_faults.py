"""Seeded kills, pauses and cuts of nodes and of etcd's members, while changes and claims go on."""

import itertools
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import footing
import pytest
from history import DONE, REFUSED, UNKNOWN, History
from rig import BALL, START, Cluster, Etcd, Refusal, Wire, eventually

SEED = int(os.environ.get("FOOTING_SEED") or 1)
FAULTS = int(os.environ.get("FOOTING_FAULTS") or 4)
WORLDS = ["demo", "one", "two", "three"]
PROBE = 1
# The usual lease is too short for a machine that is busy with other tests.
LEASE = 3 if "FOOTING_FAULTS" in os.environ else 6


def outcome_of(call, *arguments, **keys):
    try:
        call(*arguments, **keys)
    except footing.FootingError as error:
        return UNKNOWN if error.may_have_run else REFUSED
    return DONE


class Load:
    def __init__(self, cluster):
        self.cluster, self.history, self.stopping = cluster, History(), threading.Event()

    def change_things(self, name):
        """Adds objects three at a time, moves one to and fro, and removes some."""
        rng, writes = random.Random(f"{SEED} {name}"), self.history.writes
        with footing.Client(self.cluster.addresses, timeout=4, heartbeat=2) as client:
            world = client.world(name)
            for id in itertools.count(10, 3):
                if self.stopping.wait(0.25):
                    return
                ids = [id, id + 1, id + 2]
                objects = [{"id": i, "position": [i, 50, 0], "shapes": BALL} for i in ids]
                outcome = outcome_of(world.call, "object.add", objects=objects)
                for i in ids:
                    writes[name, i].append((i, outcome))
                if rng.random() < 0.3:
                    writes[name, id].append((None, outcome_of(world.object_remove, id)))
                    ids.remove(id)
                self.history.groups.append([(name, i) for i in ids])
                moved = outcome_of(world.object_set, 2, position=[id, 60, 0])
                writes[name, 2].append((id, moved))

    def change_worlds(self):
        rng, writes = random.Random(SEED), self.history.writes
        with footing.Client(self.cluster.addresses, timeout=4, heartbeat=2) as client:
            for name in map("match{}".format, itertools.count()):
                if self.stopping.wait(1):
                    return
                writes[name, "world"].append((True, outcome_of(client.world_create, name, "demo")))
                if rng.random() < 0.9:
                    writes[name, "world"].append((None, outcome_of(client.world(name).remove)))

    def probe(self, node, world):
        """Has this node judge a claim, whoever holds the world. A world that comes back from its
        records has forgotten the probe's `seq`, which tells one spell from the next."""
        spells = itertools.count()
        while not self.stopping.wait(0.1):
            with suppress(OSError), (wire := Wire(node.address)).socket:
                spell = None
                while not self.stopping.wait(0.1):
                    row = [PROBE, time.monotonic_ns() // 1000, 0, 100, *START]
                    calls = [("body.get", {"id": PROBE}), ("move", {"rows": [row]})]
                    sent = time.monotonic()
                    body, moved = wire.pipeline([(m, keys | {"world": world}) for m, keys in calls])
                    if isinstance(moved, Refusal):
                        continue
                    if not spell or isinstance(body, Refusal) or body["seq"] == 0:
                        spell = (node.name, next(spells))
                    self.history.verdicts[world][spell].append((sent, time.monotonic()))

    def final_state(self):
        state = {}
        for world in WORLDS:
            objects = self.cluster.call("object.list", world)["objects"]
            state |= {(world, it["id"]): it["position"][0] for it in objects if it["id"] > 0}
        for world in self.cluster.holder("demo").call("hello")["worlds"]:
            state[world, "world"] = True
        return state


def restart(node):
    """It gives up after a while, if etcd is still choosing a leader."""
    node.launch()
    while not node.has_started():
        assert node.process.wait() == 1 and "etcd" in node.log()[-500:], node.log()
        node.launch()


def harm_node(cluster, node, kind, wait):
    if kind == "kill":
        node.kill()
        wait()
        restart(node)
    elif kind == "pause":
        node.signal(signal.SIGSTOP)
        wait()
        node.signal(signal.SIGCONT)
    else:
        node.cut("refuse" if kind == "refuse" else "hold")
        with suppress(OSError, KeyError):
            member = cluster.etcd.members[0]
            if kind == "revoke":
                key = member.keys(f"{cluster.prefix}/directory/nodes/")[node.name]
                member.call("lease/revoke", ID=key["lease"])
        wait()
        node.mend()


def harm_member(cluster, member, kind, wait):
    """A cut parts it from the other members, while the nodes can still reach it."""
    if kind == "kill":
        member.kill()
        wait()
        member.start()
    elif kind == "pause":
        member.signal(signal.SIGSTOP)
        wait()
        member.signal(signal.SIGCONT)
    else:
        for other in cluster.etcd.members:
            other.peer_proxy.cut(kind, b"" if other is member else member.peer_url.encode())
        wait()
        for other in cluster.etcd.members:
            other.peer_proxy.mend()


def likely_holder(cluster, world):
    for node in cluster.nodes:
        if not node.refusal("world.get", world=world):
            return node
    return cluster.nodes[0]


def leader(etcd):
    for member in etcd.members:
        with suppress(OSError):
            status = member.call("maintenance/status")
            if status.get("leader") == status["header"]["member_id"]:
                return member
    return etcd.members[0]


def do_harm(cluster, pool):
    """Half the time a node and a member are harmed at once. It gives a count of each kind."""
    rng, tally = random.Random(SEED), Counter()
    node_kinds = itertools.cycle(rng.sample(["kill", "pause", "hold", "refuse", "revoke"], 5))
    member_kinds = itertools.cycle(rng.sample(["kill", "pause", "hold", "refuse"], 4))
    while tally.total() < FAULTS:
        harms = [
            (harm_node, likely_holder(cluster, rng.choice(WORLDS)), node_kinds),
            (
                harm_member,
                rng.choice([leader(cluster.etcd), rng.choice(cluster.etcd.members)]),
                member_kinds,
            ),
        ]
        under_way = []
        for harm, victim, kinds in rng.choice([harms[:1], harms[:1], harms[1:], harms, harms]):
            kind, seconds = next(kinds), LEASE * rng.choice([0.3, 0.8, 1, 1.2, 1.6, 2])
            tally[f"{harm.__name__.removeprefix('harm_')} {kind}"] += 1
            under_way.append(pool.submit(harm, cluster, victim, kind, partial(time.sleep, seconds)))
            time.sleep(rng.random())
        for each in under_way:
            each.result()
        time.sleep(rng.uniform(0, 2))
    return tally


def test_no_acknowledged_change_is_lost_and_no_world_has_two_judges(tmp_path):
    etcd = Etcd(tmp_path, 3, proxied=True)
    cluster = Cluster(etcd, tmp_path, "--lease", LEASE, proxied=True)
    load = Load(cluster)
    try:
        etcd.start()
        for i in range(3):
            restart(cluster.add(f"n{i}"))
        for world in WORLDS:
            cluster.create(world)
            cluster.call("body.spawn", world, id=PROBE, position=START)
            cluster.call("object.add", world, id=2, position=[0, 60, 0], shapes=BALL)
            load.history.writes[world, 2].append((0, DONE))
            load.history.writes[world, "world"].append((True, DONE))
        with ThreadPoolExecutor(32) as pool:
            work = [pool.submit(load.change_things, world) for world in WORLDS]
            work += [
                pool.submit(load.probe, *it) for it in itertools.product(cluster.nodes, WORLDS)
            ]
            work.append(pool.submit(load.change_worlds))
            try:
                eventually(lambda: load.history.verdicts)
                tally = do_harm(cluster, pool)
            finally:
                load.stopping.set()
                for node in cluster.nodes:
                    node.signal(signal.SIGCONT)
        for each in work:
            each.result()
        # So that what is read has come from etcd.
        for node in cluster.nodes:
            assert node.process.poll() is None, node.log()
            node.kill()
        cluster.nodes[0].flags += ["--lease", 8]
        restart(cluster.nodes[0])
        state = load.final_state()
    finally:
        cluster.close()
        etcd.close()
    history = load.history
    outcomes = Counter(outcome for writes in history.writes.values() for _, outcome in writes)
    spells = [seen for world in history.verdicts.values() for seen in world.values()]
    print(f"\nSeed {SEED}: {dict(sorted(tally.items()))}\nWrites: {dict(outcomes)}")
    print(f"Verdicts: {sum(map(len, spells))}, in {len(spells)} spells of a judge")
    assert history.losses(state) == []
    assert history.double_judges() == []
    assert not any("Sanitizer" in node.log() for node in cluster.nodes)


@pytest.mark.skipif("FOOTING_FAULTS" not in os.environ, reason="it waits for 40 leases")
def test_etcds_history_is_compacted(make_cluster):
    member = make_cluster(1, lease=2).etcd.members[0]
    with pytest.raises(OSError, match="compacted"):
        for _ in range(200):
            time.sleep(1)
            member.call("kv/range", key="AA==", revision=1)


def test_the_checker_finds_planted_faults():
    history = History(groups=[["a", "b"]])
    history.writes["a"] = [(1, DONE), (2, DONE), (3, UNKNOWN), (4, REFUSED)]
    history.writes["b"] = [(1, UNKNOWN)]
    assert [bool(history.losses({"a": a, "b": 1})) for a in (1, 2, 3, 4)] == [1, 0, 0, 1]
    assert history.losses({"a": 2}) and history.losses({"a": 2, "b": 1, "c": 1})
    history.verdicts["w"] |= {"first": [(0, 1), (2, 9)], "second": [(3, 4), (5, 6)]}
    assert not history.double_judges()
    history.verdicts["w"]["first"].append((4.5, 9))
    assert history.double_judges()
