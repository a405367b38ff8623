"""Finds the typed method for a call of the protocol, and holds values to their annotations."""

import inspect
import types
import typing

import footing
from footing import base, methods

OF_THE_CLIENT = ("hello", "world.create", "world.list", "unsubscribe")


def name_of(method):
    return (method if method in OF_THE_CLIENT else method.removeprefix("world.")).replace(".", "_")


def function_of(method, suffix=""):
    owner = footing.Client if method in OF_THE_CLIENT else footing.World
    return getattr(owner, name_of(method) + suffix, None)


def hints_of(function):
    class Unpack:
        def __class_getitem__(cls, keys):
            return keys

    names = vars(base) | vars(methods) | {"Unpack": Unpack}
    return typing.get_type_hints(inspect.unwrap(function), names)


def keys_of(function):
    """The keys of the protocol that its parameters stand for."""
    keys = set()
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            keys.update(hints_of(function)[name].__annotations__)
        else:
            keys.add(name.rstrip("_"))
    return keys - {"self", "buffer"}


def fits(value, hint):
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if typing.is_typeddict(hint):
        fields = typing.get_type_hints(hint)
        return hint.__required_keys__ <= value.keys() <= fields.keys() and all(
            fits(item, fields[key]) for key, item in value.items()
        )
    if origin in (types.UnionType, typing.Union):
        return args[-1] is type(None) if value is None else any(fits(value, arg) for arg in args)
    if origin is typing.Literal:
        return value in args
    if origin is footing.Batch:
        return all(isinstance(r, footing.Refused) or fits(r, args[0]) for r in value.results)
    if origin:
        each = args if origin is tuple and args[-1] is not ... else None
        return isinstance(value, origin) and all(
            fits(item, arg) for item, arg in zip(value, each or args[:1] * len(value), strict=True)
        )
    if hasattr(hint, "_fields"):
        fields = typing.get_type_hints(hint)
        return all(fits(item, fields[name]) for name, item in value._asdict().items())
    return isinstance(value, (int, float) if hint is float else hint)
