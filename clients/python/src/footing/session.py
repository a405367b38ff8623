"""What both clients are made of: a connection that comes back, or a cluster's routes.
It lives on one event loop."""

import asyncio
import logging
import random
import weakref
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .address import Address
from .connection import Connection, failed, ignore
from .errors import Disconnected, FootingError, ProtocolError, Refused, SubscriptionEnded, TimedOut
from .feeds import NoticeFeed
from .gathering import Gatherer
from .links import Link, Links
from .maps import Empty, Hello
from .request import Request
from .results import Away, Back, Moved, Notice, read_moved
from .routes import Routes
from .subscriptions import Watch, Watches

R = TypeVar("R")

PROTOCOL = 1
# The longest that closing waits for calls, whatever their own time-outs.
CLOSING_SECONDS = 5
log = logging.getLogger("footing")


@dataclass(frozen=True)
class Options:
    addresses: list[Address]
    token: str | None = field(repr=False)
    timeout: float | None
    heartbeat: float | None
    reconnect: bool
    backoff: tuple[float, float]
    rows_per_call: int
    restore: Callable[[Back], Awaitable[object]] | None

    def __post_init__(self) -> None:
        for name in ("timeout", "heartbeat", "rows_per_call"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise ValueError(f"{name} must be above 0")
        if not 0 < self.backoff[0] <= self.backoff[1]:
            raise ValueError("backoff must be a first and a longest pause, both above 0")

    def pauses(self) -> Iterator[float]:
        """They double, with jitter so that a daemon's clients don't all return at once."""
        pause, longest = self.backoff
        while True:
            yield pause * random.uniform(0.5, 1)
            pause = min(2 * pause, longest)


class Session:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.notices = NoticeFeed()
        self.owner = self.notices.owner
        self.gatherer = Gatherer(options.rows_per_call)
        self.closed = False
        self._watches = Watches(self._unsubscribe_quietly)
        self._connection: Connection | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._boot = 0
        self._routes: Routes | None = None
        self._telling: set[asyncio.Future[None]] = set()

    @property
    def connected(self) -> bool:
        if self._routes:
            return self._routes.links.any_open and not self.owner.is_other
        connection = self._connection
        return connection is not None and not connection.error and not self.owner.is_other

    @property
    def started(self) -> bool:
        return bool(self._keeper or self._routes)

    def hello(self) -> Request[Hello]:
        return Request("hello", token=self.options.token)

    def send(self, request: Request[R], timeout: float | None) -> asyncio.Future[R]:
        """Sends the rows that were queued before it, and then the request."""
        self.flush()
        if request.read is read_moved:
            return self._send_rows(request, timeout)
        return self._send(request, timeout)

    def flush(self) -> None:
        self.owner.check()
        for call in self.gatherer.take():
            self._send(call.request, call.timeout).add_done_callback(call.finish)

    def _send(self, request: Request[R], timeout: float | None) -> asyncio.Future[R]:
        if self._routes and not self.closed:
            return self._routes.send(request, timeout)
        if not self._connection:
            return failed(Disconnected("the client is closed" if self.closed else "call connect()"))
        return self._connection.send(request, timeout)

    def _send_rows(self, request: Request[Any], timeout: float | None) -> asyncio.Future[Any]:
        rows: Any = request.keys["rows"]
        most = self.options.rows_per_call
        if len(rows) <= most:
            return self._send(request, timeout)
        parts: list[asyncio.Future[Moved]] = []
        for start in range(0, len(rows), most):
            keys = {**request.keys, "rows": rows[start : start + most]}
            part: Request[Moved] = Request(request.method, **keys)
            parts.append(self._send(part.read_by(read_moved), timeout))
            ignore(parts[-1])

        async def join() -> Moved:
            results = await asyncio.gather(*parts)
            return Moved(results[-1].tick, [row for result in results for row in result.rows])

        return asyncio.ensure_future(join())

    def subscription(self, watch: Watch, wrap: Callable[[], R]) -> Request[R]:
        """A request for the reading end that `wrap` makes. Dropping that end unsubscribes, which
        also covers a caller that was cancelled or timed out, and never got it."""

        def begin(result: Any) -> R:
            self._watches.begin(watch, result["sub"])
            reader = wrap()
            weakref.finalize(reader, abandon, asyncio.get_running_loop())
            return reader

        def abandon(loop: asyncio.AbstractEventLoop) -> None:
            if self.owner.is_other:
                return
            with suppress(RuntimeError):  # the loop is closed, and the connection with it
                loop.call_soon_threadsafe(drop)

        def drop() -> None:
            if (sub := self._watches.end(watch)) is not None:
                self._unsubscribe_quietly(watch.world, sub)

        return watch.request().read_by(begin)

    def unsubscription(self, sub: int, world: str | None) -> Request[Empty]:
        def end(_: object) -> Empty:
            self._watches.end_numbered(sub)
            return {}

        if self._routes:
            world = world or self._watches.world_of(sub)
        request: Request[Empty] = Request("unsubscribe", world=world, sub=sub)
        return request.read_by(end)

    async def unsubscribe(self, watch: Watch) -> None:
        if (sub := self._watches.end(watch)) is not None:
            # If this fails, the subscription has ended in another way.
            with suppress(FootingError):
                await self._unsubscribe(watch.world, sub)

    def _unsubscribe(self, world: str, sub: int) -> asyncio.Future[Empty]:
        return self.send(self.unsubscription(sub, world), self.options.timeout)

    def _unsubscribe_quietly(self, world: str, sub: int) -> None:
        ignore(self._unsubscribe(world, sub))

    async def connect(self, wait: float) -> None:
        """Tries for `wait` seconds, unless the daemon itself says no."""
        if self.closed or self.started:
            raise RuntimeError("a client connects once")
        self.owner.claim()
        loop = asyncio.get_running_loop()
        deadline = loop.time() + wait
        for pause in self.options.pauses():
            try:
                connection, hello = await self._dial()
                break
            except (Disconnected, TimedOut):
                if self.closed or loop.time() >= deadline:
                    raise
                await asyncio.sleep(min(pause, deadline - loop.time()))
        if "node" in hello:
            self._follow_cluster(Link(connection.address, connection, hello))
            return
        self._boot = hello["boot"]
        self._keeper = asyncio.create_task(self._keep(connection))

    def _follow_cluster(self, first: Link) -> None:
        seeds = [address.text for address in self.options.addresses]
        links = Links(seeds, self._open, self._watch_over, lambda link: routes.link_ended(link))
        routes = self._routes = Routes(links, self._watches, self.options.timeout, self._tell)
        self._connection, self._watches.seek = None, routes.seek
        links.add(first)

    def _tell(self, notice: Notice) -> asyncio.Future[None]:
        async def tell() -> None:
            if isinstance(notice, Back):
                await self._run_restore(notice)
            else:
                log.warning("world %s: %s", notice.world, notice.error)
            self.notices.put(notice)

        telling = asyncio.ensure_future(tell())
        self._telling.add(telling)
        telling.add_done_callback(self._telling.discard)
        return telling

    async def close(self) -> None:
        """Sends what is queued, and waits for the calls that are under way."""
        if self.owner.is_other:
            return
        self.flush()
        self.closed = True
        connection, self._connection = self._connection, None
        if self._keeper:
            self._keeper.cancel()
        try:
            if connection:
                await connection.settle(CLOSING_SECONDS)
            if self._routes:
                await self._routes.close(CLOSING_SECONDS)
        finally:
            if connection:
                connection.end(Disconnected("the client is closed"))
            self._watches.end_all()
            self.notices.end()
        if self._keeper:
            await asyncio.wait([self._keeper])
        await asyncio.sleep(0)  # the socket closes in the loop's next turn

    async def _dial(self) -> tuple[Connection, Hello]:
        """Tries each address in turn, and fails as the last did."""
        for address in self.options.addresses:
            try:
                connection, hello = await self._open(address)
                break
            except (Disconnected, TimedOut):
                if address is self.options.addresses[-1]:
                    raise
        self.flush()  # rows from the outage fail, rather than arrive late
        self._connection = connection
        return connection, hello

    async def _open(self, address: Address) -> tuple[Connection, Hello]:
        timeout = self.options.timeout
        connection = Connection(address.text, self._watches.notify)
        try:
            await asyncio.wait_for(address.dial(connection), timeout)
            hello = await connection.send(self.hello().read_by(_read_hello), timeout)
            if self.closed:
                raise Disconnected("the client is closed")
        except BaseException as error:
            cause = connection.error
            connection.end(Disconnected("could not connect"))
            if isinstance(error, Disconnected) and isinstance(cause, Refused | ProtocolError):
                raise cause from None
            if isinstance(error, FootingError):
                raise
            if isinstance(error, asyncio.TimeoutError):
                raise TimedOut(f"could not connect to {address.text} in time") from None
            if isinstance(error, OSError):
                raise Disconnected(f"could not connect to {address.text}: {error}") from error
            raise
        return connection, hello

    async def _keep(self, connection: Connection) -> None:
        pauses = self.options.pauses()
        while True:
            await self._watch_over(connection)
            if self.closed:  # before Python 3.12, wait_for can swallow a cancellation
                return
            self._watches.suspend()
            self._report(connection.error or Disconnected("lost the connection"))
            if not self.options.reconnect:
                self._watches.end_all(SubscriptionEnded("disconnected"))
                self.notices.end()
                return
            connection, hello = await self._redial(pauses)
            await self._restore(connection, Back(hello, hello["boot"] != self._boot))
            if not connection.error:
                pauses = self.options.pauses()

    async def _watch_over(self, connection: Connection) -> None:
        """Returns once it has ended. A machine that loses power closes nothing, so ask it."""
        period = self.options.heartbeat
        asked = False
        while not connection.error and not self.closed:
            connection.heard = False
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(connection.ended.wait(), period)
            if asked and not connection.heard:
                connection.end(TimedOut(f"{connection.address} has gone silent"))
            asked = not connection.heard
            if asked:
                ignore(connection.send(self.hello(), period))

    async def _redial(self, pauses: Iterator[float]) -> tuple[Connection, Hello]:
        reported: type[FootingError] = Disconnected
        while True:
            await asyncio.sleep(next(pauses))
            try:
                return await self._dial()
            except FootingError as error:
                if self.closed:
                    raise asyncio.CancelledError from None
                if type(error) is not reported:
                    reported = type(error)
                    self._report(error)

    async def _run_restore(self, back: Back) -> None:
        if self.options.restore:
            try:
                await self.options.restore(back)
            except Exception:
                log.exception("the restore function failed")

    async def _restore(self, connection: Connection, back: Back) -> None:
        await self._run_restore(back)
        await self._watches.restore(connection, self.options.timeout)
        # If the connection broke meanwhile, the next one tells of the restart again.
        if not connection.error:
            self._boot = back.hello["boot"]
            log.info("connected to %s again", connection.address)
            self.notices.put(back)

    def _report(self, error: FootingError) -> None:
        log.warning("%s", error)
        self.notices.put(Away(error))


def _read_hello(result: Any) -> Hello:
    if result["protocol"] != PROTOCOL or "boot" not in result:
        raise ValueError(f"its version is {result['protocol']}, and this client's is {PROTOCOL}")
    hello: Hello = result
    return hello
