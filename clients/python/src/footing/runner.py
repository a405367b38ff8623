"""The thread on which a blocking client's session runs, so that it reads and reconnects while
the game is busy."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from .errors import Disconnected
from .forks import Owner

R = TypeVar("R")


class Runner:
    def __init__(self) -> None:
        self.owner = Owner()
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stopping = asyncio.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self.owner.check()
        self.owner.claim()
        with self._lock:
            if self._loop:
                raise RuntimeError("a client connects once")
            self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
            self._thread = threading.Thread(
                target=_turn, args=(self._loop, self._stopping), name="footing", daemon=True
            )
            self._thread.start()

    def stop(self) -> None:
        if self.owner.is_other:
            return
        with self._lock:
            loop, self._loop = self._loop, None
        if loop and self._thread:
            loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    def run(self, begin: Callable[[], Awaitable[R]]) -> R:
        """Calls `begin` on the thread, and waits for what it returns."""

        async def work() -> R:
            return await begin()

        self.owner.check()
        with self._lock:
            if not self._loop:
                raise Disconnected("the client is closed, or has not connected")
            future = asyncio.run_coroutine_threadsafe(work(), self._loop)
        try:
            return future.result()
        except concurrent.futures.CancelledError:
            raise Disconnected("the client is closed", sent=True) from None
        finally:
            future.cancel()  # for a KeyboardInterrupt


def _turn(loop: asyncio.AbstractEventLoop, stopping: asyncio.Event) -> None:
    async def serve() -> None:
        await stopping.wait()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    loop.run_until_complete(serve())
    loop.close()
