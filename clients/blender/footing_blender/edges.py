"""Marks on edges. They live in a mesh attribute, which Blender saves, undoes and carries through
edits and modifiers."""

import bmesh
import bpy

ATTRIBUTE = "footing_edge"
# What the attribute holds for each mark. .blend files store these numbers.
NUMBERS = {"NONE": 0, "WALL": 1, "DOOR": 2, "OPEN": 3}
NAMES = {number: name for name, number in NUMBERS.items() if number}

Edge = tuple[int, ...]


def mark_selected(mesh: bpy.types.Mesh, mark: str) -> int:
    """For a mesh in edit mode. Gives how many edges were selected."""
    edited = bmesh.from_edit_mesh(mesh)
    if not any(edge.select for edge in edited.edges):
        return 0
    layer = edited.edges.layers.int.get(ATTRIBUTE) or edited.edges.layers.int.new(ATTRIBUTE)
    selected = [edge for edge in edited.edges if edge.select]
    for edge in selected:
        edge[layer] = NUMBERS[mark]
    bmesh.update_edit_mesh(mesh)
    return len(selected)


def marked(mesh: bpy.types.Mesh) -> dict[str, list[Edge]]:
    """The vertices of each mark's edges, for a mesh that is not in edit mode."""
    attribute = mesh.attributes.get(ATTRIBUTE)
    found: dict[str, list[Edge]] = {}
    if attribute and attribute.domain == "EDGE" and attribute.data_type == "INT":
        for edge, mark in zip(mesh.edges, attribute.data):
            if mark.value in NAMES:
                found.setdefault(NAMES[mark.value], []).append(tuple(edge.vertices))
    return found


def marked_ends(obj: bpy.types.Object) -> dict[str, list[tuple[float, ...]]]:
    """Where each mark's edges begin and end in the object's own space, in any mode."""
    if not obj.original.data.is_editmode:
        points = obj.data.vertices
        return {
            mark: [tuple(points[end].co) for edge in found for end in edge]
            for mark, found in marked(obj.data).items()
        }
    edited = bmesh.from_edit_mesh(obj.original.data)
    layer = edited.edges.layers.int.get(ATTRIBUTE)
    ends: dict[str, list[tuple[float, ...]]] = {}
    for edge in edited.edges if layer else ():
        if edge[layer] in NAMES and not edge.hide:
            ends.setdefault(NAMES[edge[layer]], []).extend(tuple(end.co) for end in edge.verts)
    return ends
