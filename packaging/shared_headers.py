"""Precompiles, for a group of sources, only headers that every one of them includes anyway.

So clang-tidy parses them once, and a source that lacks an include still does not get it from anywhere else.
"""

import functools
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^#include ([<"].+?[>"])', re.MULTILINE)
# Sources that agree on these have the most to share.
COSTLY = [
    "<qcustomplot.h>",
    "<QTest>",
    "<QLabel>",
    "<ATen/core/Tensor.h>",
    "<nlohmann/json.hpp>",
    "<CLI/CLI.hpp>",
    '"core/project/plan.h"',
    '"ui/lab/lab.h"',
]


@dataclass
class Group:
    flags: tuple[str, ...]
    sources: list[Path]


@functools.cache
def headers_of(file: Path) -> list[str]:
    """Those that it includes, itself or through lrlab's own headers, each after what it needs."""
    found = []
    for header in INCLUDE.findall(file.read_text()):
        own = ROOT / header.strip('"')
        if header.startswith("<"):
            found.append(header)
        elif own.exists():
            found += [*headers_of(own), header]
    return list(dict.fromkeys(found))


def flags_of(command: str) -> tuple[str, ...]:
    words = shlex.split(command)
    first = next(place for place, word in enumerate(words) if word.startswith("-"))
    # Each program has a folder of its own for moc's files, which no header includes.
    return tuple(word for word in words[first : words.index("-o")] if "_autogen/" not in word)


def groups_of(commands: dict[Path, str]) -> list[Group]:
    """The largest first, so that the cores finish together."""
    alike = defaultdict(list)
    for source, command in commands.items():
        costly = tuple(header in headers_of(source) for header in COSTLY)
        alike[flags_of(command), costly].append(source)
    groups = [Group(flags_of(commands[sources[0]]), sources) for sources in alike.values()]
    return sorted(groups, key=lambda group: -len(group.sources))


def precompile(group: Group, compiler: str, folder: Path) -> list[str]:
    """Returns the flags that use the result: none where it would not pay, or the headers have a fault."""
    if len(group.sources) < 3:
        return []
    common = [one for one in headers_of(group.sources[0]) if all(one in headers_of(s) for s in group.sources)]
    header, compiled = folder / "common.h", folder / "common.pch"
    header.write_text("".join(f"#include {one}\n" for one in common))
    options = [
        "-Wno-unknown-warning-option",
        "-Wno-unused-command-line-argument",
        "-fpch-instantiate-templates",
        "-x",
        "c++-header",
    ]
    command = [compiler, *group.flags, *options, str(header), "-o", str(compiled)]
    made = subprocess.run(command, capture_output=True, check=False)
    return ["-include-pch", str(compiled)] if made.returncode == 0 else []
