"""One frame as seen from straight above the table, at an even brightness."""

import math
from functools import lru_cache

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table import shapes

MOST_SHRINK = 1.4  # in one warp; any more would alias, so the picture is halved first
BORDER, SMALLEST_CROP, ALIGNMENT = 8, 64, 4  # pixels


class View:
    def __init__(self, picture: Picture, to_table: Array, reach: tuple[float, float] | None = None) -> None:
        """`reach` is half the width and depth of all that will be asked for. Giving it saves time."""
        self.picture, self.to_table = picture, to_table
        self.gain = 1.0
        self.to_picture, rows, columns, shifted = _framing(tuple(to_table.flat), picture.shape[:2], reach)
        self._halvings = [(picture[rows, columns], shifted)]  # each with its homography to the table

    def part(self, corner: complex, size: tuple[int, int], card_width: int) -> Picture:
        """`size` pixels from a top left corner on the table, with so many pixels to a card's width.

        From a low camera the near cards are large and the far ones small, so each part has its own scale.
        """
        scale = shapes.scale_at(corner + complex(*size) / card_width / 2, self.to_picture)
        picture, to_table = self._halved(max(math.ceil(math.log2(scale / card_width / MOST_SHRINK)), 0))
        x, y = -corner.real * card_width - 0.5, -corner.imag * card_width - 0.5
        warp = np.array([[card_width, 0, x], [0, card_width, y], [0, 0, 1]]) @ to_table
        return cv2.convertScaleAbs(
            cv2.warpPerspective(picture, warp, size, borderMode=cv2.BORDER_REPLICATE), alpha=self.gain
        )

    def _halved(self, times: int) -> tuple[Picture, Array]:
        while len(self._halvings) <= times and min(self._halvings[-1][0].shape[:2]) > 1:
            picture, to_table = self._halvings[-1]
            h, w = picture.shape[0] // 2, picture.shape[1] // 2
            half = cv2.resize(picture[: 2 * h, : 2 * w], (w, h), interpolation=cv2.INTER_LINEAR_EXACT)  # the quickest
            self._halvings.append((half, to_table @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])))
        return self._halvings[: times + 1][-1]


@lru_cache(4)
def _framing(
    homography: tuple[float, ...], shape: tuple[int, int], reach: tuple[float, float] | None
) -> tuple[Array, slice, slice, Array]:
    """The way back to the picture, the rows and columns within reach, and the way from those to the table."""
    to_table, size = np.reshape(homography, (3, 3)), np.array(shape[::-1])
    to_picture = np.linalg.inv(to_table)
    corners = shapes.moved(shapes.upright(0j, *reach), to_picture) if reach else np.array([(0, 0), size])
    start = np.clip(corners.min(0) - BORDER, 0, np.maximum(size - SMALLEST_CROP, 0))
    x0, y0 = start.astype(int) // ALIGNMENT * ALIGNMENT
    x1, y1 = np.maximum(np.minimum(corners.max(0) + BORDER, size), start + SMALLEST_CROP).astype(int)
    return to_picture, slice(y0, y1), slice(x0, x1), to_table @ np.array([[1, 0, x0], [0, 1, y0], [0, 0, 1]])
