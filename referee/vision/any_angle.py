"""Finds the cards on a table whose plane is not known, from however low a camera.

The finder knows cards that are tilted by up to about 40°. From lower it finds only the nearest. Their shapes give a
rough plane, the picture straightened by that shows more cards, and those give a better plane.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.table.layout import BACK_TRUST
from referee.table.plane import flattening
from referee.vision.exposure import gain_for
from referee.vision.networks import Networks
from referee.vision.photos import CANDIDATE_SCORE, FoundCard, cards_at, uncovered_cards
from referee.vision.view import View

CARD_WIDTH = 48  # pixels, in the straightened picture. At less, the finder misses more cards that touch.
SQUEEZE = 0.5  # of a picture's width, which restores the shape of cards seen from 60° by an upright camera
ENOUGH_CARDS = 4  # found in the picture as it is, for it not to be squeezed as well
REACH = 8  # card widths each way from the cards' middle, in which more are looked for
FOUND_WIDTHS = (0.6, 1.6)  # card widths, of an outline that may be a card on a rough plane
MOST_PASSES = 4
SETTLED = 0.12  # the share by which the scale may change, at any card, in the last pass


class Spread(NamedTuple):
    cards: list[FoundCard]  # the uncovered ones, outlined in the picture
    flat: Array | None  # their plane, as `flattening` gives it


def spread_in(networks: Networks, picture: Picture, flat: Array | None = None) -> Spread:
    """The cards and their plane. `flat` is the plane from an earlier picture, which saves most of the work."""
    found = _first_guess(networks, picture) if flat is None else Spread([], flat)
    for _ in range(MOST_PASSES):
        before = found
        if before.flat is None:
            break
        found = _with_plane(_seen_from_above(networks, picture, before.flat))
        if found.flat is None:
            return before if before.cards else found
        if _is_settled(before.flat, found.flat, found.cards):
            break
    return found


def outlines_of(cards: list[FoundCard]) -> tuple[Array, Array]:
    """Their outlines, and whether each is face up."""
    outlines = np.array([card.corners for card in cards]).reshape(-1, 4, 2)
    return outlines, np.array([card.card != "back" for card in cards], bool)


def _first_guess(networks: Networks, picture: Picture) -> Spread:
    cards = uncovered_cards(networks, picture)
    if _faces(cards) < ENOUGH_CARDS:
        width = max(round(picture.shape[1] * SQUEEZE), 1)
        narrow = uncovered_cards(networks, cv2.resize(picture, (width, len(picture)), interpolation=cv2.INTER_AREA))
        widened = [replace(card, corners=card.corners * (picture.shape[1] / width, 1)) for card in narrow]
        cards = max(cards, widened, key=_faces)
    return _with_plane(cards)


def _faces(cards: list[FoundCard]) -> int:
    return sum(card.card != "back" for card in cards)


def _with_plane(cards: list[FoundCard]) -> Spread:
    outlines, face_up = outlines_of(cards)
    trust = np.where(face_up, 1, BACK_TRUST) * [card.confidence for card in cards]
    return Spread(cards, flattening(outlines, trust) if cards else None)


def _seen_from_above(networks: Networks, picture: Picture, flat: Array) -> list[FoundCard]:
    """Cards are found in the straightened picture, but fitted and read in the original, which has all the detail."""
    view = View(picture, flat)
    view.gain = gain_for(picture)
    corner, size = _part_in_view(picture, view.to_picture)
    above = view.part(complex(*corner), (size[0] * CARD_WIDTH, size[1] * CARD_WIDTH), CARD_WIDTH)
    outlines, scores = networks.find_cards(above, CANDIDATE_SCORE)
    outlines = (outlines + 0.5) / CARD_WIDTH + corner
    widths = shapes.width(outlines)
    possible = (
        (widths > FOUND_WIDTHS[0]) & (widths < FOUND_WIDTHS[1]) & _in_view(outlines.mean(1), picture, view.to_picture)
    )
    # The finder doubts cards that touch. These have the right size, so the reader gets more of the say.
    return cards_at(networks, picture, shapes.moved(outlines[possible], view.to_picture), np.sqrt(scores[possible]))


def _part_in_view(picture: Picture, to_picture: Array) -> tuple[Array, list[int]]:
    """The top left corner and the size, in whole card widths, of the part within REACH that the picture shows."""
    grid = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1].reshape(2, -1).T
    shown = np.vstack([grid[_in_view(grid, picture, to_picture)], (0, 0)])
    start, end = np.maximum(shown.min(0) - 1, -REACH), np.minimum(shown.max(0) + 1, REACH)
    return start, (end - start).tolist()


def _in_view(points: Array, picture: Picture, to_picture: Array) -> Array:
    x, y, depth = to_picture @ np.vstack([points.T, np.ones(len(points))])
    return np.asarray((x > 0) & (y > 0) & (x < picture.shape[1] * depth) & (y < picture.shape[0] * depth))


def _is_settled(before: Array, after: Array, cards: list[FoundCard]) -> bool:
    outlines, _ = outlines_of(cards)
    sides = [np.linalg.norm(shapes.axes(shapes.moved(outlines, flat))[1:], axis=-1) for flat in (before, after)]
    return bool(abs(np.log(sides[0] / sides[1])).max() < SETTLED)
