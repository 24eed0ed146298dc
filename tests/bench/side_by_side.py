"""Times lrlab's engine and a peer by turns, so that a drifting machine slows both."""

import contextlib
import ctypes
import itertools
import json
import os
import statistics
import subprocess
import time

from workloads import DECAY

HEADER = "| Work | Peer | lrlab, µs a step | The peer's | Ratio (range) | Target |\n|---|---|---|---|---|---|"


class Engine:
    """Its time runs from asking for a run to having the last loss, with the engine warm."""

    def __init__(self, cli, device, threads):
        command = [cli, "serve", "--device", device, "--threads", str(threads)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ids = itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def cpu_time(self):
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def send(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def wait_for(self, kind):
        for line in self.process.stdout:
            event = json.loads(line)
            if event["type"] in ("failed", "notice"):
                raise RuntimeError(event["message"])
            if event["type"] == kind:
                return event
        raise RuntimeError("the engine exited")

    def seconds_to_train(self, work, clock, count=1, optimizer=None, ema=None):
        self.send(type="describe", run=next(self.ids), task=work.task())
        group = {
            "name": "all",
            "parameters": [parameter["name"] for parameter in self.wait_for("described")["parameters"]],
            "optimizer": optimizer or {"kind": "adamw"},
            "curves": {"lr": 0, "momentum": 1, "beta2": 2, "weight_decay": 3},
        }
        runs = [
            {
                "run": next(self.ids),
                "steps": work.steps,
                "task": work.task() | {"seed": seed} | ({"ema": ema} if ema else {}),
                "groups": [group],
            }
            for seed in range(count)
        ]
        curves = json.dumps([*work.schedule(), [0.999] * work.steps, [DECAY] * work.steps])
        start = clock()
        self.send(type="start", runs=runs)
        for run in runs:
            table = f'{{"type": "table", "run": {run["run"]}, "first": 0, "curves": {curves}}}'
            print(table, file=self.process.stdin, flush=True)
        if any(self.wait_for("ended")["status"] != "finished" for _ in runs):
            raise RuntimeError("a run of lrlab's did not finish")
        return clock() - start


@contextlib.contextmanager
def on_one_core():
    """With the threads and processes that start meanwhile. A shared machine's cores differ in speed."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def report(title, peer_name, target, ours, theirs, turns=11):
    """Each of the two returns seconds a step. Their first turn warms them up. Returns the median ratio."""
    pairs = [(ours(), theirs()) for _ in range(turns + 1)][1:]
    ratios = sorted(other / own for own, other in pairs)
    times = (f"{1e6 * statistics.median(seconds):,.1f}" for seconds in zip(*pairs, strict=True))
    ratio = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    cells = [title, peer_name, *times, ratio, f"{target}x" if target else ""]
    print(f"| {' | '.join(cells)} |", flush=True)
    return statistics.median(ratios)


def compare(cli, title, work, peer, target=None, device="cpu", threads=1, count=1, turns=11):
    """In CPU time on one core, and otherwise by the clock. The peer has one run to lrlab's `count`."""
    by_cpu_time = device == "cpu" and threads == 1
    with on_one_core() if by_cpu_time else contextlib.nullcontext(), Engine(cli, device, threads) as engine:
        train = peer.prepare(work, device, threads, time.process_time if by_cpu_time else time.perf_counter)
        clock = engine.cpu_time if by_cpu_time else time.perf_counter
        return report(
            title,
            peer.NAME,
            target,
            lambda: engine.seconds_to_train(work, clock, count) / (count * work.steps),
            lambda: train() / work.steps,
            turns,
        )
