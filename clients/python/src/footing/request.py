"""A call as a value, and the decorator that makes one description serve both clients."""

import asyncio
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast, overload

P = ParamSpec("P")
R = TypeVar("R")


class Request(Generic[R]):
    """A method and its keys, without those that are None. Its result is an R."""

    def __init__(self, method: str, /, **keys: object) -> None:
        self.method = method
        self.keys = {name: value for name, value in keys.items() if value is not None}
        self.read: Callable[[Any], R] = lambda result: cast(R, result)

    def read_by(self, read: Callable[[Any], R]) -> "Request[R]":
        self.read = read
        return self


class Awaiting:
    """Marks a class whose remote methods send at once, and return a future."""


class Blocking:
    """Marks a class whose remote methods wait, and return the result."""


class Remote(Protocol[P, R]):
    """How a type checker sees a remote method from each kind of class."""

    @overload
    def __get__(self, instance: Awaiting, owner: Any) -> Callable[P, asyncio.Future[R]]: ...
    @overload
    def __get__(self, instance: Blocking, owner: Any) -> Callable[P, R]: ...


def remote(describe: Callable[Concatenate[Any, P], Request[R]]) -> Remote[P, R]:
    """Turns a method that describes a request into one that makes it, through `self._run`."""

    @wraps(describe)
    def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        return self._run(describe(self, *args, **kwargs))

    return cast("Remote[P, R]", method)
