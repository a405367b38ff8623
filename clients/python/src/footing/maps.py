"""The types of the protocol's maps, which are plain dicts. Arrays arrive as tuples.

Made from protocol/schema.json by `make generate`. Don't edit it."""
# fmt: off

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Vector: TypeAlias = Sequence[float]
"""What a call takes for [x, y, z], or for a rotation's [x, y, z, w]."""
Vec3: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]

class Empty(TypedDict):
    pass

class Identified(TypedDict):
    id: int

class Paging(TypedDict, total=False):
    after: int
    limit: int

class Page(TypedDict):
    more: bool

class _Refusal(TypedDict, total=False):
    address: str

class Refusal(_Refusal):
    code: str
    message: str

class Failure(TypedDict):
    """An item of a batch that failed."""
    id: int
    error: Refusal

class Layers(TypedDict):
    group: int
    mask: int

class Riding(TypedDict):
    parent: int
    local: Vec3 | None

class Placed(Riding):
    id: int
    position: Vec3

class Posed(Placed):
    rotation: Quat
    yaw: float

class Turn(TypedDict, total=False):
    yaw: float
    rotation: Vector

class Stoppable(TypedDict):
    blocked: bool
    other: int
    normal: Vec3 | None

class _Hello(TypedDict, total=False):
    node: str

class Hello(_Hello):
    protocol: int
    version: str
    worlds: tuple[str, ...]
    boot: int
    clock: Literal["realtime", "manual"]
    tick_hz: float
    saves: bool

class Bounds(TypedDict):
    min: Vec3
    max: Vec3

class _WorldInfo(TypedDict, total=False):
    node: str
    play_bounds: Bounds

class WorldInfo(_WorldInfo):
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
    history_ms: float

class _Location(TypedDict, total=False):
    boot: int

class Location(_Location):
    node: str | None
    address: str | None

class WorldList(TypedDict):
    worlds: tuple[WorldInfo, ...]

class BodyState(TypedDict):
    state: str

class Stepped(TypedDict):
    tick: int

class Settings(TypedDict, total=False):
    engine: Literal["jolt", "rapier", "physx", "unity", "godot", "three", "havok", "quake"] | None
    radius: float
    height: float
    step: float
    tolerance: float
    skin: float
    box: bool
    speed: float
    air_speed: float
    swim_speed: float
    air_jumps: int
    jump_speed: float
    loose_jumps: float
    fall_speed: float
    fall_factor: float
    air_drag: float
    bank_ms: float
    lag_ms: float
    mass: float
    group: int
    mask: int
    claims_hit_bodies: bool
    fly: bool
    observe: bool

Stance: TypeAlias = Literal["ground", "air", "walkway", "swim"]

Walkway: TypeAlias = Literal["stairs", "ladder", "elevator"]

class Place(TypedDict):
    surface: int
    room: str | None
    user: str | None
    walkway: Walkway | None

class _Body(Placed, Place, Settings, total=False):
    goal: Vec3
    target: int

class Body(_Body):
    velocity: Vec3
    state: Stance
    site: int
    ceiling: float | None
    epoch: int
    seq: int
    violation: float

class BodyPage(Page):
    bodies: tuple[Body, ...]

class Sizes(TypedDict, total=False):
    radius: float
    height: float
    half_extents: Vector
    scale: float | Vector

class _Shape(TypedDict, total=False):
    offset: Vector
    yaw: float
    radius: float
    height: float
    half_extents: Vector
    scale: float | Vector
    rotation: Vector

class Shape(_Shape):
    type: Literal["cylinder", "capsule", "sphere", "box", "hull", "mesh"]

Blocks: TypeAlias = Literal["move", "sight", "both"]

class Properties(TypedDict, total=False):
    group: int
    mask: int
    solid: bool
    blocks: Blocks
    sensor: bool
    mass: float
    turns: bool
    carries: bool
    one_way: bool
    medium: Literal["water", "ladder", "none"] | None
    launch: Vector
    flow: Vector
    user: str | None

class ObjectKeys(TypedDict, total=False):
    parent: int
    yaw: float
    group: int
    mask: int
    solid: bool
    blocks: Blocks
    sensor: bool
    mass: float
    turns: bool
    carries: bool
    one_way: bool
    medium: Literal["water", "ladder", "none"] | None
    launch: Vector
    flow: Vector
    user: str | None
    if_free: bool
    transient: bool
    shapes: Sequence[Shape]
    model: str
    rotation: Vector

class NewObject(ObjectKeys):
    id: int
    position: Vector

class ObjectChanges(Turn, Properties, Sizes, total=False):
    position: Vector
    parent: int
    shapes: Sequence[Shape]
    model: str
    shape: int
    if_free: bool

class ObjectChange(ObjectChanges):
    id: int

class ObjectGoal(TypedDict):
    id: int
    position: Vector

class Named(Posed):
    name: str | None
    type: str | None

class _Object(TypedDict, total=False):
    solid: bool
    blocks: Blocks
    sensor: bool
    turns: bool
    carries: bool
    one_way: bool
    medium: Literal["water", "ladder", "none"] | None
    launch: Vec3
    flow: Vec3
    user: str | None
    velocity: Vec3
    model: str | None
    shapes: tuple[Shape, ...]

class Object(_Object):
    id: int
    position: Vec3
    parent: int
    local: Vec3 | None
    rotation: Quat
    yaw: float
    name: str | None
    type: str | None
    group: int
    mask: int
    mass: float
    kind: Literal["object", "body", "level"]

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

Corner: TypeAlias = tuple[float, float]

class Zone(TypedDict):
    name: str
    surface: int
    outline: tuple[Corner, ...]

class ZoneList(TypedDict):
    zones: tuple[Zone, ...]

class DriverSettings(TypedDict):
    medium: Literal["ground", "water", "air"]
    speed: float
    acceleration: float
    turn_rate: float
    bank_ms: float
    lag_ms: float
    observe: bool

class Handling(TypedDict, total=False):
    medium: Literal["ground", "water", "air"]
    speed: float
    acceleration: float
    turn_rate: float
    bank_ms: float
    lag_ms: float
    observe: bool

class Vehicle(Posed, Layers, DriverSettings):
    velocity: Vec3
    model: str
    epoch: int
    seq: int
    violation: float

class VehicleMoved(Vehicle, Stoppable):
    pass

class VehicleWithRiders(Vehicle):
    riders: tuple[int, ...]

class VehiclePage(Page):
    vehicles: tuple[Vehicle, ...]

ElevatorMode: TypeAlias = Literal["loop", "call"]

Crush: TypeAlias = Literal["stop", "reverse", "continue"]

class ElevatorSettings(TypedDict):
    mode: ElevatorMode
    speed: float
    wait: float
    crush: Crush

class ElevatorChanges(TypedDict, total=False):
    mode: ElevatorMode
    speed: float
    wait: float
    crush: Crush

class Stop(TypedDict):
    height: float
    called: bool

class Elevator(Posed, ElevatorSettings):
    owner: int
    name: str
    state: Literal["docked", "moving", "held"]
    stop: int
    height: float
    stops: tuple[Stop, ...]

class ElevatorPage(Page):
    elevators: tuple[Elevator, ...]

class Filter(TypedDict, total=False):
    mask: int
    ignore: int | Sequence[int]

class TrialKeys(TypedDict, total=False):
    parent: int
    yaw: float
    mask: int
    ignore: int | Sequence[int]
    shapes: Sequence[Shape]
    model: str
    rotation: Vector

class Trial(TrialKeys):
    position: Vector

class Overlaps(TypedDict):
    level: bool
    ids: tuple[int, ...]

RayKind: TypeAlias = Literal["sight", "move"]

class RayOptions(TypedDict, total=False):
    kind: RayKind
    radius: float
    at_tick: float

Ray: TypeAlias = tuple[Vector, Vector] | tuple[Vector, Vector, int | Sequence[int]]

class Hit(TypedDict):
    hit: bool
    position: Vec3 | None
    normal: Vec3 | None
    distance: float | None
    id: int
    surface: int

class Hits(TypedDict):
    hits: tuple[Hit, ...]

class _Ground(TypedDict, total=False):
    underside: bool

class Ground(_Ground):
    hit: bool
    position: Vec3 | None
    normal: Vec3 | None
    distance: float | None
    id: int
    surface: int
    height: float | None
    walkable: bool

class FreePlace(TypedDict):
    found: bool
    position: Vec3 | None
    distance: float | None
    surface: int
    site: int

class FoundPath(TypedDict):
    found: bool
    points: tuple[Vec3, ...]
    length: float | None

class Neighbour(TypedDict):
    id: int
    position: Vec3
    distance: float

class Neighbours(Page):
    bodies: tuple[Neighbour, ...]

class Correction(TypedDict):
    rule: Literal["wall", "floor", "envelope", "time", "speed", "fall", "height", "air_time",
        "impulse", "acceleration", "turn", "medium"]
    verdict: int
    seq: int
    excess: float
    claimed: Vec3
    surface: int
    other: int
    violation: float
    observed: bool

class _Event(TypedDict, total=False):
    speed: float
    other: int
    surface: int
    room: str | None
    user: str | None
    walkway: Walkway | None
    stop: int
    rule: Literal["wall", "floor", "envelope", "time", "speed", "fall", "height", "air_time",
        "impulse", "acceleration", "turn", "medium"]
    verdict: int
    seq: int
    excess: float
    claimed: Vec3
    violation: float
    observed: bool

class Event(_Event):
    """Its `type` tells which other keys it has. A later daemon may send more types."""
    id: int
    position: Vec3
    number: int
    type: str
