"""The figures of docs/performance.md: measure.py [failover] [claims] [load]"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from random import random

import msgpack
from rig import ROOT, Cluster, Etcd, Refusal, Wire, free_port, request

LAND = ROOT / "protocol/vectors/land.obj"
CALLS = 2000


def processor_seconds(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def populate(wire, world, players):
    places = ([id % 40 - 20, 0.5, id // 40 - 20] for id in range(players))
    spawn = {"world": world, "mask": 0}
    wire.pipeline(
        [("body.spawn", spawn | {"id": id, "position": at}) for id, at in enumerate(places, 1)]
    )


def claims(world, players, seq, dt_ms, step=None):
    """Each body is that far from its first place, or else anywhere within half a metre."""
    rows = [
        [
            id + 1,
            seq,
            0,
            dt_ms,
            id % 40 - 20 + (random() / 2 if step is None else step),
            0.5,
            id // 40 - 20 + (random() / 2 if step is None else step),
        ]
        for id in range(players)
    ]
    return "move", {"world": world, "rows": rows}


def add_worlds(cluster, count, players):
    names = [f"w{i}" for i in range(count)]
    creations = [("world.create", {"name": name, "from": "land"}) for name in names]
    Wire(cluster.nodes[0].address).pipeline(creations)
    wires = {node: Wire(node.address) for node in cluster.nodes}
    places = {name: wires[cluster.holder(name)] for name in names}
    for name, wire in places.items():
        populate(wire, name, players)
    return places


def failover(cluster):
    """From kill -9 until every world of that node answers on another."""
    cluster.start(3)
    names = add_worlds(cluster, 90, 16)
    for victim in cluster.nodes * 2:
        page = victim.request("GET", "/v1/cluster")
        held = {world["name"] for world in page["worlds"] if world["node"] == victim.name} & {
            *names
        }
        count, wires = len(held), [Wire(n.address) for n in cluster.nodes if n is not victim]
        began = time.monotonic()
        victim.kill()
        while held:
            time.sleep(0.05)
            for wire in wires:
                held -= {world["name"] for world in wire.call("world.list")["worlds"]}
        print(f"failover: {count} worlds in {time.monotonic() - began:.2f} s")
        victim.start()


def claim_costs(pairs, calls):
    """The processor time of all of each one's threads. They take each call in turn, so that both
    meet the same noise, and the calls are spread over one round of saving."""
    before, began = [processor_seconds(process) for process, _ in pairs], time.monotonic()
    for i, call in enumerate(calls, 1):
        for _, wire in pairs[:: 1 if i % 2 else -1]:
            wire.socket.sendall(call)
            while not skip_message(wire.messages):
                wire.messages.feed(wire.socket.recv(1 << 20))
        time.sleep(max(0, began + 2 * i / len(calls) - time.monotonic()))
    return [processor_seconds(pair[0]) - was for pair, was in zip(pairs, before, strict=True)]


def skip_message(messages):
    with suppress(msgpack.OutOfData):
        messages.skip()
        return True


def claim_rate(cluster):
    """A node and a lone daemon that saves, by turns, with 1,000 players each."""
    [node] = cluster.start(1)
    address = f"127.0.0.1:{free_port()}"
    command = [os.environ["FOOTING_BINARY"], "serve", LAND, "--listen", address]
    command += [
        "--admin",
        "127.0.0.1:0",
        "--data-dir",
        cluster.folder / "lone",
        "--log-level",
        "error",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as lone:
        try:
            lone.stdout.readline()
            pairs = [(lone, Wire(address)), (node.process, Wire(node.address))]
            for _, wire in pairs:
                populate(wire, "land", 1000)
            # Each seq takes four bytes, so that one packed call serves for all with the same step.
            mark = 0x7EEEEEEE
            shapes = [
                msgpack.packb([0, 0, "move", [claims("land", 1000, mark, 0.5, step)[1]]])
                for step in (0, 0.001)
            ]
            ratios = []
            for first in range(1, 7 * CALLS, CALLS):
                calls = [
                    shapes[seq % 2].replace(mark.to_bytes(4, "big"), seq.to_bytes(4, "big"))
                    for seq in range(first, first + CALLS)
                ]
                alone, joined = (CALLS / 1000 / cost for cost in claim_costs(pairs, calls))
                ratios.append(joined / alone)
                print(f"claims: {alone:.2f} million a second alone, and {joined:.2f} on a node")
            assert node.call("body.get", world="land", id=1)["epoch"] == 0, "a claim was refused"
            print(f"claims: the median ratio is {statistics.median(ratios):.3f}")
        finally:
            lone.kill()


def etcd_totals(cluster):
    member = cluster.etcd.members[0]
    text = request(member.port, "GET", "/metrics")[1]

    def total(name):
        return float(re.search(rf"^{name} (\S+)", text, re.MULTILINE)[1])

    return {
        "commits": total("etcd_server_proposals_committed_total"),
        "bytes stored": total("etcd_mvcc_db_total_size_in_use_in_bytes"),
        "ms of processor time": 1000
        * max(processor_seconds(m.process) for m in cluster.etcd.members),
    }


def etcd_load(cluster):
    """With every player on the move. A body is saved once in 2 s, however often it claims."""
    cluster.start(3)
    for count, players in ((0, 0), (300, 16), (3, 1600)):
        places = add_worlds(cluster, count, players)
        time.sleep(2)
        before, began = etcd_totals(cluster), time.monotonic()
        for seq in range(1, 13):
            for name, wire in places.items():
                wire.pipeline([claims(name, players, seq, 1000)])
            time.sleep(max(0, began + seq - time.monotonic()))
        seconds = time.monotonic() - began
        rates = (
            f"{(value - before[name]) / seconds:.0f} {name}"
            for name, value in etcd_totals(cluster).items()
        )
        print(f"load: {count} worlds of {players}, in a second:", ", ".join(rates))
        for name, wire in places.items():
            with suppress(Refusal):
                wire.call("world.remove", world=name)


MEASURES = {"failover": failover, "claims": claim_rate, "load": etcd_load}

for name in sys.argv[1:] or MEASURES:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Etcd(Path(folder), 3)) as etcd,
        closing(Cluster(etcd.start(), Path(folder), LAND)) as cluster,
    ):
        MEASURES[name](cluster)
