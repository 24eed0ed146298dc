"""Holds PyTorch to kernels that repeat. On a GPU many add up in any order unless they are told not to."""

import os
import re
from collections.abc import Callable
from typing import TypeVar

import torch
import torch.utils.deterministic

Result = TypeVar("Result")
REFUSAL = re.compile(r"(\S+).* does not have a deterministic implementation")


class Determinism:
    """For one model. Once PyTorch has refused one of its operations, `flaw` says why runs may differ."""

    def __init__(self, device: torch.device) -> None:
        self._on_card = device.type == "cuda"
        self.flaw = ""
        if self._on_card:
            # Older versions of PyTorch refuse every product without this.
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
            torch.backends.cudnn.deterministic = True
            torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]

    def attempt(self, work: Callable[[], Result]) -> Result:
        """When an operation is refused, it calls `work` again, with that allowed from now on."""
        if not self._on_card:
            return work()
        before = torch.get_deterministic_debug_mode()
        # Where it only warns, attention keeps its quicker kernels, which do not repeat.
        torch.set_deterministic_debug_mode("warn" if self.flaw else "error")
        try:
            return work()
        except RuntimeError as error:
            if self.flaw or not (refusal := REFUSAL.match(str(error))):
                raise
            self.flaw = f"PyTorch's {refusal[1]} does not give the same result each time on a GPU"
        finally:
            torch.set_deterministic_debug_mode(before)
        return self.attempt(work)
