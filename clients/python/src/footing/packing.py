"""Requests as MessagePack."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import msgpack

from .request import Request

REQUEST = 0
# MessagePack's first byte of a short array, which adds its length to it, and of a float64.
ARRAY, FLOAT = 0x90, 0xCB

_pack_seven = struct.Struct(">B" + "Bd" * 7).pack
_pack_eight = struct.Struct(">B" + "Bd" * 8).pack
_pack_eleven = struct.Struct(">B" + "Bd" * 11).pack


class PackedRows(list[bytes]):
    """Rows from `pack_row`. They must be the last key of their request."""


def pack_row(
    id: int, seq: int, epoch: int, dt_ms: float, xyz: Sequence[float], parent: int
) -> bytes:
    """Packs it alone, so that what a player sent in place of a number fails nobody else's row.
    A float64 holds any id exactly."""
    f = FLOAT
    try:
        x, y, z = xyz
        if parent:
            return _pack_eight(
                ARRAY + 8, f, id, f, seq, f, epoch, f, dt_ms, f, x, f, y, f, z, f, parent
            )
        return _pack_seven(ARRAY + 7, f, id, f, seq, f, epoch, f, dt_ms, f, x, f, y, f, z)
    except (struct.error, OverflowError, ValueError):
        raise TypeError("a row holds only numbers that fit a float, three in its vector") from None


def pack_drive_row(
    id: int, seq: int, epoch: int, dt_ms: float, xyz: Sequence[float], xyzw: Sequence[float]
) -> bytes:
    try:
        (x, y, z), (qx, qy, qz, qw) = xyz, xyzw
        values = (id, seq, epoch, dt_ms, x, y, z, qx, qy, qz, qw)
        return _pack_eleven(ARRAY + 11, *(part for value in values for part in (FLOAT, value)))
    except (struct.error, OverflowError, ValueError):
        raise TypeError(
            "a row holds only numbers that fit a float: three in its position, four in its rotation"
        ) from None


def pack_request(msgid: int, request: Request[Any]) -> bytes:
    packer = msgpack.Packer(default=_plain)
    keys, rows = request.keys, request.keys.get("rows")
    if not isinstance(rows, PackedRows):
        return bytes(packer.pack((REQUEST, msgid, request.method, (keys,))))
    # The rows replace the last byte, which is an empty array's.
    head = packer.pack((REQUEST, msgid, request.method, (dict(keys, rows=()),)))[:-1]
    return b"".join([head, packer.pack_array_header(len(rows)), *rows])


def _plain(value: Any) -> object:
    """Lets NumPy's values, and any sequence or mapping, stand for the built-in ones."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence):
        return list(value)
    raise TypeError(f"Footing can't be sent this {type(value).__name__}")
