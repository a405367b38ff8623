"""Prints the processor time and peak memory of baking a level, at two sizes and in three formats.

Usage: measure.py FOOTING
"""

import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path

SIZES = (500_000, 5_000_000)


def corners(cells: int) -> Iterator[tuple[float, float, float]]:
    """Hills with a vertex every metre, some too steep to walk."""
    for z in range(cells + 1):
        for x in range(cells + 1):
            yield x, 12 * math.sin(x / 11) * math.cos(z / 17), z


def faces(cells: int) -> Iterator[tuple[int, int, int]]:
    for z in range(cells):
        for first in range(z * (cells + 1), z * (cells + 1) + cells):
            below = first + cells + 1
            yield first, below, first + 1
            yield first + 1, below, below + 1


def write_obj(path: Path, cells: int) -> None:
    with path.open("w") as file:
        file.writelines(f"v {x} {y:.4f} {z}\n" for x, y, z in corners(cells))
        file.writelines(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces(cells))


def write_glb(path: Path, cells: int) -> None:
    points = array("f", (number for corner in corners(cells) for number in corner)).tobytes()
    indices = array("I", (number for face in faces(cells) for number in face)).tobytes()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points) // 12},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": len(indices) // 4},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(points)},
            {"buffer": 0, "byteOffset": len(points), "byteLength": len(indices)},
        ],
        "buffers": [{"byteLength": len(points) + len(indices)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    size = len(points) + len(indices)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON"))
        file.writelines([text, struct.pack("<I4s", size, b"BIN"), points, indices])


def measure(*command: str | Path) -> str:
    """The figures take in the child that reads the file; the memory is that of the larger."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"{command} failed")
    return f"{usage.ru_utime + usage.ru_stime:6.1f} s {usage.ru_maxrss >> 10:6} MiB"


def main(footing: str, folder: Path) -> None:
    obj, glb, packed, baked = (folder / name for name in ("a.obj", "a.glb", "cc.glb", "a.footing"))
    for triangles in SIZES:
        cells = round(math.sqrt(triangles / 2))
        write_obj(obj, cells)
        write_glb(glb, cells)
        subprocess.run(["gltfpack", "-i", str(glb), "-o", str(packed), "-cc"], check=True)
        print(f"{2 * cells * cells:,} triangles")
        for path in (obj, packed, glb):
            print(f"  bake {path.name:12}", measure(footing, "bake", path, "-o", baked), flush=True)
        print(f"  open {baked.name:12}", measure(footing, "inspect", baked), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
