"""The manual's pages and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(language, name="*"):
    """Pairs of a page's name and a block of code in it."""
    blocks = [(page, *block) for page in PAGES for block in FENCE.findall(text_of(page))]
    return [(page.name, code) for page, kind, code in blocks if kind == language and page.match(name)]
