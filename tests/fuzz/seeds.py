"""Gathers each fuzz target's seeds, findings and dictionary under the folder that it is given."""

import json
import re
import shutil
import sqlite3
import struct
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgpack

Seeds = Iterator[bytes]
VECTORS = json.loads(Path("protocol/vectors.json").read_text(encoding="utf-8"))
STEPS = [step for step in VECTORS["steps"] if step["method"] != "hello"]
# A short input runs fast and mutates well, so each step is also tried without the rest.
BUILDERS = (
    "world.create",
    "body.spawn",
    "object.add",
    "building.place",
    "vehicle.add",
    "subscribe",
)


def files(*patterns: str) -> Seeds:
    return (path.read_bytes() for pattern in patterns for path in sorted(Path().glob(pattern)))


def meshes(*patterns: str) -> Seeds:
    """Each as a model and as landscape."""
    return (use + mesh for mesh in files(*patterns) for use in (b" ", b"\t"))


def scripts() -> Iterator[list[Any]]:
    yield STEPS
    for at, step in enumerate(STEPS):
        earlier = [s for s in STEPS[:at] if s["method"] in BUILDERS and "result" in s]
        yield [*earlier, step, *[s for s in STEPS if s["method"] == "world.step"][:1]]


def messages() -> Seeds:
    for script in scripts():
        yield b"\0" + b"".join(bytes.fromhex(step["request"]) for step in script)
    for piece in (0, 1, 7, 0x87):
        for section in ("steps", "spellings"):
            yield bytes([piece]) + b"".join(bytes.fromhex(s["request"]) for s in VECTORS[section])


def admin() -> Seeds:
    for script in scripts():
        calls = (f"POST /v1/rpc/{s['method']}\n\n{json.dumps(s['params'])}" for s in script)
        yield "\n====\n".join(calls).encode()


def entry(step: Any) -> list[Any]:
    if step["method"] == "world.step":
        return [2, 0.0, 0, 0]
    outcome = [step.get("error"), step.get("result")]
    return [1, 0.0, 0, None, step["method"], step["params"], *outcome]


def recording() -> Seeds:
    yield from files("tests/fixtures/*.recording")
    unrecorded = ("world.get", "world.remove", "subscribe", "unsubscribe")
    for at, script in enumerate(scripts()):
        setup = {"world": "yard", "release": "0", "clock": ("manual", "realtime")[at % 2]}
        setup |= {"tick_hz": 20.0, "event_types": 99, "entity_kinds": 3, "limits": {"worlds": 4}}
        calls = [entry(step) for step in script if step["method"] not in unrecorded]
        entries = [[0, 0.0, 0, None, setup], *calls, [2, 500.0, 0, 0], [3, 500.0, 0, 0]]
        # No header, no level, and a chunk that takes the rest.
        yield bytes(12 + 16) + b"\xff" * 16 + b"".join(map(msgpack.packb, entries))


def state() -> Seeds:
    saved = sqlite3.connect("file:tests/fixtures/state.v1.db?immutable=1", uri=True)
    rows = saved.execute("SELECT world = 'copy', id, body FROM records ORDER BY rank").fetchall()
    elevator = struct.pack("<3I2d2IQ2Id", 4, 1, 1, 1.5, 2.0, 1, 0, 2, 0, 0, 1.25)
    rows += [(0, -1, elevator), (2, 0, struct.pack("<4I2s", 0, 1, 0, 2, b"{}"))]
    newer = sqlite3.connect("file:tests/fixtures/state.v2.db?immutable=1", uri=True)
    rows += newer.execute("SELECT 0, id, body FROM records WHERE id > 0").fetchall()
    records = [struct.pack("<BqH", world, id_, len(body)) + body for world, id_, body in rows]
    yield b"".join(records)
    yield from records


def calls() -> Seeds:
    """Any bytes are calls, so these only give the fuzzer inputs of some length to start from."""
    for seed in range(40):
        yield bytes((seed + 1) * (at + 3) ** 3 % 257 % 256 for at in range(600))


OBJ = ("tests/fixtures/[hps]*.obj", "protocol/vectors/*.obj", "configs/town/[cfhis]*.obj")
SEEDS = {
    "opengex": chain(files("tests/fixtures/*.ogex"), meshes("tests/fuzz/seeds/opengex/*")),
    "manifest": files("protocol/vectors/*.json", "configs/*.json"),
    "levels": chain(files(*OBJ), meshes("tests/fuzz/seeds/levels/*")),
    "baked": files("tests/fixtures/*.footing"),
    "recording": recording(),
    "state": state(),
    "admin": admin(),
    "messages": messages(),
    "calls": calls(),
}
# A target's dictionary is the short strings in the code that it runs.
WORDS = {
    "opengex": ("server/scene/opengex/*.c", "server/scene/tags.c"),
    "manifest": ("server/scene/manifest*.c", "server/scene/tags.c", "server/cli/config.c"),
    "levels": ("server/scene/[eot]*.c", "server/scene/gltf/*.c"),
    "baked": ("server/space/file/*.c",),
    "admin": ("server/admin/*.c", "server/commands/**/*.[ch]", "server/world/state/settings.c"),
}
COMMANDS = (
    "server/commands/**/*.[ch]",
    "server/wire/*.c",
    "server/stream/*.c",
    "server/world/state/settings.c",
)


def dictionary(target: str) -> str:
    code = b"".join(files(*WORDS.get(target, COMMANDS)))
    words = set(re.findall(rb'(?<!#include )"([\w/.$-]{2,31})"', code))
    if target in ("messages", "recording"):
        words = {msgpack.packb(word.decode()) for word in words}
    return "".join(
        '"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in sorted(words)
    )


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for target, seeds in SEEDS.items():
        (folder / target).mkdir(parents=True)
        (folder / f"{target}.dict").write_text(dictionary(target))
        for number, seed in enumerate(seeds):
            (folder / target / str(number)).write_bytes(seed)
        for kept in Path("tests/fuzz").glob(f"*s/{target}/*"):
            shutil.copy(kept, folder / target)


main(Path(sys.argv[1]))
