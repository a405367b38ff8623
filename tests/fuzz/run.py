"""Fuzzes targets in turn, and prints their speed and coverage: run.py FOLDER SECONDS [TARGET...]

FOLDER has the fuzzer and the seeds, and gets each target's corpus, log and findings.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from targets import TARGETS

SANITIZERS = {
    # A short stack for each allocation and a small quarantine nearly double the speed.
    "ASAN_OPTIONS": "malloc_context_size=4:quarantine_size_mb=32",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def fuzz(folder: Path, name: str, seconds: str) -> str:
    """Gives the log, and exits with its report after a finding."""
    work, seeds = folder / "runs" / name, folder / "seeds" / name
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    # A report needs the program that ran, which a build in the meantime would replace.
    program = shutil.copy(folder / "libfuzzer", work)
    flags = [f"-dict={seeds}.dict", f"-max_len={TARGETS[name].most_bytes}", "-timeout=60"]
    flags += [f"-artifact_prefix={work}/", "-entropic=0", "-reload=0"]
    settings = {"FOOTING_FUZZ_SECONDS": seconds, "LLVM_PROFILE_FILE": str(work / "profile.raw")}
    with (work / "log").open("w") as stream:
        run = subprocess.run(
            [program, *flags, work / "corpus", seeds],
            stderr=stream,
            env=SANITIZERS | os.environ | settings,
            check=False,
        )
    log = (work / "log").read_text(errors="replace")
    if run.returncode:
        report = [line for line in log.splitlines() if not re.match(r"#\d+\s", line)]
        sys.exit("\n".join(report[-60:]))
    return log


def coverage(work: Path, files: list[Path]) -> str:
    """Also leaves each line with its count in coverage.txt."""
    profile = work / "profile"
    subprocess.run(["llvm-profdata", "merge", work / "profile.raw", "-o", profile], check=True)
    about: list[Path | str] = [work / "libfuzzer", f"-instr-profile={profile}", *files]
    (work / "coverage.txt").write_bytes(subprocess.check_output(["llvm-cov", "show", *about]))
    summary = json.loads(subprocess.check_output(["llvm-cov", "export", "-summary-only", *about]))
    lines = summary["data"][0]["totals"]["lines"]
    return f"{lines['percent']:.1f}% of its parsers' {lines['count']:,} lines"


def main(folder: Path, seconds: str, names: list[str]) -> None:
    if unknown := set(names) - set(TARGETS):
        sys.exit(f"There is no fuzz target {unknown.pop()}. They are {', '.join(TARGETS)}.")
    for name in names or TARGETS:
        work = folder / "runs" / name
        print(f"Fuzzing {name} for {seconds} s of processor time, in {work}", flush=True)
        log = fuzz(folder, name, seconds)
        unreached, *counts = re.findall(r"unreached:(.*)\nran: (\d+) \D+(\d+) \D+(\S+)", log)[-1]
        inputs, deep, spent = map(float, counts)
        speed = f"{inputs / spent:,.0f} inputs a second, of which {deep / spent:,.0f} deep"
        print(f"  {speed}; {coverage(work, TARGETS[name].files())}")
        if name == "calls":
            print(f"  Methods that never succeeded:{unreached or ' none'}")


main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
