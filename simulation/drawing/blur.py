"""Motion blur for the parts of a drawn layer that move."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from simulation.moment import CardPose, HandPose

LEAST_SMEAR = 1.5  # pixels
CARD_REACH, HAND_REACH = 1.5, 3.0  # card widths from the middle of a blur to where it has faded out
SAME_MOTION = 0.1  # card widths a tick


class Motion(NamedTuple):
    """Something that moves, in card widths."""

    middle: Array  # x, y and height
    moved: Array  # x and y, in the last tick
    reach: float


def motions(hands: Sequence[HandPose], cards: Sequence[CardPose]) -> Iterator[Motion]:
    """One for each moving hand with what it holds, and one for each card that moves by itself."""
    found = [Motion(0.7 * np.array(h.fingers) + 0.3 * np.array(h.wrist), np.array(h.moved), HAND_REACH) for h in hands]
    for card in cards:
        middle, moved = np.array([card.x, card.y, card.height]), np.array(card.moved)
        if not any(
            abs(m.middle - middle).max() < 0.6 * m.reach and abs(m.moved - moved).max() < SAME_MOTION for m in found
        ):
            found.append(Motion(middle, moved, CARD_REACH))
    return (motion for motion in found if motion.moved.any())


def smear_round(layer: Picture, middle: Array, reach: float, smear: Array) -> None:
    """Smears a layer by so many pixels near `middle`, and less towards `reach`, as an arm moves less than its hand."""
    length = float(np.hypot(*smear))
    if length < LEAST_SMEAR:
        return
    radius = 16 * int((reach + length / 2) / 16 + 1)
    left, top = middle.astype(int) - radius
    (x0, y0), (x1, y1) = np.clip([(left, top), (left + 2 * radius, top + 2 * radius)], 0, layer.shape[1::-1])
    if min(x1 - x0, y1 - y0) <= length:
        return
    sharp = layer[y0:y1, x0:x1]
    smeared = sharp.copy()
    # Each pass averages the picture with itself half as far off as the last, which doubles the number of exposures.
    for halving in range(1, min(int(np.log2(length) + 1.5), 4) + 1):
        dx, dy = np.round(smear / 2**halving).astype(int)
        (ahead_y, behind_y, between_y), (ahead_x, behind_x, between_x) = _shifted(dy, y1 - y0), _shifted(dx, x1 - x0)
        smeared[between_y, between_x] = cv2.addWeighted(
            smeared[ahead_y, ahead_x], 0.5, smeared[behind_y, behind_x], 0.5, 0
        )
    fade = _fade(radius)[y0 - top : y1 - top, x0 - left : x1 - left]
    cv2.add(cv2.multiply(smeared, fade, scale=1 / 255), cv2.multiply(sharp, ~fade, scale=1 / 255), sharp)


def _shifted(by: int, length: int) -> tuple[slice, slice, slice]:
    """Two stretches of a line that are `by` apart, and the one halfway between them."""
    starts = max(by, 0), max(-by, 0), abs(by) // 2
    ahead, behind, between = (slice(start, start + length - abs(by)) for start in starts)
    return ahead, behind, between


@cache
def _fade(radius: int) -> Picture:
    """255 in the middle of a square, falling to 0 at its sides."""
    distance = np.hypot(*(np.indices((2 * radius, 2 * radius)) - radius)) / radius
    return np.dstack([(255 * np.clip((1 - distance) / 0.35, 0, 1)).astype(np.uint8)] * 4)
