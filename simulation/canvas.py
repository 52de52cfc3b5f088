"""Lays cards, arms and other things over a picture, with their shadows."""

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from simulation.decks import HEIGHT, WIDTH

DARK_STOCK = 110  # the brightest, out of 255, that the margin of a dark card is
DARK_EDGE = 0.55  # how much less of the light its cut edge gives back


def placement(x: float, y: float, angle: float, width: float, height: float) -> Array:
    """Takes the unit square to a rectangle about (x, y), turned clockwise."""
    c, s = np.cos(angle), np.sin(angle)
    centred = np.array([[width, 0, -width / 2], [0, height, -height / 2], [0, 0, 1]])
    return np.asarray(np.array([[c, -s, x], [s, c, y], [0, 0, 1]]) @ centred)


def card_sprite(face: Picture, paper: Array, edge: float = 0.8) -> Picture:
    """A face on tinted paper, with round corners and a faintly darker cut edge."""
    alpha = np.zeros((HEIGHT, WIDTH), np.uint8)
    alpha[10:-10, 10:-10] = 255
    alpha = np.asarray(cv2.dilate(alpha, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (21, 21))))
    tinted = cv2.transform(face, np.diag(paper))
    is_dark = face[HEIGHT // 2, 4].max() < DARK_STOCK and face[4, WIDTH // 2].max() < DARK_STOCK
    cut = paper * 255 * (edge - DARK_EDGE if is_dark else edge)
    cv2.rectangle(tinted, (0, 0), (WIDTH - 1, HEIGHT - 1), cut.tolist(), 2)
    return np.dstack([tinted, alpha])


def lay(
    picture: Picture,
    sprite: Picture,
    to_picture: Array,
    shadow: tuple[float, float, float] = (1, 1, 0.25),
    smear: tuple[float, float] = (0, 0),
) -> tuple[tuple[slice, slice], Array]:
    """Draws a sprite where `to_picture` takes the unit square. Returns the window drawn in, and what it hides there.

    `shadow` is an offset and a depth; `smear` is how far the thing moves while the shutter is open.
    """
    corners = cv2.perspectiveTransform(np.array([[[0.0, 0], [1, 0], [1, 1], [0, 1]]]), to_picture)[0]
    reach = max(abs(shadow[0]), abs(shadow[1]))
    pad = 3 + 2 * reach + max(abs(smear[0]), abs(smear[1])) / 2
    x0, y0 = np.clip(corners.min(0) - pad, 0, picture.shape[1::-1]).astype(int)
    x1, y1 = np.clip(corners.max(0) + pad, 0, picture.shape[1::-1]).astype(int)
    window = (slice(y0, y1), slice(x0, x1))
    if x1 <= x0 or y1 <= y0:
        return window, np.zeros((y1 - y0, x1 - x0), bool)
    shrink = float(np.sqrt(cv2.contourArea(corners.astype(np.float32)) / sprite[..., 0].size)) * 1.25
    if shrink < 0.8:
        sprite = cv2.resize(sprite, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    h, w = sprite.shape[:2]
    sprite = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
    to_unit = np.array([[1 / w, 0, -0.5 / w], [0, 1 / h, -0.5 / h], [0, 0, 1]])
    warp = np.array([[1, 0, -x0], [0, 1, -y0], [0, 0, 1]]) @ to_picture @ to_unit
    layer = cv2.warpPerspective(sprite, warp, (x1 - x0, y1 - y0), borderMode=cv2.BORDER_REPLICATE)
    layer = smeared(layer, *smear)
    alpha = layer[..., 3].astype(np.float32) / 255
    shade = cv2.warpAffine(alpha, np.array([[1.0, 0, shadow[0]], [0, 1, shadow[1]]]), alpha.shape[::-1])
    shade = cv2.blur(shade, (2 * round(reach) + 1,) * 2)
    lit = cv2.multiply(picture[window], cv2.merge([1 - shadow[2] * shade] * 3), dtype=cv2.CV_8U)
    picture[window] = cv2.blendLinear(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), lit, alpha, 1 - alpha)
    return window, alpha > 0.5


def smeared(picture: Picture, dx: float, dy: float) -> Picture:
    """Motion blur."""
    half = round(max(abs(dx), abs(dy)) / 2)
    if half < 1:
        return picture
    kernel = np.zeros((2 * half + 1,) * 2, np.float32)
    ends = [(half + round(sign * dx / 2), half + round(sign * dy / 2)) for sign in (-1, 1)]
    cv2.line(kernel, ends[0], ends[1], 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())
