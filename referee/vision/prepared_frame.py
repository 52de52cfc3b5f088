"""What can be worked out from one frame and the layout alone, and so ahead of time on another thread."""

import cv2

from referee.base.arrays import Array
from referee.media.frame import Frame
from referee.table.layout import Layout
from referee.table.sighting import CELLS
from referee.vision.exposure import gain_for
from referee.vision.formats import ARM_CARD_WIDTH, ARM_STRIDE
from referee.vision.networks import Networks
from referee.vision.view import View


class PreparedFrame:
    def __init__(self, networks: Networks, frame: Frame, layout: Layout, grid: tuple[int, int]) -> None:
        self.layout, self.view = (
            layout,
            View(frame.picture, layout.to_table, (grid[0] / CELLS / 2, grid[1] / CELLS / 2)),
        )
        columns, rows = grid
        corner, size = -complex(columns, rows) / CELLS / 2, (columns * ARM_STRIDE, rows * ARM_STRIDE)
        self._table = self.view.part(corner, size, ARM_CARD_WIDTH)
        self.cells = cv2.resize(self._table, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
        self.gain = gain_for(self._table)
        self.grey = cv2.convertScaleAbs(cv2.extractChannel(self._table, 1), alpha=self.gain)
        self._networks = networks
        self._odds: Array | None = None

    def arm_odds(self) -> Array:
        if self._odds is None:
            self._odds = self._networks.find_arms(cv2.convertScaleAbs(self._table, alpha=self.gain))
        return self._odds
