"""Gets the engine out of a script that hangs, once its run has been cancelled."""

import signal
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType

from lrlab.engine.run import Run
from lrlab.engine.streams import leave

# A slow step is waited for, since what interrupts it leaves its batch half counted.
LEAST_PATIENCE_SECONDS = 3.0
PATIENCE_IN_STEPS = 3
SIGNALS = 5


class InterruptedStep(BaseException):
    """Not an Exception, which the script might catch."""


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    # Only where the weights are whole and no message is half sent.
    for one, _ in traceback.walk_stack(frame):
        module = one.f_globals.get("__name__")
        if module in ("lrlab.engine.objective", "lrlab.engine.batches") or (
            module == "lrlab.engine.run_state" and one.f_code.co_name == "_gradient"
        ):
            raise InterruptedStep


class Watchdog:
    def __init__(self, is_cancelled: Callable[[int], bool]) -> None:
        self._is_cancelled = is_cancelled
        self._busy: tuple[Run, float] | None = None
        self._longest = 0.0
        signal.signal(signal.SIGUSR2, _interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def advance(self, run: Run) -> bool:
        """False after an interruption, when the run is of no more use but to answer its cancel."""
        start = time.perf_counter()
        self._busy = run, start
        try:
            run.advance()
            self._longest = max(self._longest, time.perf_counter() - start)
        except InterruptedStep:
            run.give_up()
            return False
        finally:
            self._busy = None
        return True

    def _watch(self) -> None:
        while True:
            time.sleep(0.5)
            busy, patience = self._busy, max(LEAST_PATIENCE_SECONDS, PATIENCE_IN_STEPS * self._longest)
            if busy and time.perf_counter() > busy[1] + patience and self._is_cancelled(busy[0].setup.run):
                self._free(busy)

    def _free(self, busy: tuple[Run, float]) -> None:
        for _ in range(SIGNALS):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)
            time.sleep(1 + self._longest)
            if self._busy is not busy:
                return
        # It is stuck outside Python, where no signal is heard.
        busy[0].end("stopped", send_files=False)
        leave()
