"""Footing's tags, from the panel's settings, custom properties and brackets in names."""

import re
from collections.abc import Iterable

import bpy

from .problems import ExportError
from .settings import MAX_TAG_NUMBER

Tags = dict[str, str]

KEYS = {"part", "shape", "blocks", "edge", "room", "ceiling", "user", "walkway", "speed"}
KEYS |= {"stops", "wait", "mode", "crush", "launch", "flow", "medium", "one_way", "carries"}


def _of_name(name: str) -> Tags:
    tags = {}
    for inside, closing in re.findall(r"\[([^\[\]]*)(\]|$)", name):
        for key, value in re.findall(r"([^,=]*)=([^,]*)", inside):
            key = key.strip().lower()
            if key in KEYS and not closing:
                raise ExportError(f'the tag "{key}" in the name "{name}" has no closing bracket')
            if key in KEYS:
                tags[key] = value.strip()
    return tags


def _text(value: object) -> str | None:
    """None for a custom property that can't be a tag."""
    if isinstance(value, str):
        return value
    if isinstance(value, (int, float)):
        return f"{value:.7g}"
    numbers = value.to_list() if hasattr(value, "to_list") else []
    return _vector(numbers) if len(numbers) == 3 else None


def _vector(numbers: Iterable[float]) -> str:
    return "/".join(f"{number:.7g}" for number in numbers)


def _written(block: bpy.types.ID) -> Tags:
    tags = {
        key.strip().lower(): text
        for key, value in block.items()
        if key.strip().lower() in KEYS and (text := _text(value)) is not None
    }
    return tags | _of_name(block.name)


def _behaviour(own: bpy.types.PropertyGroup) -> Tags:
    panel = {
        key: _vector(getattr(own, key)) for key in ("launch", "flow") if any(getattr(own, key))
    }
    if own.medium != "NONE":
        panel["medium"] = own.medium.lower()
    if own.one_way:
        panel["one_way"] = "true"
    if not own.carries:
        panel["carries"] = "false"
    return panel


def _with_panel(block: bpy.types.ID, panel: Tags) -> Tags:
    # Footing lets a name win, and the name must stay, since a prop's id comes from it.
    for key, value in _of_name(block.name).items():
        if panel.get(key, value).lower() != value.lower():
            raise ExportError(
                f'"{block.name}" has {key}={panel[key]} in the panel; take "{key}" out of its name'
            )
    return _written(block) | panel


def of_object(obj: bpy.types.Object) -> Tags:
    """A child inherits what is written on its parent, but not what the panel shows for it."""
    inherited: Tags = {}
    ancestor = obj.parent
    while ancestor:
        inherited = _written(ancestor) | inherited
        ancestor = ancestor.parent
    panel = _behaviour(obj.footing)
    if obj.footing.part != "LEVEL":
        panel["part"] = obj.footing.part.lower()
    if obj.footing.part == "ENVELOPE":
        panel["shape"] = obj.footing.envelope.lower()
    return inherited | _with_panel(obj, panel)


def keyword(tags: Tags, key: str) -> str:
    return tags.get(key, "").strip().lower()


def _stops(material: bpy.types.Material) -> str:
    text = material.footing.stops
    try:
        heights = [float(word) for word in re.findall(r"[^/;\s]+", text)]
    except ValueError:
        heights = []
    if len(heights) < 2 or not all(abs(height) <= MAX_TAG_NUMBER for height in heights):
        raise ExportError(
            f'the stops of material "{material.name}" must be two or more heights in metres, '
            f'as in 0/3/6.5, not "{text}"'
        )
    return "/".join(f"{height:.15g}" for height in heights)


def of_material(material: bpy.types.Material) -> Tags:
    own = material.footing
    panel = {"room": own.room, "user": own.user}
    if own.ceiling:
        panel["ceiling"] = f"{own.ceiling:.7g}"
    if own.blocks != "BOTH":
        panel["blocks"] = own.blocks.lower()
    if own.walkway != "NONE":
        panel["walkway"] = own.walkway.lower()
        panel["speed"] = f"{own.speed:.7g}" if own.speed else ""
    if own.walkway == "ELEVATOR":
        panel |= {"wait": f"{own.wait:.7g}", "mode": own.mode.lower(), "crush": own.crush.lower()}
        panel["stops"] = _stops(material) if own.stops.strip() else ""
    return _with_panel(material, {key: value for key, value in panel.items() if value})
