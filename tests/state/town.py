"""A copy of the demo that a test can edit, and the real daemon serving it."""

import json
import os
import shutil
import signal
import socket
import subprocess
from http.client import HTTPConnection
from pathlib import Path

import msgpack

ROOT = Path(__file__).resolve().parents[2]
LONG = "FOOTING_LONG" in os.environ
SEED = int(os.environ.get("FOOTING_SEED") or 1)
BOX = [{"type": "box", "half_extents": [0.5, 0.5, 0.5]}]
PLOT = [-30, 0, 6]
FREE_PORTS = ("--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0")
PROP = """Node {{ Name {{string {{"{name}"}}}} Translation {{float[3] {{{{{at}}}}}}}
Extension (applic = "Blender", type = "PhysicsMaterial") {{
Extension (applic = "Blender", type = "PM/type") {{string {{"{type}"}}}}
Extension (applic = "Blender", type = "PM/mass") {{float {{{mass}}}}}
Extension (applic = "Blender", type = "PM/shape") {{
Extension (applic = "Blender", type = "BoxShape") {{float[3] {{{{{half}}}}}}} }} }} }}
"""
PROPS = {
    "door": {"type": "STATIC", "at": [0, 1, 12], "half": [1, 1, 0.25], "mass": 1},
    "crate": {"type": "DYNAMIC", "at": [-2, 0.5, 14.5], "half": [0.5, 0.5, 0.5], "mass": 20},
    "guard": {"type": "CHARACTER", "at": [4, 1, 12], "half": [0.25, 1, 0.25], "mass": 70},
}


def block(low, high):
    """A closed box, as the text of an OBJ file."""
    corners = [[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)]
    faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"]
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {f}\n" for f in faces)


def floor(height):
    corners = [(-50, -50), (-50, 50), (50, 50), (50, -50)]
    return "".join(f"v {x} {height} {z}\n" for x, z in corners) + "f 1 2 3 4\n"


def replay(path):
    command = [os.environ["FOOTING_BINARY"], "replay", path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


class Refusal(Exception):
    pass


class Town:
    def __init__(self, folder):
        self.folder, self.levels, self.data = folder, folder / "levels", folder / "data"
        shutil.copytree(ROOT / "configs/town", self.levels / "town")
        self.manifest = json.loads((ROOT / "configs/demo.json").read_text())
        self.manifest["level"].append({"file": "props.ogex"})
        self.demo = self.levels / "demo.json"
        self.edit()
        self.edit_props()
        self.process = None
        self.flags = [self.demo, "--worlds-dir", self.levels]
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("FOOTING_")}
        self.environment["XDG_STATE_HOME"] = str(folder / "state")

    def write(self, name, text):
        (self.levels / name).write_text(text)
        return self.levels / name

    def edit(self, **changes):
        """Writes the demo's manifest, with these keys in place of its own."""
        self.demo.write_text(json.dumps(self.manifest | changes))

    def edit_props(self, **changes):
        text = 'Metric (key = "up") {string {"y"}}\n'
        for name, usual in PROPS.items():
            if changes.get(name, {}) is not None:
                prop = usual | changes.get(name, {})
                prop |= {key: str(prop[key])[1:-1] for key in ("at", "half")}
                text += PROP.format(name=name, **prop)
        self.write("props.ogex", text)

    def edit_elevator(self, speed=1.5, wait=3):
        inn = (ROOT / "configs/town/inn.obj").read_text()
        self.write("town/inn.obj", inn.replace("speed=1.5,wait=3", f"speed={speed},wait={wait}"))

    def without_cottages(self):
        self.edit(
            models={k: v for k, v in self.manifest["models"].items() if k != "cottage"},
            buildings=[b for b in self.manifest["buildings"] if b["model"] != "cottage"],
        )

    def launch(self, *arguments, **options):
        """False if it refuses to start."""
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [os.environ["FOOTING_BINARY"], "serve", *map(str, arguments)],
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
                **options,
            )
        with self.process.stdout as output:
            line = output.readline().decode()
        if not line:
            assert self.process.wait() == 1, self.log()
            self.process = None
            return False
        self.address, self.admin = line.strip().removeprefix("listening rpc=").split(" admin=")
        self.game = Game(self.address)
        return True

    def try_start(self, *flags, clock="manual", **options):
        """Without flags, it has those of the last start."""
        self.flags = flags or self.flags
        usual = [*FREE_PORTS, "--clock", clock, "--data-dir", self.data]
        return self.launch(*usual, *self.flags, **options)

    def start(self, *flags, **options):
        assert self.try_start(*flags, **options), self.log()

    def stop(self, number=signal.SIGTERM):
        process, self.process = self.process, None
        process.send_signal(number)
        status = process.wait(60)
        self.game.socket.close()
        assert status == (-number if number == signal.SIGKILL else 0), self.log()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self, *flags):
        self.stop()
        self.start(*flags)

    def crash(self, *flags):
        self.kill()
        self.start(*flags)

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def call(self, method, world="demo", **keys):
        return self.game.call(method, **({"world": world} if world else {}), **keys)

    def create(self, name, origin="demo"):
        self.game.call("world.create", **{"name": name, "from": origin})

    def worlds(self):
        return self.game.call("hello")["worlds"]

    def ids(self, kind, world="demo"):
        [items] = [v for v in self.call(f"{kind}.list", world).values() if isinstance(v, list)]
        return [item["id"] for item in items]

    def prop(self, name, world="demo"):
        return self.call("object.list", world, name=name)["objects"][0]

    def elevator(self, world="demo"):
        return self.call("elevator.list", world)["elevators"][0]

    def request(self, verb, path, body=None, status=200):
        admin = HTTPConnection(self.admin, timeout=60)
        admin.request(verb, path, None if body is None else json.dumps(body))
        response = admin.getresponse()
        content = response.read()
        admin.close()
        assert response.status == status, content
        is_json = response.getheader("Content-Type") == "application/json"
        return json.loads(content) if is_json else content

    def put(self, world="demo", **source):
        return self.request("PUT", f"/v1/worlds/{world}", source or None)

    def waiting(self, world="demo"):
        return [
            each["id"] for each in self.request("GET", f"/v1/worlds/{world}/waiting")["waiting"]
        ]

    def waiting_worlds(self):
        worlds = self.request("GET", "/v1/waiting")["worlds"]
        return sorted(each["name"] for each in worlds if not each["served"])


class Game:
    def __init__(self, address):
        if address.startswith("unix:"):
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(address.removeprefix("unix:"))
        else:
            host, port = address.split(":")
            self.socket = socket.create_connection((host, int(port)), timeout=60)
        self.messages = msgpack.Unpacker()
        self.heard = []

    def send(self, method, msgid=0, **keys):
        self.socket.sendall(msgpack.packb([0, msgid, method, [keys]]))

    def receive(self):
        """The next response's msgid and result."""
        while True:
            for message in self.messages:
                if message[0] == 2:
                    self.heard.append((message[1], message[2][0]))
                elif message[2]:
                    raise Refusal(message[2]["code"], message[2]["message"])
                else:
                    return message[1], message[3]
            data = self.socket.recv(1 << 16)
            assert data, "the daemon closed the connection"
            self.messages.feed(data)

    def call(self, method, **keys):
        self.send(method, **keys)
        return self.receive()[1]

    def call_each(self, method, calls):
        """Pipelines them, a thousand at a time."""
        calls = list(calls)
        for first in range(0, len(calls), 1000):
            some = calls[first : first + 1000]
            self.socket.sendall(b"".join(msgpack.packb([0, 0, method, [keys]]) for keys in some))
            for _ in some:
                self.receive()
