"""The daemon's tables of methods and routes, and the declarations of their handlers."""

import json

from .model import (
    NIL,
    Key,
    ListOf,
    Method,
    Route,
    Scalar,
    Schema,
    keys_of,
    members,
    resolved,
    words,
)
from .text import NOTICE, fill


def _file(about: str, includes: list[str], lines: list[str], guard: str = "") -> str:
    head = [f"/* {about}", f" * {NOTICE} */"]
    body = [*(f'#include "{name}"' for name in includes), "", "/* clang-format off */", *lines]
    if guard:
        body = [f"#ifndef FOOTING_{guard}_H", f"#define FOOTING_{guard}_H", "", *body, "", "#endif"]
    return "\n".join([*head, *body, ""])


def _texts(texts: list[str]) -> str:
    return f"TEXTS({', '.join(map(json.dumps, texts))})"


def _key(key: Key) -> str:
    given = [member for member in members(key.type) if member != NIL]
    type_, choices = resolved(given[0] if len(given) == 1 else key.type), words(key.type)
    if isinstance(type_, Scalar):
        kind = type_.c
    elif choices or isinstance(type_, ListOf):
        kind = "KEY_TEXT" if choices else "KEY_LIST"
    else:
        raise ValueError(f'the server has no check for the type of the key "{key.name}"')
    need = "OPTIONAL" if key.optional else "REQUIRED"
    return f'{{"{key.name}", {kind}, {need}, {_texts(choices) if choices else "NULL"}}}'


def _handler(method: Method) -> str:
    return "handle_" + method.name.replace(".", "_")


def _key_list(keys: list[Key], end: str) -> str:
    return fill("        (const Key[]){", [*map(_key, keys), "{0}"], "}" + end, " " * 12)


def _method(method: Method) -> list[str]:
    flags = "".join(f", .{flag} = true" for flag in method.server)
    if not method.batch:
        head = f'    {{"{method.name}", {_handler(method)}{flags}, .keys ='
        return [head, _key_list(method.keys, "},")]
    return [
        f'    {{"{method.name}"{flags}, .keys =',
        _key_list([method.world] if method.world else [], ","),
        f'        .batch = &(const Batch){{"{method.batch.list}", {_handler(method)}, '
        f"{method.batch.check or 'NULL'},",
        _key_list(keys_of(method.one.keys), "}},"),
    ]


def _checked(schema: Schema) -> dict[str, list[Key]]:
    maps = [named for named in schema.types.values() if named.checked]
    return {f"{named.name.upper()}_KEYS": keys_of(named) for named in maps}


def method_table(schema: Schema) -> str:
    lines = ["const Method METHODS[] = {"]
    lines += [line for method in schema.all_methods for line in _method(method)]
    lines += ["    {0},", "};"]
    for name, keys in _checked(schema).items():
        lines += ["", fill(f"const Key {name}[] = {{", [*map(_key, keys), "{0}"], "};", " " * 4)]
    includes = ["commands/handlers.h", "commands/table.h"]
    return _file("Each method, with its handler and the keys that it takes.", includes, lines)


def handlers(schema: Schema) -> str:
    names = [_handler(method) for method in schema.all_methods]
    names += [each.batch.check for each in schema.all_methods if each.batch and each.batch.check]
    lines = [fill("Handler ", dict.fromkeys(names), ";", " " * 4), ""]
    lines += [
        "/* The keys of maps that a handler reads itself. Each list ends with a NULL name. */"
    ]
    lines += [f"extern const Key {name}[];" for name in _checked(schema)]
    about = "The functions behind the table of methods."
    return _file(about, ["commands/call.h"], lines, "COMMANDS_HANDLERS")


def _route(route: Route) -> str:
    query = [key.name for key in keys_of(route.query)]
    fields = [json.dumps(route.verb), json.dumps(route.path), route.handler]
    fields += [_texts(query) if query else "NULL"]
    fields += [json.dumps(route.method.name) if route.method else "NULL"]
    return fill("    {", fields, "},", " " * 8)


def route_table(schema: Schema) -> str:
    lines = ["const Route ROUTES[] = {", *map(_route, schema.routes), "    {0},", "};"]
    includes = ["admin/responders.h", "admin/routes.h"]
    return _file("Each route of the admin port, with its query's parameters.", includes, lines)


def responders(schema: Schema) -> str:
    names = dict.fromkeys(route.handler for route in schema.routes)
    lines = [fill("Responder ", names, ";", " " * 4)]
    about = "The functions behind the table of routes."
    return _file(about, ["admin/request.h"], lines, "ADMIN_RESPONDERS")
