"""One socket: MessagePack-RPC, with responses matched by msgid. It lives on one event loop."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import msgpack

from .errors import Backlogged, Disconnected, FootingError, ProtocolError, TimedOut
from .packing import pack_request
from .request import Request
from .results import read_error

R = TypeVar("R")

RESPONSE, NOTIFICATION = 1, 2
LAST_MSGID = 2**32 - 1
# Far above the longest list that a daemon sends at its default limits, about 50 MB.
MAX_MESSAGE_BYTES = 2**30
# Over 100 ticks of 10,000 rows.
MAX_UNSENT_BYTES = 64 * 2**20


@dataclass
class _Pending:
    future: asyncio.Future[Any]
    read: Callable[[Any], object]


def _fail(future: asyncio.Future[Any], error: FootingError) -> None:
    if not future.done():
        future.set_exception(error)


def failed(error: FootingError) -> asyncio.Future[Any]:
    future = asyncio.get_running_loop().create_future()
    future.set_exception(error)
    return future


def ignore(future: asyncio.Future[Any]) -> None:
    """Keeps asyncio from logging the failure of a call that nobody waits for."""
    future.add_done_callback(lambda done: done.cancelled() or done.exception())


class Connection(asyncio.Protocol):
    def __init__(self, address: str, notify: Callable[[str, Any], None]) -> None:
        self.error: FootingError | None = None
        self.ended = asyncio.Event()
        self.heard = False
        self.address = address
        self._notify = notify
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._msgid = 0
        self._pending: dict[int, _Pending] = {}
        self._unpacker = msgpack.Unpacker(
            use_list=False, max_buffer_size=MAX_MESSAGE_BYTES, unicode_errors="replace"
        )

    def send(self, request: Request[R], timeout: float | None) -> asyncio.Future[R]:
        """Writes the whole request now, so that cancelling the future can't cut it short."""
        if self.error or not self._transport:
            return failed(Disconnected(f"not connected: {self.error}"))
        if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            return failed(Backlogged(f"{self.address} is not reading its calls"))
        msgid = self._msgid % LAST_MSGID + 1
        message = pack_request(msgid, request)
        self._msgid = msgid
        future: asyncio.Future[R] = self._loop.create_future()
        self._pending[msgid] = _Pending(future, request.read)
        if timeout is not None:
            late = TimedOut(f"{self.address} did not answer {request.method} in {timeout:g} s")
            timer = self._loop.call_later(timeout, _fail, future, late)
            future.add_done_callback(lambda _: timer.cancel())
        self._transport.write(message)
        return future

    def end(self, error: FootingError) -> None:
        """Drops the socket with whatever is unsent, and fails the calls that wait."""
        if self.error:
            return
        self.error = error
        if self._transport:
            self._transport.abort()
        for pending in self._pending.values():
            _fail(pending.future, Disconnected(str(error), sent=True))
        self._pending.clear()
        self.ended.set()

    async def settle(self, timeout: float) -> None:
        """Waits until each call so far is answered, timed out or cancelled."""
        if self._pending:
            futures = [pending.future for pending in self._pending.values()]
            await asyncio.wait(futures, timeout=timeout)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.end(Disconnected(f"lost {self.address}: {exc or 'it closed the connection'}"))

    def data_received(self, data: bytes) -> None:
        self.heard = True
        try:
            self._unpacker.feed(data)
            for message in self._unpacker:
                self._receive(message)
        except (msgpack.UnpackException, ValueError, TypeError, LookupError) as error:
            self.end(ProtocolError(f"{self.address} does not speak Footing's protocol: {error!r}"))

    def _receive(self, message: Any) -> None:
        if message[0] == RESPONSE:
            self._answer(*message[1:])
        elif message[0] == NOTIFICATION:
            self._notify(message[1], message[2])
        else:
            raise ValueError("neither a response nor a notification")

    def _answer(self, msgid: int, error: Any, result: Any) -> None:
        if msgid == 0 and error:
            self.end(read_error(error))
        elif pending := self._pending.get(msgid):
            # A late result is read too, since a subscription has begun whether or not it is wanted.
            if error:
                _fail(pending.future, read_error(error))
            else:
                value = pending.read(result)
                if not pending.future.done():
                    pending.future.set_result(value)
            del self._pending[msgid]
