"""Python loads this in each test, and in the processes that it starts.

Collecting among PyTorch's objects, at import and again at exit, takes a third of a short process's time.
"""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)
