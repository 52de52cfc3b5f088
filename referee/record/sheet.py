"""A contact sheet: small pictures in rows, each with a caption."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.arrays import Picture

SIDE, LINE = 210, 22


def contact_sheet(tiles: Iterable[tuple[Picture, list[str]]], columns: int = 8) -> Picture:
    cells = [_cell(picture, lines) for picture, lines in tiles]
    columns = min(columns, len(cells))
    cells += [np.full_like(cells[0], 255)] * (-len(cells) % columns)
    return np.vstack([np.hstack(cells[start : start + columns]) for start in range(0, len(cells), columns)])


def _cell(picture: Picture, lines: list[str]) -> Picture:
    cell = np.full((SIDE + LINE * len(lines) + 12, SIDE + 6, 3), 255, np.uint8)
    w, h = (max(1, round(n * SIDE / max(picture.shape[:2]))) for n in picture.shape[1::-1])
    cell[3 : 3 + h, 3 : 3 + w] = cv2.resize(picture, (w, h), interpolation=cv2.INTER_AREA)
    for number, line in enumerate(lines, 1):
        cv2.putText(cell, line, (4, SIDE + LINE * number), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)
    return cell
