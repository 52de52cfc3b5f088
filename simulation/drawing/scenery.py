"""The things in a film that keep still: the table, the floor beyond it, and the cards that lie on it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from referee.table import shapes
from simulation.canvas import lay, placement
from simulation.chance import pick
from simulation.drawing.meshes import CARD_LENGTH
from simulation.moment import CardPose
from simulation.surfaces import checked, clouds, flowered, surface, wood

HALF_TABLE = (8.6, 6.0)  # card widths
CLOTH_SCALE = 64  # pixels of the table's own texture to a card's width
MARGIN = 8  # pixels round a card, for its shadow


class _Patch(NamedTuple):
    """A card as drawn: multiply what is beneath by `kept` (out of 255), then add `colours`."""

    window: tuple[slice, slice]
    kept: Picture
    colours: Picture


class Scenery:
    def __init__(self, rng: Generator, size: tuple[int, int], any_table: bool) -> None:
        texture_size = (round(2 * HALF_TABLE[0] * CLOTH_SCALE), round(2 * HALF_TABLE[1] * CLOTH_SCALE))
        self._cloth = (pick(rng, [surface] * 8 + [checked, flowered]) if any_table else wood)(rng, texture_size)
        self._floor = cv2.convertScaleAbs(wood(rng, size), alpha=0.4)
        self._light = cv2.merge([1 + 0.03 * clouds(rng, size, 3, 2)] * 3)
        self._to_picture = np.eye(3)
        self._bare = self._dealt = self._floor
        self._patches: dict[CardPose, _Patch] = {}

    def aim(self, to_picture: Array) -> None:
        """Draws the table again, for a camera that has moved."""
        corner = np.array([[1 / CLOTH_SCALE, 0, -HALF_TABLE[0]], [0, 1 / CLOTH_SCALE, -HALF_TABLE[1]], [0, 0, 1]])
        room = self._floor.copy()
        cv2.warpPerspective(
            self._cloth, to_picture @ corner, room.shape[1::-1], room, borderMode=cv2.BORDER_TRANSPARENT
        )
        self._bare = self._dealt = cv2.multiply(room, self._light, dtype=cv2.CV_8U)
        self._to_picture, self._patches = to_picture, {}

    def picture(self, cards: Sequence[CardPose], sprites: Sequence[Picture], shutter: float) -> Picture:
        """The table with these cards on it, from the bottom up. It is kept for the next frame, so do not draw on it."""
        if list(cards) != list(self._patches):
            self._patches = {
                card: self._patches.get(card) or self._patch(card, sprite, shutter)
                for card, sprite in zip(cards, sprites, strict=True)
            }
            self._dealt = self._bare.copy()
            for window, kept, colours in self._patches.values():
                if kept.size:
                    self._dealt[window] = cv2.add(cv2.multiply(self._dealt[window], kept, scale=1 / 255), colours)
        return self._dealt

    def _patch(self, card: CardPose, sprite: Picture, shutter: float) -> _Patch:
        """A card is laid on black and on white, and the difference is what it lets through."""
        where = self._to_picture @ placement(card.x, card.y, card.turn, 1, CARD_LENGTH)
        start, end = shapes.moved(np.array([(card.x, card.y), np.add((card.x, card.y), card.moved)]), self._to_picture)
        smear = (end - start) * shutter
        corners = shapes.moved(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), where)
        bounds = [corners.min(0) - MARGIN - abs(smear) / 2, corners.max(0) + MARGIN + abs(smear) / 2]
        (x0, y0), (x1, y1) = np.clip(bounds, 0, self._bare.shape[1::-1]).astype(int)
        on_black, on_white = (np.full((y1 - y0, x1 - x0, 3), level, np.uint8) for level in (0, 255))
        for ground in (on_black, on_white):
            lay(ground, sprite, np.array([[1, 0, -x0], [0, 1, -y0], [0, 0, 1]]) @ where, smear=tuple(smear))
        return _Patch((slice(y0, y1), slice(x0, x1)), on_white - np.minimum(on_black, on_white), on_black)
