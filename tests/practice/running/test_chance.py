# ruff: noqa: NPY002
import random

import numpy as np

from course_utils.practice.running.chance import seeded


def draws():
    return np.random.rand(), np.random.default_rng().random(), random.random()


def test_a_seed_settles_every_usual_source():
    found = []
    for seed in (1, 1, 2):
        with seeded(seed):
            found.append(draws())
    assert found[0] == found[1] and not set(found[0]) & set(found[2])


def test_the_learners_own_stream_goes_on():
    np.random.seed(5)
    expected = np.random.rand()
    np.random.seed(5)
    with seeded(1):
        inside = draws()
    assert draws()[0] == expected and draws()[1] != inside[1]
