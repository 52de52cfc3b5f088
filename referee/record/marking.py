"""Draws what the referee read over a picture."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.arrays import Array, Picture

_READ, _COVERED, _UNREAD = (90, 220, 60), (40, 200, 255), (170, 170, 170)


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


def as_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
