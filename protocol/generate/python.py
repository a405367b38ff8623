"""The Python client's types, and a world's methods."""

import keyword
from collections.abc import Iterator

from . import model
from .model import Form, Key, Map, Method, Named, Schema, Type
from .text import NOTICE, comment, fill

# results.py has these, and the functions that read such a result.
BY_HAND = {"Row": "", "Moved": "read_moved"}

MAPS_HEAD = f'''"""The types of the protocol's maps, which are plain dicts. Arrays arrive as tuples.

{NOTICE}"""
# fmt: off

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Vector: TypeAlias = Sequence[float]
"""What a call takes for [x, y, z], or for a rotation's [x, y, z, w]."""
Vec3: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]
'''

METHODS_HEAD = f'''"""A world's methods. `body.spawn` is `body_spawn`, and `world.step` is `step`.

{NOTICE}"""
# fmt: off

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import maps
from .maps import Vector
from .request import Request, remote
from .results import Batch, Moved, Row, read_batch, read_moved

if TYPE_CHECKING:
    from typing_extensions import Unpack


class WorldMethods:
    """An argument that is None is left out."""

    name: str

    def _request(self, method: str, /, **keys: object) -> Request[Any]:
        return Request(method, world=self.name, **keys)

    @remote
    def call(self, method: str, /, **keys: object) -> Request[dict[str, Any]]:
        """Calls any method in this world."""
        return self._request(method, **keys)
'''


def _choices(type_: Type, taken: bool, module: str = "") -> list[str]:
    """The members of its union. A call takes any sequence, where a result holds a tuple."""
    match type_:
        case model.Scalar():
            return [(taken and type_.python_input) or type_.python]
        case Named():
            return [type_.python if type_.python in BY_HAND else module + type_.python]
        case model.ListOf():
            item = _type(type_.item, taken, module)
            return [f"Sequence[{item}]" if taken else f"tuple[{item}, ...]"]
        case model.BatchOf():
            return [f"Batch[{_type(type_.item, taken, module)}]"]
        case model.Row():
            values = [_type(key.type, taken, module) for key in type_.values]
            least = sum(not key.optional for key in type_.values)
            return [f"tuple[{', '.join(values[:n])}]" for n in range(least, len(values) + 1)]
        case Map():
            raise ValueError("a map needs a name")
    given = model.members(type_)
    constants = [each.json for each in given if isinstance(each, model.Constant)]
    literals = [{"true": "True", "false": "False"}.get(each, each) for each in constants]
    listed = ", ".join(each for each in literals if each != "null")
    others = [_type(each, taken, module) for each in given if not isinstance(each, model.Constant)]
    found = [f"Literal[{listed}]"] * bool(listed) + others + ["None"] * (model.NIL in given)
    return list(dict.fromkeys(found))


def _type(type_: Type, taken: bool, module: str = "") -> str:
    return " | ".join(_choices(type_, taken, module))


def _annotation(start: str, annotation: str) -> str:
    return fill(start, annotation.split(", "), "", " " * 8)


def _class(name: str, bases: list[str], doc: str, keys: dict[str, str], total: bool = True) -> str:
    lines = [
        f"class {name}({', '.join(bases or ['TypedDict'])}{'' if total else ', total=False'}):"
    ]
    lines += comment(doc, '"""', '"""', " " * 4)
    lines += [_annotation(f"    {key}: ", annotation) for key, annotation in keys.items()]
    return "\n".join(lines if len(lines) > 1 else [*lines, "    pass"])


def _classes(group: list[Named], taken: bool) -> list[str]:
    """A dict has no union of maps, so those become one class with all their keys."""
    first, bases = group[0], []
    doc = first.doc if len(group) == 1 else ""
    if (
        len(group) == 1
        and isinstance(first.type, Map)
        and not (first.type.either or first.type.partial)
    ):
        bases = [part.python for part in first.type.parts if isinstance(part, Named)]
        keys = [part for part in first.type.parts if isinstance(part, Key)]
    else:
        keys = model.merge([keys for named in group for keys in model.variants(named)])
    types = {key: "str" if key.name == first.grows else _type(key.type, taken) for key in keys}
    required = {key.name: text for key, text in types.items() if not key.optional}
    optional = {key.name: text for key, text in types.items() if key.optional}
    if not (required and optional):
        return [_class(first.python, bases, doc, required or optional, total=not optional)]
    return [
        _class(f"_{first.python}", bases, "", optional, total=False),
        _class(first.python, [f"_{first.python}"], doc, required),
    ]


def maps(schema: Schema) -> str:
    forms = [form for method in schema.methods if not method.streams for form in method.forms]
    roots: list[Type] = [schema.types["WorldEvent"], *(form.keys for form in forms)]
    roots += [each.result for each in forms if getattr(each.result, "python", "") not in BY_HAND]
    groups: dict[str, list[Named]] = {}
    for named in schema.reached(roots):
        if named.python not in BY_HAND:
            groups.setdefault(named.python, []).append(named)
    blocks, inputs = [], schema.inputs
    for name, group in groups.items():
        taken = group[0] in inputs
        if isinstance(group[0].type, Map):
            blocks += _classes(group, taken)
        else:
            blocks.append(_annotation(f"{name}: TypeAlias = ", _type(group[0].type, taken)))
    return "\n".join([MAPS_HEAD, "\n\n".join(blocks), ""])


def _arguments(keys: Map) -> Iterator[Key | Named]:
    """Its keys in order, but for those of the one map that stands for **keys."""
    for part in keys.parts:
        if isinstance(part, Key) or part.kwargs:
            yield part
        elif isinstance(part.type, Map) and not (part.type.partial or part.type.either):
            yield from _arguments(part.type)
        else:
            yield from model.keys_of(part)


def _name(key: Key) -> str:
    return key.name + "_" * keyword.iskeyword(key.name)


def _parameter(key: Key) -> str:
    if isinstance(key.type, model.ListOf):
        annotation = f"Iterable[{_type(key.type.item, True, 'maps.')}]"
    else:
        annotation = _type(key.type, True, "maps.")
    return f"{_name(key)}: {annotation}" + " | None = None" * key.optional


def _passed(part: Key | Named) -> str:
    if isinstance(part, Named):
        return "**keys"
    value = f"list({_name(part)})" if isinstance(part.type, model.ListOf) else _name(part)
    if part.optional and value != _name(part):
        value = f"None if {_name(part)} is None else {value}"
    return (
        f'**{{"{part.name}": {value}}}' if keyword.iskeyword(part.name) else f"{part.name}={value}"
    )


def _function(method: Method, form: Form) -> str:
    name = method.name.removeprefix("world.").replace(".", "_") + "_many" * (form is method.many)
    arguments = list(_arguments(form.keys))
    keys = [part for part in arguments if isinstance(part, Key)]
    named = [key for key in keys if key.optional and key.name not in method.positional]
    parameters = ["self", *(_parameter(key) for key in keys if key not in named)]
    parameters += ["*", *map(_parameter, named)] if named else []
    parameters += [f"**keys: Unpack[maps.{p.python}]" for p in arguments if isinstance(p, Named)]
    result = _type(form.result, False, "maps.")
    reader = "read_batch" if isinstance(form.result, model.BatchOf) else BY_HAND.get(result)
    passed = [f'"{method.name}"', *map(_passed, arguments)]
    ending = f").read_by({reader})" if reader else ")"
    return "\n".join(
        [
            "    @remote",
            fill(f"    def {name}(", parameters, f") -> Request[{result}]:", " " * 12),
            *comment(method.doc, '"""', '"""', " " * 8),
            fill("        return self._request(", passed, ending, " " * 12),
        ]
    )


def methods(schema: Schema) -> str:
    own = [method for method in schema.methods if method.in_world and not method.streams]
    functions = [_function(method, form) for method in own for form in method.forms]
    return "\n".join([METHODS_HEAD, "\n\n".join(functions), ""])
