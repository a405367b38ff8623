"""A daemon's address, written as `footing serve --listen` takes it."""

import asyncio
import os
from collections.abc import Iterable

DEFAULT_ADDRESS = "127.0.0.1:7400"


class Address:
    def __init__(self, text: str) -> None:
        self.text = text
        self._path: str | None = None
        if self.text.startswith("unix:") or "/" in self.text:
            self._path = self.text.removeprefix("unix:")
            valid = bool(self._path) and "://" not in self.text
        else:
            host, _, port = self.text.rpartition(":")
            self._host = host.removeprefix("[").removesuffix("]")
            self._port = int(port) if port.isdecimal() else 0
            valid = bool(self._host) and 0 < self._port < 65536
        if not valid:
            raise ValueError(f"the address {self.text!r} is not HOST:PORT or unix:PATH")

    @staticmethod
    def several(given: str | Iterable[str] | None) -> list["Address"]:
        """From a list, or from text with commas."""
        text = given if given is None or isinstance(given, str) else ",".join(given)
        text = text or os.environ.get("FOOTING_ADDRESS") or DEFAULT_ADDRESS
        return [Address(part.strip()) for part in text.strip(", ").split(",")]

    async def dial(self, protocol: asyncio.Protocol) -> None:
        loop = asyncio.get_running_loop()
        if self._path:
            await loop.create_unix_connection(lambda: protocol, self._path)
        else:
            await loop.create_connection(lambda: protocol, self._host, self._port)
