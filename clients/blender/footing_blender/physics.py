"""An item's PhysicsMaterial, from the panel or from Blender's Rigid Body settings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from . import ddl, tags
from .geometry import Geometry
from .items import Item
from .problems import ExportError

SIZED = {"BOX", "SPHERE", "CYLINDER", "CONE", "CAPSULE"}
REFERRING = {"MESH": "TriangleMeshShape", "CONVEX_HULL": "ConvexHullShape"}

Refer = Callable[[Geometry], str]


@dataclass(frozen=True)
class Body:
    type: str
    shape: str
    mass: float
    margin: float


def _is_set(obj: bpy.types.Object) -> bool:
    return obj.footing.physics != "AUTO" or obj.rigid_body is not None


def _body(item: Item) -> Body:
    obj = item.source
    own, rigid = obj.footing, obj.rigid_body
    kind, shape, mass, margin = own.physics, own.shape, own.mass, own.margin
    if kind == "AUTO" and rigid:
        kind = "RIGID_BODY" if rigid.type == "ACTIVE" and not rigid.kinematic else "STATIC"
        shape, mass = rigid.collision_shape, rigid.mass
        margin = rigid.collision_margin if rigid.use_margin else 0
    elif kind == "AUTO":
        kind, shape, mass, margin = "STATIC", "MESH", 1, 0
    if obj.type == "EMPTY" and obj.instance_type == "COLLECTION" and _is_set(obj):
        shape = "COMPOUND"
    elif obj.type == "EMPTY" and shape in REFERRING:
        shape = "SPHERE" if obj.empty_display_type == "SPHERE" else "BOX"
    elif item.part == "envelope":
        fitted = tags.keyword(item.tags, "shape").upper()
        shape = fitted if fitted in SIZED else "BOX"
    return Body(kind, shape, mass, margin)


def _has_extent(item: Item) -> bool:
    return bool(item.drawing.faces) or (item.source.type == "EMPTY" and _is_set(item.source))


def _join_compounds(items: list[Item]) -> list[Item]:
    """Hands each item to the outermost compound above it, and gives those that stay free."""
    compounds = {
        (item.source, item.instancer, item.path): item
        for item in items
        if _body(item).shape == "COMPOUND" and item.instancer != item.source
    }
    free = []
    for item in items:
        owner = None
        for obj, place in (
            (item.source, (item.instancer, item.path)),
            (item.instancer, (None, ())),
        ):
            while obj:
                owner = compounds.get((obj, *place), owner)
                obj = obj.parent
        if owner is item or (owner is None and _has_extent(item)):
            free.append(item)
        elif owner and _has_extent(item):
            body = _body(item)
            if body.shape != "COMPOUND" and body.type != "NO_COLLISION":
                owner.members.append(item)
    return free


def frame_of(matrix: Matrix) -> Matrix:
    """Its turn and move alone. Z keeps its direction even in a mirror, as a cone's tip must."""
    x, y, z = matrix.to_3x3().col
    z = (z if z.length else x.cross(y)).normalized()
    y = z.cross(x).normalized()
    turn = Matrix((y.cross(z), y, z)).transposed() if y.length else Matrix.Identity(3)
    return Matrix.Translation(matrix.translation) @ turn.to_4x4()


def _fit(item: Item) -> tuple[Vector, Vector]:
    """The centre and half extents of its scaled bounds, in its frame."""
    scale = frame_of(item.matrix).to_3x3().transposed() @ item.matrix.to_3x3()
    if item.drawing.faces:
        low, high = item.drawing.faces.transformed(scale).bounds()
        return (low + high) / 2, (high - low) / 2
    return Vector(), Vector(axis.length for axis in scale.col) * item.source.empty_display_size


def _shape(item: Item, owner: Item, refer: Refer) -> tuple[Matrix | None, str]:
    """The shape, and its offset in the owner's frame if it has one."""
    body, faces = _body(item), item.drawing.faces
    margin = ddl.extension("PM/margin", ddl.number(body.margin))
    if faces and body.shape in REFERRING:
        if item is not owner:
            # The owner's scale applies to every mesh in its compound.
            if not owner.matrix.determinant():
                raise ExportError(f'"{owner.source.name}" is a compound, and has a scale of 0')
            faces = faces.transformed(owner.matrix.inverted() @ item.matrix)
        return None, ddl.extension(REFERRING[body.shape], refer(faces), margin)
    centre, half = _fit(item)
    if item.part == "envelope" and body.shape == "CYLINDER":
        half.x = half.y = max(half.xy)
    size = ddl.number(max(half)) if body.shape == "SPHERE" else ddl.array("float", 3, [half])
    shape = ddl.extension(f"{body.shape.title()}Shape", size, margin)
    if item is owner:
        is_centred = centre.length <= half.length * 1e-6
        return None if is_centred else Matrix.Translation(centre), shape
    between = frame_of(owner.matrix).inverted() @ frame_of(item.matrix)
    return between @ Matrix.Translation(centre), shape


def _compound(children: Iterable[tuple[Matrix | None, str]]) -> str:
    return ddl.extension(
        "CompoundShape",
        *(
            ddl.extension("CompoundChild", "" if offset is None else ddl.matrix(offset), shape)
            for offset, shape in children
        ),
    )


def _whole_shape(item: Item, body: Body, refer: Refer) -> str:
    # With no shape Footing takes the node's mesh, and with it each material's `blocks`.
    if body.type == "NO_COLLISION" or (body.shape == "MESH" and not body.margin):
        return ""
    if body.shape == "COMPOUND" and not item.members:
        raise ExportError(f'"{item.source.name}" takes its shape from its children, but has none')
    if body.shape == "COMPOUND":
        shape = _compound(_shape(member, item, refer) for member in item.members)
    else:
        offset, shape = _shape(item, item, refer)
        shape = shape if offset is None else _compound([(offset, shape)])
    return ddl.extension("PM/shape", shape)


def _bits(flags: Iterable[bool]) -> str:
    return f"unsigned_int16 {{{sum(flag << bit for bit, flag in enumerate(flags)):#06x}}}"


def material(item: Item, refer: Refer) -> str:
    body, own = _body(item), item.source.footing
    return ddl.extension(
        "PhysicsMaterial",
        ddl.extension("PM/type", ddl.string(body.type)),
        ddl.extension("PM/mass", ddl.number(body.mass)),
        ddl.extension("PM/collision_group", _bits(own.group)),
        ddl.extension("PM/collision_mask", _bits(own.mask)),
        _whole_shape(item, body, refer),
    )


def _needs_material(item: Item) -> bool:
    own = item.source.footing
    return _is_set(item.source) or item.part == "envelope" or not (own.group[0] and all(own.mask))


def carriers(items: list[Item]) -> set[Item]:
    """Those that get a PhysicsMaterial: all or none, since beside one that has it, a node without
    is not solid."""
    free = _join_compounds(items)
    return set(free) if any(map(_needs_material, free)) else set()
