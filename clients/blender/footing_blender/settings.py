"""What the panel stores on materials, objects and scenes.

A .blend file holds each property by its name and each choice by its place in its list, so names
never change and new choices go at the end.
"""

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)

MAX_TAG_NUMBER = 1e6
MAX_SPEED = 1000
GROUP_BITS = 16

PARTS = [
    ("LEVEL", "Level", "Solid as it is drawn, unless a tag in its name gives it a part"),
    ("INTERIOR", "Interior", "The floors of a building or a vehicle: its collision mesh"),
    ("EXTERIOR", "Exterior", "A building's footprint: a face, a closed run of edges or a shell"),
    ("ENVELOPE", "Envelope", "A simple shape that stands for a model"),
    ("IGNORE", "Ignore", "Not exported"),
]
ENVELOPES = [
    ("BOX", "Box", "A box round the mesh", "MESH_CUBE", 0),
    ("CYLINDER", "Cylinder", "A cylinder along the object's Z axis", "MESH_CYLINDER", 1),
    ("SPHERE", "Sphere", "A sphere round the mesh", "MESH_UVSPHERE", 2),
]
WALKWAYS = [
    ("NONE", "None", "An ordinary floor"),
    ("STAIRS", "Stairs", "A floor at any slope short of upright"),
    ("LADDER", "Ladder", "An upright face that is climbed"),
    ("ELEVATOR", "Elevator", "A floor that runs up and down"),
]
BLOCKS = [
    ("BOTH", "Everything", "Stops bodies and sight"),
    ("MOVE", "Movement", "Stops bodies, as a fence or a window does"),
    ("SIGHT", "Sight", "Stops only sight, as a curtain does"),
]
MEDIA = [
    ("NONE", "None", "It is solid"),
    ("WATER", "Water", "A body swims in it"),
    ("LADDER", "Ladder", "A body that touches it climbs"),
]
MODES = [
    ("LOOP", "Loop", "Visits every stop, up and then down"),
    ("CALL", "Call", "Stays until it is called"),
]
CRUSHES = [
    ("STOP", "Stop", "Waits until the body has gone"),
    ("REVERSE", "Reverse", "Goes back to the stop that it came from"),
    ("CONTINUE", "Continue", "Goes on through the body"),
]
PHYSICS = [
    ("AUTO", "Automatic", "As the object's Rigid Body settings say, and static without any"),
    ("STATIC", "Static", "Solid, and never moves"),
    ("DYNAMIC", "Dynamic", "Falls and is pushed, without turning"),
    ("RIGID_BODY", "Rigid Body", "Falls, is pushed, and turns about the up axis"),
    ("SOFT_BODY", "Soft Body", "A hull that is pushed, and that the game may resize"),
    ("OCCLUDER", "Occluder", "Stops only sight"),
    ("SENSOR", "Sensor", "Blocks nothing, and reports who enters and leaves"),
    ("NAVMESH", "Navigation Mesh", "Walkable, and walled at its outer edges"),
    ("CHARACTER", "Character", "A body that is spawned with the world"),
    ("NO_COLLISION", "No Collision", "Not solid"),
]
# Named as Blender names a rigid body's shapes.
SHAPES = [
    ("MESH", "Mesh", "Its own triangles, or their hull if it can move"),
    ("CONVEX_HULL", "Convex Hull", "The hull of its vertices"),
    ("BOX", "Box", "A box round it"),
    ("SPHERE", "Sphere", "A sphere as wide as its longest side"),
    ("CYLINDER", "Cylinder", "A cylinder along its Z axis"),
    ("CONE", "Cone", "A cone that points along its Z axis"),
    ("CAPSULE", "Capsule", "A capsule along its Z axis"),
    ("COMPOUND", "Children", "The shapes of its children, as one body"),
]


class FootingMaterial(bpy.types.PropertyGroup):
    room: StringProperty(name="Room", description="The name of the room that these faces are")
    ceiling: FloatProperty(
        name="Ceiling (m)",
        description="Head room above these faces, in metres; 0 for no ceiling",
        min=0,
        max=MAX_TAG_NUMBER,
        soft_max=10,
    )
    user: StringProperty(name="User Data", description="Any text, which the game gets back")
    blocks: EnumProperty(name="Blocks", items=BLOCKS)
    walkway: EnumProperty(name="Walkway", items=WALKWAYS)
    speed: FloatProperty(
        name="Speed (m/s)",
        description="The speed on this walkway; 0 for Footing's default",
        min=0,
        max=MAX_TAG_NUMBER,
        soft_max=20,
    )
    stops: StringProperty(
        name="Stops (m)",
        description="Heights in metres, as in 0/3/6; empty for the floors that adjoin the shaft",
    )
    wait: FloatProperty(
        name="Wait (s)", description="Seconds at each stop", default=3, min=0, max=MAX_TAG_NUMBER
    )
    mode: EnumProperty(name="Mode", items=MODES)
    crush: EnumProperty(name="On a Crush", items=CRUSHES)


class FootingObject(bpy.types.PropertyGroup):
    part: EnumProperty(name="Part", items=PARTS)
    envelope: EnumProperty(name="Shape", items=ENVELOPES)
    physics: EnumProperty(name="Type", items=PHYSICS)
    shape: EnumProperty(name="Shape", items=SHAPES)
    mass: FloatProperty(name="Mass (kg)", default=1, min=0, soft_max=1000)
    margin: FloatProperty(
        name="Margin", description="How far a mesh or a hull is grown", subtype="DISTANCE", min=0
    )
    group: BoolVectorProperty(
        name="Group",
        description="The collision groups that it is in",
        size=GROUP_BITS,
        subtype="LAYER",
        default=[bit == 0 for bit in range(GROUP_BITS)],
    )
    mask: BoolVectorProperty(
        name="Mask",
        description="The collision groups that it collides with",
        size=GROUP_BITS,
        subtype="LAYER",
        default=[True] * GROUP_BITS,
    )
    medium: EnumProperty(name="Medium", items=MEDIA)
    launch: FloatVectorProperty(
        name="Launch (m/s)",
        description="The velocity that a body gets when it touches this, in the scene's axes",
        subtype="XYZ",
        min=-MAX_SPEED,
        max=MAX_SPEED,
    )
    flow: FloatVectorProperty(
        name="Flow (m/s)",
        description="A velocity that is added for a body on it or in it, in the scene's axes",
        subtype="XYZ",
        min=-MAX_SPEED,
        max=MAX_SPEED,
    )
    one_way: BoolProperty(name="One Way", description="A floor from above, and else nothing")
    carries: BoolProperty(
        name="Carries", description="Its moves take along whoever stands on it", default=True
    )


class FootingScene(bpy.types.PropertyGroup):
    show_edges: BoolProperty(name="Show Marked Edges", default=True)


OWNERS = {
    bpy.types.Material: FootingMaterial,
    bpy.types.Object: FootingObject,
    bpy.types.Scene: FootingScene,
}
CLASSES: tuple[type, ...] = tuple(OWNERS.values())


def attach() -> None:
    for owner, group in OWNERS.items():
        owner.footing = PointerProperty(type=group)


def detach() -> None:
    for owner in OWNERS:
        del owner.footing


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")
