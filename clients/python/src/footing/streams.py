"""A feed's reading end: polled, iterated in a task, or iterated in a thread."""

from collections.abc import AsyncIterator, Iterator
from typing import Generic, TypeVar

from .errors import TimedOut
from .feeds import Feed

T = TypeVar("T")


class _Reader(Generic[T]):
    def __init__(self, feed: Feed[T]) -> None:
        self._feed = feed

    def poll(self) -> list[T]:
        """All that has arrived, without waiting. After the last item it raises what ended it."""
        self._feed.owner.check()
        with self._feed.lock:
            items = []
            while (item := self._feed.take()) is not None:
                items.append(item)
            if not items:
                self._raise_error()
            return items

    def _raise_error(self) -> None:
        if self._feed.error:
            raise self._feed.error.with_traceback(None)


class AsyncStream(_Reader[T], AsyncIterator[T]):
    """Cancelling a task that waits for an item loses nothing."""

    async def __anext__(self) -> T:
        self._feed.owner.check()
        while True:
            with self._feed.lock:
                if (item := self._feed.take()) is not None:
                    return item
            if self._feed.ended:
                self._raise_error()
                raise StopAsyncIteration
            self._feed.changed.clear()
            await self._feed.changed.wait()


class Stream(_Reader[T], Iterator[T]):
    def __next__(self) -> T:
        if (item := self.get()) is None:
            raise StopIteration
        return item

    def get(self, timeout: float | None = None) -> T | None:
        """Waits for the next item, or raises TimedOut. None means that the stream is closed."""
        feed = self._feed
        feed.owner.check()
        item: T | None = None

        def arrived() -> bool:
            nonlocal item
            item = feed.take()
            return item is not None or feed.ended

        with feed.lock:
            if not feed.lock.wait_for(arrived, timeout):
                raise TimedOut(f"nothing arrived in {timeout} s")
        if item is None:
            self._raise_error()
        return item
