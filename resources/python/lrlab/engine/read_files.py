"""The data files that a script reads while it makes its task."""

import contextlib
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MOST_FILES = 16
LARGEST_FILE = 1 << 30
_NOT_DATA = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", sys.prefix + "/lib", sys.base_prefix + "/lib")
_CODE = (".py", ".pyc")


class ReadFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, None] = {}
        self._written: set[str] = set()
        self._watching = False
        sys.addaudithook(self._hear)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._watching = True
        try:
            yield
        finally:
            self._watching = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._watching and event == "open" and not isinstance(arguments[0], int):
            file = os.path.abspath(os.fsdecode(arguments[0]))
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self._written.add(file)
            else:
                self._read[file] = None

    def edition(self) -> str:
        """`+read-NAME:CONTENTS` for each of the first few, both as checksums. A script that downloads or
        caches reads other files the second time, so a client compares only those that two editions share."""
        parts: list[str] = []
        for file in self._read:
            name = os.path.relpath(file, self._folder)
            if len(parts) < MOST_FILES and self._is_data(file, name):
                with contextlib.suppress(OSError):
                    parts.append(f"+read-{zlib.crc32(os.fsencode(name)):x}:{_checksum(file):x}")
        return "".join(parts)

    def _is_data(self, file: str, name: str) -> bool:
        # Libraries keep their settings and caches in hidden folders.
        is_hidden = any(part.startswith(".") and part != ".." for part in Path(name).parts)
        is_installed = name.startswith("..") and (file.startswith(_NOT_DATA) or "-packages/" in file)
        if is_hidden or is_installed or file.endswith(_CODE) or file in self._written:
            return False
        return os.path.isfile(file) and os.path.getsize(file) <= LARGEST_FILE


def _checksum(file: str) -> int:
    checksum = 0
    with open(file, "rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
