"""Sends each call to the node of a cluster that serves its world, and follows a world that moves.
Only a call that a node refused without running it is sent again. It lives on one event loop."""

import asyncio
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from .errors import Disconnected, FootingError, NotFound, TimedOut, Unavailable, WorldMoved
from .links import Link, Links
from .request import Request
from .results import Away, Back, Notice
from .subscriptions import Watches

R = TypeVar("R")

# A node answers within 2 s, even while the world has no holder.
ASK_SECONDS = 3
PAUSE_SECONDS = 0.1
MOST_HOPS = 3


@dataclass(eq=False)
class Call:
    order: int
    request: Request[Any]
    future: asyncio.Future[Any]
    timeout: float | None
    began: float
    refusal: FootingError | None = None
    timer: asyncio.TimerHandle | None = None  # while it is queued

    def fail(self, error: BaseException) -> None:
        if not self.future.done():
            self.future.set_exception(error)


@dataclass(eq=False)
class Route:
    """The way to one world, or with None to any node."""

    world: str | None
    link: Link | None = None  # at which it was last found
    is_lost: bool = True
    is_away: bool = False  # as far as the game has been told
    hint: str | None = None
    boot: int | None = None
    trouble: FootingError | None = None
    queue: set[Call] = field(default_factory=set)
    flying: set[asyncio.Future[Any]] = field(default_factory=set)
    search: asyncio.Task[None] | None = None


class Routes:
    def __init__(
        self,
        links: Links,
        watches: Watches,
        timeout: float | None,
        tell: Callable[[Notice], "asyncio.Future[None]"],
    ) -> None:
        self.links = links
        self._watches = watches
        self._timeout = timeout
        self._tell = tell
        self._routes: dict[str | None, Route] = {}
        self._orders = itertools.count()
        self._unanswered: set[asyncio.Future[Any]] = set()
        self._creations: dict[object, asyncio.Future[Any]] = {}
        self._loop = asyncio.get_running_loop()

    def send(self, request: Request[R], timeout: float | None) -> asyncio.Future[R]:
        world = request.keys.get("world")
        world = world if isinstance(world, str) else None
        route = self._routes.get(world) or self._routes.setdefault(world, Route(world))
        call = self._call(request, timeout)
        if request.method == "world.create":
            name = str(request.keys.get("name"))
            self._creations[name] = call.future
            call.future.add_done_callback(lambda _: self._creations.pop(name, None))
        if route.is_lost or not route.link or route.link.connection.error:
            self._enqueue(route, call)
        else:
            self._dispatch(route, route.link, call)
        return call.future

    def seek(self, world: str) -> None:
        """Its node has ended its subscriptions."""
        if route := self._routes.get(world):
            self._lose(route)

    def link_ended(self, link: Link) -> None:
        error = link.connection.error or Disconnected("lost the connection")
        for route in self._routes.values():
            if route.link is link and route.world is not None:
                self._watches.suspend(route.world)
                if not route.is_away:
                    route.is_away = True
                    self._tell(Away(error, route.world))
            if route.link is link:
                self._lose(route)

    async def close(self, patience: float) -> None:
        try:
            if self._unanswered:
                await asyncio.wait(self._unanswered, timeout=patience)
        finally:
            routes, self._routes = self._routes, {}
            for route in routes.values():
                if route.search:
                    route.search.cancel()
                self._fail_queue(route, Disconnected("the client is closed"))
            self.links.close()

    def _call(self, request: Request[Any], timeout: float | None) -> Call:
        future = self._loop.create_future()
        call = Call(next(self._orders), request, future, timeout, self._loop.time())
        self._unanswered.add(call.future)
        call.future.add_done_callback(self._unanswered.discard)
        return call

    def _time_left(self, call: Call) -> float | None:
        if call.timeout is None:
            return None
        return max(round(call.began + call.timeout - self._loop.time(), 2), 0.01)

    def _enqueue(self, route: Route, call: Call) -> None:
        def expire() -> None:
            route.queue.discard(call)
            cause = route.trouble or "no node answers"
            call.fail(
                Unavailable(f"{call.request.method} did not run in {call.timeout} s: {cause}")
            )

        route.queue.add(call)
        if (left := self._time_left(call)) is not None:
            call.timer = self._loop.call_later(left, expire)
        self._lose(route)

    def _take_queue(self, route: Route, wanted: Callable[[Call], bool]) -> list[Call]:
        calls = sorted(filter(wanted, route.queue), key=lambda call: call.order)
        route.queue.difference_update(calls)
        for call in calls:
            if call.timer:
                call.timer.cancel()
        return [call for call in calls if not call.future.done()]

    def _fail_queue(self, route: Route, error: FootingError) -> None:
        for call in self._take_queue(route, lambda _: True):
            call.fail(error)

    def _dispatch(self, route: Route, link: Link, call: Call) -> None:
        answer = link.connection.send(call.request, self._time_left(call))
        route.flying.add(answer)
        answer.add_done_callback(partial(self._answered, route, call))

    def _answered(self, route: Route, call: Call, answer: asyncio.Future[Any]) -> None:
        route.flying.discard(answer)
        error = answer.exception()
        is_open = self._routes.get(route.world) is route
        did_not_run = isinstance(error, Unavailable | Disconnected) and not error.may_have_run
        if did_not_run and isinstance(error, FootingError) and is_open:
            call.refusal = route.trouble = error
            route.hint = error.address if isinstance(error, WorldMoved) else route.hint
            self._enqueue(route, call)
            return
        if isinstance(error, TimedOut) and is_open:
            self._lose(route)
        elif route.queue and not isinstance(error, Disconnected):
            # Those that were refused before it can no longer run in order.
            for earlier in self._take_queue(route, lambda other: other.order < call.order):
                earlier.fail(earlier.refusal or Unavailable("a later call has run"))
        if error:
            call.fail(error)
        elif not call.future.done():
            call.future.set_result(answer.result())
        if call.request.method == "world.remove" and not error and is_open:
            self._lose(route)

    def _lose(self, route: Route) -> None:
        route.is_lost = True
        if not route.search:
            route.search = asyncio.create_task(self._search(route))

    async def _search(self, route: Route) -> None:
        if route.flying:
            await asyncio.wait(route.flying)
        if creation := self._creations.get(route.world):
            await asyncio.wait([creation])
        for rounds in itertools.count(1):
            for address in self.links.addresses(shunned=route.link):
                try:
                    if await self._ask(route, route.hint or address):
                        return
                except NotFound as error:
                    del self._routes[route.world]
                    self._fail_queue(route, error)
                    self._watches.end_world(route.world, error)
                    return
                except FootingError as error:
                    route.trouble = error
                route.hint = None
            await asyncio.sleep(PAUSE_SECONDS * min(rounds, 3) * random.uniform(0.5, 1))

    async def _ask(self, route: Route, address: str) -> bool:
        """Only the node that serves the world is believed."""
        if route.world is None:
            if route.trouble:  # so that a node which refuses everything is not asked at once
                await asyncio.sleep(PAUSE_SECONDS)
            self._found(route, await self.links.to(address), None)
            return True
        locate: Request[dict[str, Any]] = Request("world.locate", world=route.world)
        for _ in range(MOST_HOPS):
            link = await self.links.to(address)
            place = await link.connection.send(locate, ASK_SECONDS)
            if place["node"] == link.hello.get("node"):
                self._found(route, link, place.get("boot"))
                return True
            if not (address := place["address"]):
                break
        return False

    def _found(self, route: Route, link: Link, boot: int | None) -> None:
        restarted = route.boot is not None and boot != route.boot
        tells = restarted or route.is_away
        if route.world is not None and link is not route.link:
            self._watches.suspend(route.world)
        route.link, route.boot, route.hint, route.trouble = link, boot, None, None
        route.is_lost, route.is_away, route.search = False, False, None
        if restarted:
            for call in self._take_queue(route, lambda call: "rows" in call.request.keys):
                call.fail(Unavailable("the world has restarted since these rows were made"))
        else:
            self._resubscribe(route)
        for call in self._take_queue(route, lambda _: True):
            self._dispatch(route, link, call)
        if tells:
            told = self._tell(Back(link.hello, restarted, route.world))
            told.add_done_callback(lambda _: self._resubscribe(route))

    def _resubscribe(self, route: Route) -> None:
        if route.world is not None and self._routes.get(route.world) is route:
            self._watches.ask_again(route.world, lambda request: self.send(request, self._timeout))
