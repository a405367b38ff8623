"""The Node.js client's types, and a world's methods."""

import json
import re

from . import model
from .model import Form, Key, Map, Method, Named, Schema, Type
from .text import NOTICE, comment, fill

VALUES_HEAD = f"""/** The protocol's values, with the keys that they have on the wire.
 * {NOTICE} */

/** From 1 to 2^53-1. 0 means none, and negative ids are the server's. */
export type Id = number;
export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

export interface Batch<Item> {{
  results: (Item | Failure)[];
  failed: number;
}}
"""

TABLES_HEAD = f"""/** Each method's keys and result, and a world's functions.
 * {NOTICE} */

import type {{ Bound }} from "./methods.js";
"""


def _type(type_: Type, taken: bool) -> str:
    """The arrays that a call takes are read-only, so that it takes a constant too."""
    match type_:
        case model.Scalar():
            return type_.typescript
        case model.Constant():
            return type_.json
        case Named():
            return type_.name
        case model.Either():
            return " | ".join(_type(member, taken) for member in type_.members)
        case model.BatchOf():
            return f"Batch<{_type(type_.item, taken)}>"
        case model.ListOf():
            item = _type(type_.item, taken)
            return "readonly " * taken + (f"({item})[]" if " " in item else f"{item}[]")
        case model.Row():
            return "readonly " * taken + f"[{', '.join(_key(key, taken) for key in type_.values)}]"
    return _map(type_, taken, [])


def _key(key: Key, taken: bool) -> str:
    return f"{key.name}{'?' * key.optional}: {_type(key.type, taken)}"


def _map(map_: Map, taken: bool, never: list[str]) -> str:
    own = [_key(part, taken) for part in map_.parts if isinstance(part, Key)]
    own += [f"{name}?: never" for name in never]
    parts = [part.name for part in map_.parts if isinstance(part, Named)]
    parts += [f"{{ {'; '.join(own)} }}"] if own else []
    if map_.either:
        choices = "".join(f"\n  | {_choice(map_, choice, taken)}" for choice in map_.either)
        parts.append(f"({choices}\n)" if parts else choices)
    whole = " & ".join(parts) or "object"
    return f"Partial<{whole}>" if map_.partial else whole


def _choice(map_: Map, choice: Map, taken: bool) -> str:
    """A call that mixes the keys of two choices is refused, so its type refuses it too. Choices
    with a tag need no help."""
    keys = model.keys_of(choice)
    if not taken or any(model.words(key.type) for key in keys):
        return _map(choice, taken, [])
    own = {key.name for key in keys}
    every = [key.name for key in model.keys_of(Map(either=map_.either))]
    return _map(choice, taken, [name for name in every if name not in own])


def _doc(doc: str, indent: str = "") -> list[str]:
    return comment(doc, "/** ", " */", indent, " * ")


def _declaration(named: Named, taken: bool) -> list[str]:
    type_ = named.type
    keys = [p for p in type_.parts if isinstance(p, Key)] if isinstance(type_, Map) else []
    if type_ == Map():
        return [f"export type {named.name} = Record<string, never>;"]
    if not isinstance(type_, Map) or type_.either or not keys:
        return [f"export type {named.name} = {_type(type_, taken)};".replace(" \n", "\n")]
    bases = [part for part in type_.parts if isinstance(part, Named)]
    # An interface can't extend a union.
    if any(len(model.variants(base)) > 1 for base in bases):
        return [f"export type {named.name} = {_type(type_, taken)};"]
    extends = f" extends {', '.join(base.name for base in bases)}" if bases else ""
    start = f"export interface {named.name}{extends} {{"
    if not any(key.doc for key in keys):
        return [fill(start + " ", [_key(key, taken) for key in keys], " }", "  ", ";")]
    lines = [line for key in keys for line in [*_doc(key.doc, "  "), f"  {_key(key, taken)};"]]
    return [start, *lines, "}"]


def _used(schema: Schema) -> list[Named]:
    forms = [form for method in schema.methods for form in method.forms]
    roots = [part for form in forms for part in (form.keys, form.result)]
    return schema.reached([*roots, *(each.keys for each in schema.notifications)])


def values(schema: Schema) -> str:
    inputs = schema.inputs
    blocks = [[*_doc(each.doc), *_declaration(each, each in inputs)] for each in _used(schema)]
    return "\n".join([VALUES_HEAD, "\n\n".join(map("\n".join, blocks)), ""])


def _table(doc: str, name: str, rows: list[tuple[str, Form]]) -> list[str]:
    lines = [
        f"  {json.dumps(method)}: {{ keys: {_type(form.keys, True)}; "
        f"result: {_type(form.result, False)} }};"
        for method, form in rows
    ]
    return [*_doc(doc), f"export interface {name} {{", *lines, "}", ""]


def _with_world(method: Method) -> Form:
    world = (method.world,) if method.world else ()
    return Form(Map((*world, *method.one.keys.parts)), method.one.result)


def _functions(methods: list[Method]) -> list[str]:
    """`world.step` is `step`, `body.spawn` is `body.spawn`, and `nearest_free` is `nearestFree`."""
    holders: dict[str, list[str]] = {}
    for method in methods:
        path = method.typescript or method.name.removeprefix("world.")
        holder, _, name = re.sub(r"_(.)", lambda found: found[1].upper(), path).rpartition(".")
        call = f'this.bound("{method.name}")'
        line = f"    {name}: {call}," if holder else f"  readonly {name} = {call};"
        holders.setdefault(holder, []).extend([*_doc(method.doc, "    " if holder else "  "), line])
    lines = holders.pop("")
    for holder, held in holders.items():
        lines += ["", f"  readonly {holder} = {{", *held, "  } as const;"]
    return lines


def tables(schema: Schema) -> str:
    own = [method for method in schema.methods if method.in_world]
    others = [(each.name, _with_world(each)) for each in schema.methods if not each.in_world]
    ones = [(method.name, method.one) for method in own]
    manies = [(method.name, method.many) for method in own if method.many]
    lines = [
        *_table("The methods that need `world`, without that key.", "WorldMethods", ones),
        *_table("The second form of those that also take a batch.", "BatchMethods", manies),
        *_table("The methods that need no world.", "ClientMethods", others),
        "export interface Notifications {",
        *(f"  {each.name}: {_type(each.keys, False)};" for each in schema.notifications),
        "}",
        "",
        "export abstract class WorldFunctions {",
        "  protected abstract bound<M extends keyof WorldMethods>(method: M): Bound<M>;",
        "",
        *_functions([method for method in own if not method.streams]),
        "}",
    ]
    code = [line for line in lines if not line.lstrip().startswith(("/*", "*"))]
    names = {"Id", "Vector", "Quaternion", "Batch", *schema.types}
    used = sorted(names & set(re.findall(r"\w+", "\n".join(code))))
    imports = fill("import type { ", used, ' } from "./values.js";', "  ")
    return "\n".join([TABLES_HEAD + imports, "", *lines, ""])
