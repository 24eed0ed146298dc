"""Standard input and output, kept for the protocol alone."""

import contextlib
import ctypes
import json
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from typing import Any, NoReturn

from lrlab.errors import InputError

LONGEST_LINE = 8 << 20
# Requests that came just before the input closed get this long to be answered.
GRACE_SECONDS = 1.0


def wire_number(value: float) -> float | str:
    return value if math.isfinite(value) else str(value)


def leave() -> NoReturn:
    """Ends the process and the loaders' workers at once, whatever the user's code is doing."""
    try:
        for worker in multiprocessing.active_children():
            worker.kill()
        sys.stderr.flush()
    finally:
        os._exit(0)


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        return InputError("", f"cannot read the message {line[:60].decode(errors='replace')!r}: {error}")


class Streams:
    """From here on, all that is printed goes to standard error, and `input()` meets the end of its file."""

    def __init__(self) -> None:
        self._input, self._output = os.dup(0), os.dup(1)
        self._nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._nothing, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        # C's own stdout would hold its lines back, since it is a pipe.
        with contextlib.suppress(ValueError, OSError, TypeError):
            libc, line_buffered = ctypes.CDLL(None), 1
            libc.setvbuf(ctypes.c_void_p.in_dll(libc, "stdout"), None, line_buffered, ctypes.c_size_t(4096))
        os.register_at_fork(after_in_child=self._disown)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        self._sending = threading.Lock()
        self._arrival = threading.Condition()
        self._requests: deque[Any] = deque()
        self._closed = False

    def _disown(self) -> None:
        # A worker that held the pipes open would hide the engine's end from the client.
        os.dup2(self._nothing, self._input)
        os.dup2(self._nothing, self._output)

    def send(self, kind: str, **keys: Any) -> None:
        text = json.dumps({"type": kind, **keys}, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
        rest = memoryview(text.encode(errors="replace") + b"\n")
        with self._sending:
            try:
                while rest:
                    rest = rest[os.write(self._output, rest) :]
            except BrokenPipeError:
                leave()

    def listen(self) -> None:
        """Reads on a thread of its own, so that a client never blocks on an engine that is busy."""
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        with contextlib.suppress(OSError), open(self._input, "rb", closefd=False) as lines:
            while line := lines.readline(LONGEST_LINE + 1):
                if len(line) > LONGEST_LINE and not line.endswith(b"\n"):
                    while (rest := lines.readline(LONGEST_LINE)) and not rest.endswith(b"\n"):
                        pass
                    self._deliver(InputError("", f"a message is longer than {LONGEST_LINE >> 20} MiB"))
                elif line.strip():
                    self._deliver(_parse(line))
        with self._arrival:
            self._closed = True
            self._arrival.notify()
        time.sleep(GRACE_SECONDS)
        leave()

    def _deliver(self, request: Any) -> None:
        with self._arrival:
            self._requests.append(request)
            self._arrival.notify()

    def has_request(self, wait: bool) -> bool:
        """Does not return once the input has closed and every request has been taken."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._requests or self._closed or not wait)
            if self._closed and not self._requests:
                leave()
            return bool(self._requests)

    def take(self) -> Any:
        """The next request, or an InputError for a line that could not be read."""
        with self._arrival:
            return self._requests.popleft()

    def waiting(self) -> list[Any]:
        with self._arrival:
            return list(self._requests)
