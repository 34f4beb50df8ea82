"""Who looks at whom, stored compactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Graph:
    """Node i looks at its neighbours, `targets[starts[i]:starts[i + 1]]`, which are sorted and distinct."""

    starts: np.ndarray  # int64
    targets: np.ndarray  # int32

    @classmethod
    def from_edges(cls, size: int, tails: np.ndarray, heads: np.ndarray, directed: bool = False) -> Self:
        """Repeated edges count once, and self-loops are left out."""
        tails, heads = tails.astype(np.int64, copy=False), heads.astype(np.int64, copy=False)
        if (loops := tails == heads).any():
            tails, heads = tails[~loops], heads[~loops]
        keys = tails << 32 | heads
        if not directed:
            keys = np.concatenate((keys, heads << 32 | tails))
        keys.sort()
        if (repeats := keys[1:] == keys[:-1]).any():
            keys = keys[np.append(True, ~repeats)]
        starts = keys.searchsorted(np.arange(size + 1, dtype=np.int64) << 32)
        return cls(starts.astype(np.int64, copy=False), keys.astype(np.int32))  # the cast keeps the low half

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Graph)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.targets, other.targets)
        )

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def sources(self) -> np.ndarray:
        """The node that looks at each entry of `targets`."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.degrees)

    @property
    def directed(self) -> bool:
        """Whether somebody looks at a node that does not look back."""
        return self != Graph.from_edges(self.size, self.targets, self.sources, directed=True)

    @property
    def connected(self) -> bool:
        """Whether a path leads from every node to every other."""
        if self.size == 1 or not self.degrees.all():
            return self.size == 1
        from scipy.sparse import csgraph, csr_array

        links = csr_array((np.ones(len(self.targets)), self.targets, self.starts), shape=(self.size, self.size))
        return bool(csgraph.connected_components(links, connection="strong")[0] == 1)

    def neighbours(self, node: int) -> np.ndarray:
        return self.targets[self.starts[node] : self.starts[node + 1]]

    def edges(self) -> np.ndarray:
        """Rows of two nodes; unless the graph is directed, each pair once."""
        pairs = np.column_stack((self.sources, self.targets))
        return pairs if self.directed else pairs[pairs[:, 0] < pairs[:, 1]]

    def to_networkx(self, labels: Sequence[Any] | None = None) -> "nx.Graph[Any]":
        """A networkx Graph; or a DiGraph, with arrows from each node to those it looks at."""
        import networkx as nx

        names = range(self.size) if labels is None else labels
        graph: nx.Graph[Any] = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(names)
        pairs = zip(self.sources.tolist(), self.targets.tolist(), strict=True)
        graph.add_edges_from((names[tail], names[head]) for tail, head in pairs)
        return graph
