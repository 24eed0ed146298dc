"""Runs the user's file, and says where its code went wrong."""

import contextlib
import os
import re
import sys
import traceback
import types
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch.amp.grad_scaler import GradScaler

from lrlab.engine.read_files import ReadFiles
from lrlab.engine.seeding import reseed
from lrlab.errors import InputError
from lrlab.task import Task

_PACKAGE = str(Path(__file__).parent.parent) + os.sep
_STANDARD_LIBRARY = str(Path(os.__file__).parent) + os.sep
_LONGEST_TRACEBACK = 100_000


class Script:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._module: types.ModuleType | None = None
        self._checksum = 0
        self._read_files = ReadFiles(self.path.parent)

    def _run(self) -> types.ModuleType:
        try:
            source = self.path.read_bytes()
        except OSError as error:
            raise InputError("model.script", f"cannot read {self.path}: {error.strerror}") from None
        self._checksum = zlib.crc32(source)
        folder = str(self.path.parent)
        os.chdir(folder)
        sys.argv = [str(self.path)]
        if sys.path[0] != folder:
            sys.path.insert(0, folder)
        # Under its own name, a worker that is spawned can import it to unpickle a data set.
        name = self.path.stem if self.path.stem not in sys.modules else "lrlab_script"
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(self.path)
        reseed(0, "script")
        try:
            exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def call(self, function: str, seed: int) -> Task:
        with self._read_files.watching():
            return self._call(function, seed)

    def _call(self, function: str, seed: int) -> Task:
        self._module = self._module or self._run()
        make = getattr(self._module, function, None)
        if not callable(make):
            problem = f"{self.path.name} has no function {function}()"
            raise InputError("model.function", f"{problem}; it should return a model, a loader and a loss")
        reseed(seed, "weights")
        return _as_task(make(), f"{function}()")

    def edition(self) -> str:
        """Checksums of the script as it was run with the modules from its folder, and of the data it read."""
        files = {
            vars(one).get("__file__")
            for one in list(sys.modules.values())
            if isinstance(one, types.ModuleType)
        }
        checksum = self._checksum
        for file in sorted(
            one for one in files - {str(self.path)} if isinstance(one, str) and self._is_users(one)
        ):
            with contextlib.suppress(OSError):
                checksum = zlib.crc32(Path(file).read_bytes(), checksum)
        return f"{checksum}{self._read_files.edition()}"

    def failure(self, error: BaseException) -> dict[str, Any]:
        """The keys of the `failed` event."""
        if isinstance(error, InputError):
            return {"message": error.problem, "field": error.field, "bad_input": True}
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith(_PACKAGE):
            frames = frames.tb_next
        text = "".join(traceback.format_exception(type(error), error, frames or error.__traceback__))
        said = (error.msg if isinstance(error, SyntaxError) else str(error)).strip().splitlines()
        if said and re.match(r"Caught \w+ in DataLoader worker", said[0]):
            # The worker's own message follows its frames.
            last_frame = max(index for index, line in enumerate(said) if index == 0 or line.startswith("  "))
            message = said[min(last_frame + 1, len(said) - 1)]
        else:
            message = ": ".join([type(error).__name__, *said[:1]])
        # The text also has the frames of a worker process, and the place of a syntax error.
        for file, line in reversed(re.findall(r'^ +File "(.+)", line (\d+)', text, re.MULTILINE)):
            if self._is_users(file):
                message = f"{message[:500]} ({Path(file).name}, line {line})"
                break
        return {"message": message[:1000], "bad_input": False, "traceback": text[-_LONGEST_TRACEBACK:]}

    def _is_users(self, file: str) -> bool:
        installed = file.startswith((_PACKAGE, _STANDARD_LIBRARY)) or "-packages" + os.sep in file
        return file == str(self.path) or (Path(file).is_relative_to(self.path.parent) and not installed)


def _as_task(result: object, source: str) -> Task:
    def refuse(expected: str, value: object) -> InputError:
        got = "None" if value is None else f"a {type(value).__name__}"
        return InputError("model", f"{source} must return {expected}, got {got}")

    if isinstance(result, tuple | list) and 2 <= len(result) <= 5:
        task = Task(*result[:3])
        for extra in result[3:]:
            if callable(extra) and not isinstance(extra, Iterable):
                task.step = extra
            elif extra is not None:
                task.validation = extra
    elif isinstance(result, Task):
        task = result
    else:
        raise refuse("(model, training loader, loss) or an lrlab.Task", result)
    if not isinstance(task.model, torch.nn.Module):
        raise refuse("a torch.nn.Module as the model, which comes first", task.model)
    for what, loader in ("training", task.train), ("validation", task.validation):
        unbatched = isinstance(loader, torch.utils.data.Dataset) and not isinstance(loader, Iterable)
        if unbatched or not (isinstance(loader, Iterable) or (loader is None and what == "validation")):
            raise refuse(f"a DataLoader or other batches as the {what} loader", loader)
    if isinstance(task.validation, Iterator):
        raise refuse("validation batches that can be read more than once, such as a list", task.validation)
    for what, function in ("loss, which comes third", task.loss), ("step", task.step):
        if function is not None and (not callable(function) or isinstance(function, type)):
            raise refuse(f"a function or a module as the {what}", function)
    if task.autocast not in (None, torch.float16, torch.bfloat16):
        raise refuse("torch.bfloat16 or torch.float16 as autocast", task.autocast)
    if task.scaler is not None and not isinstance(task.scaler, GradScaler):
        raise refuse("a torch.amp.GradScaler as the scaler", task.scaler)
    return task
