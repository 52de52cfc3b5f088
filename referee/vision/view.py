"""One frame as seen from straight above the table, at an even brightness."""

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.table import shapes

FINDER_CARD_WIDTH = 40  # pixels


class View:
    def __init__(self, picture: Picture, to_table: Array) -> None:
        self.picture, self.to_table, self.to_picture = picture, to_table, np.linalg.inv(to_table)
        self.gain = 1.0
        unit = shapes.moved(np.array([[0.0, 0], [1, 0]]), self.to_picture)
        self._levels = [(picture, to_table, float(np.linalg.norm(unit[1] - unit[0])))]

    def part(self, corner: complex, size: tuple[int, int], card_width: int) -> Picture:
        """`size` pixels from a top left corner on the table, with so many pixels to a card's width."""
        while self._levels[-1][2] > 1.4 * card_width:  # warping straight down would alias
            picture, to_table, width = self._levels[-1]
            h, w = picture.shape[0] // 2, picture.shape[1] // 2
            half = cv2.resize(picture[: 2 * h, : 2 * w], (w, h), interpolation=cv2.INTER_AREA)
            self._levels.append((half, to_table @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]), width / 2))
        picture, to_table, _ = next(level for level in self._levels if level[2] <= 1.4 * card_width)
        x, y = -corner.real * card_width - 0.5, -corner.imag * card_width - 0.5
        warp = np.array([[card_width, 0, x], [0, card_width, y], [0, 0, 1]]) @ to_table
        return cv2.convertScaleAbs(
            cv2.warpPerspective(picture, warp, size, borderMode=cv2.BORDER_REPLICATE), alpha=self.gain
        )
