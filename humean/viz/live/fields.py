"""What a pydantic field says about the numbers it takes."""

import math
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Range:
    """Of a field that takes a number, or lists of numbers."""

    whole: bool
    listed: bool
    low: float = -math.inf
    high: float = math.inf
    above_low: bool = False  # whether `low` itself is refused
    below_high: bool = False
    multiple: int = 1

    @classmethod
    def of(cls, field: FieldInfo) -> Self | None:
        kind, marks, listed = _innermost(field.annotation, list(field.metadata))
        if kind not in (int, float):
            return None
        said = {key: getattr(mark, key) for mark in marks for key in ("ge", "gt", "le", "lt") if hasattr(mark, key)}
        extras: list[Any] = [getattr(mark, "json_schema_extra", None) for mark in [*marks, field]]
        multiple = max((extra.get("multipleOf", 1) for extra in extras if isinstance(extra, dict)), default=1)
        low, high = said.get("ge", said.get("gt", -math.inf)), said.get("le", said.get("lt", math.inf))
        return cls(kind is int, listed, low, high, "gt" in said, "lt" in said, multiple)

    @property
    def typical(self) -> float:
        middle = (self.low + self.high) / 2 if self.high - self.low <= 100 else min(max(self.low, 0) + 2, self.high)
        return round(middle / self.multiple) * self.multiple if self.whole else middle

    def slider(self, value: float) -> dict[str, float]:
        """All of a short range; of a long one, a round stretch that holds the value."""
        low, high = self.low, self.high
        if high - low > 20:
            reach = self._reach(abs(value) * 1.5)
            low, high = max(low, -reach), min(high, reach)
        step = self.multiple if self.whole else 10.0 ** math.floor(math.log10((high - low) / 100))
        low += step * (self.above_low and low == self.low)
        high -= step * (self.below_high and high == self.high)
        return {"min": round(low, 12), "max": round(high, 12), "step": step}

    def _reach(self, wanted: float) -> float:
        """A power of ten, or a fifth of one, that is no less than `wanted`."""
        power = 10.0 ** math.ceil(math.log10(max(wanted, 5 if self.whole else 0.5, self.low * 2)))
        fifth = power / 5
        return fifth if fifth >= wanted and fifth > max(self.low, 10 if self.whole else 0) else power

    def words(self) -> str:
        low = f"{'above' if self.above_low else 'at least'} {self.low:,.15g}" if math.isfinite(self.low) else ""
        high = f"{'below' if self.below_high else 'at most'} {self.high:,.15g}" if self.high < 1e8 else ""
        return " and ".join(filter(None, [low, high])).capitalize() + "." if low or high else ""


def _innermost(annotation: Any, marks: list[Any], listed: bool = False) -> tuple[Any, list[Any], bool]:
    """The type inside any `Annotated`, `| None` and tuples, with its constraints, innermost first."""
    origin, inner = get_origin(annotation), [each for each in get_args(annotation) if each is not NoneType]
    if origin is Annotated:
        own = [each for mark in inner[1:] for each in [mark, *getattr(mark, "metadata", [])]]
        return _innermost(inner[0], own + marks, listed)
    if origin in (Union, UnionType) or origin is tuple:
        return _innermost(inner[0], marks, listed or origin is tuple)
    return annotation, marks, listed
