"""The device to train on, and how much memory there is."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

import torch

from lrlab.errors import InputError


@dataclass(frozen=True)
class DeviceChoice:
    device: torch.device
    name: str = "CPU"
    note: str = ""

    def free_memory(self) -> int:
        return torch.cuda.mem_get_info(self.device)[0] if self.device.type == "cuda" else memory_limit()


def choose_device(wish: str) -> DeviceChoice:
    if wish == "cpu":
        return DeviceChoice(torch.device("cpu"))
    if not torch.cuda.is_available():
        reason = "PyTorch finds no usable GPU" if torch.version.cuda else "this PyTorch is built without CUDA"
        if wish != "auto":
            raise InputError("--device", f"cannot use {wish}: {reason}")
        has_card = Path("/dev/nvidiactl").exists()
        return DeviceChoice(torch.device("cpu"), note=f"An NVIDIA card is present, but {reason}." * has_card)
    index = int(wish.partition(":")[2] or 0)
    if index >= (count := torch.cuda.device_count()):
        raise InputError("--device", f"there is no {wish}; this computer's CUDA devices number {count}")
    torch.cuda.set_device(index)
    return DeviceChoice(torch.device("cuda", index), torch.cuda.get_device_name(index))


def memory_limit(root: Path = Path("/")) -> int:
    """The machine's bytes, or fewer under the limit of this process's container or Slurm job."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, own = line.split(":", 2)
        # Version 2 of control groups names no controller.
        if file := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
            # A job's limit is on a group above its tasks', and a container sees its own group as the top one.
            for group in Path(own.lstrip("/"), file).parents:
                with contextlib.suppress(OSError, ValueError):
                    limits.append(int((root / "sys/fs/cgroup" / controller / group / file).read_text()))
    return min(limits)


def cache_budget() -> int:
    """The bytes that cached batches may take, and as many again for kept checkpoints."""
    if megabytes := os.environ.get("LRLAB_CACHE_MB"):
        try:
            return int(float(megabytes) * 2**20)
        except (ValueError, OverflowError):
            raise InputError("LRLAB_CACHE_MB", f"expected a number, got {megabytes}") from None
    return min(memory_limit() // 8, 2 << 30)
