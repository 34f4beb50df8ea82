"""Colours and shapes. A rule keeps one look everywhere, set by its place in the scenario."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

INK = "#1f2933"
MUTED = "#5f6b77"
FAINT = "#aab2bb"
GRID = "#e6e9ec"

# Okabe and Ito's colours for colour-blind readers, without black and yellow, then three from Tol's muted set.
RULE_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255")
# All of Tol's muted set, dark and light in turn, for learners coloured by action or convention.
CATEGORY_COLOURS = ("#882255", "#44aa99", "#332288", "#ddcc77", "#117733", "#88ccee", "#cc6677", "#999933", "#aa4499")
# Our own, and darker, so that an action or a measure is not taken for a rule.
OTHER_COLOURS = (INK, "#a23b52", "#3d8f8a", "#8a6d1d", "#7b68b5", "#7f8b96", "#5b7f2a", "#b5651d")
# A matplotlib marker and the character that looks like it. Shapes tell lines apart in grey print, and since
# seven shares no factor with nine, 63 rules all look different.
SHAPES = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"), ("P", "✚"), ("*", "★"))


class Look(NamedTuple):
    colour: str
    marker: str = "o"
    symbol: str = "●"


def looks(names: Iterable[str], colours: Sequence[str] = OTHER_COLOURS) -> dict[str, Look]:
    return {name: Look(colours[i % len(colours)], *SHAPES[i % len(SHAPES)]) for i, name in enumerate(names)}


def rule_looks(rules: Iterable[str]) -> dict[str, Look]:
    """Pass all of a scenario's rules, in order, even to draw only some."""
    return looks(rules, RULE_COLOURS)


def rule_colours(rules: Iterable[str]) -> dict[str, str]:
    return {name: look.colour for name, look in rule_looks(rules).items()}


def category_colour(number: int) -> str:
    return CATEGORY_COLOURS[number % len(CATEGORY_COLOURS)]
