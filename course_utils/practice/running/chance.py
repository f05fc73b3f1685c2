"""Make code that draws random numbers do the same on every run."""

# ruff: noqa: NPY002

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import bit_generator

_unseeded: Any = bit_generator  # whose `randbits` seeds a generator that is made with no seed


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """The caller's own random numbers go on afterwards as if none had been drawn."""
    python, numpy, entropy = random.getstate(), np.random.get_state(), _unseeded.randbits
    try:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        _unseeded.randbits = random.getrandbits
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        _unseeded.randbits = entropy
