"""Real photos of games with masks of the hands, as EgoHands has them. The masks stop at the wrist."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.training.hands.cutouts import LARGE_CARD, SIDE
from referee.base.arrays import Array, Picture
from referee.media.photo import read_photo
from referee.vision.formats import ARM_CARD_WIDTH

NEAR_HANDS, FAR_HANDS = (60, 120), (180, 240)  # the values in a mask
HAND_SIZE = 1.6  # the square root of a hand's area, in card widths
UNKNOWN = 128  # in a label, where 0 is table and 255 a person
RUN = 10  # photos; the last run in every ten is kept back, and whole because neighbouring frames look alike


def masked_photos(folder: Path, kept_back: bool | None = False) -> list[tuple[Picture, Array]]:
    """Each .jpg with the .png beside it: those to train on, those kept back to judge the training, or with None all."""
    paths = [path for n, path in enumerate(sorted(folder.glob("*.jpg"))) if kept_back in (None, n // RUN % 10 == 9)]
    return [(read_photo(path), read_photo(path.with_suffix(".png"))[..., 0]) for path in paths]


def card_width_in(mask: Array) -> float:
    """Pixels, judged from the far player's larger hand, which is about as far away as the table."""
    area = max(np.count_nonzero(mask == hand) for hand in FAR_HANDS)
    return float(np.clip(np.sqrt(area) / HAND_SIZE, mask.shape[1] / 16, mask.shape[1] / 9))


def label(mask: Array) -> Array:
    """Hands are people. Wherever a forearm or a body may be is unknown, so that neither is taught as table."""
    height, width = mask.shape
    unknown = np.zeros_like(mask)
    unknown[: height // 6] = 1  # the far player is there even when their hands are not
    for hand in NEAR_HANDS + FAR_HANDS:
        points = np.argwhere(mask == hand)[:, ::-1]
        if len(points):
            (x, y), reach = points.mean(0), 2.5 * np.sqrt(len(points))
            edge, wrist_side = (0, points[:, 1] <= y) if hand in FAR_HANDS else (height, points[:, 1] >= y)
            elbows = [(x + side * reach, level) for side in (-1, 1) for level in (y, edge)]
            shoulders = [(x + side * width / 2, edge) for side in (-1, 1)]
            hull = cv2.convexHull(np.vstack([points[wrist_side], elbows, shoulders]).astype(np.int32))
            cv2.fillConvexPoly(unknown, hull, 1)
            if hand in NEAR_HANDS and (points[:, 0].min() < reach / 2 or points[:, 0].max() > width - reach / 2):
                side = np.s_[: int(x)] if x < width / 2 else np.s_[int(x) :]
                unknown[points[:, 1].min() :, side] = 1  # this arm may come in from the side
    return np.where(mask > 0, 255, unknown * UNKNOWN).astype(np.uint8)


def labelled_square(rng: Generator, photo: Picture, labels: Array, card_width: float) -> Picture:
    """The photo at any turn and about the arm finder's scale, mirrored out to a square. Its label is channel 3."""
    zoom = ARM_CARD_WIDTH / card_width * rng.uniform(0.7, 1.35)
    small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    small_labels = cv2.resize(labels, small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    middle = np.array(small.shape[1::-1]) * rng.uniform(0.35, 0.65, 2)
    warp = cv2.getRotationMatrix2D(tuple(middle), rng.uniform(0, 360), 1)
    warp[:, 2] += SIDE / 2 - middle
    parts = ((small, cv2.INTER_LINEAR), (small_labels, cv2.INTER_NEAREST))
    return np.dstack(
        [cv2.warpAffine(p, warp, (SIDE, SIDE), flags=how, borderMode=cv2.BORDER_REFLECT) for p, how in parts]
    )


def hand_sprites(photo: Picture, mask: Array) -> Iterator[Picture]:
    """Each whole hand with an alpha channel, at the size at which cut-outs are drawn."""
    for hand in NEAR_HANDS + FAR_HANDS:
        alpha = cv2.erode((mask == hand).astype(np.uint8) * 255, np.ones((3, 3), np.uint8))
        size = np.sqrt(np.count_nonzero(alpha))
        if size > 0.7 * HAND_SIZE * card_width_in(mask):
            x, y, w, h = cv2.boundingRect(alpha)
            zoom = HAND_SIZE * LARGE_CARD / size
            sprite = np.dstack([photo, alpha])[y : y + h, x : x + w]
            yield cv2.resize(sprite, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
