"""safetensors files, without the package of that name, which needs NumPy."""

import ctypes
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch

from lrlab.errors import InputError

Tensors = dict[str, torch.Tensor]

_TYPES = {
    "F64": torch.float64,
    "F32": torch.float32,
    "F16": torch.float16,
    "BF16": torch.bfloat16,
    "C64": torch.complex64,
    "I64": torch.int64,
    "I32": torch.int32,
    "I16": torch.int16,
    "I8": torch.int8,
    "U8": torch.uint8,
    "BOOL": torch.bool,
}
_NAMES = {dtype: name for name, dtype in _TYPES.items()}
PIECE_BYTES = 1 << 20


@dataclass
class TensorFile:
    tensors: Tensors
    metadata: dict[str, str] = field(default_factory=dict)

    def size(self) -> int:
        return sum(tensor.nbytes for tensor in self.tensors.values())

    def pieces(self) -> Iterator[bytes]:
        # The widest types come first, so that every tensor is aligned.
        ordered = sorted(self.tensors.items(), key=lambda entry: (-entry[1].element_size(), entry[0]))
        header: dict[str, object] = {"__metadata__": {"format": "pt", **self.metadata}}
        offset = 0
        for name, tensor in ordered:
            if tensor.dtype not in _NAMES:
                raise InputError("model", f"{name} has the type {tensor.dtype}, which lrlab cannot save")
            span = [offset, offset := offset + tensor.nbytes]
            header[name] = {"dtype": _NAMES[tensor.dtype], "shape": list(tensor.shape), "data_offsets": span}
        text = json.dumps(header, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 8)
        waiting = bytearray(len(text).to_bytes(8, "little") + text)
        for _, tensor in ordered:
            values = tensor.detach().cpu().contiguous()
            for first in range(0, values.nbytes, PIECE_BYTES):
                waiting += ctypes.string_at(
                    values.data_ptr() + first, min(PIECE_BYTES, values.nbytes - first)
                )
                while len(waiting) > PIECE_BYTES:
                    yield bytes(waiting[:PIECE_BYTES])
                    del waiting[:PIECE_BYTES]
        yield bytes(waiting)


def parse_tensor_file(file: bytearray) -> TensorFile:
    if not file:
        raise InputError("", "the file is empty")
    if file.startswith((b"PK\x03\x04", b"\x80\x02\x8a")):
        raise InputError(
            "", "this looks like a file from torch.save; save it with safetensors.torch.save_file"
        )
    if file[8:9] != b"{":
        raise InputError("", "this is not a safetensors file")
    start = 8 + int.from_bytes(file[:8], "little")
    if start > len(file):
        raise InputError("", "the file is cut short within its header")
    try:
        header = json.loads(file[8:start])
        parsed = TensorFile({}, dict(header.pop("__metadata__", None) or {}))
        for name, entry in header.items():
            (first, end), dtype, shape = entry["data_offsets"], _TYPES[entry["dtype"]], entry["shape"]
            if not 0 <= first <= end <= len(file) - start:
                raise InputError("", f'the file is cut short: "{name}" lies past its end')
            if (needed := math.prod(shape) * dtype.itemsize) != end - first:
                raise InputError("", f"{name} has {end - first} bytes and its shape needs {needed}")
            values = file[start + first : start + end]
            flat = torch.frombuffer(values, dtype=dtype) if values else torch.empty(0, dtype=dtype)
            parsed.tensors[name] = flat.reshape(shape)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RuntimeError):
        raise InputError("", "the file's header is damaged") from None
    return parsed
