"""OpenDDL, the syntax of OpenGEX. Each function gives the text of one structure or literal."""

import re
from collections.abc import Iterable

from mathutils import Matrix


def string(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    escaped = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", escaped)
    return f'string {{"{escaped}"}}'


def _numbers(values: Iterable[float]) -> str:
    # Nine digits give back the same 32-bit float, which is what Blender holds.
    return "{" + ", ".join(f"{value:.9g}" for value in values) + "}"


def number(value: float) -> str:
    return f"float {_numbers([value])}"


def array(kind: str, width: int, rows: Iterable[Iterable[float]]) -> str:
    return f"{kind}[{width}] {{" + ",\n".join(map(_numbers, rows)) + "}"


def matrix(transform: Matrix) -> str:
    return array("float", 16, [[value for column in transform.col for value in column]])


def structure(head: str, *content: str) -> str:
    body = "\n".join(filter(None, content))
    if "\n" not in body:
        return f"{head} {{{body}}}"
    return head + " {\n\t" + body.replace("\n", "\n\t") + "\n}"


def extension(kind: str, *content: str) -> str:
    return structure(f'Extension (applic = "Blender", type = "{kind}")', *content)
