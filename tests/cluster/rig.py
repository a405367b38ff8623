"""A real etcd and real nodes, on loopback and in a folder of their own."""

import base64
import json
import os
import random
import signal
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgpack
from proxy import Proxy

ROOT = Path(__file__).resolve().parents[2]
# Nothing that is tested here takes this many seconds, however loaded the machine is.
PATIENCE = 240
BALL = [{"type": "sphere", "radius": 0.2}]
START = [0, 0, 8]
given_ports = set()


def free_port():
    """Below those that the system hands out, so that it stays free while its owner is down."""
    while True:
        port = random.SystemRandom().randrange(15000, 32000)
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            if port not in given_ports:
                given_ports.add(port)
                return port


def eventually(attempt, *errors):
    """Its first result that is true."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if result := attempt():
                return result
        except errors:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def request(port, verb, path, body=None, timeout=PATIENCE):
    connection = HTTPConnection("127.0.0.1", port, timeout=timeout)
    try:
        connection.request(verb, path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        content = response.read()
    finally:
        connection.close()
    is_json = response.getheader("Content-Type") == "application/json"
    return response.status, json.loads(content) if is_json else content.decode()


class Process:
    process = None

    def spawn(self, command, log, **options):
        variables = options.pop("variables", {})
        own = {k: v for k, v in os.environ.items() if not k.startswith(("FOOTING_", "ETCD_"))}
        self.log_path = log
        with open(log, "a") as file:
            self.process = subprocess.Popen(
                list(map(str, command)), env=own | variables, stderr=file, **options
            )

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def log(self):
        return self.log_path.read_text(errors="replace")


class Member(Process):
    def __init__(self, name, folder, proxied):
        self.name, self.folder = name, folder
        self.port, self.peer_port = free_port(), free_port()
        self.peer_proxy = Proxy(self.peer_port) if proxied else None
        self.peer_url = self.peer_proxy.url if proxied else f"http://127.0.0.1:{self.peer_port}"
        self.url = f"http://127.0.0.1:{self.port}"
        self.flags = []

    def start(self):
        command = [os.environ["ETCD"], "--name", self.name, "--data-dir", self.folder / self.name]
        command += ["--listen-client-urls", self.url, "--advertise-client-urls", self.url]
        command += ["--listen-peer-urls", f"http://127.0.0.1:{self.peer_port}"]
        command += ["--initial-advertise-peer-urls", self.peer_url, "--pre-vote", *self.flags]
        self.spawn(command, self.folder / f"{self.name}.log")

    def call(self, path, **keys):
        status, answer = request(self.port, "POST", f"/v3/{path}", keys, timeout=5)
        if status != 200:
            raise OSError(answer)
        return answer

    def keys(self, prefix):
        """Each key that begins so, less that beginning, with what etcd says of it."""
        first, end = (base64.b64encode(text.encode()).decode() for text in (prefix, prefix + "~"))
        pairs = self.call("kv/range", key=first, range_end=end).get("kvs", [])
        return {base64.b64decode(kv["key"]).decode()[len(prefix) :]: kv for kv in pairs}


class Etcd:
    def __init__(self, folder, size=1, proxied=False):
        self.members = [Member(f"etcd{i}", folder, proxied) for i in range(size)]
        peers = ",".join(f"{member.name}={member.peer_url}" for member in self.members)
        for member in self.members:
            member.flags += ["--initial-cluster", peers]

    def start(self):
        for member in self.members:
            member.start()
        eventually(lambda: self.members[0].call("kv/range", key="AA=="), OSError, HTTPException)
        return self

    def close(self):
        for member in self.members:
            member.kill()
            if member.peer_proxy:
                member.peer_proxy.close()


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.code, self.message, self.address = (
            error["code"],
            error["message"],
            error.get("address"),
        )


class Wire:
    """A bare connection, which follows nothing."""

    def __init__(self, address):
        host, port = address.split(":")
        self.socket = socket.create_connection((host, int(port)), timeout=PATIENCE)
        self.messages = msgpack.Unpacker()
        self.heard = []

    def pipeline(self, calls):
        """Each call's result or Refusal, in the order of the calls."""
        self.send(calls)
        return self.receive(len(calls))

    def send(self, calls):
        packed = (msgpack.packb([0, i, method, [keys]]) for i, (method, keys) in enumerate(calls))
        self.socket.sendall(b"".join(packed))

    def receive(self, count):
        answers = {}
        while len(answers) < count:
            if not (data := self.socket.recv(1 << 16)):
                raise ConnectionError("the node closed the connection")
            self.messages.feed(data)
            for message in self.messages:
                if message[0] == 2:
                    self.heard.append((message[1], message[2][0]))
                else:
                    answers[message[1]] = Refusal(message[2]) if message[2] else message[3]
        self.order = list(answers)
        return [answers[i] for i in range(count)]

    def call(self, method, **keys):
        [answer] = self.pipeline([(method, keys)])
        if isinstance(answer, Refusal):
            raise answer
        return answer


class Node(Process):
    def __init__(self, cluster, name):
        self.cluster, self.name = cluster, name
        self.port, self.admin = free_port(), free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.proxies = [Proxy(member.port) for member in cluster.etcd.members if cluster.proxied]
        self.urls = [each.url for each in self.proxies or cluster.etcd.members]
        self.flags, self.variables = list(cluster.flags), {}

    def launch(self):
        command = [os.environ["FOOTING_BINARY"], "serve", ROOT / "configs/demo.json"]
        command += ["--cluster", ",".join(self.urls), "--node", self.name, "--listen", self.address]
        command += ["--admin", f"127.0.0.1:{self.admin}", "--etcd-prefix", self.cluster.prefix]
        log = self.cluster.folder / f"{self.name}.log"
        self.spawn(command + self.flags, log, stdout=subprocess.PIPE, variables=self.variables)

    def has_started(self):
        with self.process.stdout as output:
            return output.readline().startswith(b"listening rpc=")

    def start(self):
        self.launch()
        assert self.has_started(), self.log()
        return self

    def stop(self):
        self.signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE) == 0, self.log()

    def cut(self, mode):
        for proxy in self.proxies:
            proxy.cut(mode)

    def mend(self):
        for proxy in self.proxies:
            proxy.mend()

    def call(self, method, **keys):
        wire = Wire(self.address)
        with wire.socket:
            return wire.call(method, **keys)

    def refusal(self, method, **keys):
        """None if the call succeeds."""
        try:
            self.call(method, **keys)
        except Refusal as refusal:
            return refusal

    def request(self, verb, path, body=None, status=200):
        got, answer = request(self.admin, verb, path, body)
        assert got == status, answer
        return answer


class Cluster:
    def __init__(self, etcd, folder, *flags, proxied=False):
        self.etcd, self.folder, self.flags, self.proxied = etcd, folder, flags, proxied
        self.prefix = f"test-{free_port()}"
        self.nodes = []

    def add(self, name):
        self.nodes.append(Node(self, name))
        return self.nodes[-1]

    def start(self, count):
        nodes = [self.add(f"n{len(self.nodes)}") for _ in range(count)]
        for node in nodes:
            node.launch()
        for node in nodes:
            assert node.has_started(), node.log()
        return nodes

    @property
    def addresses(self):
        return ",".join(node.address for node in self.nodes)

    def holder(self, world):
        """The node that says that it serves the world, once one does."""

        def find():
            for node in self.nodes:
                with suppress(OSError, Refusal):
                    if node.call("world.locate", world=world)["node"] == node.name:
                        return node

        return eventually(find)

    def call(self, method, world="demo", **keys):
        return self.insist(world, method, world=world, **keys)

    def insist(self, at, method, /, **keys):
        """Repeats a call until the holder of `at` takes it, since a slow machine makes leases
        lapse. `exists` counts as success."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self.holder(at).call(method, **keys)
            except Refusal as refusal:
                if refusal.code == "exists":
                    return None
                if refusal.code not in ("moved", "unavailable", "system", "unknown_outcome"):
                    raise
                assert time.monotonic() < deadline, refusal
                time.sleep(0.05)

    def create(self, name, origin="demo", **keys):
        self.insist(origin, "world.create", name=name, **{"from": origin}, **keys)

    def ids(self, kind, world="demo"):
        [items] = [v for v in self.call(f"{kind}.list", world).values() if isinstance(v, list)]
        return [item["id"] for item in items if item["id"] > 0]

    def close(self):
        for node in self.nodes:
            node.kill()
            for proxy in node.proxies:
                proxy.close()
