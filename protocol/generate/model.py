"""What protocol/schema.json says, as values. reader.py gives its notation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias


@dataclass(frozen=True)
class Scalar:
    """A type that the server checks by itself, and its spelling in each language."""

    noun: str
    c: str
    typescript: str
    python: str
    json: dict[str, object] = field(compare=False)
    python_input: str = ""
    """What a call takes, where that is wider than what a result holds."""


def _numbers(count: int) -> dict[str, object]:
    return {"type": "array", "items": {"type": "number"}, "minItems": count, "maxItems": count}


_WHOLE: dict[str, object] = {"type": "integer"}
_SCALE: dict[str, object] = {"anyOf": [{"type": "number"}, _numbers(3)]}
_IDS: dict[str, object] = {"anyOf": [_WHOLE, {"type": "array", "items": _WHOLE}]}
SCALARS = {
    "text": Scalar("text", "KEY_TEXT", "string", "str", {"type": "string"}),
    "flag": Scalar("flag", "KEY_FLAG", "boolean", "bool", {"type": "boolean"}),
    "number": Scalar("number", "KEY_NUMBER", "number", "float", {"type": "number"}),
    "integer": Scalar("integer", "KEY_ANY_ID", "number", "int", _WHOLE),
    "count": Scalar("integer", "KEY_COUNT", "number", "int", _WHOLE | {"minimum": 0}),
    "positive": Scalar("integer", "KEY_ID", "number", "int", _WHOLE | {"minimum": 1}),
    "bits": Scalar(
        "16 bits", "KEY_BITS", "number", "int", _WHOLE | {"minimum": 0, "maximum": 65535}
    ),
    "new_id": Scalar("id", "KEY_ID", "Id", "int", _WHOLE | {"minimum": 1}),
    "id": Scalar("id", "KEY_USED_ID", "Id", "int", _WHOLE),
    "any_id": Scalar("id", "KEY_ANY_ID", "Id", "int", _WHOLE),
    "ids": Scalar(
        "id or ids", "KEY_IDS", "Id | readonly Id[]", "int | list[int]", _IDS, "int | Sequence[int]"
    ),
    "vector": Scalar("vector", "KEY_VECTOR", "Vector", "Vec3", _numbers(3), "Vector"),
    "rotation": Scalar("rotation", "KEY_ROTATION", "Quaternion", "Quat", _numbers(4), "Vector"),
    "scale": Scalar(
        "number or vector", "KEY_SCALE", "number | Vector", "float | Vec3", _SCALE, "float | Vector"
    ),
}


@dataclass(frozen=True)
class Constant:
    json: str
    """Its spelling in JSON, such as `"ground"`, `0` or `null`."""


NIL = Constant("null")


@dataclass(frozen=True)
class ListOf:
    item: Type


@dataclass(frozen=True)
class Either:
    members: tuple[Type, ...]


@dataclass(frozen=True)
class BatchOf:
    """The answer to a batch: each item's result or its failure, and how many failed."""

    item: Type
    map: Map


@dataclass(frozen=True)
class Key:
    name: str
    type: Type
    optional: bool = False
    doc: str = ""
    default: str | None = None
    range: tuple[float, ...] = ()


@dataclass(frozen=True)
class Row:
    values: tuple[Key, ...]


@dataclass(frozen=True)
class Map:
    parts: tuple[Key | Named, ...] = ()
    """Its own keys, and the maps whose keys it has too."""
    either: tuple[Map, ...] = ()
    """It also has the keys of one of these."""
    partial: bool = False


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    type: Type
    doc: str
    python: str
    """Its name in Python. Types that share one become a single class."""
    kwargs: bool
    checked: bool
    grows: str


Type: TypeAlias = Scalar | Constant | ListOf | Either | BatchOf | Row | Map | Named


@dataclass(frozen=True)
class Form:
    """One way to call a method. `world` is not among its keys."""

    keys: Map
    result: Type


@dataclass(frozen=True)
class Batch:
    list: str
    check: str | None


@dataclass(frozen=True)
class Method:
    name: str
    group: str
    doc: str
    world: Key | None
    one: Form
    many: Form | None
    batch: Batch | None
    server: tuple[str, ...]
    streams: bool
    positional: tuple[str, ...]
    typescript: str | None

    @property
    def forms(self) -> list[Form]:
        return [self.one, self.many] if self.many else [self.one]

    @property
    def in_world(self) -> bool:
        return self.world is not None and not self.world.optional

    @property
    def keys(self) -> list[Key]:
        """All that it takes, in any form."""
        own = merge([keys for form in self.forms for keys in variants(form.keys)])
        return [self.world, *own] if self.world else own


@dataclass(frozen=True)
class Notification:
    name: str
    doc: str
    keys: Map


@dataclass(frozen=True)
class Route:
    verb: str
    path: str
    doc: str
    handler: str
    method: Method | None
    query: Map
    body: Type | None
    result: Type | None
    media: str


@dataclass(frozen=True)
class Schema:
    version: str
    types: dict[str, Named]
    all_methods: list[Method]
    notifications: list[Notification]
    routes: list[Route]

    @property
    def methods(self) -> list[Method]:
        """Those that a client can call."""
        return [method for method in self.all_methods if "internal" not in method.server]

    @property
    def inputs(self) -> list[Named]:
        return self.reached(form.keys for method in self.methods for form in method.forms)

    def reached(self, roots: Iterable[Type]) -> list[Named]:
        """The named types that those use, in the schema's order."""
        used = {named.name for root in roots for named in _names_in(root)}
        return [named for named in self.types.values() if named.name in used]


def _names_in(type_: Type) -> Iterator[Named]:
    within: Sequence[Type | Key] = ()
    match type_:
        case Named():
            yield type_
            within = [type_.type]
        case ListOf():
            within = [type_.item]
        case BatchOf():
            within = [type_.map]
        case Either():
            within = type_.members
        case Row():
            within = type_.values
        case Map():
            within = [*type_.parts, *type_.either]
    for part in within:
        yield from _names_in(part.type if isinstance(part, Key) else part)


def resolved(type_: Type) -> Type:
    return resolved(type_.type) if isinstance(type_, Named) else type_


def members(type_: Type) -> tuple[Type, ...]:
    return type_.members if isinstance(type_, Either) else (type_,)


def either(types: Iterable[Type]) -> Type:
    """Their union, with nil last, and without the constants that a scalar among them covers."""
    unique = list(dict.fromkeys(member for each in types for member in members(each)))
    if {Constant("true"), Constant("false")} <= set(unique):
        unique.append(SCALARS["flag"])
    if any(isinstance(member, Scalar) for member in unique):
        unique = [member for member in unique if member == NIL or not isinstance(member, Constant)]
    unique.sort(key=lambda member: member == NIL)
    return unique[0] if len(unique) == 1 else Either(tuple(unique))


def words(type_: Type) -> list[str]:
    """The texts that it may be, or none if it isn't a choice of texts."""
    given = [each for member in members(type_) for each in members(resolved(member)) if each != NIL]
    found = [each.json for each in given if isinstance(each, Constant) and each.json[0] == '"']
    return [word.strip('"') for word in found] if len(found) == len(given) else []


def variants(type_: Type) -> list[list[Key]]:
    """Each set of keys that a map may have, with those of other maps written out."""
    type_ = resolved(type_)
    if isinstance(type_, Either):
        return [keys for member in type_.members for keys in variants(member)]
    if not isinstance(type_, Map):
        raise ValueError(f"{type_} is not a map")
    choices = [[[part]] if isinstance(part, Key) else variants(part) for part in type_.parts]
    if type_.either:
        choices.append([keys for choice in type_.either for keys in variants(choice)])
    found: list[list[Key]] = [[]]
    for choice in choices:
        found = [before + more for before in found for more in choice]
    if type_.partial:
        return [[replace(key, optional=True) for key in keys] for keys in found]
    return found


def merge(sets: list[list[Key]]) -> list[Key]:
    """One set of keys that any of those fits: a key is required only if it is in all."""
    by_name: dict[str, list[Key]] = {}
    for keys in sets:
        for key in keys:
            by_name.setdefault(key.name, []).append(key)
    return [
        replace(
            same[0],
            type=either(key.type for key in same),
            optional=len(same) < len(sets) or any(key.optional for key in same),
        )
        for same in by_name.values()
    ]


def keys_of(type_: Type) -> list[Key]:
    return merge(variants(type_))
