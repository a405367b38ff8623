"""What there is to export: the view layer's objects and instances, with modifiers applied."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import bpy
from mathutils import Matrix

from . import geometry, tags
from .problems import ExportError

# The end of an instance's path.
NO_INDEX = 2**31 - 1


@dataclass(eq=False)
class Item:
    source: bpy.types.Object
    instancer: bpy.types.Object | None
    path: tuple[int, ...]  # with the instancer, it tells one copy of a collection from another
    matrix: Matrix
    drawing: geometry.Drawing
    materials: list[bpy.types.Material | None]
    tags: tags.Tags
    members: list["Item"] = field(default_factory=list)  # of its compound shape

    @property
    def part(self) -> str:
        return tags.keyword(self.tags, "part")


def _layers(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.LayerCollection]:
    for child in layer.children:
        yield child
        yield from _layers(child)


@contextmanager
def _revealed(context: bpy.types.Context) -> Iterator[None]:
    """Blender doesn't evaluate what is hidden, nor every modifier in edit mode."""
    with ExitStack() as undo:
        if context.object and context.object.mode == "EDIT":
            bpy.ops.object.mode_set(mode="OBJECT")
            undo.callback(bpy.ops.object.mode_set, mode="EDIT")
        undo.callback(context.view_layer.update)
        layers = _layers(context.view_layer.layer_collection)
        for thing in [*bpy.data.objects, *bpy.data.collections, *layers]:
            if thing.hide_viewport:
                thing.hide_viewport = False
                undo.callback(setattr, thing, "hide_viewport", True)
        context.view_layer.update()
        for obj in [obj for obj in context.view_layer.objects if obj.hide_get()]:
            obj.hide_set(False)
            undo.callback(obj.hide_set, True)
        yield


def _cutters(context: bpy.types.Context) -> set[bpy.types.Object]:
    """Operands of Boolean modifiers that aren't shown as solid things themselves."""
    operands = set()
    for obj in bpy.data.objects:
        for modifier in obj.modifiers:
            if modifier.type == "BOOLEAN" and modifier.operand_type == "OBJECT":
                operands.add(modifier.object)
            elif modifier.type == "BOOLEAN" and modifier.collection:
                operands.update(modifier.collection.all_objects)
    hidden = set(context.scene.objects) - set(context.visible_objects)
    hidden |= {obj for obj in bpy.data.objects if obj.hide_render or obj.hide_viewport}
    return {
        obj
        for obj in operands - {None}
        if (obj.footing.part, obj.footing.physics) == ("LEVEL", "AUTO")
        and (obj in hidden or obj.display_type in ("WIRE", "BOUNDS"))
    }


def _is_pattern(obj: bpy.types.Object) -> bool:
    """Whether its parent copies it to each vertex or face. Then only the copies are real."""
    return bool(obj.parent and obj.parent.instance_type in ("VERTS", "FACES"))


def _item(instance: bpy.types.DepsgraphObjectInstance, read: dict[int, geometry.Drawing]) -> Item:
    obj = instance.object
    source, instancer = obj.original, instance.parent.original if instance.is_instance else None
    if not math.isfinite(sum(map(sum, instance.matrix_world))):
        raise ExportError(f'"{source.name}" has a transform that is not a finite number')
    drawing = geometry.Drawing()
    # A curve or a text comes a second time, as an instance that is a mesh.
    if obj.type == "MESH" and instance.show_self:
        key = obj.data.as_pointer()
        if key not in read:
            read[key] = geometry.read(obj.data, source.name)
        drawing = read[key]
    path = instance.persistent_id[1:] if instancer else ()
    # Blender 3.4 crashes when asked for an evaluated empty's slots.
    slots = obj.material_slots if drawing.faces else ()
    return Item(
        source,
        instancer,
        tuple(index for index in path if index != NO_INDEX),
        instance.matrix_world.copy(),
        drawing,
        [slot.material and slot.material.original for slot in slots],
        (tags.of_object(instancer) if instancer else {}) | tags.of_object(source),
    )


def gather(context: bpy.types.Context, selected_only: bool) -> list[Item]:
    """In order of name, so that the same scene gives the same file."""
    selected = set(context.selected_objects)
    left_out = _cutters(context) | {obj for obj in bpy.data.objects if obj.footing.part == "IGNORE"}
    read: dict[int, geometry.Drawing] = {}
    found = []
    with _revealed(context):
        for instance in context.evaluated_depsgraph_get().object_instances:
            placed = (instance.parent if instance.is_instance else instance.object).original
            is_wanted = (placed in selected or not selected_only) and not _is_pattern(placed)
            if is_wanted and placed not in left_out and instance.object.original not in left_out:
                found.append(_item(instance, read))
    return sorted(found, key=lambda item: ((item.instancer or item.source).name, item.source.name))
