"""Where the table lies in the picture."""

from dataclasses import dataclass

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.layout import Layout

OUTLINE = (0.9, 1.05)  # half the width and height of the ring around a call, in card widths

Point = tuple[float, float]
Outline = tuple[Point, Point, Point, Point]  # in shares of the picture's width and height


@dataclass(frozen=True)
class Framing:
    layout: Layout
    size: tuple[int, int] | None  # of the picture in pixels; sightings that were stored or simulated have none

    def outline_around(self, spot: complex) -> Outline | None:
        return self._outline(shapes.upright(spot, *OUTLINE))

    def table_outline(self) -> Outline | None:
        """Around both rows and the centre."""
        return self._outline(shapes.upright(0j, *self.layout.reach))

    def _outline(self, on_the_table: Array) -> Outline | None:
        if self.size is None:
            return None
        corners = shapes.moved(on_the_table, self.layout.to_picture) / self.size
        first, second, third, fourth = ((x, y) for x, y in corners.round(4).tolist())
        return first, second, third, fourth
