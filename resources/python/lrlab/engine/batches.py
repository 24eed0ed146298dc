"""A loader's batches as a function of the seed and the place: cached while they fit, and else replayed."""

import copy
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from itertools import count
from typing import Any

import torch
from torch.utils.data import DataLoader

from lrlab.engine.nested import copied, fingerprint, size_in_bytes
from lrlab.engine.seeding import reseed
from lrlab.errors import InputError

CPU = torch.device("cpu")
MOST_FINGERPRINTS = 200_000
_END = object()

Place = tuple[int, int]
"""An epoch, and a batch's index in it."""


def length_of(sized: Any) -> int | None:
    try:
        return len(sized)
    except (TypeError, NotImplementedError):
        return None


class Loader:
    """Passes over the user's loader that draw their random numbers from a key, and can go on side by side."""

    def __init__(self, batches: Iterable[Any]) -> None:
        self.length = length_of(batches)
        self._samplers: list[Any] = []
        if isinstance(batches, DataLoader):
            self._samplers = [batches, batches.sampler, getattr(batches.batch_sampler, "sampler", None)]
            if batches.persistent_workers:
                # Lasting workers serve one pass at a time, and carry their random state into the next.
                batches = copy.copy(batches)
                vars(batches).update(persistent_workers=False, _iterator=None)
        self.batches = batches

    def one_pass(self, seed: int, epoch: int) -> Iterator[Any]:
        held = (getattr(sampler, "generator", None) for sampler in self._samplers)
        generators = [generator for generator in held if isinstance(generator, torch.Generator)]
        for sampler in self._samplers:
            if hasattr(sampler, "set_epoch"):
                sampler.set_epoch(epoch)
        reseed(seed, "epoch", epoch, also=generators)
        iterator = iter(self.batches)
        for index in count():
            reseed(seed, "batch", epoch, index, also=generators)
            if (batch := next(iterator, _END)) is _END:
                return
            yield batch

    def endless(self, seed: int, epoch: int) -> Iterator[Any]:
        """Pass after pass, until one is empty."""
        for later in count(epoch):
            batch = _END
            for batch in self.one_pass(seed, later):
                yield batch
            if batch is _END:
                return


class Cache:
    """Batches by seed and place. When it is full, only those of seeds that no run has make way."""

    def __init__(self, budget: int) -> None:
        self.room = budget
        self.readers: Counter[int] = Counter()
        self._batches: dict[int, dict[Place, Any]] = {}
        self._bytes: Counter[int] = Counter()

    def of(self, seed: int) -> dict[Place, Any]:
        return self._batches.setdefault(seed, {})

    def claim(self, size: int) -> bool:
        for idle in [seed for seed in self._batches if not self.readers[seed]]:
            if size > self.room:
                self.room += self._bytes.pop(idle, 0)
                del self._batches[idle]
        if size > self.room:
            return False
        self.room -= size
        return True

    def add(self, seed: int, place: Place, batch: Any) -> None:
        if self.claim(size := size_in_bytes(batch)):
            self._bytes[seed] += size
            # The loader may use its buffers again, and a worker's batch holds a file open.
            self.of(seed)[place] = copied(batch, CPU)


class TrainingBatches:
    """What all runs of a task share."""

    def __init__(self, batches: Iterable[Any], cache: Cache) -> None:
        self.loader, self.cache = Loader(batches), cache
        self.fingerprints: dict[tuple[int, Place], int] = {}
        # A generator can be read only once, so all runs and seeds take from the one pass.
        self.only_pass = self.loader.endless(0, 0) if isinstance(batches, Iterator) else None
        self.taken = 0
        if self.only_pass:
            cache.readers[0] += 1


class Feed:
    """One run's way through the training batches."""

    def __init__(self, shared: TrainingBatches, seed: int, accumulate: int) -> None:
        self._shared, self._seed = shared, 0 if shared.only_pass else seed
        length = None if shared.only_pass else shared.loader.length
        # An epoch is a whole number of steps, so batches that are left over are dropped.
        self._per_epoch = length and (length - length % accumulate or length)
        self._pass: Iterator[Any] = iter(())
        self._next: Place = (-1, 0)
        self.flaw = ""
        """Why its batches are not those that another run with its seed got, if they are not."""
        shared.cache.readers[self._seed] += 1

    def close(self) -> None:
        self._shared.cache.readers[self._seed] -= 1
        self._pass = iter(())

    def fetch(self, number: int) -> Generator[None, None, Any]:
        """Returns the run's batch of that number, and yields while it winds the loader on to there."""
        place = divmod(number, self._per_epoch) if self._per_epoch else (0, number)
        if place in (cached := self._shared.cache.of(self._seed)):
            return cached[place]
        if self._shared.only_pass:
            return (yield from self._take(self._shared.only_pass, number))
        if place[0] != self._next[0] or place < self._next:
            self._pass, self._next = self._shared.loader.endless(self._seed, place[0]), (place[0], 0)
        while True:
            if (batch := next(self._pass, _END)) is _END:
                raise InputError("model", "the training loader gives no batches")
            reached, self._next = self._next, (place[0], self._next[1] + 1)
            if reached == place:
                self._remember(place, batch)
                return batch
            yield

    def wait_for(self, number: int) -> Any:
        """As `fetch`, without the pauses."""
        fetching = self.fetch(number)
        try:
            while True:
                next(fetching)
        except StopIteration as done:
            return done.value

    def _remember(self, place: Place, batch: Any) -> None:
        known, key, mark = self._shared.fingerprints, (self._seed, place), fingerprint(batch)
        if known.get(key, mark) != mark:
            self.flaw = "the training loader gave other batches when it was replayed"
        if len(known) < MOST_FINGERPRINTS:
            known.setdefault(key, mark)
        self._shared.cache.add(self._seed, place, batch)

    def _take(self, only_pass: Iterator[Any], number: int) -> Generator[None, None, Any]:
        shared, cached = self._shared, self._shared.cache.of(0)
        while (batch := next(only_pass, _END)) is not _END:
            reached, shared.taken = shared.taken, shared.taken + 1
            shared.cache.add(0, (0, reached), batch)
            if reached > number:
                self.flaw = "the training batches come from a generator, and do not all fit in the cache"
            if reached >= number:
                return batch
            yield
            if (0, number) in cached:
                return cached[0, number]
        if not cached or len(cached) < shared.taken:
            problem = f"the training generator ran out after {shared.taken} batches"
            raise InputError("model", f"{problem}; return a DataLoader or a list, which can be read again")
        return cached[0, number % shared.taken]


class ValidationBatches:
    """The same batches under every seed."""

    def __init__(self, batches: Iterable[Any], cache: Cache) -> None:
        self._loader, self._cache = Loader(batches), cache
        self._cached: list[Any] | None = None
        self._fits = True

    def __iter__(self) -> Iterator[Any]:
        if self._cached is not None:
            yield from self._cached
            return
        gathered, size = [], 0
        for batch in self._loader.one_pass(0, -1):
            size += size_in_bytes(batch) if self._fits else 0
            self._fits &= size <= self._cache.room
            if self._fits:
                gathered.append(copied(batch, CPU))
            yield batch
        if self._fits and self._cached is None and self._cache.claim(size):
            self._cached = gathered
