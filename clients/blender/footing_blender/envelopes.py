"""New envelopes: wire meshes that are moved and resized as any object is."""

from collections.abc import Callable

import bmesh
import bpy
from mathutils import Matrix

from .settings import metres_per_unit

# A multiple of four, so that a round mesh's bounds are its radius.
SEGMENTS = 24
MAKERS: dict[str, Callable[[bmesh.types.BMesh], object]] = {
    "BOX": lambda mesh: bmesh.ops.create_cube(mesh, size=1),
    "CYLINDER": lambda mesh: bmesh.ops.create_cone(
        mesh, cap_ends=True, segments=SEGMENTS, radius1=0.5, radius2=0.5, depth=1
    ),
    "SPHERE": lambda mesh: bmesh.ops.create_uvsphere(
        mesh, u_segments=SEGMENTS, v_segments=SEGMENTS // 2, radius=0.5
    ),
}


def add(context: bpy.types.Context, shape: str) -> bpy.types.Object:
    """It is a metre across and stands on the 3D cursor, so resizing keeps it on the ground."""
    built = bmesh.new()
    MAKERS[shape](built)
    built.transform(
        Matrix.Scale(1 / metres_per_unit(context.scene), 4) @ Matrix.Translation((0, 0, 0.5))
    )
    mesh = bpy.data.meshes.new(f"{shape.title()} Envelope")
    built.to_mesh(mesh)
    built.free()
    obj = bpy.data.objects.new(mesh.name, mesh)
    obj.location = context.scene.cursor.location
    obj.display_type = "WIRE"
    obj.hide_render = obj.show_in_front = True
    obj.footing.part = "ENVELOPE"
    obj.footing.envelope = shape
    context.collection.objects.link(obj)
    return obj
