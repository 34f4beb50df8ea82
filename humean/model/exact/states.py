"""Every way that a population can hold some types. Learners whom the network cannot tell apart count together."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from humean.model.exact.findings import Budget, NoMethod
from humean.model.exact.tallies import all_tallies, how_many, rank
from humean.model.networks import Graph

MOST_STATES = 2**16
MOST_CELLS = 2 * 10**7  # in an array by state, group and group


def twins(graph: Graph | None, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's block of nodes with the same neighbours, and whether one block's nodes look at another's."""
    if graph is None or (graph.degrees == size - 1).all():
        return np.zeros(size, np.int64), np.ones((1, 1), bool)
    backwards = Graph.from_edges(size, graph.targets, graph.sources, directed=True)
    found: dict[tuple[bytes, bytes], int] = {}
    blocks = np.empty(size, np.int64)
    for node in range(size):
        links = graph.neighbours(node).tobytes(), backwards.neighbours(node).tobytes()
        blocks[node] = found.setdefault(links, len(found))
        if 2 ** len(found) > MOST_STATES:
            raise NoMethod(f"the full Markov chain on this network of {size:,} is too large to work out")
    looks = np.zeros((len(found), len(found)), bool)
    looks[blocks[graph.sources], blocks[graph.targets]] = True
    return blocks, looks


class States:
    """A state says how many in each block have each type. A group is those of one block and one type.

    `type` and `count` are by state and group; a group may be empty.
    """

    def __init__(self, sizes: Sequence[int], looks: np.ndarray, types: int, budget: Budget) -> None:
        self.sizes, self.looks, self.types, self.size = list(sizes), looks, types, sum(sizes)
        self.shape = [how_many(types - 1, size) for size in sizes]
        self.block = np.repeat(np.arange(len(sizes)), np.minimum(sizes, types))  # of each group
        total, groups = math.prod(self.shape), len(self.block)
        self.name = f"the Markov chain of {total:,} states" if total < 10**9 else "the full Markov chain"
        if (total > MOST_STATES and len(self.shape) > 1) or total * max(groups, types) ** 2 > MOST_CELLS:
            raise NoMethod(f"{self.name} is too large to work out")
        budget.spend(150 * total * max(groups, types) ** 2, self.name)
        self.strides = np.array([math.prod(self.shape[n + 1 :]) for n in range(len(sizes))])
        self.tallies = [all_tallies(types - 1, size) for size in sizes]  # of every type but the first
        self.holders = np.empty((total, len(sizes), types), np.int64)  # by state, block and type
        for block, ranks in enumerate(np.unravel_index(np.arange(total), self.shape)):
            self.holders[:, block, 1:] = self.tallies[block][ranks]
        self.holders[:, :, 0] = self.sizes - self.holders[:, :, 1:].sum(axis=2)
        commonest = np.argsort(-self.holders, axis=2, kind="stable")
        self.type = np.hstack([commonest[:, block, :size] for block, size in enumerate(sizes)])
        self.count = self.holders[np.arange(total)[:, None], self.block, self.type]

    def __len__(self) -> int:
        return len(self.holders)

    def neighbours(self, outward: bool = False) -> np.ndarray:
        """By state: how many of the last group a member of the first looks at, or if `outward` is looked at by."""
        looks = (self.looks.T if outward else self.looks)[np.ix_(self.block, self.block)]
        others = self.count[:, None, :] - np.eye(len(self.block))
        return looks * others * (self.count > 0)[:, :, None]

    def dealt(self, named: np.ndarray, hubs: Mapping[int, int], rest: Mapping[int, int]) -> np.ndarray:
        """The chance of each state when, beside those `named` by block and type, some go to hubs and some anywhere."""
        degrees = self.looks @ self.sizes
        *drawn, commonest = sorted(rest, key=lambda type_: rest[type_]) or [0]
        deals = {named.tobytes(): 1.0}
        for type_, count in [*hubs.items(), *((type_, rest[type_]) for type_ in drawn)]:
            for _ in range(count):
                later: dict[bytes, float] = defaultdict(float)
                for deal, chance in deals.items():
                    holders = np.frombuffer(deal, named.dtype).reshape(named.shape).copy()
                    room = self.sizes - holders.sum(axis=1)
                    if type_ in hubs:
                        room *= degrees == degrees[room > 0].max()
                    for block, share in enumerate((room / room.sum()).tolist()):
                        if share:
                            holders[block, type_] += 1
                            later[holders.tobytes()] += chance * share
                            holders[block, type_] -= 1
                deals = later
        holders = np.frombuffer(b"".join(deals), named.dtype).reshape(-1, *named.shape).copy()
        holders[:, :, commonest] += self.sizes - holders.sum(axis=2)
        return np.bincount(rank(holders[..., 1:]) @ self.strides, list(deals.values()), len(self))
