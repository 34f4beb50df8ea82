"""The notes that runs of a sweep's points would carry, kept to a readable number."""

from collections.abc import Mapping

from humean.scenarios.sweeps.grid import Grid, describe

MOST_NOTES = 5


class Notes:
    def __init__(self) -> None:
        self.first_points: dict[str, int] = {}  # the earliest notes, and one more to tell that there are others

    def add(self, points: Mapping[str, int]) -> None:
        """Take in notes, each with the number of a point that has it."""
        for note, point in points.items():
            self.first_points[note] = min(point, self.first_points.get(note, point))
        self.first_points = dict(sorted(self.first_points.items(), key=lambda each: each[1])[: MOST_NOTES + 1])

    def written(self, grid: Grid) -> list[str]:
        notes = [
            f"At {describe(grid.point(point))}, and perhaps elsewhere: {note}"
            for note, point in self.first_points.items()
        ]
        more = "There are more such notes; `humean run` at a point shows all of its own."
        return notes[:MOST_NOTES] + [more] * (len(notes) > MOST_NOTES)
