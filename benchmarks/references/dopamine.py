"""TD(λ) over microstimuli. Nothing in it is random."""

import numpy as np
from numpy.random import Generator
from plain import checks

RATE, DISCOUNT, TRACE = 0.01, 0.98, 0.95
STEPS, PAUSE = 45, 305  # from the cue to the trial's end, and on until memory traces have faded


def bumps(onset: float) -> np.ndarray:
    """A stimulus's 50 features at each step."""
    ages = np.arange(STEPS + PAUSE)[:, None] - onset
    heights = np.where(ages >= 0, 0.985 ** np.abs(ages), 0)
    return heights * np.exp(-(((heights - np.arange(1, 51) / 50) / 0.08) ** 2) / 2) / np.sqrt(2 * np.pi)


def trial(weights: np.ndarray, juice: float, rate: float) -> np.ndarray:
    """The error at each step, if the cue comes at 0 and the juice at this step. Changes the weights."""
    features = np.hstack([bumps(0), bumps(juice)])
    path, eligible, errors = np.pad(features, ((1, 1), (0, 0))), np.zeros(100), []
    for step in range(len(path) - 1):
        errors.append((step == juice) + DISCOUNT * weights @ path[step + 1] - weights @ path[step])
        eligible = DISCOUNT * TRACE * eligible + path[step]
        weights += rate * errors[-1] * eligible
    return np.array(errors[:STEPS])


@checks("microstimuli-cue", "microstimuli-early", "microstimuli-dip", runs=1)
def early_and_omitted_juice(rng: Generator) -> tuple[float, float, float]:
    weights = np.zeros(100)
    for _ in range(1000):
        trial(weights, 20, RATE)
    early = trial(weights, 10, 0)
    return early[0], early[10], trial(weights, np.inf, 0).min()
