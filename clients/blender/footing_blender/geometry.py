"""A copy of what an evaluated mesh holds, which outlives Blender's own."""

import math
from dataclasses import dataclass, field

import bmesh
import bpy
from mathutils import Matrix, Vector

from . import edges
from .problems import ExportError

# A triangle with less than this share of its face's area has none, but for rounding.
SLIVER = 1e-5

Point = tuple[float, ...]
Indices = tuple[int, ...]


@dataclass(eq=False)
class Geometry:
    """Triangles or lines. The nodes that share one are instances."""

    points: list[Point]
    parts: dict[int, list[Indices]]  # by material slot; none is empty
    primitive: str = "triangles"

    def bounds(self) -> tuple[Vector, Vector]:
        axes = list(zip(*self.points))
        return Vector(map(min, axes)), Vector(map(max, axes))

    def transformed(self, matrix: Matrix) -> "Geometry":
        points = [tuple(matrix @ Vector(point)) for point in self.points]
        return Geometry(points, self.parts, self.primitive)


@dataclass
class Drawing:
    faces: Geometry | None = None
    loose: Geometry | None = None  # the edges that no face has
    marks: dict[str, Geometry] = field(default_factory=dict)


def _of(points: list[Point], parts: dict[int, list[Indices]], primitive: str) -> Geometry:
    """Keeps only the points in use, so that a stray vertex doesn't stretch a fitted shape."""
    places: dict[int, int] = {}
    renumbered = {
        slot: [tuple(places.setdefault(index, len(places)) for index in one) for one in part]
        for slot, part in parts.items()
    }
    return Geometry([points[index] for index in places], renumbered, primitive)


def _recut(mesh: bpy.types.Mesh, faces: set[int]) -> list[tuple[int, Indices]]:
    copy = bmesh.new()
    copy.from_mesh(mesh)
    chosen = [face for face in copy.faces if face.index in faces]
    cut = bmesh.ops.triangulate(copy, faces=chosen, quad_method="BEAUTY", ngon_method="BEAUTY")
    triangles = [(one.material_index, tuple(v.index for v in one.verts)) for one in cut["faces"]]
    copy.free()
    return triangles


def _triangles(mesh: bpy.types.Mesh) -> list[tuple[int, Indices]]:
    """Each one's slot and corners, as Blender draws them. Where a face has corners in a row, as
    beside a door, Blender may leave a triangle with no area, so that face is cut again."""
    mesh.calc_loop_triangles()
    least = [face.area * SLIVER if face.loop_total > 3 else -1 for face in mesh.polygons]
    bad = {one.polygon_index for one in mesh.loop_triangles if one.area < least[one.polygon_index]}
    return [
        (one.material_index, tuple(one.vertices))
        for one in mesh.loop_triangles
        if one.polygon_index not in bad
    ] + (_recut(mesh, bad) if bad else [])


def read(mesh: bpy.types.Mesh, owner: str) -> Drawing:
    points = [tuple(vertex.co) for vertex in mesh.vertices]
    if not math.isfinite(sum(map(sum, points))):
        raise ExportError(f'"{owner}" has a vertex that is not a finite number')
    parts: dict[int, list[Indices]] = {}
    last_slot = max(len(mesh.materials) - 1, 0)
    for slot, corners in _triangles(mesh):
        parts.setdefault(min(slot, last_slot), []).append(corners)
    in_faces = {loop.edge_index for loop in mesh.loops}
    loose = [tuple(edge.vertices) for edge in mesh.edges if edge.index not in in_faces]
    return Drawing(
        _of(points, parts, "triangles") if parts else None,
        _of(points, {0: loose}, "lines") if loose else None,
        {mark: _of(points, {0: found}, "lines") for mark, found in edges.marked(mesh).items()},
    )
