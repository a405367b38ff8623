"""Draws marked edges in the viewport."""

from typing import Any

import bpy
import gpu
from bpy.app import handlers

from . import edges

COLOURS = {"WALL": (1, 0.1, 0.1, 1), "DOOR": (0.1, 1, 0.2, 1), "OPEN": (0.1, 0.6, 1, 1)}
WIDTH_PIXELS = 5
CHANGES = ("depsgraph_update_post", "frame_change_post", "load_post", "undo_post", "redo_post")

# By object, so that turning the view reads no mesh.
_batches: dict[str, dict[str, gpu.types.GPUBatch]] = {}
_handles: list[object] = []


@handlers.persistent
def _forget(*_: Any) -> None:
    _batches.clear()


def _batch(ends: list[tuple[float, ...]]) -> gpu.types.GPUBatch:
    layout = gpu.types.GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    points = gpu.types.GPUVertBuf(layout, len(ends))
    points.attr_fill("pos", ends)
    return gpu.types.GPUBatch(type="LINES", buf=points)


def _batches_of(obj: bpy.types.Object) -> dict[str, gpu.types.GPUBatch]:
    if obj.name_full not in _batches:
        found = edges.marked_ends(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        _batches[obj.name_full] = {mark: _batch(ends) for mark, ends in found.items()}
    return _batches[obj.name_full]


def _draw() -> None:
    context = bpy.context
    if not (context.scene.footing.show_edges and context.space_data.overlay.show_overlays):
        return
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", WIDTH_PIXELS * context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    for obj in context.visible_objects:
        for mark, batch in _batches_of(obj).items() if obj.type == "MESH" else ():
            with gpu.matrix.push_pop():
                gpu.matrix.multiply_matrix(obj.matrix_world)
                shader.uniform_float("color", COLOURS[mark])
                batch.draw(shader)
    gpu.state.blend_set("NONE")


def attach() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))
    for change in CHANGES:
        getattr(handlers, change).append(_forget)


def detach() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    for change in CHANGES:
        getattr(handlers, change).remove(_forget)
    _forget()
