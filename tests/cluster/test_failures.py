"""Nodes that die, hang or lose etcd, and an etcd that asks who they are."""

import os
import signal
import subprocess

import pytest
from rig import BALL, ROOT, START, Cluster, Etcd, Wire, eventually


def test_a_dead_nodes_worlds_come_back_without_what_was_transient(make_cluster):
    cluster = make_cluster(1, lease=6)
    [first] = cluster.nodes
    cluster.create("brief", transient=True)
    cluster.call("body.spawn", id=1, position=START)
    cluster.call("body.spawn", id=2, position=[3, 0, 8], transient=True)
    cluster.start(2)
    first.stop()
    assert cluster.ids("body") == [1, 2]

    cluster.call("body.teleport", id=1, position=[1, 0, 8])
    boot = cluster.call("world.locate")["boot"]
    holders = {cluster.holder("demo"), cluster.holder("brief")}
    first.start()
    for holder in holders:
        holder.kill()
    assert cluster.ids("body") == [1]
    assert cluster.call("body.get", id=1)["position"] == [1, 0, 8]
    assert cluster.call("world.locate")["boot"] != boot
    eventually(lambda: first.refusal("world.get", world="brief").code == "not_found")


def test_a_handover_that_a_dead_node_used_is_not_used_again(make_cluster, tmp_path):
    cluster = make_cluster(0, "--worlds-dir", ROOT / "protocol/vectors")
    first, dead, lacking = map(cluster.add, ("first", "dead", "lacking"))
    dead.flags += ["--lease", "4"]
    lacking.flags += ["--worlds-dir", tmp_path]
    first.start().request("PUT", "/v1/worlds/yard", {"file": "land.obj"})
    cluster.call("body.spawn", "yard", id=1, position=[0, 1, 0])
    cluster.call("body.spawn", "yard", id=2, position=[2, 1, 0], transient=True)
    dead.start()
    first.stop()
    cluster.call("body.get", "yard", id=1)
    member = cluster.etcd.members[0]
    fence = int(member.keys(f"{cluster.prefix}/directory/holders/")["yard"]["create_revision"])
    dead.kill()
    # As if it had died before its first write, which deletes the handover.
    for name, pair in member.keys(f"{cluster.prefix}/logs/").items():
        if f"/{fence:016x}-" in name:
            member.call("kv/deleterange", key=pair["key"])

    lacking.start()
    eventually(lambda: "land.obj" in lacking.refusal("world.get", world="yard").message)
    first.flags += ["--lease", "4"]
    first.start()
    lacking.stop()
    assert cluster.ids("body", "yard") == [1]


def test_a_node_without_etcd_refuses_changes_and_then_stops_judging(make_cluster):
    cluster = make_cluster(1, lease=8, proxied=True)
    [cut] = cluster.nodes
    [other] = cluster.start(1)
    cluster.call("body.spawn", id=1, position=START)
    wire = Wire(cut.address)
    wire.call("subscribe", world="demo")
    cut.cut("hold")
    add = ("object.add", {"world": "demo", "id": 5, "position": [0, 9, 0], "shapes": BALL})
    others = [("world.get", {"world": "none"}), ("move", {"world": "demo", "rows": []})]
    added, _, moved = wire.pipeline([add, *others])
    assert wire.order[0] == 2 or added.code != "unknown_outcome", "the move waited for etcd"
    assert moved["rows"] == [] and added.code in ("unknown_outcome", "system")
    assert cut.refusal("body.remove", world="demo", id=1).code in ("system", "unavailable")

    eventually(lambda: not other.refusal("world.get", world="demo"))
    assert wire.pipeline(others[1:])[0].code == "unavailable"
    assert wire.heard[-1][1]["reason"] == "moved"
    # What it had sent arrives now, and changes nothing.
    cut.mend()
    eventually(lambda: cut.refusal("world.get", world="demo").address == other.address)
    cut.flags += ["--lease", "4"]
    other.kill()
    assert cluster.ids("object") == [] and cluster.ids("body") == [1]


def test_a_node_that_wakes_from_a_pause_judges_nothing(make_cluster):
    cluster = make_cluster(1, lease=4)
    [paused] = cluster.nodes
    [other] = cluster.start(1)
    paused, other = (paused, other) if cluster.holder("demo") is paused else (other, paused)
    wire = Wire(paused.address)
    paused.signal(signal.SIGSTOP)
    eventually(lambda: not other.refusal("world.get", world="demo"))
    wire.send([("move", {"world": "demo", "rows": []})])
    paused.signal(signal.SIGCONT)
    assert wire.receive(1)[0].code in ("unavailable", "moved")


def test_a_lease_that_etcd_ends_early_makes_no_second_judge(make_cluster):
    cluster = make_cluster(1, lease=6, proxied=True)
    [first] = cluster.nodes
    [second] = cluster.start(1)
    member = cluster.etcd.members[0]
    first.cut("hold")
    member.call("lease/revoke", ID=member.keys(f"{cluster.prefix}/directory/nodes/")["n0"]["lease"])
    eventually(lambda: not second.refusal("world.get", world="demo"))
    assert first.refusal("world.get", world="demo").code == "unavailable"


def test_a_node_keeps_its_worlds_while_etcd_is_down(tmp_path):
    etcd = Etcd(tmp_path)
    cluster = Cluster(etcd, tmp_path, "--lease", 6)
    try:
        etcd.start()
        [node] = cluster.start(1)
        cluster.call("body.spawn", id=1, position=START, transient=True)
        etcd.members[0].kill()
        eventually(lambda: node.refusal("move", world="demo", rows=[]))
        assert 'has_lease{node="n0"} 0' in node.request("GET", "/metrics")
        etcd.start()
        assert cluster.ids("body") == [1]
    finally:
        cluster.close()
        etcd.close()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "--cluster needs --node"),
        (["--node", "a/b"], "letters, digits"),
        (["--node", "a", "--cluster", "ftp://127.0.0.1:1"], "not an http or https URL"),
        (["--node", "a", "--cluster", "http://me:secret@127.0.0.1:1"], "--etcd-user"),
        (["--node", "a", "--advertise", "nowhere"], "HOST:PORT"),
        (["--node", "a", "--advertise", "0.0.0.0:7400"], "clients can't be sent"),
        (["--node", "a", "--lease", "1"], "from 2 to 3600"),
        (["--node", "a", "--etcd-user", "me"], "FOOTING_ETCD_PASSWORD"),
        (["--node", "a", "--etcd-cacert", "missing.pem"], "missing.pem"),
    ],
)
def test_bad_flags_are_named(etcd, flags, words):
    command = [os.environ["FOOTING_BINARY"], "serve", ROOT / "protocol/vectors/land.obj"]
    command += ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"]
    command += ["--cluster", etcd.members[0].url, *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=90)
    assert done.returncode in (1, 2) and words in done.stderr and "secret" not in done.stderr


def certify(folder, name, subject, *more):
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-nodes", "-subj", subject, "-keyout", f"{name}.key", "-out", f"{name}.pem", *more]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def test_tls_and_a_password(tmp_path):
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1"]
    certify(tmp_path, "ca", "/CN=authority")
    certify(tmp_path, "etcd", "/O=etcd", *signed)
    certify(tmp_path, "node", "/O=game", *signed)
    etcd = Etcd(tmp_path)
    [member] = etcd.members
    member.flags += ["--bcrypt-cost", 4]
    cluster = Cluster(etcd, tmp_path, "--lease", 60)
    try:
        etcd.start()
        member.call("auth/user/add", name="root", password='pass "word"')
        member.call("auth/role/add", name="root")
        member.call("auth/user/grant", user="root", role="root")
        member.call("auth/enable")
        member.kill()
        member.url = member.url.replace("http", "https")
        member.flags += ["--cert-file", tmp_path / "etcd.pem", "--key-file", tmp_path / "etcd.key"]
        member.flags += ["--trusted-ca-file", tmp_path / "ca.pem", "--client-cert-auth"]
        member.start()

        node = cluster.add("a")
        node.flags += ["--etcd-cacert", tmp_path / "ca.pem", "--etcd-user", "root"]
        node.flags += ["--etcd-cert", tmp_path / "node.pem", "--etcd-key", tmp_path / "node.key"]
        node.variables = {"FOOTING_ETCD_PASSWORD": "wrong"}
        node.launch()
        assert not node.has_started() and node.process.wait() == 1
        assert "authentication failed" in node.log()
        node.variables = {"FOOTING_ETCD_PASSWORD": 'pass "word"'}
        node.start()
        cluster.call("body.spawn", id=1, position=START)

        # Its tokens end with it.
        member.kill()
        member.start()
        eventually(lambda: not node.refusal("body.set", world="demo", id=1, speed=3))
    finally:
        cluster.close()
        etcd.close()
        print(*(node.log() for node in cluster.nodes))
