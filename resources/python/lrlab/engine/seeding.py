"""Randomness as a function of a key, so that no run has a random state to keep or to share."""

import contextlib
import hashlib
import random
import sys
from collections.abc import Iterable, Iterator

import torch


def reseed(*key: object, also: Iterable[torch.Generator] = ()) -> None:
    """Seeds the global generators of torch, Python and NumPy."""
    seed = int.from_bytes(hashlib.blake2s(repr(key).encode(), digest_size=4).digest(), "little")
    # torch.manual_seed takes as long as a small model's step, since it queues work for unused devices.
    torch.default_generator.manual_seed(seed)
    for generator in (*torch.cuda.default_generators, *also):
        generator.manual_seed(seed)
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


@contextlib.contextmanager
def keeping_random_state() -> Iterator[None]:
    """Puts those generators back as they were."""
    generators, numpy = (torch.default_generator, *torch.cuda.default_generators), sys.modules.get("numpy")
    of_torch = [generator.get_state() for generator in generators]
    of_python, of_numpy = random.getstate(), numpy and numpy.random.get_state()
    yield
    for generator, state in zip(generators, of_torch, strict=True):
        generator.set_state(state)
    random.setstate(of_python)
    if numpy:
        numpy.random.set_state(of_numpy)
