"""What the panel's buttons do. Scripts call these by their ids."""

import colorsys

import bmesh
import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from . import edges, envelopes, export, settings
from .problems import ExportError

MARKS = [
    ("WALL", "Wall", "Nobody crosses these edges"),
    ("DOOR", "Door", "These outer edges lead outside"),
    ("OPEN", "Open", "Bodies may drop from these outer edges"),
    ("NONE", "Clear", "Outer edges are walls, and inner ones are not"),
]
# The golden ratio's turn of the colour wheel, which keeps successive rooms apart.
HUE_STEP = 0.382
UNDOABLE = {"REGISTER", "UNDO"}


class Edit(bpy.types.Operator):
    bl_options = UNDOABLE


class MeshEdit(Edit):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Edit a mesh first")
        return bool(context.mode == "EDIT_MESH")


class SetPart(Edit):
    """Give all selected objects this part"""

    bl_idname = "footing.set_part"
    bl_label = "Set Part of Selected"

    part: EnumProperty(name="Part", items=settings.PARTS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.selected_editable_objects)

    def execute(self, context: bpy.types.Context) -> set[str]:
        for obj in context.selected_editable_objects:
            obj.footing.part = self.part
        return {"FINISHED"}


class MarkEdges(MeshEdit):
    """Mark the selected edges"""

    bl_idname = "footing.mark_edges"
    bl_label = "Mark Edges"

    mark: EnumProperty(name="Mark", items=MARKS)

    def execute(self, context: bpy.types.Context) -> set[str]:
        edited = context.objects_in_mode_unique_data
        if not sum(edges.mark_selected(obj.data, self.mark) for obj in edited):
            self.report({"WARNING"}, "No edge is selected")
            return {"CANCELLED"}
        return {"FINISHED"}


class AddRoom(MeshEdit):
    """Give the selected faces a new material that makes them a room"""

    bl_idname = "footing.add_room"
    bl_label = "New Room from Faces"

    room: StringProperty(name="Room", default="room")
    ceiling: FloatProperty(name="Ceiling (m)", default=2.5, min=0, max=settings.MAX_TAG_NUMBER)

    def execute(self, context: bpy.types.Context) -> set[str]:
        edited = [obj for obj in context.objects_in_mode_unique_data if obj.data.total_face_sel]
        if not edited:
            self.report({"WARNING"}, "No face is selected")
            return {"CANCELLED"}
        # Not named for the room, whose brackets Footing would read as tags.
        material = bpy.data.materials.new("Room")
        hue = len(bpy.data.materials) * HUE_STEP % 1
        material.diffuse_color = (*colorsys.hsv_to_rgb(hue, 0.5, 0.8), 1)
        material.footing.room, material.footing.ceiling = self.room, self.ceiling
        for obj in edited:
            _assign(obj, material)
        return {"FINISHED"}


def _assign(obj: bpy.types.Object, material: bpy.types.Material) -> None:
    mesh = obj.data
    # The first slot is that of every face that was never given one.
    if not mesh.materials and mesh.total_face_sel < len(bmesh.from_edit_mesh(mesh).faces):
        mesh.materials.append(None)
    mesh.materials.append(material)
    obj.active_material_index = len(mesh.materials) - 1
    for face in bmesh.from_edit_mesh(mesh).faces:
        if face.select:
            face.material_index = obj.active_material_index
    bmesh.update_edit_mesh(mesh)


class AddEnvelope(Edit):
    """Add an envelope at the 3D cursor. Move, turn and scale it as any object"""

    bl_idname = "footing.add_envelope"
    bl_label = "Add Envelope"

    shape: EnumProperty(name="Shape", items=settings.ENVELOPES)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Go to Object Mode first")
        return bool(context.mode == "OBJECT")

    def execute(self, context: bpy.types.Context) -> set[str]:
        for obj in context.selected_objects:
            obj.select_set(False)
        obj = envelopes.add(context, self.shape)
        obj.select_set(True)
        context.view_layer.objects.active = obj
        return {"FINISHED"}


class Export(bpy.types.Operator, ExportHelper):
    """Save the scene's collision for Footing"""

    bl_idname = "export_scene.footing"
    bl_label = "Export OpenGEX"
    filename_ext = ".ogex"

    filter_glob: StringProperty(default="*.ogex", options={"HIDDEN"})
    use_selection: BoolProperty(name="Selected Only", description="Leave other objects out")

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = bpy.path.abspath(self.filepath)
        try:
            warnings = export.save(context, path, self.use_selection)
        except (ExportError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            self.report({"ERROR"}, f"{path} was not written: {reason}")
            return {"CANCELLED"}
        self.report({"INFO"}, f"Exported {path}")
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


CLASSES: tuple[type, ...] = (SetPart, MarkEdges, AddRoom, AddEnvelope, Export)
