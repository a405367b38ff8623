"""A session's subscriptions, which outlive its connections. They live on its event loop."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from .connection import Connection
from .errors import Refused, SubscriptionEnded, TimedOut, Unavailable
from .feeds import UpdateFeed
from .request import Request
from .results import Events, Positions, read_placements


class Watch:
    """What was asked for, and the number that the present connection gave it."""

    def __init__(
        self,
        world: str,
        around: int | None,
        radius: float | None,
        visible: bool | None,
        buffer: int,
    ) -> None:
        if buffer < 1:
            raise ValueError("buffer must be at least 1")
        self.world = world
        self.feed = UpdateFeed(buffer)
        self.sub: int | None = None
        self.resets = False
        self.is_asked = False  # for again, in a cluster
        self._keys = {"world": world, "around": around, "radius": radius, "visible": visible}

    def request(self) -> Request[Any]:
        return Request("subscribe", **self._keys)


class Numbered:
    """The part of a subscription's reading end that both clients share."""

    _watch: Watch

    @property
    def id(self) -> int | None:
        """The daemon's number for it, which changes with the connection. None while it has none."""
        return self._watch.sub


class Watches:
    def __init__(self, unsubscribe: Callable[[str, int], None]) -> None:
        self.seek: Callable[[str], None] | None = None  # in a cluster, for a world that has moved
        self._unsubscribe = unsubscribe
        self._live: dict[int, Watch] = {}
        self._waiting: list[Watch] = []

    def begin(self, watch: Watch, sub: int) -> None:
        """Runs as the response is read, since notifications may follow in the same packet."""
        if watch.feed.ended or watch.sub is not None:
            self._unsubscribe(watch.world, sub)
            return
        if watch in self._waiting:
            self._waiting.remove(watch)
        watch.sub = sub
        self._live[sub] = watch

    def end(self, watch: Watch, error: SubscriptionEnded | None = None) -> int | None:
        """Returns the number that it had, if it was live."""
        watch.feed.end(error)
        sub, watch.sub = watch.sub, None
        if sub is not None:
            del self._live[sub]
        elif watch in self._waiting:
            self._waiting.remove(watch)
        return sub

    def world_of(self, sub: int) -> str | None:
        watch = self._live.get(sub)
        return watch.world if watch else None

    def end_numbered(self, sub: int) -> None:
        if watch := self._live.get(sub):
            self.end(watch)

    def end_all(self, error: SubscriptionEnded | None = None) -> None:
        for watch in [*self._waiting, *self._live.values()]:
            self.end(watch, error)

    def end_world(self, world: str | None, cause: Refused) -> None:
        self.suspend(world)
        for watch in [watch for watch in self._waiting if watch.world == world]:
            self._give_up(watch, cause)

    def _give_up(self, watch: Watch, cause: Refused) -> None:
        error = SubscriptionEnded("not_restored")
        error.__cause__ = cause
        self.end(watch, error)

    def suspend(self, world: str | None = None) -> None:
        for sub in [sub for sub, watch in self._live.items() if world in (None, watch.world)]:
            self._suspend(sub)

    def _suspend(self, sub: int) -> None:
        watch = self._live.pop(sub)
        watch.sub, watch.resets = None, True
        self._waiting.append(watch)

    def ask_again(self, world: str, send: Callable[[Request[None]], asyncio.Future[None]]) -> None:
        """`restore`, for one world of a cluster."""

        def answered(watch: Watch, answer: asyncio.Future[None]) -> None:
            watch.is_asked = False
            error = answer.exception()
            if isinstance(error, Refused) and not isinstance(error, Unavailable):
                self._give_up(watch, error)
            elif watch in self._waiting and self.seek:
                self.seek(world)

        for watch in self._waiting:
            if watch.world == world and not watch.is_asked:
                watch.is_asked = True
                send(self._again(watch)).add_done_callback(partial(answered, watch))

    async def restore(self, connection: Connection, timeout: float | None) -> None:
        watches = list(self._waiting)
        answers = [connection.send(self._again(watch), timeout) for watch in watches]
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        for watch, outcome in zip(watches, outcomes, strict=True):
            if isinstance(outcome, Refused):
                self._give_up(watch, outcome)
            elif isinstance(outcome, TimedOut):
                connection.end(outcome)

    def _again(self, watch: Watch) -> Request[None]:
        return watch.request().read_by(lambda result: self.begin(watch, result["sub"]))

    def notify(self, method: str, params: Any) -> None:
        if method not in ("positions", "events", "unsubscribed"):
            return
        keys = params[0]
        if not (watch := self._live.get(keys["sub"])):
            return
        if method == "positions":
            rows = read_placements(keys["rows"])
            watch.feed.put(
                Positions(keys["tick"], rows, keys["entered"], keys["gone"], watch.resets)
            )
            watch.resets = False
        elif method == "events":
            watch.feed.put(Events(keys["tick"], keys["events"], keys["lost"]))
        elif keys["reason"] == "moved" and self.seek:
            self._suspend(keys["sub"])
            self.seek(watch.world)
        else:
            self.end(watch, SubscriptionEnded(keys["reason"]))
