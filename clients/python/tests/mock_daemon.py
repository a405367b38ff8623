"""A loopback socket that answers as a test tells it to."""

import socket
import threading
from contextlib import suppress

import msgpack

HELLO = {"protocol": 1, "version": "0", "worlds": [], "boot": 1, "clock": "manual", "tick_hz": 20}


class MockDaemon:
    def __init__(self):
        self.calls = []  # (msgid, method, keys), apart from hello
        self.connections = 0
        self.hello = HELLO  # None for silence
        self.handle = self.record
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._socket = None
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def record(self, raw):
        _, msgid, method, [keys] = msgpack.unpackb(raw)
        if method != "hello":
            self.calls.append((msgid, method, keys))
        elif self.hello:
            self.answer(msgid, self.hello)

    def answer(self, msgid, result, error=None):
        self.write(msgpack.packb([1, msgid, error, result]))

    def notify(self, method, **keys):
        self.write(msgpack.packb([2, method, [keys]]))

    def write(self, data):
        self._socket.sendall(data)

    def hang_up(self):
        with suppress(OSError, AttributeError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self.hang_up()
        self._thread.join()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._socket, _ = self._listener.accept()
                self.connections += 1
                with self._socket, suppress(OSError):
                    self._serve()

    def _serve(self):
        unpacker, received, start = msgpack.Unpacker(), bytearray(), 0
        while data := self._socket.recv(1 << 20):
            received += data
            unpacker.feed(data)
            for _ in unpacker:
                self.handle(bytes(received[start : unpacker.tell()]))
                start = unpacker.tell()
