"""Each selection's definition, as the chance that one group takes its rule from another."""

import numpy as np

from humean.model.exact.states import States
from humean.model.selection import BestNeighbour, BirthDeath, Fermi, Proportional, Spreading, WrightFisher
from humean.model.selection.births import Births


def _shares(weights: np.ndarray) -> np.ndarray:
    total = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(total > 0, total, 1)


def _by_fitness(selection: Births, candidates: np.ndarray, scores: np.ndarray) -> np.ndarray:
    fitness = 1 - selection.intensity + selection.intensity * scores
    weights = candidates * np.where(abs(fitness) > 1e-15 * selection.intensity, fitness, 0).clip(0)
    return _shares(np.where(weights.any(axis=-1, keepdims=True), weights, candidates))


def copying(selection: Spreading, states: States, scores: np.ndarray) -> np.ndarray:
    """By state: the chance that a member of the first group, when it revises, copies a member of the last."""
    seen, mine, theirs = states.neighbours(), scores[:, :, None], scores[:, None, :]
    if isinstance(selection, Fermi):
        return _shares(seen) * np.exp(-np.logaddexp(0, selection.intensity * (mine - theirs)))
    if isinstance(selection, Proportional):
        return _shares(seen) * ((theirs - mine) / (selection.highest - selection.lowest or 1)).clip(0, 1)
    if isinstance(selection, BestNeighbour):
        best = np.where(seen > 0, theirs, -np.inf).max(axis=2, keepdims=True)
        return _shares(seen * ((theirs == best) & (best > mine)))
    if isinstance(selection, Births):
        return _by_fitness(selection, seen + isinstance(selection, WrightFisher) * np.eye(seen.shape[1]), theirs)
    holds = states.type[:, :, None] == np.arange(states.types)  # what is left is the conformist
    followers = seen @ holds
    commonest = followers == followers.max(axis=2, keepdims=True)
    alone = commonest & (commonest.sum(axis=2, keepdims=True) == 1)
    return _shares(seen * (alone @ holds.transpose(0, 2, 1)))


def single_event(selection: Spreading, states: States, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By state: the chance that the next to revise is in each group, and that it is so and copies from each other."""
    if isinstance(selection, BirthDeath):
        parents = _by_fitness(selection, states.count, scores)
        pairs = (parents[:, :, None] * _shares(states.neighbours(outward=True))).transpose(0, 2, 1)
        return pairs.sum(axis=2), pairs
    revisers = states.count / states.size
    return revisers, revisers[:, :, None] * copying(selection, states, scores)
