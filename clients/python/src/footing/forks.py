"""A forked child has a copy of a client, but not the thread or the loop that serves it."""

import os

from .errors import Disconnected


class Owner:
    """The process that may use something. Until one claims it, any may."""

    def __init__(self) -> None:
        self._pid: int | None = None

    def claim(self) -> None:
        self._pid = os.getpid()

    @property
    def is_other(self) -> bool:
        return self._pid is not None and self._pid != os.getpid()

    def check(self) -> None:
        if self.is_other:
            raise Disconnected("the client was connected before a fork: make a new one here")
