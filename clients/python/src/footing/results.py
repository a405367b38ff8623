"""What is read out of the protocol's rows, batches and notifications."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from .errors import FootingError, Refused, WorldMoved
from .maps import Event, Hello, Quat, Vec3

T = TypeVar("T")

Row: TypeAlias = Sequence[float]
"""[id, seq, epoch, dt_ms, x, y, z], and for a move optionally the parent, or for a drive
qx, qy, qz and qw."""


class Verdict(IntEnum):
    ACCEPTED = 0
    WALL = 1
    ENVELOPE = 2
    TOO_FAST = 3
    TOO_HIGH = 4
    STALE = 5
    INVALID = 6
    NO_BODY = 7

    @classmethod
    def _missing_(cls, value: Any) -> "Verdict":
        """A later daemon's verdict keeps its number."""
        verdict = int.__new__(cls, value)
        verdict._name_, verdict._value_ = "UNKNOWN", value
        return verdict


class RowResult(NamedTuple):
    """Where a body really is after a row. Its position is None if there is no such body."""

    id: int
    seq: int
    verdict: Verdict
    position: Vec3 | None
    epoch: int
    parent: int
    local: Vec3 | None
    velocity: Vec3 | None

    @property
    def corrected(self) -> bool:
        """Whether the row was stopped or cut short, rather than accepted or ignored."""
        return Verdict.WALL <= self.verdict <= Verdict.TOO_HIGH

    @property
    def rotation(self) -> Quat | None:
        """A vehicle's, after a row of `drive`."""
        return getattr(self, "_rotation", None)


class _DriveResult(RowResult):
    """It unpacks as any other."""

    _rotation: Quat | None


class Moved(NamedTuple):
    tick: int
    rows: list[RowResult]


class Placement(NamedTuple):
    """Where something is. A body has no rotation."""

    id: int
    position: Vec3
    parent: int
    local: Vec3 | None
    rotation: Quat | None


@dataclass(frozen=True)
class Batch(Generic[T]):
    """Each item's result, or its exception, in order."""

    results: list[T | Refused]
    failed: int


@dataclass(frozen=True)
class Positions:
    """What changed in a subscription's view."""

    tick: int
    rows: list[Placement]
    entered: tuple[int, ...]
    gone: tuple[int, ...]
    reset: bool = False
    """The stream was broken off: `rows` is the whole view, and events may have been missed."""
    skipped: int = 0
    """How many earlier updates are merged into this one, because they were not read in time."""


@dataclass(frozen=True)
class Events:
    tick: int
    events: tuple[Event, ...]
    lost: int
    """How many were left out, by the daemon or because they were not read in time."""


@dataclass(frozen=True)
class Away:
    """The connection was lost, or an attempt to get it back failed in a new way."""

    error: FootingError
    world: str | None = None
    """In a cluster, the one world that this is about."""


@dataclass(frozen=True)
class Back:
    """The connection is back. If the daemon `restarted`, bodies may need spawning again."""

    hello: Hello
    restarted: bool
    world: str | None = None
    """In a cluster, the one world that this is about."""


Update: TypeAlias = Positions | Events
Notice: TypeAlias = Away | Back


class _Verdicts(dict[int, Verdict]):
    """Much faster than calling the enum."""

    def __missing__(self, value: int) -> Verdict:
        return Verdict(value)


_VERDICTS = _Verdicts({verdict.value: verdict for verdict in Verdict})
# Twice as fast as a named tuple's own constructor, which counts at 10,000 rows a tick.
_new = tuple.__new__


def read_moved(result: Any) -> Moved:
    rows = []
    for row in result["rows"]:
        id, seq, verdict, x, y, z, epoch, parent, local, velocity = row[:10]
        position = None if x is None else (x, y, z)
        fields = (id, seq, _VERDICTS[verdict], position, epoch, parent, local, velocity)
        if len(row) == 10:
            rows.append(_new(RowResult, fields))
        else:
            driven = _new(_DriveResult, fields)
            driven._rotation = row[10]
            rows.append(driven)
    return Moved(result["tick"], rows)


def read_placements(rows: Iterable[Any]) -> list[Placement]:
    return [
        _new(Placement, (row[0], row[1:4], row[4], row[5], row[6] if len(row) > 6 else None))
        for row in rows
    ]


def read_error(error: Any) -> Refused:
    refusal = Refused.of(error["code"], error["message"])
    if isinstance(refusal, WorldMoved):
        refusal.address = error.get("address")
    return refusal


def read_batch(result: Any) -> Batch[Any]:
    items = [read_error(item["error"]) if "error" in item else item for item in result["results"]]
    return Batch(items, result["failed"])
