"""What the pages name in their prose exists, and so does each page that the code names."""

import os
import re
import subprocess

from examples import ROOT
from test_examples import PAGES

# Those of other programs.
FOREIGN_FLAGS = {
    "--cflags",
    "--libs",
    "--now",
    "--format",
    "--rows",
    "--scene",
    "--walk",
    "--trace",
}


def spans():
    for page, text in PAGES.items():
        for span in re.findall(r"`([^`]+)`", re.sub(r"(?ms)^```.*?^```", "", text)):
            yield page, span


def output(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


def test_quick_each_make_target_exists():
    rules = "".join(path.read_text() for path in [ROOT / "Makefile", *rule_files()])
    for page, span in spans():
        for target in re.findall(r"\bmake ([a-z][\w-]*)", span):
            assert re.search(rf"^{target}:", rules, re.M), f"{page}: {span}"


def rule_files():
    patterns = ("*/rules.mk", "*/*/rules.mk", "clients/*/*/rules.mk")
    return [path for pattern in patterns for path in ROOT.glob(pattern)]


def test_quick_each_flag_exists():
    footing = os.environ["FOOTING_BINARY"]
    commands = re.findall(r"^  ([a-z]+) ", output(footing, "--help"), re.M)
    helps = "".join(output(footing, command, "--help") for command in commands)
    known = {"--help", *re.findall(r"--[a-z][\w-]+", helps), *FOREIGN_FLAGS}
    for page, span in spans():
        assert set(re.findall(r"--[a-z][\w-]+", span)) <= known, f"{page}: {span}"


def test_quick_each_page_that_the_code_names_exists():
    skipped = [f"--exclude-dir={name}" for name in ("node_modules", "dist", "obj", "bin")]
    folders = ["server", "protocol", "clients", "tests", "configs", "Dockerfile"]
    found = output("grep", "-rIoE", *skipped, r"docs/[a-z-]+\.md", *folders).splitlines()
    assert found
    assert [line for line in found if line.split(":")[1] not in PAGES] == []
