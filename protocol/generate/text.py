"""Laying out generated text."""

import re
import textwrap
from collections.abc import Iterable

WIDTH = 100
NOTICE = "Made from protocol/schema.json by `make generate`. Don't edit it."


def fill(start: str, items: Iterable[str], end: str, indent: str, between: str = ",") -> str:
    """A list that breaks between its items, where a line would be too long."""
    pieces = list(items)
    pieces = [piece + between for piece in pieces[:-1]] + ["".join(pieces[-1:]) + end]
    lines = [start + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) > WIDTH:
            lines.append(indent + piece)
        else:
            lines[-1] += " " + piece
    return "\n".join(lines)


def plain(doc: str) -> str:
    """Without the links, which lead somewhere only from a page."""
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", doc)


def comment(doc: str, opening: str, closing: str, indent: str, more: str = "") -> list[str]:
    if not doc:
        return []
    text = opening + plain(doc) + closing
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent + more)
