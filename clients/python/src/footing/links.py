"""A session's connections to the nodes of a cluster. They live on its event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .address import Address
from .connection import Connection, ignore
from .errors import Disconnected
from .maps import Hello


@dataclass(frozen=True, eq=False)
class Link:
    address: str
    connection: Connection
    hello: Hello


class Links:
    def __init__(
        self,
        seeds: list[str],
        dial: Callable[[Address], Awaitable[tuple[Connection, Hello]]],
        watch_over: Callable[[Connection], Awaitable[None]],
        ended: Callable[[Link], None],
    ) -> None:
        self._seeds = seeds
        self._dial = dial
        self._watch_over = watch_over
        self._ended = ended
        self._open: dict[str, Link] = {}
        self._dialling: dict[str, asyncio.Task[Link]] = {}
        self._watchers: set[asyncio.Task[None]] = set()

    @property
    def any_open(self) -> bool:
        return any(not link.connection.error for link in self._open.values())

    def addresses(self, shunned: Link | None) -> list[str]:
        """Whom to ask: those that are connected first, and the one that has just failed last."""
        known = dict.fromkeys([*self._open, *self._seeds])
        return sorted(known, key=lambda address: bool(shunned and address == shunned.address))

    def add(self, link: Link) -> Link:
        async def watch() -> None:
            await self._watch_over(link.connection)
            if self._open.get(link.address) is link:
                del self._open[link.address]
            self._ended(link)

        self._open[link.address] = link
        watcher = asyncio.create_task(watch())
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)
        return link

    async def to(self, address: str) -> Link:
        """Those who ask for one address at once share the attempt."""

        async def dial() -> Link:
            try:
                return self.add(Link(address, *await self._dial(Address(address))))
            finally:
                del self._dialling[address]

        if (link := self._open.get(address)) and not link.connection.error:
            return link
        if address not in self._dialling:
            self._dialling[address] = asyncio.create_task(dial())
            ignore(self._dialling[address])
        return await asyncio.shield(self._dialling[address])

    def close(self) -> None:
        for task in [*self._dialling.values(), *self._watchers]:
            task.cancel()
        for link in self._open.values():
            link.connection.end(Disconnected("the client is closed"))
