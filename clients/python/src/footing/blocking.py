"""The blocking client. Any number of threads may share one."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from .base import DEFAULT_BUFFER, BaseClient, BaseWorld
from .errors import Disconnected
from .gathering import Gathered
from .request import Blocking, Request
from .results import Back, Notice, RowResult, Update
from .runner import Runner
from .session import Session
from .streams import Stream
from .subscriptions import Numbered, Watch

R = TypeVar("R")


class QueuedRow:
    __slots__ = ("_call", "_client", "_index")

    def __init__(self, client: "Client", call: Gathered, index: int) -> None:
        self._client = client
        self._call = call
        self._index = index

    def done(self) -> bool:
        """Whether `result` would return without waiting."""
        return self._call.for_threads.is_set()

    def result(self) -> RowResult:
        """Sends the queued rows if this one is still among them, and waits for its result."""
        if not self._call.for_threads.is_set():
            self._client._runner.owner.check()
            if not self._call.taken:
                self._client.flush()
            self._call.for_threads.wait()
        return self._call.result(self._index)


class Subscription(Stream[Update], Numbered):
    def __init__(self, runner: Runner, session: Session, watch: Watch) -> None:
        super().__init__(watch.feed)
        self._runner = runner
        self._session = session
        self._watch = watch

    def close(self) -> None:
        """Unsubscribes. Iteration ends after what has already arrived."""
        with suppress(Disconnected):
            self._runner.run(lambda: self._session.unsubscribe(self._watch))

    def __enter__(self) -> "Subscription":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class World(BaseWorld[QueuedRow], Blocking):
    def __init__(self, client: "Client", name: str, timeout: float | None) -> None:
        super().__init__(client._session, name, timeout)
        self._client = client
        self._runner = client._runner

    def _run(self, request: Request[R]) -> R:
        return self._runner.run(lambda: self._session.send(request, self._timeout))

    def _queued(self, call: Gathered, index: int) -> QueuedRow:
        return QueuedRow(self._client, call, index)

    def subscribe(
        self,
        *,
        around: int | None = None,
        radius: float | None = None,
        visible: bool | None = None,
        buffer: int = DEFAULT_BUFFER,
    ) -> Subscription:
        """Follows the whole world, or a sphere. Unread updates beyond `buffer` are merged."""
        runner, session = self._runner, self._session
        watch = Watch(self.name, around, radius, visible, buffer)
        return self._run(session.subscription(watch, lambda: Subscription(runner, session, watch)))


class Client(BaseClient, Blocking):
    """Each call waits for its result. A thread of its own reads the socket and reconnects."""

    @cached_property
    def _runner(self) -> Runner:
        return Runner()

    def _run(self, request: Request[R]) -> R:
        return self._runner.run(lambda: self._session.send(request, self._session.options.timeout))

    def _call_back(self, function: Callable[[Back], object], back: Back) -> Awaitable[object]:
        return asyncio.to_thread(function, back)  # so that it can make calls

    @property
    def notices(self) -> Stream[Notice]:
        """An `Away` when the connection is lost, and a `Back` when all is restored."""
        return Stream(self._session.notices)

    def world(self, name: str, *, timeout: float | None = None) -> World:
        """A handle, which costs no call."""
        return World(self, name, timeout)

    def flush(self) -> None:
        """Sends the queued rows, without waiting for their results."""

        async def send() -> None:
            self._session.flush()

        try:
            self._runner.run(send)
        except Disconnected as error:
            for call in self._session.gatherer.take():
                call.settle(error)

    def connect(self, wait: float = 0) -> "Client":
        """Connects and says hello. It keeps trying for `wait` seconds while nothing answers."""
        self._runner.start()
        try:
            self._runner.run(lambda: self._session.connect(wait))
        except BaseException:
            self._runner.stop()
            raise
        return self

    def close(self) -> None:
        """Sends the queued rows, waits for the calls that are under way, and disconnects."""
        try:
            with suppress(Disconnected):
                self._runner.run(self._session.close)
        finally:
            self._runner.stop()

    def __enter__(self) -> "Client":
        return self if self._session.started else self.connect()

    def __exit__(self, *exception: object) -> None:
        self.close()
