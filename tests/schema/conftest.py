"""The real daemon, with each message held to the OpenAPI document that it serves."""

import json
import socket
from http.client import HTTPConnection

import jsonschema
import msgpack
import pytest
from daemon import ROOT, Daemon

from protocol.generate import reader


def closed(node):
    """Refuses keys and values that the schema doesn't state. Older libraries know only draft 7."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {name: closed(value) for name, value in node.items()}
    if node.get("type") == "object":
        node["additionalProperties"] = False
    if "prefixItems" in node:
        node |= {"items": node.pop("prefixItems"), "additionalItems": False}
    return node


class Checked:
    def __init__(self, daemon):
        host, port = daemon.address.split(":")
        self.socket = socket.create_connection((host, int(port)), timeout=30)
        self.messages = msgpack.Unpacker(self.socket.makefile("rb", buffering=0))
        self.admin = HTTPConnection(daemon.admin, timeout=30)
        self.admin.request("GET", "/openapi.json")
        self.document = closed(json.load(self.admin.getresponse()))
        self.answered, self.notified, self.events = set(), set(), set()

    def check(self, value, schema):
        root = {"allOf": [schema], "components": self.document["components"]}
        jsonschema.Draft7Validator(root).validate(value)

    def result_of(self, path, verb):
        content = self.document["paths"][path][verb]["responses"]["200"]["content"]
        return content.get("application/json", {}).get("schema")

    def attempt(self, method, keys):
        self.socket.sendall(msgpack.packb([0, 1, method, [keys]]))
        while (message := next(self.messages))[0] == 2:
            _, name, [params] = message
            self.check(params, self.document["components"]["x-notifications"][name])
            self.notified.add(name)
            self.events.update(event["type"] for event in params.get("events", ()))
        _, _, error, result = message
        if error:
            self.check(error, self.document["components"]["schemas"]["Refusal"])
        else:
            streaming = self.document["components"]["x-stream-results"].get(method)
            self.check(result, streaming or self.result_of(f"/v1/rpc/{method}", "post"))
            self.answered.add(method)
        return error, result

    def call(self, method, **keys):
        error, result = self.attempt(method, {"world": "yard", **keys})
        assert not error, (method, error)
        return result

    def request(self, verb, pattern, body=None, query="", **variables):
        self.admin.request(verb, pattern.format(**variables) + query, body and json.dumps(body))
        response = self.admin.getresponse()
        content = response.read()
        assert response.status == 200, (verb, pattern, content)
        if schema := self.result_of(pattern, verb.lower()):
            self.check(json.loads(content), schema)
            return json.loads(content)
        return content


@pytest.fixture
def schema():
    return reader.read((ROOT / "protocol/schema.json").read_text("utf-8"), "")


@pytest.fixture
def serve():
    started = []

    def start(*flags, level="protocol/vectors/yard.json"):
        daemon = Daemon("--clock", "manual", *flags, level=level)
        started.append((daemon, Checked(daemon)))
        return started[-1][1]

    yield start
    for daemon, checked in started:
        checked.socket.close()
        checked.admin.close()
        daemon.kill()
