"""Prints the seconds that a reader of TensorBoard's takes: tensorboard_peer.py READER FOLDER.

READER is `python`, `rust`, or `rust-sampled` for its default of keeping 1,000 points of a series.
Starting is not timed.
"""

import re
import subprocess
import sys
import time

import tensorboard_data_server
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def in_python(folder: str) -> float:
    start = time.perf_counter()
    EventAccumulator(folder, size_guidance={"scalars": 0}).Reload()
    return time.perf_counter() - start


def in_rust(folder: str, keeps_all: bool) -> float:
    command = [tensorboard_data_server.server_binary(), "--logdir", folder, "--reload", "once", "--verbose"]
    command += ["--port", "0", "--die-after-stdin", *(["--samples-per-plugin", "scalars=all"] * keeps_all)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as server:  # type: ignore[call-overload]
        for line in server.stderr:
            if took := re.search(r"Finished load cycle \(([\d.]+)(m?)s\)", line):
                server.kill()
                return float(took[1]) / (1000 if took[2] else 1)
    raise RuntimeError("the server ended before it had loaded the folder")


if __name__ == "__main__":
    reader, logs = sys.argv[1:]
    print(in_python(logs) if reader == "python" else in_rust(logs, reader == "rust"))
