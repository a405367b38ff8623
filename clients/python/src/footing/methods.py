"""The one list of a world's methods. `body.spawn` is `body_spawn`, and `world.step` is `step`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import maps
from .maps import Vector
from .request import Request, remote
from .results import Batch, Moved, Row, read_batch, read_moved

if TYPE_CHECKING:
    from typing_extensions import Unpack


class WorldMethods:
    """docs/protocol.md gives each method's meaning. An argument that is None is left out."""

    name: str

    def _request(self, method: str, /, **keys: object) -> Request[Any]:
        return Request(method, world=self.name, **keys)

    @remote
    def call(self, method: str, /, **keys: object) -> Request[dict[str, Any]]:
        """Calls any method in this world."""
        return self._request(method, **keys)

    @remote
    def get(self) -> Request[maps.WorldInfo]:
        return self._request("world.get")

    @remote
    def set(self, *, observe: bool | None = None) -> Request[maps.WorldInfo]:
        return self._request("world.set", observe=observe)

    @remote
    def step(self, ticks: int | None = None) -> Request[maps.Stepped]:
        """Advances the manual clock. Those ticks' updates arrive before the result."""
        return self._request("world.step", ticks=ticks)

    @remote
    def remove(self) -> Request[maps.Empty]:
        """Removes the world, with its bodies, objects and subscriptions."""
        return self._request("world.remove")

    @remote
    def move(self, rows: Iterable[Row]) -> Request[Moved]:
        """Checks claims, each [id, seq, epoch, dt_ms, x, y, z] and optionally a parent."""
        return self._request("move", rows=list(rows)).read_by(read_moved)

    @remote
    def walk(self, rows: Iterable[Row]) -> Request[Moved]:
        """Moves bodies by rows of [id, seq, epoch, dt_ms, vx, vy, vz]."""
        return self._request("walk", rows=list(rows)).read_by(read_moved)

    @remote
    def body_spawn(
        self,
        id: int,
        position: Vector,
        *,
        parent: int | None = None,
        **settings: Unpack[maps.Settings],
    ) -> Request[maps.Body]:
        return self._request("body.spawn", id=id, position=position, parent=parent, **settings)

    @remote
    def body_get(self, id: int) -> Request[maps.Body]:
        return self._request("body.get", id=id)

    @remote
    def body_set(
        self, id: int, *, from_seq: int | None = None, **settings: Unpack[maps.Settings]
    ) -> Request[maps.Body]:
        """Changes settings, now or from the row with that `seq`."""
        return self._request("body.set", id=id, **settings, from_seq=from_seq)

    @remote
    def body_teleport(
        self, id: int, position: Vector, *, parent: int | None = None
    ) -> Request[maps.Body]:
        """Places the body as a spawn does, and raises its epoch."""
        return self._request("body.teleport", id=id, position=position, parent=parent)

    @remote
    def body_impulse(
        self,
        id: int,
        velocity: Vector,
        *,
        from_seq: int | None = None,
        duration_ms: float | None = None,
    ) -> Request[maps.Body]:
        """Allows a push for that long, or else until the body lands."""
        return self._request(
            "body.impulse", id=id, velocity=velocity, from_seq=from_seq, duration_ms=duration_ms
        )

    @remote
    def body_remove(self, id: int) -> Request[maps.Empty]:
        return self._request("body.remove", id=id)

    @remote
    def body_list(
        self, *, after: int | None = None, limit: int | None = None
    ) -> Request[maps.BodyPage]:
        return self._request("body.list", after=after, limit=limit)

    @remote
    def body_near(
        self,
        position: Vector,
        radius: float,
        *,
        mask: int | None = None,
        ignore: int | None = None,
        limit: int | None = None,
    ) -> Request[maps.Neighbours]:
        """The bodies whose feet are in that sphere, nearest first."""
        return self._request(
            "body.near", position=position, radius=radius, mask=mask, ignore=ignore, limit=limit
        )

    @remote
    def raycast(
        self,
        from_: Vector,
        to: Vector,
        *,
        kind: maps.RayKind | None = None,
        mask: int | None = None,
        ignore: int | None = None,
    ) -> Request[maps.Hit]:
        return self._request(
            "raycast", **{"from": from_}, to=to, kind=kind, mask=mask, ignore=ignore
        )

    @remote
    def raycast_many(
        self,
        rays: Iterable[maps.Ray],
        *,
        kind: maps.RayKind | None = None,
        mask: int | None = None,
        ignore: int | None = None,
    ) -> Request[maps.Hits]:
        return self._request("raycast", rays=list(rays), kind=kind, mask=mask, ignore=ignore)

    @remote
    def ground(self, position: Vector) -> Request[maps.Ground]:
        """The first hit on the level straight down."""
        return self._request("ground", position=position)

    @remote
    def nearest_free(
        self,
        position: Vector,
        *,
        within: float | None = None,
        reachable: bool | None = None,
        ignore: int | None = None,
        **settings: Unpack[maps.Settings],
    ) -> Request[maps.FreePlace]:
        """The nearest place where a body with those settings can be spawned."""
        return self._request(
            "nearest_free",
            position=position,
            within=within,
            reachable=reachable,
            ignore=ignore,
            **settings,
        )

    @remote
    def object_add(
        self, id: int, position: Vector, **keys: Unpack[maps.ObjectKeys]
    ) -> Request[maps.Object]:
        """Needs `shapes` or a `model`."""
        return self._request("object.add", id=id, position=position, **keys)

    @remote
    def object_add_many(self, objects: Iterable[maps.NewObject]) -> Request[Batch[maps.Object]]:
        return self._request("object.add", objects=list(objects)).read_by(read_batch)

    @remote
    def object_get(self, id: int) -> Request[maps.Object]:
        return self._request("object.get", id=id)

    @remote
    def object_get_many(self, ids: Iterable[int]) -> Request[Batch[maps.Object]]:
        return self._request("object.get", ids=list(ids)).read_by(read_batch)

    @remote
    def object_set(self, id: int, **changes: Unpack[maps.ObjectChanges]) -> Request[maps.Object]:
        """Changes the object without a sweep."""
        return self._request("object.set", id=id, **changes)

    @remote
    def object_set_many(self, objects: Iterable[maps.ObjectChange]) -> Request[Batch[maps.Object]]:
        return self._request("object.set", objects=list(objects)).read_by(read_batch)

    @remote
    def object_move(self, id: int, position: Vector) -> Request[maps.ObjectMoved]:
        """Sweeps the object there, or until something stops it."""
        return self._request("object.move", id=id, position=position)

    @remote
    def object_move_many(
        self, objects: Iterable[maps.ObjectGoal]
    ) -> Request[Batch[maps.ObjectMoved]]:
        return self._request("object.move", objects=list(objects)).read_by(read_batch)

    @remote
    def object_remove(self, id: int) -> Request[maps.Identified]:
        return self._request("object.remove", id=id)

    @remote
    def object_remove_many(self, ids: Iterable[int]) -> Request[Batch[maps.Identified]]:
        return self._request("object.remove", ids=list(ids)).read_by(read_batch)

    @remote
    def object_list(
        self, *, name: str | None = None, after: int | None = None, limit: int | None = None
    ) -> Request[maps.ObjectPage]:
        return self._request("object.list", name=name, after=after, limit=limit)

    @remote
    def building_place(
        self, id: int, model: str, position: Vector, **turn: Unpack[maps.Turn]
    ) -> Request[maps.Building]:
        return self._request("building.place", id=id, model=model, position=position, **turn)

    @remote
    def building_get(self, id: int) -> Request[maps.Building]:
        return self._request("building.get", id=id)

    @remote
    def building_remove(self, id: int) -> Request[maps.Identified]:
        return self._request("building.remove", id=id)

    @remote
    def building_list(
        self, *, after: int | None = None, limit: int | None = None
    ) -> Request[maps.BuildingPage]:
        return self._request("building.list", after=after, limit=limit)

    @remote
    def zone_list(self) -> Request[maps.ZoneList]:
        return self._request("zone.list")

    @remote
    def vehicle_add(
        self,
        id: int,
        model: str,
        position: Vector,
        *,
        group: int | None = None,
        mask: int | None = None,
        **turn: Unpack[maps.Turn],
    ) -> Request[maps.Vehicle]:
        return self._request(
            "vehicle.add", id=id, model=model, position=position, **turn, group=group, mask=mask
        )

    @remote
    def vehicle_move(
        self, id: int, position: Vector | None = None, **turn: Unpack[maps.Turn]
    ) -> Request[maps.VehicleMoved]:
        """Sweeps the vehicle to that pose, or until something stops it."""
        return self._request("vehicle.move", id=id, position=position, **turn)

    @remote
    def vehicle_teleport(
        self, id: int, position: Vector | None = None, **turn: Unpack[maps.Turn]
    ) -> Request[maps.Vehicle]:
        return self._request("vehicle.teleport", id=id, position=position, **turn)

    @remote
    def vehicle_get(self, id: int) -> Request[maps.VehicleWithRiders]:
        return self._request("vehicle.get", id=id)

    @remote
    def vehicle_remove(self, id: int) -> Request[maps.Identified]:
        return self._request("vehicle.remove", id=id)

    @remote
    def vehicle_list(
        self, *, after: int | None = None, limit: int | None = None
    ) -> Request[maps.VehiclePage]:
        return self._request("vehicle.list", after=after, limit=limit)

    @remote
    def elevator_list(
        self,
        *,
        owner: int | None = None,
        name: str | None = None,
        after: int | None = None,
        limit: int | None = None,
    ) -> Request[maps.ElevatorPage]:
        return self._request("elevator.list", owner=owner, name=name, after=after, limit=limit)

    @remote
    def elevator_get(self, id: int) -> Request[maps.Elevator]:
        return self._request("elevator.get", id=id)

    @remote
    def elevator_call(self, id: int, stop: int) -> Request[maps.Elevator]:
        """Asks for a stop, counted from 0 at the lowest."""
        return self._request("elevator.call", id=id, stop=stop)

    @remote
    def elevator_set(
        self,
        id: int,
        *,
        mode: maps.ElevatorMode | None = None,
        speed: float | None = None,
        wait: float | None = None,
        crush: maps.Crush | None = None,
    ) -> Request[maps.Elevator]:
        return self._request("elevator.set", id=id, mode=mode, speed=speed, wait=wait, crush=crush)
