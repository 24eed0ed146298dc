"""Batches: tensors in any nest of lists, tuples, mappings and dataclasses."""

import copy
import dataclasses
import pickle
import sys
import zlib
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import torch

_PLAIN = str | bytes | int | float | None


def _rebuilt(batch: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(batch, MutableMapping):
        mapping = copy.copy(batch)
        for key, value in batch.items():
            mapping[key] = _rebuilt(value, change)
        return mapping
    if isinstance(batch, Mapping):
        return {key: _rebuilt(value, change) for key, value in batch.items()}
    if isinstance(batch, list | tuple):
        items = [_rebuilt(item, change) for item in batch]
        return getattr(type(batch), "_make", type(batch))(items)
    if dataclasses.is_dataclass(batch) and not isinstance(batch, type):
        record = copy.copy(batch)
        for field in dataclasses.fields(batch):
            object.__setattr__(record, field.name, _rebuilt(getattr(batch, field.name), change))
        return record
    return change(batch)


def _leaves(batch: Any) -> list[Any]:
    found: list[Any] = []

    def note(leaf: Any) -> Any:
        found.append(leaf)
        return leaf

    _rebuilt(batch, note)
    return found


def copied(batch: Any, device: torch.device) -> Any:
    """A copy on the device, which the user's code may change without harm to the cache."""

    def move(leaf: Any) -> Any:
        if isinstance(leaf, torch.Tensor):
            return leaf.to(device, copy=True)
        twin = copy.deepcopy(leaf)
        return twin.to(device) if callable(getattr(twin, "to", None)) else twin

    return _rebuilt(batch, move)


def size_in_bytes(batch: Any) -> int:
    def size(leaf: Any) -> int:
        if isinstance(leaf, torch.Tensor):
            # Tiny batches are mostly the objects around their numbers.
            return leaf.numel() * leaf.element_size() + 512
        return sys.getsizeof(leaf) if isinstance(leaf, _PLAIN) else len(pickle.dumps(leaf))

    return sum(map(size, _leaves(batch)))


def row_count(batch: Any) -> int:
    tensors = (leaf for leaf in _leaves(batch) if isinstance(leaf, torch.Tensor) and leaf.ndim > 0)
    return next((len(tensor) for tensor in tensors), 1)


def fingerprint(batch: Any) -> int:
    """A checksum of a sample of the values, which is the same in every process."""

    def sample(leaf: Any) -> object:
        if isinstance(leaf, torch.Tensor) and leaf.layout == torch.strided and not leaf.is_nested:
            return leaf.reshape(-1)[:: leaf.numel() // 128 | 1].tolist()
        return leaf if isinstance(leaf, _PLAIN) else None

    return zlib.crc32(repr([sample(leaf) for leaf in _leaves(batch)]).encode())
