"""Gathers each fuzz target's seeds and dictionary under the folder that it is given."""

import base64
import json
import random
import re
import shutil
import sqlite3
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgpack
from targets import TARGETS, Target

Seeds = Iterator[bytes]
DIVIDER = b"\n====\n"
VECTORS = json.loads(Path("protocol/vectors.json").read_text(encoding="utf-8"))
STEPS = [step for step in VECTORS["steps"] if step["method"] != "hello"]
BUILDERS = ("body.spawn", "object.add", "building.place", "vehicle.add")


def files(*patterns: str) -> Seeds:
    return (path.read_bytes() for pattern in patterns for path in sorted(Path().glob(pattern)))


def kept(kind: str) -> Seeds:
    return files(f"tests/fuzz/seeds/{kind}/*")


def pack(*values: Any) -> bytes:
    return b"".join(map(msgpack.packb, values))


def each_use(meshes: Iterable[bytes]) -> Seeds:
    """A mesh's size says whether it is baked as a level, a model or landscape."""
    return (mesh + b"\n" * padding for mesh in meshes for padding in range(3))


def documents() -> Iterator[Any]:
    """What a glTF seed lacks comes from meshes.gltf."""
    meshes = Path("tests/fuzz/seeds/meshes.gltf").read_bytes()
    return (json.loads(meshes) | json.loads(seed) for seed in kept("gltf"))


def compact(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def glb() -> Seeds:
    for document in documents():
        _, is_inside, digits = document["buffers"][0].pop("uri").partition("base64,")
        chunks = {b"JSON": compact(document), b"BIN\0": base64.b64decode(digits)}
        body = b"".join(struct.pack("<I4s", len(data), tag) + data for tag, data in chunks.items())
        if is_inside:
            yield struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body


def png() -> Seeds:
    """Of each colour type, plain and interlaced. They aren't compressed, so each byte counts."""
    for depth, colour in ((16, 0), (2, 0), (8, 2), (4, 3), (8, 4), (16, 6)):
        for interlaced in (0, 1):
            chunks = {
                b"IHDR": struct.pack(">2I5B", 3, 3, depth, colour, 0, 0, interlaced),
                b"PLTE": bytes(range(48)),
                b"IDAT": zlib.compress(bytes(96), 0),
                b"IEND": b"",
            }
            parts = (struct.pack(">I4s", len(v), k) + v + bytes(4) for k, v in chunks.items())
            yield b"\x89PNG\r\n\x1a\n" + b"".join(parts)


def scripts() -> Iterator[list[Any]]:
    """A short input runs fast and mutates well, so each step comes with only what it acts on."""
    tick = next(step for step in STEPS if step["method"] == "world.step" and "result" in step)
    for at, step in enumerate(STEPS):
        named = set(re.findall(r"(?<![\d.])\d+(?![\d.])", json.dumps(step["params"])))
        named |= {"30"} if "5741516715188414" in named else set()  # the elevator's building
        makers = {
            str(earlier["params"].get("id")): earlier
            for earlier in STEPS[:at]
            if earlier["method"] in BUILDERS and "result" in earlier
        }
        needed = [maker for id_, maker in makers.items() if id_ in named]
        yield [*needed, step, *([tick] if step["method"] in ("subscribe", "body.follow") else [])]
    for start in range(0, len(STEPS), 6):
        yield STEPS[start : start + 6]


def messages() -> Seeds:
    for script in scripts():
        yield b"\0" + b"".join(bytes.fromhex(step["request"]) for step in script)
    for step in VECTORS["spellings"]:
        yield b"\7" + bytes.fromhex(step["request"])
    yield b"\x41" + bytes.fromhex(VECTORS["steps"][0]["request"]) + pack([2, "world.list", []])


def admin() -> Seeds:
    for script in scripts():
        calls = (f"POST /v1/rpc/{s['method']}\n\n{json.dumps(s['params'])}" for s in script)
        yield DIVIDER.join(call.encode() for call in calls)
    for seed in kept("admin"):
        requests = seed.split(DIVIDER)
        for at, request in enumerate(requests):
            # A file's first requests make what its later ones ask about.
            yield DIVIDER.join([*requests[: min(at, 2)], request])
            yield DIVIDER.join([*requests[2 : min(at, 5)], request])


def entry(step: Any) -> list[Any]:
    if step["method"] == "world.step":
        return [2, 0.0, 0, 0, [12], 1e12]
    outcome = [step.get("error"), step.get("result") if "rows" in step["params"] else {}]
    return [1, 0.0, 0, None, step["method"], step["params"], *outcome, 1e12]


def entries() -> Seeds:
    unrecorded = ("world.get", "world.remove", "body.export", "subscribe", "unsubscribe")
    for at, script in enumerate(scripts()):
        setup: dict[str, Any] = {"world": "input", "release": "0"}
        setup |= {"clock": ("manual", "realtime")[at % 2]}
        setup |= {"tick_hz": 20.0, "event_types": 99, "entity_kinds": 3, "limits": {"worlds": 4}}
        setup |= {"tick": 1, "observe": False, "history_ms": 100.0} if at % 5 == 0 else {}
        calls = [entry(step) for step in script if step["method"] not in unrecorded]
        start = pack([0, 0.0, 0, None, setup], *calls).replace(b"\xa4yard", b"\xa5input")
        yield start + DIVIDER + pack([2, 500.0, 0, 0, 2e12], [3, 500.0, 0, 0, 2e12])


def change(id_: int, record: bytes) -> bytes:
    return struct.pack("<qQ", id_, len(record)) + record


def state() -> Seeds:
    for path in sorted(Path("tests/fixtures").glob("*.db")):
        saved = sqlite3.connect(f"file:{path}?immutable=1", uri=True)
        query = "SELECT (world = 'copy') + 4 * (world = 'lanes'), id, body FROM records ORDER BY 1"
        records = [
            bytes([world]) + change(id_ if world else max(id_, -1), body)
            for world, id_, body in saved.execute(query)
        ]
        yield b"".join(records)
        yield from records
    yield b"\2" + change(0, struct.pack("<4I2s", 0, 1, 0, 2, b"{}"))


def export() -> Seeds:
    states = (step["params"]["state"] for step in STEPS if step["method"] == "body.import")
    return chain((base64.b64decode(text)[:-4] for text in states), kept("export"))


def calls() -> Seeds:
    """Any bytes are calls, so these only give the fuzzer inputs to start from."""
    return (random.Random(seed).randbytes(80) for seed in range(60))


def log() -> Seeds:
    def part(name: int, number: int, head: tuple[int, int, int], data: bytes) -> bytes:
        key = f"f/logs/1/{2:016x}-{name:016x}.{number:04x}".encode()
        return b'{"key":"`%s`","value":"`%s`"}' % (key, struct.pack("<2BIQ", 1, *head) + data)

    first, second = change(7, b"old") + change(8, b"gone"), change(7, b"new") + change(8, b"")
    parts = [
        part(0, 0, (0, 1, len(first)), first),
        part(1, 0, (1, 2, len(first)), first[:9]),
        part(1, 1, (1, 2, len(first)), first[9:]),
        part(2, 0, (0, 1, len(second)), second),
    ]
    removal = b'{"header":{},"responses":[{"response_range":{"kvs":[{"create_revision":"1"}]}}]}'
    for count in (1, 2, 4):
        listing = b'{"header":{"revision":"9"},"kvs":[%s]}' % b",".join(parts[-count:])
        yield listing + DIVIDER + removal


def client() -> Seeds:
    """The numbers are those of GameCall, in client.c."""
    numbers = {"hello": 1, "body.spawn": 2, "move": 3, "walk": 4, "drive": 5, "subscribe": 6}

    def ok(**result: Any) -> list[Any]:
        return [1, None, None, result]

    def news(method: str, **keys: Any) -> list[Any]:
        return [2, method, [keys | {"sub": 1}]]

    for step in VECTORS["steps"]:
        answer = [1, None, step.get("error"), step.get("result")]
        if step["method"] in numbers or "error" in step:
            yield pack(numbers.get(step["method"], 0), answer)
        if step["method"] in ("move", "drive"):
            yield pack(0x40 + (8 if step["method"] == "move" else 9), 10, answer)
        for each in step["notifications"]:
            yield pack(6, ok(sub=1), news(each["method"], **each["params"]), 7, ok())
    moved = [1, None, {"code": "moved", "message": "", "address": "127.0.0.1:1"}, None]
    hello, filler = ok(protocol=1, node="n"), [2, "", [{}]]
    for boot in (1, 2):
        place = ok(node="n", address="unix:two", boot=boot)
        found = [hello, ok(node="n", boot=1)]
        yield pack(8, 0, moved, moved, hello, hello, place, ok(rows=[]), ok(), 0x20, place, ok())
        yield pack(6, ok(sub=1), news("unsubscribed", reason="moved"), *found, ok(sub=2), 8, False)
        yield pack(11, hello, hello, 6, *found, ok(sub=1), 8, False, filler, hello, place, 7, ok())


SEEDS = {
    "obj": each_use(
        chain(files("protocol/vectors/*.obj", "configs/town/[cfhps]*.obj"), kept("obj"))
    ),
    "ogex": chain(files("tests/fixtures/house.ogex", "tests/*/*/*.ogex"), each_use(kept("ogex"))),
    "gltf": chain(files("tests/fixtures/*.gltf"), each_use(map(compact, documents()))),
    "glb": glb(),
    **{
        end: files(f"tests/fixtures/formats/*.{end}") for end in ("stl", "ply", "dae", "dxf", "x3d")
    },
    "png": png(),
    "r16": files("tests/fuzz/files/*.r16"),
    "manifest": chain(files("protocol/vectors/*.json"), kept("manifest")),
    "configuration": chain(files("configs/footing.json"), kept("configuration")),
    "trace": chain(kept("trace"), (seed.decode().encode("utf-16") for seed in kept("trace"))),
    "messages": messages(),
    "admin": admin(),
    "calls": calls(),
    "baked": files("tests/fixtures/[bhkpst]*.footing"),
    "recording": (
        seed + padding
        for seed in files("tests/fixtures/**/*.recording")
        for padding in (b"", b"\0")
    ),
    "entries": entries(),
    "state": state(),
    "export": export(),
    "log": log(),
    "client": client(),
}


def dictionary(target: Target) -> str:
    code = "".join(path.read_text(encoding="utf-8") for path in target.files())
    words = set(re.findall(r'(?<!#include )"([\w/.$<>-]{1,31})"', code, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, target in TARGETS.items():
        (folder / name).mkdir(parents=True)
        (folder / f"{name}.dict").write_text(dictionary(target))
        for kind in target.kinds.split():
            line = kind.encode() + b"\n"
            for number, seed in enumerate(dict.fromkeys(SEEDS.get(kind) or kept(kind))):
                (folder / name / f"{kind}-{number}").write_bytes(line + seed)


main(Path(sys.argv[1]))
