"""The Footing tab of the viewport's sidebar, and the entries in Blender's menus."""

import bpy

from . import operators, settings

WALKWAY_FIELDS = {
    "NONE": (),
    "STAIRS": ("speed",),
    "LADDER": ("speed",),
    "ELEVATOR": ("speed", "stops", "wait", "mode", "crush"),
}


def _fields(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup, *names: str) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(group, name)


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Footing"


class ObjectPanel(Sidebar):
    bl_idname = "FOOTING_PT_object"
    bl_label = "Object"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator(operators.Export.bl_idname, icon="EXPORT")
        if context.object:
            own = context.object.footing
            _fields(layout, own, "part", *(["envelope"] if own.part == "ENVELOPE" else []))
        if len(context.selected_objects) > 1:
            layout.operator_menu_enum(operators.SetPart.bl_idname, "part")
        layout.label(text="Add an envelope:")
        row = layout.row(align=True)
        for shape, label, *_ in settings.ENVELOPES:
            row.operator(operators.AddEnvelope.bl_idname, text=label).shape = shape


class EdgePanel(Sidebar):
    bl_idname = "FOOTING_PT_edges"
    bl_label = "Edges"

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        for mark, label, _ in operators.MARKS:
            row.operator(operators.MarkEdges.bl_idname, text=label).mark = mark
        self.layout.prop(context.scene.footing, "show_edges")


class RoomList(bpy.types.UIList):
    """An object's materials, each with its room."""

    bl_idname = "FOOTING_UL_rooms"

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: bpy.types.Object,
        item: bpy.types.MaterialSlot,
        icon: int,
        active_data: bpy.types.Object,
        active_property: str,
    ) -> None:
        material = item.material
        layout.label(text=material.name if material else "No material", translate=False)
        layout.label(text=material.footing.room if material else "", translate=False)


class MaterialPanel(Sidebar):
    bl_idname = "FOOTING_PT_material"
    bl_label = "Material"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and hasattr(context.object.data, "materials"))

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.object
        layout.operator(operators.AddRoom.bl_idname, icon="ADD")
        layout.template_list(
            RoomList.bl_idname, "", obj, "material_slots", obj, "active_material_index", rows=2
        )
        if obj.mode == "EDIT":
            row = layout.row(align=True)
            row.operator("object.material_slot_assign", text="Assign")
            row.operator("object.material_slot_select", text="Select")
        if obj.active_material:
            own = obj.active_material.footing
            walkway = WALKWAY_FIELDS[own.walkway]
            _fields(layout, own, "room", "ceiling", "user", "blocks", "walkway", *walkway)


class PhysicsPanel(Sidebar):
    bl_idname = "FOOTING_PT_physics"
    bl_label = "Physics"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and context.object.footing.part != "IGNORE")

    def draw(self, context: bpy.types.Context) -> None:
        own = context.object.footing
        _fields(self.layout, own, "physics")
        if own.physics == "NO_COLLISION":
            return
        if own.physics != "AUTO":
            shape = () if own.part == "ENVELOPE" else ("shape", "margin")
            _fields(self.layout, own, "mass", *shape)
        self.layout.prop(own, "group")
        self.layout.prop(own, "mask")


class MovesPanel(Sidebar):
    bl_idname = "FOOTING_PT_moves"
    bl_label = "Moves"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and context.object.footing.part != "IGNORE")

    def draw(self, context: bpy.types.Context) -> None:
        own = context.object.footing
        _fields(self.layout, own, "medium", "launch", "flow", "one_way", "carries")


def _export_entry(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator(operators.Export.bl_idname, text="OpenGEX for Footing (.ogex)")


def _add_entry(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator_menu_enum(
        operators.AddEnvelope.bl_idname, "shape", text="Footing Envelope", icon="MESH_CYLINDER"
    )


CLASSES: tuple[type, ...] = (
    RoomList,
    ObjectPanel,
    EdgePanel,
    MaterialPanel,
    PhysicsPanel,
    MovesPanel,
)


def attach() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_export_entry)
    bpy.types.VIEW3D_MT_add.append(_add_entry)


def detach() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_entry)
    bpy.types.VIEW3D_MT_add.remove(_add_entry)
