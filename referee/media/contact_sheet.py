"""A contact sheet: small pictures in rows, each with a caption."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.base.arrays import Picture
from referee.media.lettering import lettered

SIDE, BORDER, TEXT_SIZE = 210, 3, 15  # pixels
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)


def contact_sheet(tiles: Iterable[tuple[Picture, list[str]]], columns: int = 8, side: int = SIDE) -> Picture:
    """Each tile is a picture, which is scaled until its longer side is `side`, and the lines to go under it."""
    cells = [_cell(picture, lines, side) for picture, lines in tiles]
    columns = min(columns, len(cells))
    cells += [np.full_like(cells[0][:1], 255)] * (-len(cells) % columns)
    return np.vstack([_row(cells[start : start + columns]) for start in range(0, len(cells), columns)])


def _cell(picture: Picture, lines: list[str], side: int) -> Picture:
    width, height = (max(1, round(n * side / max(picture.shape[:2]))) for n in picture.shape[1::-1])
    small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    framed = np.pad(small, ((BORDER, 0), (BORDER, BORDER + side - width), (0, 0)), constant_values=255)
    return np.vstack([framed, *(lettered(line, framed.shape[1], TEXT_SIZE, _BLACK, _WHITE) for line in lines)])


def _row(cells: list[Picture]) -> Picture:
    height = max(map(len, cells)) + 2 * BORDER
    return np.hstack([np.pad(cell, ((0, height - len(cell)), (0, 0), (0, 0)), constant_values=255) for cell in cells])
