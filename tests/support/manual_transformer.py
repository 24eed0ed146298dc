"""The PyTorch module that the manual gives for the built-in transformer."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs/models.md"

names = {}
exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1], names)
Transformer = names["Transformer"]
