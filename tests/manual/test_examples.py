"""Every page's examples. A page is quick up to its first block that needs a large tool."""

import itertools
import os
import subprocess

import pytest
from examples import ROOT, Reader, blocks_of

PATTERNS = ("*.md", "docs/*.md", "clients/*/README.md")
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for pattern in PATTERNS
    for path in sorted(ROOT.glob(pattern))
}
BLOCKS = {page: blocks_of(page, text) for page, text in PAGES.items()}
QUICK = {
    page: list(itertools.takewhile(lambda block: not block.is_slow, blocks))
    for page, blocks in BLOCKS.items()
}


def follow(blocks, folder, etcd_port=None):
    reader = Reader(folder, etcd_port)
    try:
        for block in blocks:
            reader.follow(block)
    finally:
        reader.stop()


@pytest.mark.parametrize("page", [page for page in PAGES if QUICK[page]])
def test_quick_page(page, tmp_path):
    follow(QUICK[page], tmp_path)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("```\nmake\n```", "nothing runs this"),
        ("```json\n{}\n```", "nothing runs this"),
        ("```json a.json\n{}\n```\n```sh\ntrue\n```", "nothing runs this"),
        ("  ```sh\n  true\n  ```", "indented"),
        ("```make Makefile\nno such line\n```", "doesn't have this"),
        ("```sh\nfalse\ntrue\n```", "false"),
        ("```sh\ncurl localhost:7401/v1/worlds/none\n```", "none"),
        ("```sh\necho a\n```\n```text\nb\n```", "it printed"),
        ('```rpc\nbody.get {"world": "demo", "id": 1}\n```', "not_found"),
        ('```rpc\nworld.get {"world": "demo"}\n-> {"gravity": 9}\n```', "but it is"),
    ],
)
def test_quick_an_untested_or_wrong_example_fails(text, says, tmp_path):
    with pytest.raises(AssertionError, match=says):
        follow(blocks_of("page", text), tmp_path)


@pytest.fixture(scope="session")
def npm_package(tmp_path_factory):
    """Installed above every page's folder."""
    folder = tmp_path_factory.getbasetemp()
    (folder / "package.json").write_text("{}")
    flags = ["--silent", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(["npm", "install", *flags, os.environ["NPM_PACKAGE"]], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def etcd_port(tmp_path_factory):
    from rig import Etcd

    etcd = Etcd(tmp_path_factory.mktemp("etcd"))
    try:
        yield etcd.start().members[0].port
    finally:
        etcd.close()


@pytest.mark.parametrize("page", [page for page in PAGES if QUICK[page] != BLOCKS[page]])
def test_slow_page(page, tmp_path, npm_package, etcd_port):
    follow(BLOCKS[page], tmp_path, etcd_port)


def test_slow_the_npm_package_has_types_and_is_one_module_for_import_and_require(npm_package):
    same = 'import("footing").then((m) => assert.equal(m.connect, require("footing").connect))'
    subprocess.run(["node", "-e", same], cwd=npm_package, check=True)
    assert (npm_package / "node_modules/footing/dist/index.d.mts").exists()


def test_slow_systemd_takes_the_unit(tmp_path):
    unit = tmp_path / "footing.service"
    text = (ROOT / "configs/footing.service").read_text()
    unit.write_text(text.replace("/usr/local/bin/footing", os.environ["FOOTING_BINARY"]))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr
