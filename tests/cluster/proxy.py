"""TCP proxies on loopback, which a test can cut. They share one thread."""

import asyncio
import threading
from contextlib import suppress
from functools import cache


@cache
def loop():
    made = asyncio.new_event_loop()
    threading.Thread(target=made.run_forever, daemon=True).start()
    return made


def run(work):
    return asyncio.run_coroutine_threadsafe(work, loop()).result()


class Proxy:
    """While it holds, bytes wait and arrive late, as they do once a route is back. While it
    refuses, connections are closed. With a `mark`, only those whose first bytes have it are cut."""

    def __init__(self, target):
        self.target = target
        self.mode = self.mark = None
        self.writers = {}
        self.server = run(asyncio.start_server(self.serve, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"

    def cut(self, mode, mark=b""):
        self.mode, self.mark = mode, mark
        if mode == "refuse":
            run(self.drop())

    def mend(self):
        self.mode = None

    def close(self):
        self.cut("refuse")
        loop().call_soon_threadsafe(self.server.close)

    async def drop(self):
        for writer, first in list(self.writers.items()):
            if self.mark in first:
                writer.transport.abort()

    async def pump(self, reader, writer, first, data=b""):
        with suppress(OSError):
            while data := data or await reader.read(1 << 16):
                while self.mode == "hold" and self.mark in first:
                    await asyncio.sleep(0.05)
                writer.write(data)
                await writer.drain()
                data = b""
        writer.close()

    async def serve(self, reader, writer):
        with suppress(OSError):
            first = await reader.read(1 << 16)
            if first and not (self.mode == "refuse" and self.mark in first):
                inner_reader, inner = await asyncio.open_connection("127.0.0.1", self.target)
                self.writers[writer] = self.writers[inner] = first
                await asyncio.gather(
                    self.pump(reader, inner, first, first), self.pump(inner_reader, writer, first)
                )
                del self.writers[writer], self.writers[inner]
        writer.close()
