"""Writes all that comes from protocol/schema.json. With --check it names what is stale instead."""

import argparse
import re
import sys
from pathlib import Path

from . import csharp, openapi, pages, python, reader, server, typescript

WRITERS = {
    "server/commands/method_table.c": server.method_table,
    "server/commands/handlers.h": server.handlers,
    "server/admin/route_table.c": server.route_table,
    "server/admin/responders.h": server.responders,
    "protocol/openapi.json": openapi.document,
    "clients/python/src/footing/maps.py": python.maps,
    "clients/python/src/footing/methods.py": python.methods,
    "clients/typescript/src/values.ts": typescript.values,
    "clients/typescript/src/tables.ts": typescript.tables,
    "clients/csharp/src/Values.g.cs": csharp.values,
    "clients/csharp/src/Methods.g.cs": csharp.methods,
}
PAGES = ("docs/protocol.md", "docs/admin.md")


def generate(root: Path) -> dict[str, str]:
    def text(path: str) -> str:
        return (root / path).read_text("utf-8-sig")

    [version] = re.findall(r'FOOTING_VERSION "(.*)"', text("protocol/version.h"))
    schema = reader.read(text("protocol/schema.json"), version)
    files = {path: write(schema) for path, write in WRITERS.items()}
    return files | pages.pages(schema, {path: text(path) for path in PAGES})


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--root", type=Path, default=Path(), help="of the repository")
    options = parser.parse_args()
    try:
        files = {options.root / path: text for path, text in generate(options.root).items()}
    except ValueError as error:
        return f"protocol/schema.json: {error}"
    stale = [p for p, text in files.items() if not p.exists() or p.read_text("utf-8") != text]
    if options.check and stale:
        return f"Run `make generate`, since these are stale: {', '.join(map(str, stale))}"
    for path in stale:
        path.write_text(files[path], "utf-8")
        print(f"  WROTE {path}")
    return None


if __name__ == "__main__":
    sys.exit(main())
