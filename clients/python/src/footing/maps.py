"""The types of the protocol's maps, which are plain dicts. Arrays arrive as tuples."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Vector: TypeAlias = Sequence[float]
"""What a call takes for [x, y, z], or for a rotation's [x, y, z, w]."""
Vec3: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]
Ray: TypeAlias = tuple[Vector, Vector] | tuple[Vector, Vector, int]
"""From, to, and optionally an id to ignore."""

Blocks: TypeAlias = Literal["move", "sight", "both"]
RayKind: TypeAlias = Literal["sight", "move"]
ElevatorMode: TypeAlias = Literal["loop", "call"]
Crush: TypeAlias = Literal["stop", "reverse", "continue"]


class Empty(TypedDict):
    pass


class Identified(TypedDict):
    id: int


class Page(TypedDict):
    more: bool


class Hello(TypedDict):
    protocol: int
    version: str
    worlds: tuple[str, ...]
    boot: int
    clock: Literal["realtime", "manual"]
    tick_hz: float


class Bounds(TypedDict):
    min: Vec3
    max: Vec3


class WorldInfo(TypedDict):
    name: str
    tick: int
    time_ms: float
    bodies: int
    objects: int
    buildings: int
    vehicles: int
    subscriptions: int
    triangles: int
    bounds: Bounds | None
    up: Vec3
    gravity: float
    slope_limit: float
    observe: bool


class WorldList(TypedDict):
    worlds: tuple[WorldInfo, ...]


class Stepped(TypedDict):
    tick: int


class Settings(TypedDict, total=False):
    """A body's settings, as calls take them."""

    radius: float
    height: float
    step: float
    speed: float
    jump_speed: float
    tolerance: float
    fall_speed: float
    fall_factor: float
    fly: bool
    observe: bool
    bank_ms: float
    group: int
    mask: int
    mass: float
    claims_hit_bodies: bool


class Placed(Identified):
    position: Vec3
    parent: int
    local: Vec3 | None


class Body(Placed, Settings):
    """It holds every setting."""

    velocity: Vec3
    state: Literal["ground", "air", "walkway"]
    surface: int
    room: str | None
    user: str | None
    site: int
    walkway: str | None
    ceiling: float | None
    epoch: int
    seq: int
    violation: float


class BodyPage(Page):
    bodies: tuple[Body, ...]


class Neighbour(Identified):
    position: Vec3
    distance: float


class Neighbours(Page):
    bodies: tuple[Neighbour, ...]


class Posed(Placed):
    rotation: Quat
    yaw: float


class Stoppable(TypedDict):
    blocked: bool
    other: int
    normal: Vec3 | None


class Turn(TypedDict, total=False):
    """Give one or the other."""

    yaw: float
    rotation: Vector


class Sizes(TypedDict, total=False):
    radius: float
    height: float
    half_extents: Vector
    scale: float | Vector


class Shape(Sizes, Turn, total=False):
    type: Literal["cylinder", "capsule", "sphere", "box", "hull"]
    offset: Vector


class Properties(TypedDict, total=False):
    group: int
    mask: int
    solid: bool
    blocks: Blocks
    sensor: bool
    mass: float
    turns: bool


class ObjectKeys(Turn, Properties, total=False):
    shapes: Sequence[Shape]
    model: str
    parent: int


class ObjectChanges(ObjectKeys, Sizes, total=False):
    position: Vector
    shape: int


class ObjectGoal(Identified):
    position: Vector


class NewObject(ObjectGoal, ObjectKeys):
    pass


class ObjectChange(Identified, ObjectChanges):
    pass


class _Nature(Properties, total=False):
    shapes: tuple[Shape, ...]
    velocity: Vec3


class Object(Posed, _Nature):
    """Only the kind "object" has a velocity and every property."""

    kind: Literal["object", "body", "level"]
    name: str | None
    type: str | None


class ObjectMoved(Posed, Stoppable):
    pass


class ObjectPage(Page):
    objects: tuple[Object, ...]


class Building(Posed):
    model: str
    zone: str | None
    fixed: bool


class BuildingPage(Page):
    buildings: tuple[Building, ...]


class Zone(TypedDict):
    name: str
    surface: int
    outline: tuple[tuple[float, float], ...]


class ZoneList(TypedDict):
    zones: tuple[Zone, ...]


class Vehicle(Posed):
    velocity: Vec3
    model: str
    group: int
    mask: int


class VehicleMoved(Vehicle, Stoppable):
    pass


class VehicleWithRiders(Vehicle):
    riders: tuple[int, ...]


class VehiclePage(Page):
    vehicles: tuple[Vehicle, ...]


class Stop(TypedDict):
    height: float
    called: bool


class Elevator(Posed):
    owner: int
    name: str
    state: Literal["docked", "moving", "held"]
    stop: int
    height: float
    stops: tuple[Stop, ...]
    mode: ElevatorMode
    speed: float
    wait: float
    crush: Crush


class ElevatorPage(Page):
    elevators: tuple[Elevator, ...]


class Hit(TypedDict):
    hit: bool
    position: Vec3 | None
    normal: Vec3 | None
    distance: float | None
    id: int
    surface: int


class Hits(TypedDict):
    hits: tuple[Hit, ...]


class Ground(Hit):
    height: float | None
    walkable: bool


class FreePlace(TypedDict):
    found: bool
    position: Vec3 | None
    distance: float | None
    surface: int
    site: int


class _EventDetails(TypedDict, total=False):
    other: int
    speed: float
    stop: int
    surface: int
    room: str | None
    user: str | None
    walkway: str | None
    rule: str
    verdict: int
    seq: int
    excess: float
    claimed: Vec3
    violation: float
    observed: bool


class Event(Identified, _EventDetails):
    """Its `type` tells which other keys it has. Later daemons may add types."""

    type: str
    position: Vec3
    number: int
