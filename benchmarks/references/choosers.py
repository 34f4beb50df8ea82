"""One learner who draws a rule from an urn for each ten-play problem, and adds the rule's score to it."""

import numpy as np
from numba import njit
from numpy.random import Generator
from plain import checks, draw


@njit(inline="always")
def urn_on_fixed_box(rng: Generator, balls: float) -> float:
    wins = 0
    for _ in range(10):
        wins += rng.random() * (2 * balls + wins) < balls + wins
    return wins / 10


@njit
def custom_or_haste(rng: Generator, problems: int) -> tuple[bool, float]:
    """Whether win-stay/lose-shift met over 0.9 of the problems, and its chance of meeting the next."""
    chooser, used = np.ones(2), 0
    for _ in range(problems):
        if draw(rng, chooser):
            chooser[1] += 1 if rng.random() < 0.5 else 0.9  # only its first play can miss
            used += 1
        else:
            chooser[0] += urn_on_fixed_box(rng, 1.0)
    return used / problems > 0.9, chooser[1] / chooser.sum()


checks("rule-choice-runs", "rule-choice-final", runs=40_000)(lambda rng: custom_or_haste(rng, 10**4))
checks("rule-choice-long-runs", "rule-choice-long-final", runs=2000)(lambda rng: custom_or_haste(rng, 10**6))


@checks("tuning-alone", runs=1000)
@njit
def tuning_alone(rng: Generator) -> float:
    chooser, starting_balls = np.ones(4), np.array([0.01, 0.1, 1, 10])
    for _ in range(10_000):
        variant = draw(rng, chooser)
        chooser[variant] += urn_on_fixed_box(rng, starting_balls[variant])
    return (chooser * starting_balls).sum() / chooser.sum()


@njit
def custom_or_reason(rng: Generator, problems: int, fresh: bool) -> float:
    """The final chance of reasoning, and so of switching doors, which wins if the first pick was wrong."""
    chooser, urn = np.ones(2), np.ones(2)
    for _ in range(problems):
        reasons = draw(rng, chooser)
        if fresh:
            urn[:] = 1
        for _ in range(10):
            switches = 1 if reasons else draw(rng, urn)
            if (rng.random() < 2 / 3) == bool(switches):
                chooser[reasons] += 0.1
                urn[switches] += not reasons
    return chooser[1] / chooser.sum()


checks("reason-1e3", runs=4000)(lambda rng: custom_or_reason(rng, 10**3, True))
checks("reason-1e4", runs=4000)(lambda rng: custom_or_reason(rng, 10**4, True))
checks("reason-1e5", runs=1000)(lambda rng: custom_or_reason(rng, 10**5, True))
checks("reason-stalls", runs=4000)(lambda rng: custom_or_reason(rng, 10**4, False))
