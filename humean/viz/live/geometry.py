"""Where learners stand on the canvas, and the links between them."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from humean.model.networks import Lattice
from humean.viz.live.run import Run

MOST_LINKS_DRAWN = 12_000


def geometry(run: Run) -> dict[str, Any]:
    state, network = run.state, run.scenario.population.network
    graph, links = state.graph(0), np.empty((0, 2))
    if graph is not None and len(graph.targets) <= 2 * MOST_LINKS_DRAWN and not isinstance(network, Lattice):
        links = graph.edges()
    places = network.positions(state.size, graph).astype(np.float32)
    return {
        "places": places,
        "links": links.astype(np.int32),
        "spacing": _spacing(places),
        "tiled": isinstance(network, Lattice),
    }


def _spacing(places: np.ndarray) -> float:
    """The usual distance to the nearest other learner."""
    distances, _ = KDTree(places).query(places[:: len(places) // 500 + 1], k=2)
    return float(np.clip(np.median(np.take(distances, 1, axis=1)), 1e-4, 1))
