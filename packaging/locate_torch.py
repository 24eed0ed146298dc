"""Prints the folder of this Python's PyTorch if lrlab can build against it; else exits with 1.

Nothing is imported, since importing torch takes seconds.
"""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path

OLDEST = (2, 7)


def usable_folder() -> Path | None:
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    version = tuple(int(part) for part in re.findall(r"\d+", importlib.metadata.version("torch"))[:2])
    package = Path(spec.origin).parent
    # A wheel holds the libraries itself; conda keeps them at the top of the environment.
    for folder in (package, Path(sys.prefix)):
        if (folder / "lib/libtorch_cpu.so").exists() and (folder / "include/ATen").is_dir():
            return folder if version >= OLDEST else None
    return None


if __name__ == "__main__":
    found = usable_folder()
    if found is None:
        sys.exit(1)
    print(found)
