"""Turns items into an OpenGEX document. Every node is at the top, with its world transform."""

from collections.abc import Iterator

import bpy

from . import ddl, physics, tags
from .geometry import Geometry
from .items import Item
from .problems import ExportError


def _label(name: str, given: tags.Tags) -> list[str]:
    return [ddl.structure("Name", ddl.string(name))] + [
        ddl.extension("Property", f"{ddl.string(key)} {ddl.string(value)}")
        for key, value in sorted(given.items())
    ]


def _geometry_object(number: int, geometry: Geometry) -> str:
    mesh = ddl.structure(
        f'Mesh (primitive = "{geometry.primitive}")',
        ddl.structure('VertexArray (attrib = "position")', ddl.array("float", 3, geometry.points)),
        *(
            ddl.structure(
                f"IndexArray (material = {slot})", ddl.array("unsigned_int32", len(part[0]), part)
            )
            for slot, part in sorted(geometry.parts.items())
        ),
    )
    return ddl.structure(f"GeometryObject $geometry{number}", mesh)


def _transforms(item: Item) -> list[str]:
    """The scale stands apart, since a PhysicsMaterial's sizes have it in them already."""
    frame = physics.frame_of(item.matrix)
    scale = frame.to_3x3().transposed() @ item.matrix.to_3x3()
    return [
        ddl.structure("Transform", ddl.matrix(frame)),
        ddl.structure("Transform (object = true)", ddl.matrix(scale.to_4x4())),
    ]


class Document:
    def __init__(self, items: list[Item], metres: float) -> None:
        self._geometries: dict[Geometry, int] = {}
        self._materials: dict[bpy.types.Material, int] = {}
        self._carriers = physics.carriers(items)
        self._metres = metres
        self._nodes = [node for item in items for node in self._nodes_of(item)]
        if not self._nodes:
            raise ExportError("there is no mesh to export")

    def structures(self) -> Iterator[str]:
        yield ddl.structure('Metric (key = "distance")', ddl.number(self._metres))
        yield ddl.structure('Metric (key = "up")', ddl.string("z"))
        yield from self._nodes
        for material, number in self._materials.items():
            label = _label(material.name, tags.of_material(material))
            yield ddl.structure(f"Material $material{number}", *label)
        for geometry, number in self._geometries.items():
            yield _geometry_object(number, geometry)

    def _refer(self, geometry: Geometry) -> str:
        return f"ref {{$geometry{self._geometries.setdefault(geometry, len(self._geometries))}}}"

    def _material_refs(self, item: Item, faces: Geometry) -> Iterator[str]:
        for slot, material in enumerate(item.materials):
            if material and slot in faces.parts:
                number = self._materials.setdefault(material, len(self._materials))
                yield ddl.structure(f"MaterialRef (index = {slot})", f"ref {{$material{number}}}")

    def _drawn(self, geometry: Geometry, *content: str) -> str:
        reference = ddl.structure("ObjectRef", self._refer(geometry))
        return ddl.structure("GeometryNode", *content, reference)

    def _nodes_of(self, item: Item) -> Iterator[str]:
        label, place, drawing = _label(item.source.name, item.tags), _transforms(item), item.drawing
        body = physics.material(item, self._refer) if item in self._carriers else ""
        if drawing.faces:
            materials = self._material_refs(item, drawing.faces)
            yield self._drawn(drawing.faces, *label, *place, *materials, body)
        elif body:
            yield ddl.structure("Node", *label, *place, body)
        # A mesh has one kind of primitive, so lines need nodes of their own.
        if drawing.loose and ("edge" in item.tags or item.part == "exterior"):
            yield self._drawn(drawing.loose, *label, *place)
        for mark, lines in sorted(drawing.marks.items()):
            yield self._drawn(
                lines, *_label(f"{mark.title()} edges", {"edge": mark.lower()}), *place
            )
