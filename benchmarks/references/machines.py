"""One learner at slot machines."""

import numpy as np
from numba import njit
from numpy.random import Generator
from plain import checks, draw

COIN_CHANCES = (0.2, 0.4, 0.8)  # of each of ten coins


@njit
def urn_at_machines(rng: Generator, balls: float) -> np.ndarray:
    """Whether each of 100,000 plays was on the best machine."""
    urn, on_best = np.full(3, balls), np.zeros(100_000)
    for play in range(len(on_best)):
        machine = draw(rng, urn)
        urn[machine] += rng.binomial(10, COIN_CHANCES[machine])
        on_best[play] = machine == 2
    return on_best


@checks("urn-finds-best", "urn-keeps-gaining", runs=1000)
def just_right(rng: Generator) -> tuple[float, float]:
    on_best = urn_at_machines(rng, 1.0)
    return on_best[-20:].mean(), on_best[-20:].mean() - on_best[980:1000].mean()


@checks("fuller-urn-finds-best", runs=500)
def fuller_urn(rng: Generator) -> float:
    return urn_at_machines(rng, 10.0)[-20:].mean()


@checks("too-cold", runs=10_000)
@njit
def too_cold(rng: Generator) -> bool:
    chances = np.full(3, 1 / 3)
    for play in range(1000):
        machine = draw(rng, chances)
        if play >= 500 and machine == 2:
            return False
        if rng.binomial(10, COIN_CHANCES[machine]) > 2:
            chances *= 0.5
            chances[machine] += 0.5
    return True


@njit
def two_arms(rng: Generator, means: tuple[float, float], punishment: int, plays: int, swap: int) -> np.ndarray:
    """The arm and the payoff of each play. The arms change places after `swap` plays."""
    urn, record = np.ones(2), np.zeros((2, plays))
    for play in range(plays):
        arm = draw(rng, urn)
        won = rng.random() < means[arm if play < swap else 1 - arm]
        urn[arm] = urn[arm] + 1 if won else max(1, urn[arm] - punishment)
        record[0, play], record[1, play] = arm, won
    return record


@checks("punishment-faster", "punishment-retools", "urn-does-not-retool", runs=10_000)
def retooling(rng: Generator) -> tuple[float, float, float]:
    (strict_arms, strict_wins), (arms, wins) = (two_arms(rng, (0.8, 0.2), lost, 1000, 300) for lost in (1, 0))
    return (strict_wins - wins)[:300].mean(), strict_arms[-10:].mean(), arms[-10:].mean()


@checks("punishment-stuck", runs=10_000)
def stuck(rng: Generator) -> bool:
    return two_arms(rng, (0.8, 0.6), 1, 1000, 300)[0, -10:].mean() < 0.5


@checks("urn-settles", runs=10_000)
def settling(rng: Generator) -> float:
    return 1 - two_arms(rng, (0.4, 0.2), 0, 2000, 2000)[0, -20:].mean()
