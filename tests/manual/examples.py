"""Runs a page's fenced blocks in order, as a reader would. The words after the fence say how.

    sh                  Each line is a command. `footing serve` keeps running until the next one.
    python, js, csharp  A whole program.
    rpc                 Calls, as `METHOD KEYS`. A line `-> JSON` is part of the last one's result.
    text                What the block before it printed. `...` stands for any text.
    nginx, yaml NAME    Checked by nginx, and by Compose.
    LANGUAGE NAME       An excerpt, if the repository has that file. Otherwise the block is saved
                        under that name, and a later one must use it.

The folder looks like the checkout, and also has arena.glb, playtest.csv and hills.png. Until a
page starts a daemon, it gets one on the demo. Ports 7400, 7401 and 2379 stand for free ones.
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import msgpack

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 600
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.M | re.S)
RUNNERS = ("sh", "python", "js", "csharp", "rpc", "text", "nginx", "yaml")
SAMPLES = {
    "playtest.csv": "tests/fixtures/traces/jolt-playground.csv",
    "hills.png": "tests/fuzz/files/hills.png",
}

# The package is unpacked here, so that no earlier build of its version stands in for it.
CSHARP_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <LangVersion>9</LangVersion>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <RestorePackagesPath>packages</RestorePackagesPath>
    <RestoreSources>{sources}</RestoreSources>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Footing" Version="{version}" /></ItemGroup>
</Project>
"""


@dataclass
class Block:
    place: str
    language: str
    name: str
    text: str

    @property
    def is_slow(self):
        """Whether it needs more than `make test` installs."""
        if self.language == "sh":
            return bool(re.search(r"make (play|install)|--cluster", self.text))
        return self.language in ("js", "csharp", "nginx", "yaml")

    @property
    def is_excerpt(self):
        return (ROOT / self.name).is_file()


def blocks_of(page, text):
    """Fails on a block that nothing would run."""
    stray = re.search(r"^\s*(```|~~~)", FENCE.sub("", text), re.M)
    assert not stray, f"{page}: a fence is indented, unclosed or of an unknown form"
    blocks = []
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        block = Block(f"{page}:{line}", *found.groups())
        if block.is_excerpt:
            source = (ROOT / block.name).read_text("utf-8")
            is_there = " ".join(block.text.split()) in " ".join(source.split())
            assert is_there, f"{block.place}: {block.name} doesn't have this"
            continue
        if block.language not in RUNNERS:
            later = [each[3] for each in FENCE.finditer(text, found.end())]
            is_used = block.name and any(block.name in each for each in later)
            assert is_used, f"{block.place}: nothing runs this; see {__file__}"
        blocks.append(block)
    return blocks


def holds(result, part):
    """Whether the result has all that `part` shows. A list may end with "..."."""
    if isinstance(part, dict):
        return all(key in result and holds(result[key], part[key]) for key in part)
    if isinstance(part, list):
        if part[-1:] == ["..."]:
            part, result = part[:-1], result[: len(part) - 1]
        return len(result) == len(part) and all(map(holds, result, part))
    return abs(result - part) < 0.005 if type(result) is float else result == part


class Reader:
    """One page's folder, and what the page has started there."""

    def __init__(self, folder, etcd_port=None):
        self.folder, self.binary = folder, Path(os.environ["FOOTING_BINARY"])
        self.ports = {"2379": str(etcd_port)}
        self.server = self.printed = None
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("FOOTING_")} | {
            "PATH": f"{self.binary.parent}:{os.environ['PATH']}",
            "PREFIX": f"{folder}/prefix",
            "PKG_CONFIG_PATH": f"{folder}/prefix/lib/pkgconfig",
            "DEMO_SECONDS": "1",
            "PORT": "0",
            "CURL_HOME": str(folder),
        }
        for path in ROOT.glob("[!.]*"):
            (folder / path.name).symlink_to(path)
        for name, path in SAMPLES.items():
            (folder / name).symlink_to(ROOT / path)
        (folder / ".curlrc").write_text('fail\nsilent\nshow-error\nnoproxy = "*"\n')
        self.run("gltfpack -noq -i tests/fixtures/traces/playground.obj -o arena.glb")

    def follow(self, block):
        print(f"--- {block.place}")
        if block.name:
            (self.folder / block.name).write_text(block.text, "utf-8")
        if block.language not in RUNNERS:
            return
        if not self.server and "footing serve" not in block.text:
            clock = "manual" if block.language == "rpc" else "realtime"
            self.serve(f"footing serve configs/demo.json --clock {clock}")
        text = block.text if block.language == "sh" else self.with_ports(block.text)
        self.printed = getattr(self, block.language)(block.name or text)

    def with_ports(self, text):
        return re.sub(r"\b(7400|7401|2379)\b", lambda port: self.ports.get(port[0], "0"), text)

    def run(self, command):
        done = subprocess.run(
            ["bash", "-ec", command],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        return done.stdout

    def start(self, command, ready):
        """In place of the last server. Gives the match of `ready` in what it prints."""
        self.stop()
        self.server = subprocess.Popen(
            ["bash", "-c", f"exec env {command}"],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        for line in self.server.stdout:
            if found := re.search(ready, line):
                return found
        raise AssertionError(f"{command} did not start")

    def stop(self):
        if self.server and self.server.poll() is None:
            os.killpg(self.server.pid, signal.SIGTERM)
            self.server.communicate(timeout=PATIENCE)

    def serve(self, command):
        flags = "--listen 127.0.0.1:0 --admin 127.0.0.1:0"
        found = self.start(f"{command} {flags}", r"listening rpc=\S+:(\d+) admin=\S+:(\d+)")
        self.ports["7400"], self.ports["7401"] = found.groups()
        self.env["FOOTING_ADDRESS"] = f"127.0.0.1:{found[1]}"
        return found.string

    def sh(self, text):
        for line in text.replace("\\\n", "").splitlines():
            command = self.with_ports(re.sub(r"\s+#.*", "", line))
            command = command.replace("build/footing ", "footing ")
            if "footing serve" in command:
                printed = self.serve(command)
            elif command.startswith("make play"):
                printed = self.run("curl " + self.start(command, r"Play at (http\S+)")[1])
            elif command != "make test":  # which is what runs this
                printed = self.run(command)
        return printed

    def python(self, text):
        (self.folder / "example.py").write_text(text)
        return self.run(
            f"'{os.environ.get('EXAMPLE_PYTHON', sys.executable)}' -B -W error example.py"
        )

    def js(self, text):
        (self.folder / "example.mjs").write_text(text)
        return self.run("node example.mjs")

    def csharp(self, text):
        cache = os.environ.get("NUGET_PACKAGES", Path.home() / ".nuget/packages")
        version = self.run("footing --version").split()[1]
        game = self.folder / "csharp"
        game.mkdir(exist_ok=True)
        (game / "Program.cs").write_text(text)
        project = CSHARP_PROJECT.format(sources=f"{self.binary.parent};{cache}", version=version)
        (game / "Game.csproj").write_text(project)
        self.run("dotnet build csharp --disable-build-servers -v quiet -o csharp/out")
        return self.run("dotnet csharp/out/Game.dll")

    def rpc(self, text):
        with socket.create_connection(("127.0.0.1", int(self.ports["7400"])), PATIENCE) as wire:
            messages = msgpack.Unpacker(wire.makefile("rb", buffering=0))
            result = None
            for line in text.splitlines():
                word, value = line.replace("...]", '"..."]').split(" ", 1)
                if word == "->":
                    assert holds(result, json.loads(value)), f"{line}\nbut it is {result}"
                    continue
                wire.sendall(msgpack.packb([0, 1, word, [json.loads(value)]]))
                _, _, error, result = next(message for message in messages if message[0] == 1)
                assert not error, f"{line}\n{error}"

    def text(self, text):
        assert self.printed is not None, "no block before this prints anything"
        pattern = ".*".join(map(re.escape, text.strip().split("...")))
        assert re.fullmatch(pattern, self.printed.strip(), re.S), f"it printed:\n{self.printed}"

    def nginx(self, text):
        """With its ports and its scratch files in this folder."""
        home = Path(os.environ["NGINX"]).parent
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        text = text.replace("http {", f"http {{ access_log off; {scratch}")
        text = re.sub(r"listen (\d+)", r"listen unix:\1.sock", text)
        start = (
            f"load_module {home}/ngx_stream_module.so; pid nginx.pid; error_log stderr; events {{}}"
        )
        (self.folder / "nginx.conf").write_text(f"{start}\n{text}")
        self.run(
            "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout key.pem -out cert.pem"
        )
        self.run(f"'{home}/nginx' -t -p . -c \"$PWD/nginx.conf\"")

    def yaml(self, name):
        self.run(f"docker-compose -f {name} config -q")
