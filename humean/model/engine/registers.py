"""How much state registers, and the stack beside them, hold with profit."""

import math
from collections.abc import Iterable

from humean.agents.compiler import Layout

LONGEST_ROW, MOST_CELLS, MOST_NUMBERS = 16, 72, 128


def fit_registers(layouts: Iterable[Layout], cells: int, numbers: int) -> bool:
    """`cells` counts what one learner remembers, and `numbers` the parameters."""
    shapes = [place.shape for layout in layouts for _, place in layout.places]
    short = all(max(shape, default=1) <= LONGEST_ROW and math.prod(shape) <= MOST_CELLS for shape in shapes)
    return short and cells <= MOST_CELLS and numbers <= MOST_NUMBERS
