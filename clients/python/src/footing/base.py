"""What the asyncio and the blocking client have in common, apart from a world's methods."""

import os
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from . import maps
from .address import Address
from .gathering import Gathered
from .methods import WorldMethods
from .packing import pack_drive_row, pack_row
from .request import Request, remote
from .results import Back
from .session import Options, Session

Queued = TypeVar("Queued")

DEFAULT_BUFFER = 64


class BaseClient:
    def __init__(
        self,
        address: str | Sequence[str] | None = None,
        *,
        token: str | None = None,
        timeout: float | None = 5,
        heartbeat: float | None = 5,
        reconnect: bool = True,
        backoff: tuple[float, float] = (0.1, 2),
        rows_per_call: int = 100_000,
        restore: Callable[[Back], object] | None = None,
    ) -> None:
        """Times are in seconds. Nothing is opened until `connect` or a `with` block.

        address: HOST:PORT or unix:PATH; else FOOTING_ADDRESS, else 127.0.0.1:7400. For a
            cluster, a list of them, or several with commas.
        token: the daemon's token; else FOOTING_TOKEN.
        timeout: for connecting, and for each call.
        heartbeat: a daemon that is quiet this long is asked, and dropped after as long again.
        backoff: the first and the longest pause before reconnecting.
        rows_per_call: the daemon's limit of that name, at which rows are split.
        restore: runs after each reconnection, before subscriptions are made again.
        """
        self._session = Session(
            Options(
                addresses=Address.several(address),
                token=(os.environ.get("FOOTING_TOKEN") if token is None else token) or None,
                timeout=timeout,
                heartbeat=heartbeat,
                reconnect=reconnect,
                backoff=backoff,
                rows_per_call=rows_per_call,
                restore=partial(self._call_back, restore) if restore else None,
            )
        )

    def _call_back(self, function: Callable[[Back], object], back: Back) -> Awaitable[object]:
        raise NotImplementedError

    @property
    def connected(self) -> bool:
        return self._session.connected

    @remote
    def call(self, method: str, /, **keys: object) -> Request[dict[str, Any]]:
        """Calls any method, and gives its result as it came."""
        return Request(method, **keys)

    @remote
    def hello(self) -> Request[maps.Hello]:
        return self._session.hello()

    @remote
    def world_create(
        self, name: str, from_: str, *, transient: bool | None = None
    ) -> Request[maps.Empty]:
        """Makes a world on another's geometry."""
        return Request("world.create", name=name, **{"from": from_}, transient=transient)

    @remote
    def world_list(self) -> Request[maps.WorldList]:
        return Request("world.list")

    @remote
    def unsubscribe(self, sub: int, *, world: str | None = None) -> Request[maps.Empty]:
        """Ends the subscription with that `id`. Its own `close` also works during an outage."""
        return self._session.unsubscription(sub, world)


class BaseWorld(WorldMethods, Generic[Queued]):
    def __init__(self, session: Session, name: str, timeout: float | None) -> None:
        self.name = name
        self._session = session
        self._timeout = session.options.timeout if timeout is None else timeout

    def queue_move(
        self, id: int, seq: int, epoch: int, dt_ms: float, position: maps.Vector, parent: int = 0
    ) -> Queued:
        """Adds a claim to the next call of `move`. With a parent, the position is local to it."""
        row = pack_row(id, seq, epoch, dt_ms, position, parent)
        call, index = self._session.gatherer.add(self.name, "move", row, self._timeout)
        return self._queued(call, index)

    def queue_walk(
        self, id: int, seq: int, epoch: int, dt_ms: float, velocity: maps.Vector
    ) -> Queued:
        """Adds a row to the next call of `walk`."""
        row = pack_row(id, seq, epoch, dt_ms, velocity, 0)
        call, index = self._session.gatherer.add(self.name, "walk", row, self._timeout)
        return self._queued(call, index)

    def queue_drive(
        self,
        id: int,
        seq: int,
        epoch: int,
        dt_ms: float,
        position: maps.Vector,
        rotation: Sequence[float],
    ) -> Queued:
        """Adds a driver's claim to the next call of `drive`. The rotation is x, y, z, w."""
        row = pack_drive_row(id, seq, epoch, dt_ms, position, rotation)
        call, index = self._session.gatherer.add(self.name, "drive", row, self._timeout)
        return self._queued(call, index)

    def _queued(self, call: Gathered, index: int) -> Queued:
        raise NotImplementedError
