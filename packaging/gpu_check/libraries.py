"""Prints the folders that the carried lrlab-cli needs libraries from on this computer."""

import importlib.metadata
import json
import platform
import sys
from pathlib import Path

from locate_torch import usable_folder

HERE = Path(__file__).resolve().parent


def release(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def main() -> None:
    built = json.loads((HERE / "built-with.json").read_text())
    torch = usable_folder()
    if torch is None or release(importlib.metadata.version("torch")) != release(built["torch"]):
        sys.exit(
            f"lrlab: this needs PyTorch {built['torch']}, which {sys.executable} does not have; "
            "set PYTHON to an interpreter that does"
        )
    # A newer system keeps its own C and C++ libraries, which its PyTorch may need.
    is_older = release(platform.libc_ver()[1]) < release(built["glibc"])
    print(*[HERE / "lib/runtime"] * is_older, torch / "lib", sep=":")


if __name__ == "__main__":
    main()
