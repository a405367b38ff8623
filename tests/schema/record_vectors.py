"""Rewrites the bytes and answers in protocol/vectors.json with those of the real daemon. A new step
needs only its `name`, `method` and `params`. Read the difference before you commit it."""

import json
import socket
import textwrap

import msgpack
from daemon import ROOT, Daemon

PATH = ROOT / "protocol/vectors.json"
LINES = (
    ("name", "msgid", "varies", "overtaken"),
    ("method", "params"),
    ("result", "error", "notifications"),
    ("request",),
    ("response",),
)


def receive(connection):
    """The next message, and its bytes."""
    unpacker, raw = msgpack.Unpacker(), b""
    while byte := connection.recv(1):
        raw += byte
        unpacker.feed(byte)
        for message in unpacker:
            return message, raw
    raise EOFError("the daemon closed the connection")


def record(connection, step):
    connection.sendall(bytes.fromhex(step["request"]))
    step["notifications"] = []
    while True:
        message, raw = receive(connection)
        if len(message) == 4:
            break
        _, method, [params] = message
        step["notifications"].append({"method": method, "params": params, "bytes": raw.hex()})
    _, _, error, result = message
    for key in step.get("varies", ()):
        raw = raw.replace(msgpack.packb(result[key]), msgpack.packb(step["result"][key]), 1)
        result[key] = step["result"][key]
    step.pop("result" if error else "error", None)
    step |= {"error": error} if error else {"result": result}
    step["response"] = raw.hex()


def pairs(entry, names):
    given = [name for name in names if name in entry]
    return ", ".join(f'"{name}": {json.dumps(entry[name], ensure_ascii=False)}' for name in given)


def step_text(step):
    notes = [
        f"{{{pairs(note, ['method', 'params'])},\n {pairs(note, ['bytes'])}}}"
        for note in step["notifications"]
    ]
    lines = [pairs(step, names) for names in LINES]
    if notes:
        listed = textwrap.indent(",\n".join(notes), "  ")
        lines[2] = f'{pairs(step, ["result", "error"])},\n"notifications": [\n{listed}]'
    return "    {" + textwrap.indent(",\n".join(filter(None, lines)), " " * 5).lstrip() + "}"


def main():
    text = PATH.read_text("utf-8")
    vectors = json.loads(text)
    for msgid, step in enumerate(vectors["steps"], 1):
        step["msgid"] = msgid
        step["request"] = msgpack.packb([0, msgid, step["method"], [step["params"]]]).hex()
    daemon = Daemon("--clock", "manual", level="protocol/vectors/yard.json", token=vectors["token"])
    try:
        for name in ("steps", "spellings"):
            with socket.create_connection(daemon.address.split(":"), timeout=30) as connection:
                for step in vectors[name]:
                    record(connection, step)
    finally:
        daemon.kill()
    lists = [
        f'  "{name}": [\n' + ",\n\n".join(map(step_text, vectors[name])) + "\n  ]"
        for name in ("steps", "spellings", "later")
    ]
    PATH.write_text(text[: text.index('  "steps": [')] + ",\n".join(lists) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
