"""For frameworks that change what a call means, and do not say so."""

import inspect
from typing import Any


def locals_of_caller(module: str) -> dict[str, Any]:
    """Those of the nearest function of that module that this call came through; empty for none."""
    frame = inspect.currentframe()
    while frame and not frame.f_globals.get("__name__", "").startswith(module):
        frame = frame.f_back
    return frame.f_locals if frame else {}
