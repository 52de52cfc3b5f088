"""Reads the corner indices in the centre. A card that was covered at once may show one for seconds."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.table.sighting import CELLS, FREE, SeenIndex, Sighting
from referee.vision.formats import Kind
from referee.vision.networks import Networks
from referee.vision.view import View

CARD_WIDTH = 70  # pixels, at which the index finder is shown the table; a multiple of CELLS
REACH = (2.8, 1.4)  # card widths from the middle of the table, across and along, in which heaps lie
MARGIN = 2  # cells around a change, so that the whole of an index is looked at
LONGEST_WAIT = 0.2  # seconds for which a look is put off while the centre goes on changing
LEAST_FINDER_SCORE = 0.3
LEAST_CLARITY = 0.45  # an index's score times its likeliest card's chance
SAME_SPOT = 0.15  # card widths
INDEX_TO_MIDDLE = (0.39, CARD_HEIGHT / 2 - 0.2)  # card widths, across and down, from a top left index


class Suggestion(NamedTuple):
    """Where a card would lie, going by one of its indices."""

    corners: Array
    number: int  # its place in DECK


class CentreIndices:
    def __init__(self, networks: Networks, shape: tuple[int, int]) -> None:
        self._networks = networks
        rows, columns = shape
        y, x = np.ogrid[:rows, :columns]
        self._middle_cell = complex(columns, rows) / 2
        self._centre = (abs(x + 0.5 - columns / 2) < REACH[0] * CELLS) & (abs(y + 0.5 - rows / 2) < REACH[1] * CELLS)
        self._unread = np.zeros(shape, bool)  # cells that have changed since they were looked at
        self._looked = 0.0
        self._indices: list[SeenIndex] = []

    def look(self, t: float, view: View, changed: Array) -> list[Suggestion]:
        """Reads again wherever the centre has changed. Returns a suggestion for each index that is new."""
        changing = changed & self._centre
        if not self._unread.any():
            self._looked = t
        self._unread |= changing
        if not self._unread.any() or (changing.any() and t - self._looked < LONGEST_WAIT):
            return []
        around = cv2.dilate(self._unread.view(np.uint8), np.ones((2 * MARGIN + 1,) * 2, np.uint8))
        wide = cv2.dilate(around, np.ones((3, 3), np.uint8))
        found = [(index, outline) for index, outline in self._read(view, wide) if around[self._cell(index)]]
        new = [(index, outline) for index, outline in found if not self._knows(index)]
        self._indices = [index for index in self._indices if not around[self._cell(index)]]
        self._indices += [index for index, _ in found]
        self._unread[:] = False
        return [Suggestion(_card_around(outline), int(index.chances.argmax())) for index, outline in new]

    def in_view(self, sighting: Sighting) -> tuple[SeenIndex, ...]:
        """Those that no arm hides, and that have not been disturbed since they were read."""
        cells = ((index, self._cell(index)) for index in self._indices)
        return tuple(index for index, cell in cells if sighting.arms[cell] == FREE and not self._unread[cell])

    def _read(self, view: View, cells: Array) -> list[tuple[SeenIndex, Array]]:
        x, y, w, h = cv2.boundingRect(cells)
        corner = (complex(x, y) - self._middle_cell) / CELLS
        patch = view.part(corner, (w * CARD_WIDTH // CELLS, h * CARD_WIDTH // CELLS), CARD_WIDTH)
        outlines, finder_scores = self._networks.find_indices(patch, LEAST_FINDER_SCORE)
        outlines = (outlines + 0.5) / CARD_WIDTH + (corner.real, corner.imag)
        readings = self._networks.read_indices(view.picture, shapes.moved(outlines, view.to_picture))
        scores = np.sqrt(finder_scores) * readings.kinds[:, Kind.FACE]
        return [
            (SeenIndex(complex(*outline.mean(0)), float(score), chances), outline)
            for outline, score, chances in zip(outlines, scores, readings.cards, strict=True)
            if score * chances.max() > LEAST_CLARITY
        ]

    def _knows(self, index: SeenIndex) -> bool:
        near = (known for known in self._indices if abs(known.middle - index.middle) < SAME_SPOT)
        return any(known.chances.argmax() == index.chances.argmax() for known in near)

    def _cell(self, index: SeenIndex) -> tuple[int, int]:
        cell = index.middle * CELLS + self._middle_cell
        rows, columns = self._unread.shape
        return min(max(int(cell.imag), 0), rows - 1), min(max(int(cell.real), 0), columns - 1)


def _card_around(index: Array) -> Array:
    spot, _, down = shapes.axes(index)
    down = down / np.linalg.norm(down)
    across = np.array([down[1], -down[0]])
    middle = spot + across * INDEX_TO_MIDDLE[0] + down * INDEX_TO_MIDDLE[1]
    return shapes.outline(middle, across / 2, down * CARD_HEIGHT / 2)
