"""An export from start to end: the file, and warnings of what won't work as it was drawn."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy

from . import items, opengex, tags
from .settings import metres_per_unit

ROUND_AXES = {"sphere": 3, "cylinder": 2}
# How much a round envelope's sides may differ before it is called oval.
OVAL = 1.01
FLOOR_KEYS = {"room", "ceiling", "user", "walkway"}


def _is_oval(item: items.Item) -> bool:
    axes = ROUND_AXES.get(tags.keyword(item.tags, "shape"))
    if not (axes and item.drawing.faces):
        return False
    low, high = item.drawing.faces.bounds()
    sides = [(high[i] - low[i]) * item.matrix.col[i].xyz.length for i in range(axes)]
    return bool(max(sides) > min(sides) * OVAL)


def _looks_like_a_floor(item: items.Item) -> bool:
    used = item.drawing.faces.parts if item.drawing.faces else ()
    return bool(item.drawing.marks) or any(
        FLOOR_KEYS & tags.of_material(material).keys()
        for slot, material in enumerate(item.materials)
        if material and slot in used
    )


def _warnings(found: list[items.Item]) -> Iterator[str]:
    for item in found:
        name = item.source.name
        if item.part == "envelope" and _is_oval(item):
            yield f'"{name}" is oval, and an envelope is round: its widest side counts'
        if not item.part and item.drawing.faces and _looks_like_a_floor(item):
            yield f'"{name}" has rooms or marked edges, but its part is not Interior'


def _replace(path: Path, structures: Iterable[str]) -> None:
    """The old file stays whole until the new one is."""
    with tempfile.TemporaryDirectory(prefix=".footing-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(f"{structure}\n" for structure in structures)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def save(context: bpy.types.Context, path: str, selected_only: bool) -> list[str]:
    """Gives the warnings. Raises ExportError or OSError."""
    found = items.gather(context, selected_only)
    warnings = list(dict.fromkeys(_warnings(found)))
    document = opengex.Document(found, metres_per_unit(context.scene))
    _replace(Path(path).resolve(), document.structures())
    return warnings
