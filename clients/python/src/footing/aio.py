"""The asyncio client. Use it from the event loop on which it connected."""

import asyncio
import inspect
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from .base import DEFAULT_BUFFER, BaseClient, BaseWorld
from .gathering import Gathered
from .request import Awaiting, Request
from .results import Back, Notice, RowResult, Update
from .session import Session
from .streams import AsyncStream
from .subscriptions import Numbered, Watch

R = TypeVar("R")


class AsyncQueuedRow:
    """Await it for the row's result. Cancelling that leaves the other rows alone."""

    __slots__ = ("_call", "_index", "_session")

    def __init__(self, session: Session, call: Gathered, index: int) -> None:
        self._session = session
        self._call = call
        self._index = index

    def __await__(self) -> Generator[Any, None, RowResult]:
        if not self._call.for_tasks.is_set():
            self._session.owner.check()
            yield from self._call.for_tasks.wait().__await__()
        return self._call.result(self._index)


class AsyncSubscription(AsyncStream[Update], Numbered):
    def __init__(self, session: Session, watch: Watch) -> None:
        super().__init__(watch.feed)
        self._session = session
        self._watch = watch

    async def close(self) -> None:
        """Unsubscribes. Iteration ends after what has already arrived."""
        await self._session.unsubscribe(self._watch)

    async def __aenter__(self) -> "AsyncSubscription":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class AsyncWorld(BaseWorld[AsyncQueuedRow], Awaiting):
    def __init__(self, session: Session, name: str, timeout: float | None, gather: float) -> None:
        super().__init__(session, name, timeout)
        self._gather = gather

    def _run(self, request: Request[R]) -> asyncio.Future[R]:
        return self._session.send(request, self._timeout)

    def _queued(self, call: Gathered, index: int) -> AsyncQueuedRow:
        if index == 0:
            self._session.owner.check()
            asyncio.get_running_loop().call_later(self._gather, self._send, call)
        return AsyncQueuedRow(self._session, call, index)

    def _send(self, call: Gathered) -> None:
        if not call.taken:
            self._session.flush()

    def subscribe(
        self,
        *,
        around: int | None = None,
        radius: float | None = None,
        visible: bool | None = None,
        buffer: int = DEFAULT_BUFFER,
    ) -> asyncio.Future[AsyncSubscription]:
        """Follows the whole world, or a sphere. Unread updates beyond `buffer` are merged."""
        session, watch = self._session, Watch(self.name, around, radius, visible, buffer)
        return self._run(session.subscription(watch, lambda: AsyncSubscription(session, watch)))


class AsyncClient(BaseClient, Awaiting):
    """Each call is sent as it is made, and returns a future, so calls keep their order."""

    def _run(self, request: Request[R]) -> asyncio.Future[R]:
        return self._session.send(request, self._session.options.timeout)

    async def _call_back(self, function: Callable[[Back], object], back: Back) -> None:
        result = function(back)
        if inspect.isawaitable(result):
            await result

    @property
    def notices(self) -> AsyncStream[Notice]:
        """An `Away` when the connection is lost, and a `Back` when all is restored."""
        return AsyncStream(self._session.notices)

    def world(self, name: str, *, timeout: float | None = None, gather: float = 0) -> AsyncWorld:
        """A handle, which costs no call. Its queued rows wait at most `gather` seconds."""
        return AsyncWorld(self._session, name, timeout, gather)

    def flush(self) -> None:
        """Sends the queued rows now."""
        self._session.flush()

    async def connect(self, wait: float = 0) -> "AsyncClient":
        """Connects and says hello. It keeps trying for `wait` seconds while nothing answers."""
        await self._session.connect(wait)
        return self

    async def close(self) -> None:
        """Sends the queued rows, waits for the calls that are under way, and disconnects."""
        await self._session.close()

    async def __aenter__(self) -> "AsyncClient":
        return self if self._session.started else await self.connect()

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
