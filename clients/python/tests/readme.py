"""Runs the README's example against a daemon. As a program, it uses the interpreter it is given."""

import re
import subprocess
import sys
import tempfile

from daemon import ROOT, Daemon, environment


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.M | re.S)


def run(python, code):
    daemon = Daemon()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.check_output(
                [python, "-B", "-W", "error", "-c", code],
                env=environment(FOOTING_ADDRESS=daemon.address),
                cwd=folder,
                text=True,
                timeout=60,
            )
    finally:
        daemon.kill()


def check_example(python):
    found = blocks("README.md")
    [index] = [index for index, (language, _) in enumerate(found) if language == "python"]
    code = found[index][1]
    output = next(text for language, text in found[index:] if not language)
    assert len(code.splitlines()) < 30
    printed = run(python, code)
    assert printed == output, printed


if __name__ == "__main__":
    check_example(sys.argv[1])
