"""Draws what the referee read over a picture."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.media.lettering import lettered

_READ, _COVERED, _UNREAD = (90, 220, 60), (40, 200, 255), (170, 170, 170)
_WHITE, _ALARM, _CALM = (255, 255, 255), (30, 38, 179), (37, 42, 28)
_TEXT_SHARE, _BAND_SHARE = 1 / 22, 1 / 7  # of the picture's height: a caption's letters, and the most that it covers
_SMALLEST_TEXT = 12  # pixels


class Mark(NamedTuple):
    corners: Array  # in the picture
    card: str | None
    top: bool = True


def marked(picture: Picture, cards: Iterable[tuple[Array, str | None, bool]]) -> Picture:
    """Each card is its corners, its name if it was read, and whether it is on top."""
    picture = picture.copy()
    scale = max(max(picture.shape[:2]) / 2000, 0.4)
    thickness = max(1, round(2.5 * scale))
    for corners, name, top in cards:
        colour = _UNREAD if name in (None, "back") else _READ if top else _COVERED
        if top:
            cv2.polylines(picture, [corners.round().astype(np.int32)], True, colour, thickness, cv2.LINE_AA)
        if name != "back":
            (w, h), _ = cv2.getTextSize(name or "?", cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
            x, y = ((corners.mean(0) if top else corners[0]) - (w / 2, -h / 2)).astype(int).tolist()
            cv2.rectangle(picture, (x - 3, y - h - 3), (x + w + 3, y + 4), colour, -1)
            cv2.putText(
                picture, name or "?", (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, (0, 0, 0), thickness, cv2.LINE_AA
            )
    return picture


def captioned(picture: Picture, text: str, alarm: bool) -> Picture:
    """Writes along the top of the picture itself."""
    band = _band(text, *picture.shape[:2], alarm)[: len(picture)]
    picture[: len(band)] = band
    return picture


@lru_cache(4)  # a video shows one caption on many frames
def _band(text: str, height: int, width: int, alarm: bool) -> Picture:
    """Long text is wrapped, and then made smaller until it leaves the table in view."""
    size = max(round(height * _TEXT_SHARE), _SMALLEST_TEXT)
    while True:
        band = lettered(text, width, size, _WHITE, _ALARM if alarm else _CALM)
        if len(band) <= height * _BAND_SHARE or size <= _SMALLEST_TEXT:
            return band
        size = max(round(size * 0.85), _SMALLEST_TEXT)


def shrunk(picture: Picture, longest: int) -> Picture:
    """No bigger than this, and with even sides as video needs."""
    scale = min(1, longest / max(picture.shape[:2]))
    size = [max(2, int(side * scale + 0.01) // 2 * 2) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)


def as_jpeg(picture: Picture, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
