"""What 50,000 and 500,000 pieces cost a daemon that saves its state: adding, removing, memory and a
restart after a kill. Times are the daemon's own processor time, so the disk's waits don't count."""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import msgpack

COUNTS = (50_000, 500_000)
BATCH = 1000
CHANGED = 10_000
ROOMS_ACROSS = 240
KINDS = (("floor", [0, 0, 0], 0), ("wall", [0, 0, -1.5], 0), ("wall", [-1.5, 0, 0], 90))
MANIFEST = """{"level": [{"file": "plain.obj"}],
"models": {"floor": {"file": "floor.obj"}, "wall": {"file": "wall.obj"}}}"""
PLAIN = "v -9 0 -9\nv -9 0 800\nv 800 0 800\nv 800 0 -9\nf 1 2 3 4\n"


def block(low: list[float], high: list[float]) -> str:
    corners = [[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)]
    faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"]
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {f}\n" for f in faces)


def piece(number: int) -> dict[str, object]:
    """Three to a room, and three storeys of rooms."""
    model, (x, y, z), yaw = KINDS[number % 3]
    row, column = divmod(number // 9, ROOMS_ACROSS)
    position = [x + 3 * column, y + 0.2 + 3 * (number // 3 % 3), z + 3 * row]
    return {"id": number + 1, "model": model, "position": position, "yaw": yaw}


class Daemon:
    def __init__(self, binary: str, folder: Path) -> None:
        command = [binary, "serve", str(folder / "site.json"), "--data-dir", str(folder / "data")]
        command += ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--clock", "manual"]
        command += ["--log-level", "error"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        host, port = self.process.stdout.readline().split()[1].removeprefix("rpc=").split(":")
        self.socket = socket.create_connection((host, int(port)))
        self.answers = msgpack.Unpacker()

    def call(self, method: str, **keys: object) -> dict[str, object]:
        self.socket.sendall(msgpack.packb([0, 0, method, [keys | {"world": "site"}]]))
        while True:
            for _, _, error, result in self.answers:
                if error or result.get("failed"):
                    sys.exit(f"{method} failed: {error}")
                return dict(result)
            self.answers.feed(self.socket.recv(1 << 20) or sys.exit("the daemon has stopped"))

    def seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def resident(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) << 10

    def add(self, start: int, end: int) -> float:
        """Gives the microseconds for each, as does `remove`."""
        began = self.seconds()
        for first in range(start, end, BATCH):
            self.call("object.add", objects=[piece(n) for n in range(first, first + BATCH)])
        return (self.seconds() - began) * 1e6 / (end - start)

    def remove(self, start: int, end: int) -> float:
        began = self.seconds()
        for first in range(start, end, BATCH):
            self.call("object.remove", ids=list(range(first + 1, first + BATCH + 1)))
        return (self.seconds() - began) * 1e6 / (end - start)

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()


def measure(binary: str, folder: Path, count: int) -> list[float]:
    daemon = Daemon(binary, folder)
    try:
        empty = daemon.resident()
        daemon.add(0, count)
        memory = (daemon.resident() - empty) / (1 << 20)
        removing, adding = daemon.remove(0, CHANGED), daemon.add(0, CHANGED)
        daemon.kill()
        daemon = Daemon(binary, folder)
        if daemon.call("world.get")["objects"] != count:
            sys.exit("pieces were lost")
        return [adding, removing, memory, daemon.seconds()]
    finally:
        daemon.kill()


def main() -> None:
    print(f"{'pieces':>8}{'add, us':>12}{'remove, us':>12}{'memory, MiB':>12}{'restart, s':>12}")
    for count in COUNTS:
        with tempfile.TemporaryDirectory(prefix="footing-pieces-") as name:
            folder = Path(name)
            (folder / "site.json").write_text(MANIFEST)
            (folder / "plain.obj").write_text(PLAIN)
            (folder / "floor.obj").write_text(block([-1.5, -0.2, -1.5], [1.5, 0, 1.5]))
            (folder / "wall.obj").write_text(block([-1.4, 0, -0.1], [1.4, 2.8, 0.1]))
            figures = measure(sys.argv[1], folder, count)
        print(f"{count:>8}" + "".join(f"{figure:>12.1f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
