"""From the JSON of protocol/schema.json to the model. A mistake is a ValueError that says where.

A type is one of model.SCALARS; a constant, such as `'ground'`, `true`, `0` or `nil`; an entry of
`types` that stands above its use; or `A[]`, `A|B` or `(A|B)[]`. `new_id` is the caller's, `id` may
be the server's, and `any_id` may be 0.

A map's key is "name": "type", or ["type", "meaning"], or a map of type, doc, default and range. A
default may name the key that it follows. A name that ends in `?` is optional, and "..." brings in
the keys of other maps. Keys are packed in the order in which they are written.

An entry of `types` has:
    keys, either  a map, which also has the keys of one of the maps in `either`
    partial       that map with every key optional
    row           an array whose places have names
    is            another name for a type
    python        its name in Python
    kwargs        Python's methods take it as **keys
    checked       the server gets its keys as NAME_KEYS, to check a map within a call
    grows         the key that may get more words later, which Python types as str

A method has doc, keys and result, and:
    world         `optional` or `none`, unless it needs that key
    server        the flags of its row, which commands/table.h explains
    batch         it also takes a `list` of items, each screened by `check`, with its own `result`
    many          the keys and result of a second form, which its handler tells apart
    streams       it needs a connection, so HTTP lacks it and the clients write it by hand
    positional    optional keys that Python takes by position
    typescript    its name in Node.js, if that differs

A route has handler, doc, query, body, and result or media; or only the method that it answers as.
"""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from . import model
from .model import SCALARS, Key, Map, Named, Type

T = TypeVar("T")
Entry = dict[str, Any]


def _without_repeats(pairs: list[tuple[str, Any]]) -> Entry:
    names = [name for name, _ in pairs]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f'"{name}" is given twice')
    return dict(pairs)


def _within(name: str, read: Callable[[str, Entry], T], entry: Entry) -> T:
    """`read` takes out of the entry what it knows, so that a misspelt word is left over."""
    try:
        value = read(name, entry)
        if entry:
            raise ValueError(f"unknown words: {', '.join(entry)}")
    except KeyError as missing:
        raise ValueError(f"{name}: {missing} is missing, or is not defined above") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return value


class _Reader:
    def __init__(self) -> None:
        self.types: dict[str, Named] = {}
        self.methods: dict[str, model.Method] = {}

    def type(self, text: str) -> Type:
        choices = re.findall(r"\(.*?\)[\[\]]*|[^|]+", text)
        if len(choices) > 1:
            return model.either(map(self.type, choices))
        if text.endswith("[]"):
            return model.ListOf(self.type(text[:-2].strip("()")))
        if re.fullmatch(r"'\w+'|true|false|nil|0", text):
            return model.NIL if text == "nil" else model.Constant(text.replace("'", '"'))
        return SCALARS.get(text) or self.types[text]

    def key(self, name: str, entry: Entry) -> Key:
        return Key(
            name=name.removesuffix("?"),
            type=self.type(entry.pop("type")),
            optional=name.endswith("?"),
            doc=entry.pop("doc", ""),
            default=json.dumps(entry.pop("default")) if "default" in entry else None,
            range=tuple(entry.pop("range", ())),
        )

    def spelt_key(self, name: str, value: str | list[str] | Entry) -> Key:
        if isinstance(value, str):
            value = [value, ""]
        entry = value if isinstance(value, dict) else {"type": value[0], "doc": value[1]}
        return _within(name, self.key, entry)

    def map(self, keys: str | Entry) -> Map:
        parts: list[Key | Named] = []
        entries: Entry = {"...": keys} if isinstance(keys, str) else keys
        for name, value in entries.items():
            if name == "...":
                parts += [
                    self.types[each] for each in ([value] if isinstance(value, str) else value)
                ]
            else:
                parts.append(self.spelt_key(name, value))
        return Map(tuple(parts))

    def definition(self, entry: Entry) -> Type:
        if "is" in entry:
            return self.type(entry.pop("is"))
        if "row" in entry:
            return model.Row(tuple(self.spelt_key(*pair) for pair in entry.pop("row").items()))
        if "partial" in entry:
            return replace(self.map(entry.pop("partial")), partial=True)
        choices = tuple(map(self.map, entry.pop("either", ())))
        return replace(self.map(entry.pop("keys", {})), either=choices)

    def named(self, name: str, entry: Entry) -> Named:
        return Named(
            name=name,
            type=self.definition(entry),
            doc=entry.pop("doc", ""),
            python=entry.pop("python", name),
            kwargs=entry.pop("kwargs", False),
            checked=entry.pop("checked", False),
            grows=entry.pop("grows", ""),
        )

    def form(self, _: str, entry: Entry) -> model.Form:
        return model.Form(self.map(entry.pop("keys", {})), self.type(entry.pop("result")))

    def batch(self, one: model.Form, entry: Entry) -> tuple[model.Batch, model.Form]:
        """The items of its list are the method's one named map, or the values of its one key."""
        batch = model.Batch(entry.pop("list"), entry.pop("check", None))
        [part] = one.keys.parts
        items = Key(batch.list, model.ListOf(part.type if isinstance(part, Key) else part))
        result = self.type(entry.pop("result")) if "result" in entry else one.result
        results = Key("results", model.ListOf(model.either([result, self.types["Failure"]])))
        answer = model.BatchOf(result, Map((results, Key("failed", SCALARS["count"]))))
        return batch, model.Form(Map((items,)), answer)

    def method(self, name: str, entry: Entry) -> model.Method:
        one, batch = self.form(name, entry), None
        many = _within("many", self.form, entry.pop("many")) if "many" in entry else None
        if "batch" in entry:
            batch, many = _within("batch", lambda _, its: self.batch(one, its), entry.pop("batch"))
        world = Key("world", SCALARS["text"])
        worlds = {"required": world, "optional": replace(world, optional=True), "none": None}
        return model.Method(
            name=name,
            group=entry.pop("group"),
            doc=entry.pop("doc"),
            world=worlds[entry.pop("world", "required")],
            one=one,
            many=many,
            batch=batch,
            server=tuple(entry.pop("server", ())),
            streams=entry.pop("streams", False),
            positional=tuple(entry.pop("positional", ())),
            typescript=entry.pop("typescript", None),
        )

    def notification(self, name: str, entry: Entry) -> model.Notification:
        return model.Notification(name, entry.pop("doc"), self.map(entry.pop("keys")))

    def route(self, name: str, entry: Entry) -> model.Route:
        verb, path = name.split()
        method = self.methods[entry.pop("method")] if "method" in entry else None
        result = self.type(entry.pop("result")) if "result" in entry else None
        return model.Route(
            verb=verb,
            path=path,
            doc=f"As `{method.name}`" if method else entry.pop("doc"),
            handler="call_method" if method else entry.pop("handler"),
            method=method,
            query=self.map(entry.pop("query", {})),
            body=self.type(entry.pop("body")) if "body" in entry else None,
            result=method.one.result if method else result,
            media=entry.pop("media", "application/json"),
        )


def read(text: str, version: str) -> model.Schema:
    root, reader = json.loads(text, object_pairs_hook=_without_repeats), _Reader()
    for name, entry in root["types"].items():
        reader.types[name] = _within(name, reader.named, entry)
    for group, methods in root["methods"].items():
        for name, entry in methods.items():
            reader.methods[name] = _within(name, reader.method, entry | {"group": group})
    return model.Schema(
        version,
        reader.types,
        list(reader.methods.values()),
        [_within(name, reader.notification, its) for name, its in root["notifications"].items()],
        [_within(name, reader.route, entry) for name, entry in root["routes"].items()],
    )
