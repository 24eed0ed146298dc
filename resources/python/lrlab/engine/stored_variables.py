"""The variables that a run has changed, as its checkpoint holds them."""

import json
from types import NoneType
from typing import Any

import torch

from lrlab.engine.holders import Items, items_of
from lrlab.engine.tensor_files import TensorFile, Tensors
from lrlab.engine.variables import Values, Variables
from lrlab.errors import InputError

_NESTS = {"items": Items, "list": list, "tuple": tuple, "dict": dict}


class _UnstorableError(Exception):
    pass


def is_plain_tensor(value: object) -> bool:
    return (
        isinstance(value, torch.Tensor)
        and value.layout == torch.strided
        and not (value.is_meta or value.is_quantized or value.is_complex())
    )


def _encoded(value: Any, names: dict[int, str], tensors: Tensors) -> Any:
    """What the script had from the start goes by its name, so that it comes back as that same object."""
    if type(value) in (bool, int, float, str, NoneType):
        return value
    if id(value) in names:
        return ["first", names[id(value)]]
    if is_plain_tensor(value):
        tensors[key := f"variable/{len(tensors)}"] = value.detach()
        return ["cpu" if value.is_cpu else "device", key]
    for tag, nest in _NESTS.items():
        if type(value) is nest:
            return [tag, [_encoded(item, names, tensors) for item in items_of(value)]]
    raise _UnstorableError


def store_variables(changed: Values, variables: Variables, checkpoint: TensorFile) -> None:
    """All or none, since a flag may say that what cannot be stored has been done."""
    names = {id(one): name for name, one in variables.reached.items()}
    stored = []
    tensors: Tensors = {}
    for (path, name), value in changed.items():
        try:
            stored.append([path, name, _encoded(value, names, tensors)])
        except (_UnstorableError, RecursionError):
            # Libraries keep private caches, which they make again.
            if not str(name).startswith("_"):
                checkpoint.metadata["unsaved"] = f"{path}.{name}"
                return
    if stored:
        checkpoint.metadata["variables"] = json.dumps(stored)
        checkpoint.tensors.update(tensors)


def restored_variables(checkpoint: TensorFile, variables: Variables, device: torch.device) -> Values:
    def decoded(stored: Any) -> Any:
        if not isinstance(stored, list):
            return stored
        tag, content = stored
        if tag == "first":
            if content not in variables.reached:
                raise InputError("", f"the file has {content}, which the script lacks")
            return variables.reached[content]
        if tag not in _NESTS:
            return checkpoint.tensors[content].to("cpu" if tag == "cpu" else device, copy=True)
        items = Items(map(decoded, content))
        return dict(items.pairs()) if tag == "dict" else _NESTS[tag](items)

    stored = json.loads(checkpoint.metadata.get("variables", "[]"))
    return {(path, name): decoded(one) for path, name, one in stored}
