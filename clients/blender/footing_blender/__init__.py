"""Footing's add-on for Blender: floors, rooms, edges, envelopes and physics, saved as OpenGEX."""

import bpy

from . import operators, overlay, panels, settings

# Blender before 4.2 reads this, and later ones read blender_manifest.toml.
bl_info = {
    "name": "Footing",
    "description": "Author collision for Footing and export it as OpenGEX",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Footing",
    "category": "Import-Export",
}

CLASSES = settings.CLASSES + operators.CLASSES + panels.CLASSES
PARTS = (settings, panels, overlay)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    for part in PARTS:
        part.attach()


def unregister() -> None:
    for part in reversed(PARTS):
        part.detach()
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
