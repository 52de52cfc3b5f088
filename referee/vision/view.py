"""One frame as seen from straight above the table, at an even brightness."""

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.table import shapes


class View:
    def __init__(self, picture: Picture, to_table: Array, reach: tuple[float, float]) -> None:
        """`reach` is half the width and depth of all that will be asked for."""
        self.picture, self.to_table, self.to_picture = picture, to_table, np.linalg.inv(to_table)
        self.gain = 1.0
        unit = shapes.moved(np.array([[0.0, 0], [1, 0]]), self.to_picture)
        corners = shapes.moved(shapes.upright(0j, *reach), self.to_picture)
        size = np.array(picture.shape[1::-1])
        x0, y0 = np.clip(corners.min(0) - 8, 0, np.maximum(size - 64, 0)).astype(int) // 4 * 4
        x1, y1 = np.maximum(np.minimum(corners.max(0) + 8, size), (x0 + 64, y0 + 64)).astype(int)
        shifted = to_table @ np.array([[1, 0, x0], [0, 1, y0], [0, 0, 1]])
        self._levels = [(picture[y0:y1, x0:x1], shifted, float(np.linalg.norm(unit[1] - unit[0])))]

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
