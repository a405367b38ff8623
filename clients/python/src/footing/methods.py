"""A world's methods. `body.spawn` is `body_spawn`, and `world.step` is `step`.

Made from protocol/schema.json by `make generate`. Don't edit it."""
# fmt: off

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import maps
from .maps import Vector
from .request import Request, remote
from .results import Batch, Moved, Row, read_batch, read_moved

if TYPE_CHECKING:
    from typing_extensions import Unpack


class WorldMethods:
    """An argument that is None is left out."""

    name: str

    def _request(self, method: str, /, **keys: object) -> Request[Any]:
        return Request(method, world=self.name, **keys)

    @remote
    def call(self, method: str, /, **keys: object) -> Request[dict[str, Any]]:
        """Calls any method in this world."""
        return self._request(method, **keys)

    @remote
    def move(self, rows: Iterable[Row]) -> Request[Moved]:
        """Checks where players claim to be."""
        return self._request("move", rows=list(rows)).read_by(read_moved)

    @remote
    def walk(self, rows: Iterable[Row]) -> Request[Moved]:
        """Moves bodies at a velocity. On the ground, its up component is a jump."""
        return self._request("walk", rows=list(rows)).read_by(read_moved)

    @remote
    def drive(self, rows: Iterable[Row]) -> Request[Moved]:
        """Checks where drivers claim that their vehicles are."""
        return self._request("drive", rows=list(rows)).read_by(read_moved)

    @remote
    def raycast(self, from_: Vector, to: Vector, *, kind: maps.RayKind | None = None,
            radius: float | None = None, at_tick: float | None = None, mask: int | None = None,
            ignore: int | Sequence[int] | None = None) -> Request[maps.Hit]:
        """Finds the first hit on the way."""
        return self._request("raycast", **{"from": from_}, to=to, kind=kind, radius=radius,
            at_tick=at_tick, mask=mask, ignore=ignore)

    @remote
    def raycast_many(self, rays: Iterable[maps.Ray], *, kind: maps.RayKind | None = None,
            radius: float | None = None, at_tick: float | None = None, mask: int | None = None,
            ignore: int | Sequence[int] | None = None) -> Request[maps.Hits]:
        """Finds the first hit on the way."""
        return self._request("raycast", rays=list(rays), kind=kind, radius=radius, at_tick=at_tick,
            mask=mask, ignore=ignore)

    @remote
    def ground(self, position: Vector, *, mask: int | None = None,
            ignore: int | Sequence[int] | None = None) -> Request[maps.Ground]:
        """Finds the first hit straight down, on anything solid but a body."""
        return self._request("ground", position=position, mask=mask, ignore=ignore)

    @remote
    def nearest_free(self, position: Vector, *, within: float | None = None,
            reachable: bool | None = None, ignore: int | Sequence[int] | None = None,
            **keys: Unpack[maps.Settings]) -> Request[maps.FreePlace]:
        """Finds the nearest place where a body with those settings can be spawned."""
        return self._request("nearest_free", position=position, within=within, reachable=reachable,
            ignore=ignore, **keys)

    @remote
    def path(self, from_: Vector, to: Vector, *, parent: int | None = None,
            **keys: Unpack[maps.Settings]) -> Request[maps.FoundPath]:
        """Finds a way that a body with those settings can walk. With `parent`, all its places are
        local to that."""
        return self._request("path", **{"from": from_}, to=to, parent=parent, **keys)

    @remote
    def overlap(self, position: Vector, **keys: Unpack[maps.TrialKeys]) -> Request[maps.Overlaps]:
        """Tells what is in the way of `shapes` or a `model` at that pose. To touch is not to
        overlap."""
        return self._request("overlap", position=position, **keys)

    @remote
    def body_near(self, position: Vector, radius: float, *, mask: int | None = None,
            ignore: int | Sequence[int] | None = None,
            limit: int | None = None) -> Request[maps.Neighbours]:
        """Lists the bodies whose feet are in that sphere, nearest first."""
        return self._request("body.near", position=position, radius=radius, mask=mask,
            ignore=ignore, limit=limit)

    @remote
    def remove(self) -> Request[maps.Empty]:
        """Removes the world, with its bodies, objects and subscriptions. Worlds made from it
        stay."""
        return self._request("world.remove")

    @remote
    def step(self, ticks: int | None = None) -> Request[maps.Stepped]:
        """Advances the `manual` clock, by one tick unless `ticks` is given. Those ticks'
        notifications come before the response."""
        return self._request("world.step", ticks=ticks)

    @remote
    def get(self) -> Request[maps.WorldInfo]:
        """Describes the world."""
        return self._request("world.get")

    @remote
    def set(self, *, observe: bool | None = None,
            history_ms: float | None = None) -> Request[maps.WorldInfo]:
        """Sets `observe` for all its bodies, or `history_ms`."""
        return self._request("world.set", observe=observe, history_ms=history_ms)

    @remote
    def locate(self) -> Request[maps.Location]:
        """Says which node of a cluster serves the world. Any node answers."""
        return self._request("world.locate")

    @remote
    def body_spawn(self, id: int, position: Vector, *, parent: int | None = None,
            transient: bool | None = None, **keys: Unpack[maps.Settings]) -> Request[maps.Body]:
        """Adds a body. Within `step` of a floor it stands on it, and higher up it falls. A place
        inside something solid is `blocked`."""
        return self._request("body.spawn", id=id, position=position, parent=parent,
            transient=transient, **keys)

    @remote
    def body_get(self, id: int) -> Request[maps.Body]:
        """Describes a body."""
        return self._request("body.get", id=id)

    @remote
    def body_set(self, id: int, *, from_seq: int | None = None,
            anchor: Literal["feet", "head"] | None = None,
            **keys: Unpack[maps.Settings]) -> Request[maps.Body]:
        """Changes settings, now or from the row whose `seq` is `from_seq`."""
        return self._request("body.set", id=id, **keys, from_seq=from_seq, anchor=anchor)

    @remote
    def body_teleport(self, id: int, position: Vector, *,
            parent: int | None = None) -> Request[maps.Body]:
        """Places the body as a spawn does, and raises its `epoch`."""
        return self._request("body.teleport", id=id, position=position, parent=parent)

    @remote
    def body_impulse(self, id: int, velocity: Vector, *, from_seq: int | None = None,
            duration_ms: float | None = None, enforce: bool | None = None) -> Request[maps.Body]:
        """Gives the body a push."""
        return self._request("body.impulse", id=id, velocity=velocity, from_seq=from_seq,
            duration_ms=duration_ms, enforce=enforce)

    @remote
    def body_follow(self, id: int, position: Vector | None = None, *, parent: int | None = None,
            target: int | None = None) -> Request[maps.Body]:
        """Has the ticks walk it to a `position`, or after a `target`, and send `reached` or
        `no_path`. With neither, it stops."""
        return self._request("body.follow", id=id, position=position, parent=parent, target=target)

    @remote
    def body_remove(self, id: int) -> Request[maps.Empty]:
        """Removes a body."""
        return self._request("body.remove", id=id)

    @remote
    def body_export(self, id: int) -> Request[maps.BodyState]:
        """Gives the body's settings, movement, epoch and score, for another world. The body
        stays."""
        return self._request("body.export", id=id)

    @remote
    def body_import(self, state: str, *, id: int | None = None, position: Vector | None = None,
            transient: bool | None = None) -> Request[maps.Body]:
        """Adds a body that any daemon exported, with its own id and place unless others are given.
        At another place its `epoch` is raised."""
        return self._request("body.import", state=state, id=id, position=position,
            transient=transient)

    @remote
    def body_list(self, *, after: int | None = None,
            limit: int | None = None) -> Request[maps.BodyPage]:
        """Gives a page of bodies."""
        return self._request("body.list", after=after, limit=limit)

    @remote
    def object_add(self, id: int, position: Vector,
            **keys: Unpack[maps.ObjectKeys]) -> Request[maps.Object]:
        """Adds an object, made of `shapes` or of a `model`."""
        return self._request("object.add", id=id, position=position, **keys)

    @remote
    def object_add_many(self, objects: Iterable[maps.NewObject]) -> Request[Batch[maps.Object]]:
        """Adds an object, made of `shapes` or of a `model`."""
        return self._request("object.add", objects=list(objects)).read_by(read_batch)

    @remote
    def object_get(self, id: int) -> Request[maps.Object]:
        """Describes an object."""
        return self._request("object.get", id=id)

    @remote
    def object_get_many(self, ids: Iterable[int]) -> Request[Batch[maps.Object]]:
        """Describes an object."""
        return self._request("object.get", ids=list(ids)).read_by(read_batch)

    @remote
    def object_set(self, id: int, **keys: Unpack[maps.ObjectChanges]) -> Request[maps.Object]:
        """Changes what the call gives, without a sweep. `parent` needs `position`."""
        return self._request("object.set", id=id, **keys)

    @remote
    def object_set_many(self, objects: Iterable[maps.ObjectChange]) -> Request[Batch[maps.Object]]:
        """Changes what the call gives, without a sweep. `parent` needs `position`."""
        return self._request("object.set", objects=list(objects)).read_by(read_batch)

    @remote
    def object_move(self, id: int, position: Vector) -> Request[maps.ObjectMoved]:
        """Sweeps the object there, or until something stops it."""
        return self._request("object.move", id=id, position=position)

    @remote
    def object_move_many(self,
            objects: Iterable[maps.ObjectGoal]) -> Request[Batch[maps.ObjectMoved]]:
        """Sweeps the object there, or until something stops it."""
        return self._request("object.move", objects=list(objects)).read_by(read_batch)

    @remote
    def object_remove(self, id: int) -> Request[maps.Identified]:
        """Removes an object."""
        return self._request("object.remove", id=id)

    @remote
    def object_remove_many(self, ids: Iterable[int]) -> Request[Batch[maps.Identified]]:
        """Removes an object."""
        return self._request("object.remove", ids=list(ids)).read_by(read_batch)

    @remote
    def object_list(self, *, name: str | None = None, after: int | None = None,
            limit: int | None = None) -> Request[maps.ObjectPage]:
        """Gives a page of objects, or of those with that `name`. A page also ends once it holds
        100,000 shapes."""
        return self._request("object.list", name=name, after=after, limit=limit)

    @remote
    def building_place(self, id: int, model: str, position: Vector,
            **keys: Unpack[maps.Turn]) -> Request[maps.Building]:
        """Places a building within a zone."""
        return self._request("building.place", id=id, model=model, position=position, **keys)

    @remote
    def building_get(self, id: int) -> Request[maps.Building]:
        """Describes a building."""
        return self._request("building.get", id=id)

    @remote
    def building_remove(self, id: int) -> Request[maps.Identified]:
        """Removes a building, also a fixed one."""
        return self._request("building.remove", id=id)

    @remote
    def building_list(self, *, after: int | None = None,
            limit: int | None = None) -> Request[maps.BuildingPage]:
        """Gives a page of buildings."""
        return self._request("building.list", after=after, limit=limit)

    @remote
    def zone_list(self) -> Request[maps.ZoneList]:
        """Lists the zones, in which buildings may be placed."""
        return self._request("zone.list")

    @remote
    def vehicle_add(self, id: int, model: str, position: Vector, *, group: int | None = None,
            mask: int | None = None, transient: bool | None = None,
            **keys: Unpack[maps.Turn]) -> Request[maps.Vehicle]:
        """Adds a vehicle."""
        return self._request("vehicle.add", id=id, model=model, position=position, **keys,
            group=group, mask=mask, transient=transient)

    @remote
    def vehicle_move(self, id: int, position: Vector | None = None,
            **keys: Unpack[maps.Turn]) -> Request[maps.VehicleMoved]:
        """Sweeps the vehicle to that pose, or until something stops it."""
        return self._request("vehicle.move", id=id, position=position, **keys)

    @remote
    def vehicle_set(self, id: int, *, velocity: Vector | None = None,
            **keys: Unpack[maps.Handling]) -> Request[maps.Vehicle]:
        """Sets the limits of its driver, or a `velocity` that the game has just given it."""
        return self._request("vehicle.set", id=id, **keys, velocity=velocity)

    @remote
    def vehicle_teleport(self, id: int, position: Vector | None = None,
            **keys: Unpack[maps.Turn]) -> Request[maps.Vehicle]:
        """Puts the vehicle there. Nothing stops it, and it gains no velocity. If it has a driver,
        its `epoch` rises."""
        return self._request("vehicle.teleport", id=id, position=position, **keys)

    @remote
    def vehicle_get(self, id: int) -> Request[maps.VehicleWithRiders]:
        """Describes a vehicle, with the ids of its riders."""
        return self._request("vehicle.get", id=id)

    @remote
    def vehicle_remove(self, id: int) -> Request[maps.Identified]:
        """Removes a vehicle."""
        return self._request("vehicle.remove", id=id)

    @remote
    def vehicle_list(self, *, after: int | None = None,
            limit: int | None = None) -> Request[maps.VehiclePage]:
        """Gives a page of vehicles."""
        return self._request("vehicle.list", after=after, limit=limit)

    @remote
    def elevator_list(self, *, owner: int | None = None, name: str | None = None,
            after: int | None = None, limit: int | None = None) -> Request[maps.ElevatorPage]:
        """Gives a page of elevators, or of those with that `owner` or `name`."""
        return self._request("elevator.list", owner=owner, name=name, after=after, limit=limit)

    @remote
    def elevator_get(self, id: int) -> Request[maps.Elevator]:
        """Describes an elevator."""
        return self._request("elevator.get", id=id)

    @remote
    def elevator_call(self, id: int, stop: int) -> Request[maps.Elevator]:
        """Asks for a stop, counted from 0 at the lowest."""
        return self._request("elevator.call", id=id, stop=stop)

    @remote
    def elevator_set(self, id: int, *, mode: maps.ElevatorMode | None = None,
            speed: float | None = None, wait: float | None = None,
            crush: maps.Crush | None = None) -> Request[maps.Elevator]:
        """Changes how it runs."""
        return self._request("elevator.set", id=id, mode=mode, speed=speed, wait=wait, crush=crush)
