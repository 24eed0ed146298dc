"""Checks lrlab on a GPU and writes a report. The folder of `./run package --gpu-check` runs this."""

import argparse
import os
import platform
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
CLI = os.environ["LRLAB_CLI"]
ALL_SECONDS = 465
#: What is left to each later part by one that hangs.
LEAST_SECONDS = 30


def parts(device):
    checks = [sys.executable, TESTS / "gpu/device_checks.py", device]
    return {
        "Doctor": [CLI, "doctor"],
        "Reference cases": [*checks, "ReferenceCases"],
        "Repeatability": [*checks, "Repeatability"],
        "Memory": [*checks, "Memory"],
        "A map": [*checks, "Map"],
        "The Python engine": [*checks, "PythonEngine"],
        "Speed": [sys.executable, TESTS / "bench/gpu_speed.py", CLI, device],
    }


def outcome_of(words, seconds):
    """The verdict, and all that it printed."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(words, stdout=log, stderr=log, start_new_session=True)
        try:
            verdict = "FAILED" if process.wait(seconds) else "passed"
        except subprocess.TimeoutExpired:
            verdict = "OUT OF TIME"
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        return verdict, log.read().strip()


def main():
    parser = argparse.ArgumentParser("check", description="Checks lrlab on a GPU, in under eight minutes.")
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N or cpu [cuda]")
    parser.add_argument("--out", type=Path, default="gpu-report.md", help="the report [%(default)s]")
    flags = parser.parse_args()
    deadline, failed = time.monotonic() + ALL_SECONDS, []
    # An engine says why it cannot have the device, and otherwise ends with its input.
    if subprocess.run([CLI, "serve", "--device", flags.device], input=b"", stdout=subprocess.PIPE).returncode:
        return 2
    with flags.out.open("w") as report:
        system = f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        print(f"# lrlab on {flags.device}\n\n{time.strftime('%Y-%m-%d')}, {system}", file=report)
        todo = parts(flags.device)
        for done, (title, words) in enumerate(todo.items(), 1):
            start = time.monotonic()
            verdict, printed = outcome_of(words, deadline - start - LEAST_SECONDS * (len(todo) - done))
            print(heading := f"{title}: {verdict} ({time.monotonic() - start:.0f} s)")
            print(f"\n## {heading}\n\n```\n{printed}\n```", file=report, flush=True)
            failed += [title] * (verdict != "passed")
    print(f"{flags.out} has the details.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
