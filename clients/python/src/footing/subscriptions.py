"""A session's subscriptions, which outlive its connections. They live on its event loop."""

import asyncio
from collections.abc import Callable
from typing import Any

from .connection import Connection
from .errors import Refused, SubscriptionEnded, TimedOut
from .feeds import UpdateFeed
from .request import Request
from .results import Events, Positions, read_placements


class Watch:
    """What was asked for, and the number that the present connection gave it."""

    def __init__(self, world: str, around: int | None, radius: float | None, buffer: int) -> None:
        if buffer < 1:
            raise ValueError("buffer must be at least 1")
        self.world = world
        self.feed = UpdateFeed(buffer)
        self.sub: int | None = None
        self.resets = False
        self._keys = {"world": world, "around": around, "radius": radius}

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
        self._unsubscribe = unsubscribe
        self._live: dict[int, Watch] = {}
        self._waiting: list[Watch] = []

    def begin(self, watch: Watch, sub: int) -> None:
        """Runs as the response is read, since notifications may follow in the same packet."""
        if watch.feed.ended:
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

    def end_numbered(self, sub: int) -> None:
        if watch := self._live.get(sub):
            self.end(watch)

    def end_all(self, error: SubscriptionEnded | None = None) -> None:
        for watch in [*self._waiting, *self._live.values()]:
            self.end(watch, error)

    def suspend(self) -> None:
        for watch in self._live.values():
            watch.sub, watch.resets = None, True
        self._waiting.extend(self._live.values())
        self._live.clear()

    async def restore(self, connection: Connection, timeout: float | None) -> None:
        watches = list(self._waiting)
        answers = [connection.send(self._again(watch), timeout) for watch in watches]
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        for watch, outcome in zip(watches, outcomes, strict=True):
            if isinstance(outcome, Refused):
                error = SubscriptionEnded("not_restored")
                error.__cause__ = outcome
                self.end(watch, error)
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
        else:
            self.end(watch, SubscriptionEnded(keys["reason"]))
