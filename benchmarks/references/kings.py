"""Populations in which everybody at once may copy a random neighbour, by the Fermi rule."""

import networkx as nx
import numpy as np
from numba import njit
from numpy.random import Generator
from plain import another, checks, draw, one_of

RELIABILITY = (0.8, 0.6, 0.5, 0.5, 0.4, 0.3, 0.2)
ORACLES = len(RELIABILITY)


def neighbours_in(graph: nx.Graph) -> np.ndarray:
    return np.array([list(graph[node]) for node in range(len(graph))])


RING, COURT = neighbours_in(nx.circulant_graph(2000, [1, 2, 3])), neighbours_in(nx.complete_graph(10))


@njit(inline="always")
def copies(rng: Generator, intensity: float, lead: float) -> bool:
    return rng.random() < 1 / (1 + np.exp(-intensity * lead))


@njit
def reign(rng: Generator, rules: np.ndarray, hasty: int, neighbours: np.ndarray, rounds: int, memory: str) -> float:
    """The final share of rule 1. The rule numbered `hasty` is win-stay/lose-shift, and any other is an urn."""
    size, inherit, fresh = len(rules), memory == "inherit", memory == "fresh"
    urns, favourites = np.ones((size, ORACLES)), rng.integers(0, ORACLES, size)
    for _ in range(rounds):
        scores = np.zeros(size)
        for king in range(size):
            for _ in range(20):
                oracle = favourites[king] if rules[king] == hasty else draw(rng, urns[king])
                if rng.random() < RELIABILITY[oracle]:
                    scores[king] += 1 / 20
                    urns[king, oracle] += 1
                elif rules[king] == hasty:
                    favourites[king] = another(rng, ORACLES, oracle)
        old_rules, old_urns, old_favourites = rules.copy(), urns.copy(), favourites.copy()
        for king in range(size):
            other = neighbours[king, one_of(rng, neighbours.shape[1])]
            if copies(rng, 5, scores[other] - scores[king]):
                rules[king] = old_rules[other]
                if inherit:
                    urns[king], favourites[king] = old_urns[other], old_favourites[other]
                elif fresh or rules[king] != old_rules[king]:
                    urns[king], favourites[king] = 1, one_of(rng, ORACLES)
        if rules.min() == rules.max():
            break
    return rules.mean()


@checks("memory-keep", "memory-fresh", "memory-inherit", runs=200)
def royal_memory(rng: Generator) -> list[float]:
    halves = np.arange(len(RING)) % 2
    return [reign(rng, rng.permutation(halves), 0, RING, 200, memory) for memory in ("keep", "fresh", "inherit")]


@checks("renamed-urn", runs=60_000)
def renamed_urn(rng: Generator) -> bool:
    return reign(rng, np.array([1] + [0] * 9), -1, COURT, 500, "keep") == 1


@checks("hubs", runs=1000)
def hubs(rng: Generator) -> float:
    """For a neutral rule the holders' share of all links is a martingale, so it is the share to expect."""
    degrees = sorted(degree for _, degree in nx.barabasi_albert_graph(100, 2, rng).degree)
    return sum(degrees[-5:]) / sum(degrees)


@checks("tuning-steady", "tuning-changing", runs=100)
@njit
def tuning_together(rng: Generator) -> tuple[float, float]:
    """Bush-Mosteller learners pass on their penalty, with a small step. They keep their own chance of taking arm 0."""
    size, means = 200, np.zeros(600)
    penalties, chances = 0.5 * rng.random(size), np.full(size, 0.5)
    for round_ in range(600):
        better, scores = int(round_ >= 300 and (round_ - 300) // 3 % 2 == 0), np.zeros(size)
        for learner in range(size):
            for _ in range(20):
                arm = int(rng.random() >= chances[learner])
                won = rng.random() < (0.7 if arm == better else 0.3)
                rate, goal = (0.2, 1 - arm) if won else (penalties[learner], arm)
                chances[learner] += rate * (goal - chances[learner])
                scores[learner] += won / 20
        old = penalties.copy()
        for learner in range(size):
            other = another(rng, size, learner)
            if copies(rng, 20, scores[other] - scores[learner]):
                penalties[learner] = 0.5 - abs(0.5 - abs(old[other] + rng.normal(0, 0.01)))
        means[round_] = penalties.mean()
    return means[299], means[-1]
