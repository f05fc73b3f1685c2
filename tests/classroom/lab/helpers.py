"""Handed out with the lab."""

import numpy as np
import pandas as pd


def load_birds(every=1, wrong_unit=False):
    """A design matrix of standardised flipper lengths, and masses in kilograms."""
    birds = pd.read_csv("data/birds.csv")[::every]
    flipper, mass = birds["flipper"].to_numpy(float), birds["mass"].to_numpy() / 1000
    if wrong_unit:  # two small birds, weighed in pounds
        flipper, mass = np.append(flipper, [172, 174]), np.append(mass, [6.9, 7.5])
    return mass, np.column_stack([np.ones(len(mass)), (flipper - flipper.mean()) / flipper.std()])


class Model:
    def __init__(self):
        self.weights = None


def draw_batch(y, tx, size):
    rows = np.random.choice(len(y), size, replace=False)  # noqa: NPY002
    return y[rows], tx[rows]
