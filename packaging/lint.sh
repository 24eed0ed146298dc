#!/usr/bin/env bash
# Checks the style of all code. `./run lint` installs the tools and configures build/lint first.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files --cached --others --exclude-standard -z -- "$@"; }

echo "clang-format"
files '*.cpp' '*.h' | xargs -0 clang-format-19 --dry-run --Werror

echo "layout"
python3 -B packaging/layout.py .

echo "ruff"
.deps/lint/bin/ruff check --quiet
.deps/lint/bin/ruff format --check --quiet

echo "mypy"
python=python3
python3 packaging/locate_torch.py >/dev/null || python=.deps/venv/bin/python
files '*.py' ':!tests' | xargs -0 .deps/lint/bin/mypy --python-executable "$python"

echo "clang-tidy"
python3 -B packaging/tidy.py build/lint
