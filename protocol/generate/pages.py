"""The reference tables of a page. Each stands between `<!-- schema: WHAT NAME... -->` and
`<!-- end -->`, and the rest of the page is written by hand."""

import re
from collections.abc import Iterable

from . import model
from .model import Key, Map, Method, Named, Schema, Type

BLOCK = re.compile(r"(<!-- schema: (\w+)([\w ]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def _table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n".replace("  ", " ") for row in rows]
    return f"| {header} |\n{'|---' * len(header.split('|'))}|\n{''.join(lines)}"


def _listed(items: Iterable[str], last: str = "or") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def _number(value: float) -> str:
    return f"{value:,}"


class _Page:
    def __init__(self, schema: Schema, described: set[str]) -> None:
        self.schema = schema
        self.described = described

    def type(self, type_: Type) -> str:
        """A type that has a table of its own goes by its name, and any other is spelt out."""
        match type_:
            case model.Scalar():
                return type_.noun
            case model.Constant():
                return "nil" if type_ == model.NIL else "`" + type_.json.strip('"') + "`"
            case Named():
                return type_.name if type_.name in self.described else self.type(type_.type)
            case model.Either():
                return _listed(dict.fromkeys(self.choices(type_)))
            case model.ListOf():
                return f"list of {self.type(type_.item)}"
            case model.BatchOf():
                return "[a batch](#batches)"
            case model.Row():
                return f"`[{', '.join(key.name + '?' * key.optional for key in type_.values)}]`"
        return f"{{{self.keys(type_)}}}" if model.keys_of(type_) else "empty"

    def choices(self, type_: Type) -> list[str]:
        """So that a choice within a choice reads as one list."""
        inner = model.resolved(type_)
        if not isinstance(inner, model.Either):
            return [self.type(type_)]
        return [choice for member in inner.members for choice in self.choices(member)]

    def key(self, key: Key) -> str:
        plain = isinstance(model.members(key.type)[0], model.Scalar)
        text = f"`{key.name}`" + ("" if plain else f": {self.type(key.type)}")
        return f"[{text}]" if key.optional else text

    def parts(self, map_: Map) -> list[str]:
        """A map within it that has a table of its own goes by its name."""
        found: list[str] = []
        for part in map_.parts:
            if isinstance(part, Key):
                found.append(self.key(part))
            elif part.name in self.described:
                found.append(f"[{part.name}]" if map_.partial else part.name)
            elif map_.partial:
                found += map(self.key, model.keys_of(Map((part,), partial=True)))
            elif isinstance(part.type, Map):
                found += self.parts(part.type)
        if not map_.either:
            return found
        choices = [" and ".join(self.parts(choice)) for choice in map_.either]
        bare = (choice[1:-1] if choice.startswith("[") else choice for choice in choices)
        listed = _listed(filter(None, bare))
        may_lack = any(not choice or choice.startswith("[") for choice in choices)
        return [*found, f"[{listed}]" if may_lack else listed]

    def keys(self, map_: Map) -> str:
        """Choices of many keys would be hard to read, and are merged."""
        if any(len(model.keys_of(choice)) > 2 for choice in map_.either):
            return ", ".join(map(self.key, model.keys_of(map_)))
        return ", ".join(self.parts(map_))

    def method(self, method: Method) -> list[list[str]]:
        forms = [method.one] if method.batch else method.forms
        return [
            [
                f"`{method.name}`",
                self.keys(form.keys),
                self.type(form.result),
                method.doc if form is method.one else "The same, for many",
            ]
            for form in forms
        ]

    def methods(self, group: str) -> str:
        own = [method for method in self.schema.methods if method.group == group]
        rows = [row for method in own for row in self.method(method)]
        return _table("Method | Keys | Result | What it does", rows)

    def own_keys(self, map_: Map) -> list[Key | Named]:
        found: list[Key | Named] = []
        for part in map_.parts:
            inner = (
                part.type if isinstance(part, Named) and part.name not in self.described else None
            )
            found += self.own_keys(inner) if isinstance(inner, Map) else [part]
        return found

    def map(self, name: str) -> str:
        """A sentence with the keys that need no words, and a list of the others."""
        named = self.schema.types[name]
        assert isinstance(named.type, Map)
        parts = self.own_keys(Map(tuple(model.keys_of(named))) if named.type.either else named.type)
        shared = [part.name for part in parts if isinstance(part, Named)]
        plain = [f"the keys of {_listed(shared, 'and')}"] if shared else []
        by_type: dict[str, list[str]] = {}
        items = ""
        for key in (part for part in parts if isinstance(part, Key)):
            text = f"[`{key.name}`]" if key.optional else f"`{key.name}`"
            if key.doc:
                items += f"- {text} ({self.type(key.type)}): {key.doc.rstrip('.')}.\n"
            else:
                by_type.setdefault(self.type(key.type), []).append(text)
        for type_, texts in by_type.items():
            plain.append(", ".join(texts) + ("" if texts == [f"`{type_}`"] else f" ({type_})"))
        end = f"{'; and' if plain else ''}:\n\n{items}" if items else ".\n"
        return f"**{name}** has {'; '.join(plain)}".rstrip() + end

    def settings(self, name: str) -> str:
        def row(key: Key) -> list[str]:
            span = " to ".join(map(_number, key.range)) if key.range else self.type(key.type)
            return [
                f"`{key.name}`",
                (key.default or "").replace('"', "`").replace("null", "nil"),
                span,
                key.doc,
            ]

        keys = model.keys_of(self.schema.types[name])
        return _table(f"Key of {name} | Default | Values | Meaning", map(row, keys))

    def events(self, name: str) -> str:
        def row(choice: Map) -> list[str]:
            tag, *more = choice.parts
            assert isinstance(tag, Key)
            types = ", ".join(f"`{word}`" for word in model.words(tag.type))
            return [types, tag.doc, self.keys(Map(tuple(more)))]

        event = self.schema.types[name].type
        assert isinstance(event, Map)
        return _table("Type | What has that `id` | More keys", map(row, event.either))

    def notifications(self, _: str) -> str:
        rows = [[f"`{n.name}`", self.keys(n.keys), n.doc] for n in self.schema.notifications]
        return _table("Notification | Keys | Sent", rows)

    def routes(self, _: str) -> str:
        """The map's own, which may change with it, are left out."""

        def row(route: model.Route) -> list[str]:
            query = ", ".join(f"`{key.name}`" for key in model.keys_of(route.query))
            result = self.type(route.result) if route.result and not route.method else ""
            return [f"`{route.verb} {route.path}`", route.doc, query, result]

        public = [route for route in self.schema.routes if "/map/" not in route.path]
        return _table("Route | What it does | Parameters | Result", map(row, public))


def pages(schema: Schema, texts: dict[str, str]) -> dict[str, str]:
    """Those pages, by their paths, with every table made anew."""
    found = [each for text in texts.values() for each in BLOCK.finditer(text)]
    blocks = [(each[2], name) for each in found for name in each[3].split()]
    page = _Page(schema, {name for what, name in blocks if what in ("map", "settings", "events")})
    for method in schema.methods:
        if ("methods", method.group) not in blocks:
            raise ValueError(f"no page has the table <!-- schema: methods {method.group} -->")

    def block(each: re.Match[str]) -> str:
        tables = [getattr(page, each[2])(name) for name in each[3].split() or [""]]
        return "\n".join([each[1], *tables, each[4]])

    return {path: BLOCK.sub(block, text) for path, text in texts.items()}
