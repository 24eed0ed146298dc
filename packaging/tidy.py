"""Runs clang-tidy on every source alone, with the commands of a build that need not have been compiled.

A source is skipped when it, all that it includes, its flags, the configuration and the tool are as they were
when it last passed on this machine.
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shared_headers import ROOT, Group, groups_of, precompile

PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lrlab" / "tidy-passed"
# Version 22 passes over the libraries' headers, which makes it three times as fast.
TOOL = "clang-tidy-22" if shutil.which("clang-tidy-22") else "clang-tidy-19"
TIDY = [TOOL, "--quiet", "--extra-arg=-Wno-unknown-warning-option"]


@functools.cache
def digest(file: str) -> str:
    path = ROOT / file
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else "gone"


def portable(text: str) -> str:
    """Without the checkout's place, so that one record serves every checkout."""
    return text.replace(f"{ROOT}/", "").replace(str(ROOT), ".")


def has_passed(record: Path) -> bool:
    """The record has the digest of each file that was read."""
    return record.exists() and all(
        digest(file) == was for file, was in json.loads(record.read_text()).items()
    )


def check(build: Path, source: Path, record: Path, flags: list[str], scratch: Path) -> bool:
    rule = scratch / "read.d"
    extra = [
        f"--extra-arg={flag}" for flag in [*flags, "-Wno-unused-command-line-argument", f"-Wp,-MD,{rule}"]
    ]
    result = subprocess.run(
        [*TIDY, *extra, "-p", str(build), str(source)], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(f"{source.relative_to(ROOT)} fails:\n{result.stdout or result.stderr}", flush=True)
        return False
    read = [build / file for file in shlex.split(rule.read_text().replace("\\\n", " "))[1:]]
    files = [portable(str(file)) for file in [*read, source] if scratch not in file.parents]
    record.write_text(json.dumps({file: digest(file) for file in files}))
    return True


def check_group(build: Path, group: Group, records: dict[Path, Path]) -> int:
    """Returns how many fail."""
    with tempfile.TemporaryDirectory() as scratch:
        flags = precompile(group, TOOL.replace("clang-tidy", "clang++"), Path(scratch))
        return sum(
            not check(build, source, records[source], flags, Path(scratch)) for source in group.sources
        )


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TOOL, "--version"], check=True, capture_output=True, text=True).stdout
    records, commands = {}, {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if build not in source.parents:
            configs = [
                digest(str(folder / ".clang-tidy"))
                for folder in source.parents
                if folder.is_relative_to(ROOT)
            ]
            key = "\n".join([version.splitlines()[0], *TIDY, portable(entry["command"]), *configs])
            commands[source] = entry["command"]
            records[source] = PASSED / hashlib.sha256(key.encode()).hexdigest()
    due = {source: commands[source] for source, record in records.items() if not has_passed(record)}
    print(f"checking {len(due)} of {len(records)} sources; the rest passed before", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(lambda group: check_group(build, group, records), groups_of(due)))
    return 0 if records and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
