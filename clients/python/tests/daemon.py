"""The real daemon, on a port of its own choosing."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def environment(**variables):
    """This process's, without the developer's own daemon and tokens."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("FOOTING_")}
    return kept | variables


class Daemon:
    def __init__(self, *flags, level="configs/demo.json", listen="127.0.0.1:0", token=""):
        self.address = listen
        self.token = token
        self._command = [os.environ["FOOTING_BINARY"], "serve", ROOT / level, "--no-save", *flags]
        self._command += ["--admin", "127.0.0.1:0", "--log-level", "error"]
        self.start()

    def start(self):
        """Starts it, at the same address if it ran before."""
        self.process = subprocess.Popen(
            [*self._command, "--listen", self.address],
            env=environment(FOOTING_TOKEN=self.token),
            stdout=subprocess.PIPE,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line.startswith("listening rpc="), "the daemon did not start"
        self.address, self.admin = line.strip().removeprefix("listening rpc=").split(" admin=")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
