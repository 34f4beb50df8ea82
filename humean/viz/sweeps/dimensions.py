"""A sweep's axes as a chart shows them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis

from humean.viz import style

LABEL_CHARACTERS = 50  # that fit along a chart


@dataclass(frozen=True)
class Dimension:
    """`column` holds each row's place among `values`, which are sorted if they are numbers."""

    key: str
    companions: list[str]  # keys that move with it
    values: list[Any]
    numeric: bool
    column: str

    @classmethod
    def add_to(cls, summary: pd.DataFrame, keys: Sequence[str]) -> "Dimension":
        """Keys that move together are shown by the first, unless it takes them all to tell the points apart."""
        key, *companions = keys
        shown = summary[key]
        if companions and shown.nunique() < len(summary[list(keys)].drop_duplicates()):
            key, companions = ", ".join(keys), []
            shown = summary[list(keys)].map(text).agg(", ".join, axis=1)
        numeric, column = shown.dtype.kind in "if", f"place of {keys[0]}"
        summary[column], values = pd.factorize(shown, sort=numeric)
        return cls(key, companions, values.tolist(), numeric, column)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def logarithmic(self) -> bool:
        """Whether the values are more evenly spread on that scale."""
        if not self.numeric or len(self) < 3 or self.values[0] <= 0 or self.values[-1] < 8 * self.values[0]:
            return False
        values = np.array(self.values, float)
        return bool(_unevenness(np.log(values)) < _unevenness(values))

    @property
    def positions(self) -> np.ndarray:
        return np.array(self.values, float) if self.numeric else np.arange(len(self))

    @property
    def label(self) -> str:
        """For an axis set by `scale`."""
        return style.clipped(self.key, 40) + (" (log scale)" if self.logarithmic else "")

    @property
    def remark(self) -> str:
        return f"{', '.join(self.companions)} moves with {self.key}." if self.companions else ""

    def setting(self, place: int) -> str:
        return f"{self.key} = {text(self.values[place])}"

    def scale(self, axis: Axis) -> None:
        """For marks at `positions`, along the bottom."""
        if not self.numeric:
            self.name_cells(axis)
        elif self.logarithmic:
            axis.axes.set_xscale("log")
            style.log_ticks(axis)
            if self.values[-1] < 100 * self.values[0]:
                shown = self.values[:: math.ceil(len(self) / 8)]
                axis.set_ticks(shown, [text(value, 3) for value in shown])
        else:
            style.ticks(axis, whole=all(type(value) is int for value in self.values))

    def name_cells(self, axis: Axis, upright: bool = False, room: int = LABEL_CHARACTERS) -> None:
        """For marks at 0, 1, 2 and so on, with `room` for so many characters."""
        names = [text(value, 3) for value in self.values]
        names = names if len(set(names)) == len(names) else [text(value) for value in self.values]
        fitting = max(2, room // (1 + max(map(len, names)))) if self.numeric else 8
        places = range(0, len(self), math.ceil(len(self) / (12 if upright else fitting)))
        share = room // len(places) - 1
        width, lines = (24, 1) if upright else (max(share, 8), 1) if self.numeric else (share, 3)
        labels = ["\n".join(style.wrapped(names[place], width, lines)) for place in places]
        axis.set_ticks(list(places), labels, **style.literal())


def text(value: Any, digits: int = 12) -> str:
    if isinstance(value, float):
        return f"{value:.{max(digits, len(f'{abs(value):.0f}'))}g}".replace("-", "−")
    if isinstance(value, str) and value.startswith("{"):
        return re.sub(r'kind = |= |"', "", value[2:-2])
    return str(value).lower() if isinstance(value, bool) else str(value)


def _unevenness(values: np.ndarray) -> float:
    return float(np.diff(values).max() / (values[-1] - values[0]))
