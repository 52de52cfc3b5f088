"""Finds the plane of a table at which any game is played, from the first cards that lie on it."""

from collections.abc import Iterable

import numpy as np

from referee.media.frame import Frame
from referee.table import shapes
from referee.table.layout import BACK_TRUST, Layout
from referee.table.plane import flattening
from referee.vision.any_angle import outlines_of, spread_in
from referee.vision.networks import Networks
from referee.vision.photos import FoundCard
from referee.vision.search import right_way_round

EVERY = 0.5  # seconds between looks
ENOUGH_LOOKS = 16  # in which a face-up card lay still
STILL = 0.04  # the share of its width by which a card may seem to move between two looks
FURTHEST = 9.0  # card widths from the cards' middle that are watched, if the picture shows so much
NEAREST = 2.0  # and that are watched in any case


def any_table(networks: Networks, frames: Iterable[Frame]) -> Layout | None:
    """With no places, and with its middle where the cards lie. None if no card ever lies face up."""
    lying: list[FoundCard] = []
    before: list[FoundCard] = []
    looks, next_look, fullest = 0, 0.0, None
    for frame in (frame for frame in frames if frame.t >= next_look):
        cards, next_look = spread_in(networks, frame.picture).cards, frame.t + EVERY
        still, before = [card for card in cards if any(_has_stayed(card, other) for other in before)], cards
        if any(card.card != "back" for card in still):
            lying, looks = lying + still, looks + 1
            fullest = (frame, still) if fullest is None or len(still) > len(fullest[1]) else fullest
        if looks == ENOUGH_LOOKS:
            break
    outlines, face_up = outlines_of(lying)
    flat = flattening(outlines, np.where(face_up, 1, BACK_TRUST)) if lying else None
    if flat is None or fullest is None:
        return None
    frame, cards = fullest
    x, y = np.median(shapes.moved(outlines[face_up].mean(1), flat), axis=0)
    to_table = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ flat
    picture = shapes.upright(complex(*frame.size) / 2, frame.size[0] / 2, frame.size[1] / 2)
    across, along = np.clip(abs(shapes.moved(picture, to_table)).max(0), NEAREST, FURTHEST).tolist()
    layout = Layout(to_table, (np.zeros((0, 2)), np.zeros((0, 2))), watched=(across, along))
    return right_way_round(networks, frame.picture, cards, layout)


def _has_stayed(card: FoundCard, other: FoundCard) -> bool:
    moved = np.linalg.norm(card.corners.mean(0) - other.corners.mean(0))
    return card.card == other.card and bool(moved < STILL * shapes.width(card.corners))
