"""Rows that were queued one at a time, gathered into calls. Any thread may add to them."""

import asyncio
import threading

from .errors import Disconnected
from .packing import PackedRows
from .request import Request
from .results import Moved, RowResult, read_moved


class Gathered:
    """One call's rows, and later its outcome."""

    def __init__(self, world: str, method: str, timeout: float | None) -> None:
        self.method = method
        self.rows = PackedRows()
        self.request: Request[Moved] = Request(method, world=world, rows=self.rows)
        self.request.read_by(read_moved)
        self.timeout = timeout
        self.taken = False
        self.for_tasks = asyncio.Event()
        self.for_threads = threading.Event()
        self._outcome: list[RowResult] | BaseException = []

    def finish(self, answer: asyncio.Future[Moved]) -> None:
        if answer.cancelled():
            self.settle(Disconnected("the event loop is stopping", sent=True))
        else:
            self.settle(answer.exception() or answer.result().rows)

    def settle(self, outcome: list[RowResult] | BaseException) -> None:
        self._outcome = outcome
        self.for_tasks.set()
        self.for_threads.set()

    def result(self, index: int) -> RowResult:
        if isinstance(self._outcome, BaseException):
            raise self._outcome.with_traceback(None)
        return self._outcome[index]


class Gatherer:
    def __init__(self, rows_per_call: int) -> None:
        self._rows_per_call = rows_per_call
        self._lock = threading.Lock()
        self._calls: list[Gathered] = []
        # Worlds don't affect each other, so each has a call open.
        self._open: dict[str, Gathered] = {}

    def add(
        self, world: str, method: str, row: bytes, timeout: float | None
    ) -> tuple[Gathered, int]:
        with self._lock:
            call = self._open.get(world)
            if (
                not call
                or call.method != method
                or call.timeout != timeout
                or len(call.rows) == self._rows_per_call
            ):
                call = self._open[world] = Gathered(world, method, timeout)
                self._calls.append(call)
            call.rows.append(row)
            return call, len(call.rows) - 1

    def take(self) -> list[Gathered]:
        with self._lock:
            calls, self._calls, self._open = self._calls, [], {}
        for call in calls:
            call.taken = True
        return calls
