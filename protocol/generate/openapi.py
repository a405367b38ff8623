"""The admin port's OpenAPI document, with one line for each path and each type."""

import json
import re

from . import model
from .model import Key, Method, Named, Route, Schema, Type
from .text import NOTICE, plain

Json = dict[str, object]


class _Document:
    def __init__(self, schema: Schema) -> None:
        self.inputs = schema.inputs
        self.types: dict[str, Json] = {}

    def type(self, type_: Type) -> Json:
        match type_:
            case model.Scalar():
                return type_.json
            case Named():
                self.types[type_.name] = self.definition(type_)
                return {"$ref": f"#/components/schemas/{type_.name}"}
            case _ if model.words(type_) and model.NIL not in model.members(type_):
                return {"type": "string", "enum": model.words(type_)}
            case model.Constant():
                return {"type": "null"} if type_ == model.NIL else {"const": json.loads(type_.json)}
            case model.ListOf():
                return {"type": "array", "items": self.type(type_.item)}
            case model.Either():
                return {"anyOf": [self.type(member) for member in type_.members]}
            case model.BatchOf():
                return self.type(type_.map)
            case model.Row():
                values = [{"title": key.name} | self.type(key.type) for key in type_.values]
                least = sum(not key.optional for key in type_.values)
                return {"type": "array", "prefixItems": values, "minItems": least}
        maps = [self.map(keys) for keys in model.variants(type_)]
        return maps[0] if len(maps) == 1 else {"anyOf": maps}

    def definition(self, named: Named) -> Json:
        """What a call takes is one map, as the server checks it."""
        is_taken = named in self.inputs and isinstance(named.type, model.Map)
        body = self.map(model.keys_of(named)) if is_taken else self.type(named.type)
        return body | ({"description": plain(named.doc)} if named.doc else {})

    def key(self, key: Key) -> Json:
        found = dict(self.type(key.type))
        if key.doc:
            found["description"] = plain(key.doc)
        if key.range:
            found["minimum"], found["maximum"] = key.range
        return found

    def map(self, keys: list[Key]) -> Json:
        required = [key.name for key in keys if not key.optional]
        found: Json = {"type": "object", "properties": {key.name: self.key(key) for key in keys}}
        return found | ({"required": required} if required else {})

    def operation(self, doc: str, body: Json | None, result: Type | None, media: str) -> Json:
        content = {media: {"schema": self.type(result)} if result else {}}
        responses = {
            "200": {"description": "The result", "content": content},
            "default": {"$ref": "#/components/responses/Error"},
        }
        request = {"requestBody": {"content": {"application/json": {"schema": body}}}}
        return {"summary": plain(doc), **(request if body else {}), "responses": responses}

    def parameter(self, key: Key, place: str) -> Json:
        need = not key.optional
        return {"name": key.name, "in": place, "required": need, "schema": self.key(key)}

    def route(self, route: Route) -> Json:
        names = re.findall(r"\{(\w+)\}", route.path)
        variables = [Key(name, model.SCALARS["id" if name == "id" else "text"]) for name in names]
        parameters = [self.parameter(key, "path") for key in variables]
        parameters += [self.parameter(key, "query") for key in model.keys_of(route.query)]
        body = self.type(route.body) if route.body else None
        operation = self.operation(route.doc, body, route.result, route.media)
        return operation | {"parameters": parameters}

    def method(self, method: Method) -> Json:
        result = model.either(form.result for form in method.forms)
        operation = self.operation(method.doc, self.map(method.keys), result, "application/json")
        return {"operationId": method.name} | operation


def _lines(entries: dict[str, Json]) -> str:
    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    return ",\n".join(f"{compact(name)}:{compact(value)}" for name, value in entries.items())


def document(schema: Schema) -> str:
    writer = _Document(schema)
    paths: dict[str, Json] = {}
    for route in schema.routes:
        paths.setdefault(route.path, {})[route.verb.lower()] = writer.route(route)
    for method in schema.methods:
        if not method.streams:
            paths[f"/v1/rpc/{method.name}"] = {"post": writer.method(method)}
    refusal = {"application/json": {"schema": writer.type(schema.types["Refusal"])}}
    info: Json = {"title": "Footing", "version": schema.version, "x-source": NOTICE}
    shared: dict[str, Json] = {
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        "responses": {"Error": {"description": "A refusal", "content": refusal}},
        "x-notifications": {each.name: writer.type(each.keys) for each in schema.notifications},
        "x-stream-results": {
            m.name: writer.type(m.one.result) for m in schema.methods if m.streams
        },
    }
    return (
        f'{{"openapi":"3.1.0",{_lines({"info": info})},"security":[{{"token":[]}},{{}}],\n'
        f'"paths":{{\n{_lines(paths)}}},\n'
        f'"components":{{\n{_lines(shared)},\n"schemas":{{\n{_lines(writer.types)}}}}}}}\n'
    )
