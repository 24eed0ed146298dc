"""Runs clang-tidy on every source of a finished Ninja build.

A source is skipped when it, all that it includes, its flags, the configuration and the tool are as they were
when it last passed on this machine.
"""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lrlab" / "tidy-passed"
# Version 22 passes over the libraries' headers, which makes it three times as fast.
TOOL = "clang-tidy-22" if shutil.which("clang-tidy-22") else "clang-tidy-19"
TIDY = [TOOL, "--quiet", "--extra-arg=-Wno-unknown-warning-option"]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def inputs_by_source(build: Path) -> dict[Path, list[Path]]:
    """From Ninja's record of each object's inputs, the first of which is its source."""
    inputs = {}
    for record in output_of(["ninja", "-C", str(build), "-t", "deps"]).split("\n\n"):
        files = [Path(os.path.normpath(build / line.strip())) for line in record.splitlines()[1:]]
        if files:
            inputs[files[0]] = files
    return inputs


def fingerprint(command: str, inputs: list[Path], tool: str) -> str:
    configs = [folder / ".clang-tidy" for folder in inputs[0].parents if (folder / ".clang-tidy").exists()]
    parts = [tool, command.replace(str(ROOT), ""), *map(digest, inputs + configs)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def check(build: Path, source: Path, key: str) -> bool:
    result = subprocess.run(
        [*TIDY, "-p", str(build), str(source)], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(f"{source.relative_to(ROOT)} fails:\n{result.stdout or result.stderr}", flush=True)
        return False
    (PASSED / key).touch()
    return True


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    tool = output_of([TIDY[0], "--version"]).splitlines()[0] + " ".join(TIDY)
    inputs = inputs_by_source(build)
    keys = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if build not in source.parents:
            keys[source] = fingerprint(entry["command"], inputs[source], tool)
    due = [source for source, key in keys.items() if not (PASSED / key).exists()]
    print(f"checking {len(due)} of {len(keys)} sources; the rest passed before", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: check(build, source, keys[source]), due))
    return 0 if keys and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
