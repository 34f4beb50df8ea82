"""One king with an urn, who consults oracles."""

from functools import partial

import numpy as np
from numba import njit
from numpy.random import Generator
from plain import checks, draw, one_of

TWO_TOPICS = np.array([[0.9, 0.2], [0.3, 0.7]])
WEEK = np.array([[0.9, 0.2]] * 5 + [[0.1, 0.7]] * 2)


@njit
def consulting(rng: Generator, start: np.ndarray, potential: np.ndarray) -> np.ndarray:
    """Each oracle's share of the last 20 of 100,000 questions. Practice takes effect every 20 questions."""
    urn, asked, lately = np.ones(len(start)), np.zeros(len(start)), np.zeros(len(start))
    for _ in range(5000):
        asked += lately
        lately[:] = 0
        for _ in range(20):
            oracle = draw(rng, urn)
            gain = (potential[oracle] - start[oracle]) * asked[oracle] / (asked[oracle] + 100)
            urn[oracle] += rng.random() < start[oracle] + gain
            lately[oracle] += 1
    return lately / 20


def share_of(oracle: int, start: list[float], potential: list[float], rng: Generator) -> float:
    return consulting(rng, np.array(start), np.array(potential))[oracle]


# Difficulty and copying are drawn anew for each question, so only an oracle's mean chance matters.
HARD = [chance * (1 - 0.9 / 2) for chance in (0.9, 0.6, 0.5, 0.5, 0.4, 0.3, 0.2)]
HALF_ECHO, ECHO = [0.8, (0.8 + 0.3) / 2, 0.4], [0.8, 0.8, 0.4]
for row, *settings in [
    ("hard-questions", 0, HARD, HARD),
    ("practised-oracles", 0, [0.7, 0.4, 0.3], [0.9, 0.6, 0.5]),
    ("late-bloomer", 0, [0.1, 0.4, 0.3], [0.9, 0.6, 0.5]),
    ("copying-oracle", 0, HALF_ECHO, HALF_ECHO),
    ("perfect-echo", 1, ECHO, ECHO),
]:
    checks(row, runs=1000)(partial(share_of, *settings))


@njit
def asking(rng: Generator, reliability: np.ndarray, plays: int, topics: str) -> tuple[float, np.ndarray]:
    """After 500 rounds: the second oracle's share of the last one, and the chances that he would choose each topic."""
    chosen, in_turn = topics == "chosen", topics == "in turn"
    whom, what, second = np.ones(2), np.ones(len(reliability)), 0
    for play in range(500 * plays):
        topic = draw(rng, what) if chosen else play % len(what) if in_turn else one_of(rng, len(what))
        oracle = draw(rng, whom)
        if rng.random() < reliability[topic, oracle]:
            whom[oracle] += 1
            what[topic] += 1
        second += oracle * (play >= 499 * plays)
    return second / plays, what / what.sum()


@checks("choosing-the-question", "blind-to-the-question", runs=20_000)
def two_topics(rng: Generator) -> tuple[bool, float]:
    return asking(rng, TWO_TOPICS, 20, "chosen")[1][1] > 0.5, 1 - asking(rng, TWO_TOPICS, 20, "random")[0]


@checks("weekend-oracle", "asking-daily", runs=10_000)
def week(rng: Generator) -> tuple[bool, float]:
    return asking(rng, WEEK, 21, "chosen")[0] > 0.9, 1 - asking(rng, WEEK, 21, "in turn")[0]
