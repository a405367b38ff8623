"""The committed files against the schema, and the generator on a changed copy of it."""

import shutil
import subprocess
import sys

import pytest
from daemon import ROOT

from protocol.generate.__main__ import PAGES, WRITERS

ZONE_LIST = '    "zone.list": '
ZONE_GET = """    "zone.get": {"doc": "Describes a zone.",
      "keys": {"name": "text", "kind?": "RayKind"}, "result": "Zone"},
"""


def generate(root, *flags):
    command = [sys.executable, "-B", "-m", "protocol.generate", "--root", root, *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    for path in (*WRITERS, *PAGES, "protocol/schema.json", "protocol/version.h"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, tmp_path / path)
    return tmp_path


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_no_generated_file_is_stale():
    done = generate(ROOT, "--check")
    assert done.returncode == 0, done.stderr


def test_a_generated_file_or_table_that_was_edited_is_stale(copy):
    change(copy / "clients/typescript/src/values.ts", "tick_hz", "tick_rate")
    change(copy / "docs/protocol.md", "- `tick_hz` ", "- `tick_rate` ")
    change(copy / "docs/admin.md", "# The admin API", "# Prose is free")
    done = generate(copy, "--check")
    assert done.returncode == 1
    assert [word.rsplit("/", 1)[1] for word in done.stderr.split() if "/" in word] == [
        "values.ts,",
        "protocol.md",
    ]


def test_one_entry_takes_a_method_everywhere(copy):
    change(copy / "protocol/schema.json", ZONE_LIST, ZONE_GET + ZONE_LIST)
    assert generate(copy, "--check").returncode == 1
    assert generate(copy).returncode == 0
    assert generate(copy, "--check").returncode == 0
    for path, text in {
        "server/commands/method_table.c": '{"zone.get", handle_zone_get,',
        "server/commands/handlers.h": "handle_zone_get",
        "protocol/openapi.json": '"/v1/rpc/zone.get"',
        "clients/python/src/footing/methods.py": "def zone_get(self, name: str, *, kind: maps.",
        "clients/typescript/src/tables.ts": 'get: this.bound("zone.get")',
        "docs/protocol.md": "| `zone.get` | `name`, [`kind`: `sight` or `move`] | Zone |",
    }.items():
        assert text in (copy / path).read_text("utf-8"), path


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"result": "ZoneList"', '"result": "Zones"', "zone.list: 'Zones' is missing"),
        ('"result": "ZoneList"', '"result": "ZoneList", "saved": true', "unknown words: saved"),
        ('"zone.list": ', '"building.get": ', '"building.get" is given twice'),
        ('"vehicles": {', '"boats": {', "schema: methods boats"),
        ('"zone.list": ', '"zone.list" ', "line"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(copy, old, new, says):
    change(copy / "protocol/schema.json", old, new)
    done = generate(copy)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("protocol/schema.json: ") and says in done.stderr
