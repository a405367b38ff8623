"""Bounded queues that the event loop fills, and that a task or any thread reads."""

import asyncio
import threading
from collections import deque
from dataclasses import replace
from typing import Generic, TypeVar

from .errors import FootingError
from .forks import Owner
from .maps import Event
from .results import Away, Back, Events, Notice, Placement, Positions, Update

T = TypeVar("T")

MAX_NOTICES = 64
# Of updates that overflowed a subscription's buffer, this many of the newest events are kept.
MAX_MERGED_EVENTS = 50_000


class Feed(Generic[T]):
    def __init__(self, capacity: int) -> None:
        self.owner = Owner()
        self.ended = False
        self.error: FootingError | None = None
        self.lock = threading.Condition()
        self.changed = asyncio.Event()
        self._capacity = capacity
        self._items: deque[T] = deque()

    def put(self, item: T) -> None:
        with self.lock:
            self._items.append(item)
            if len(self._items) > self._capacity:
                self._overflow(self._items.popleft())
            self._wake()

    def end(self, error: FootingError | None = None) -> None:
        with self.lock:
            if not self.ended:
                self.ended, self.error = True, error
                self._wake()

    def take(self) -> T | None:
        """The oldest item, if any. The caller holds the lock."""
        return self._items.popleft() if self._items else None

    def _overflow(self, oldest: T) -> None:
        raise NotImplementedError

    def _wake(self) -> None:
        self.lock.notify_all()
        self.changed.set()


class NoticeFeed(Feed[Notice]):
    """Drops the oldest notices, but hands a restart on to the next `Back`."""

    def __init__(self) -> None:
        super().__init__(MAX_NOTICES)
        self._restarted: set[str | None] = set()  # by world

    def _overflow(self, oldest: Notice) -> None:
        if isinstance(oldest, Back) and oldest.restarted:
            self._restarted.add(oldest.world)

    def take(self) -> Notice | None:
        notice = super().take()
        if notice is None or isinstance(notice, Away) or notice.world not in self._restarted:
            return notice
        self._restarted.remove(notice.world)
        return replace(notice, restarted=True)


class _MergedPositions:
    """Several updates' effect on a reader's view, as one."""

    def __init__(self) -> None:
        self._tick = 0
        self._count = 0
        self._reset = False
        self._rows: dict[int, Placement] = {}
        self._entered: set[int] = set()
        self._gone: set[int] = set()

    def add(self, update: Positions, view: set[int]) -> None:
        self._tick = update.tick
        self._count += 1
        if update.reset:
            self._reset, self._rows, self._entered = True, {}, set()
        for id in update.gone:
            self._rows.pop(id, None)
        self._rows.update({row.id: row for row in update.rows})
        self._entered.difference_update(update.gone)
        self._entered.update(update.entered)
        self._gone.update(view.intersection(update.gone))
        self._gone.difference_update(update.entered)

    def result(self) -> Positions:
        entered, gone = tuple(sorted(self._entered)), tuple(sorted(self._gone))
        rows = list(self._rows.values())
        return Positions(self._tick, rows, entered, gone, self._reset, self._count - 1)


class _MergedEvents:
    def __init__(self) -> None:
        self._tick = 0
        self._total = 0
        self._events: deque[Event] = deque(maxlen=MAX_MERGED_EVENTS)

    def add(self, update: Events) -> None:
        self._tick = update.tick
        self._total += update.lost + len(update.events)
        self._events.extend(update.events)

    def result(self) -> Events:
        return Events(self._tick, tuple(self._events), self._total - len(self._events))


class UpdateFeed(Feed[Update]):
    """Positions are changes, so those that overflow are merged and never dropped."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity)
        self.owner.claim()
        self._view: set[int] = set()  # the ids that the reader has been given
        self._positions: _MergedPositions | None = None
        self._events: _MergedEvents | None = None
        self._tick = 0

    def _overflow(self, oldest: Update) -> None:
        if isinstance(oldest, Positions):
            self._positions = self._positions or _MergedPositions()
            self._positions.add(oldest, self._view)
        else:
            self._events = self._events or _MergedEvents()
            self._events.add(oldest)

    def take(self) -> Update | None:
        update = self._oldest()
        if update is None and self.error and self._view:
            update = Positions(self._tick, [], (), (), reset=True)
        if update is not None:
            self._tick = update.tick
        return self._show(update) if isinstance(update, Positions) else update

    def _oldest(self) -> Update | None:
        if self._positions:
            positions, self._positions = self._positions, None
            return positions.result()
        if self._events:
            events, self._events = self._events, None
            return events.result()
        return super().take()

    def _show(self, update: Positions) -> Positions:
        if update.reset:
            update = replace(update, gone=tuple(sorted(self._view.difference(update.entered))))
        self._view.difference_update(update.gone)
        self._view.update(update.entered)
        return update
