"""Checks what no compiler does: that each folder includes only folders on the floors below it, and that no
private name is given twice in a folder.

A folder is compiled as one unit. There two private functions of one name would be overloads, and a call
could go to the other source's without a word.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# From the ground up. docs/architecture.md says what each holds.
FLOORS = [
    "core/base",
    "core/tables core/schema core/formula",
    "core/curves core/data",
    "core/optimizers core/models",
    "core/project",
    "core/results",
    "core/analysis core/landscape core/protocol core/logs",
    "core/configs",
    "core/client core/import core/export",
    "core/store",
    "core/experiments core/forecast",
    "core/tuning",
    "core/lab",
    "core/lessons core/engine core/api",
    "ui/base",
    "ui/theme",
    "ui/widgets",
    "ui/plotting ui/document",
    "ui/lab ui/forms",
    "ui/schedule ui/pages",
    "ui/runs ui/user_data ui/logs ui/forecast",
    "ui/train ui/finder ui/layers ui/map ui/tune ui/compare ui/landscape"
    " ui/design ui/groups ui/transfer ui/engines",
    "ui/lessons",
    "ui/window",
    "app/cli app/window",
]
FLOOR_OF = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders.split()}

INCLUDE = re.compile(r'^#include "((?:core|ui|app)/[^"]+)"', re.MULTILINE)
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\} // namespace$", re.MULTILINE | re.DOTALL)
FUNCTION = re.compile(r"^(?!static_assert|using|[A-Z_]+\()(?:\w[^=({\n]*[ &*])?(\w+)\(", re.MULTILINE)


def folder_of(path: Path) -> str:
    return "/".join(path.parts[:2])


def floor_faults(root: Path, file: Path) -> Iterator[str]:
    own = folder_of(file)
    if own not in FLOOR_OF:
        yield f"{file}: {own} has no floor in packaging/layout.py"
        return
    for header in INCLUDE.findall((root / file).read_text()):
        other = folder_of(Path(header))
        if other != own and FLOOR_OF.get(other, len(FLOORS)) >= FLOOR_OF[own]:
            yield f"{file}: includes {header}, but {other} is not on a floor below {own}"
        elif other == "core/engine" and own.startswith("ui/"):
            yield f"{file}: includes {header}, but the window never loads LibTorch"


def name_faults(root: Path, files: list[Path]) -> Iterator[str]:
    owners: dict[tuple[Path, str], set[str]] = defaultdict(set)
    private = set()
    for file in files:
        text = (root / file).read_text()
        for name in FUNCTION.findall(text):
            owners[file.parent, name].add(file.stem)
        private |= {
            (file.parent, name) for part in PRIVATE_PART.findall(text) for name in FUNCTION.findall(part)
        }
    for folder, name in sorted(private):
        if len(stems := owners[folder, name]) > 1:
            yield f"{folder}: {name} is in {' and '.join(sorted(stems))}; share one or rename one"


def faults_in(root: Path) -> list[str]:
    def files(*folders: str) -> list[Path]:
        found = (file for folder in folders for file in (root / folder).rglob("*"))
        return sorted(file.relative_to(root) for file in found if file.suffix in (".cpp", ".h"))

    product = files("core", "ui", "app")
    suites = [file for file in files("tests") if file.stem.endswith("_test")]
    return [fault for file in product for fault in floor_faults(root, file)] + [
        *name_faults(root, product + suites)
    ]


if __name__ == "__main__":
    faults = faults_in(Path(sys.argv[1]))
    sys.exit("\n".join(faults) if faults else 0)
