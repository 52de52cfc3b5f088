"""A simulated game as vision would report it, with misses and misreads, but without drawing a pixel."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.rules.house import Rules
from referee.simulation.game import Game
from referee.simulation.stage import ROW, Arm, Lying, Moment
from referee.table import shapes
from referee.table.layout import find_layout
from referee.vision.arms import ArmOwners
from referee.vision.sighting import CELLS, FREE, SeenCard, Sighting

GRID = (42, 46)


def sightings(game: Game, seed: int = 0) -> Iterator[Sighting]:
    rng, owners = np.random.default_rng(seed), ArmOwners(GRID, ROW)
    for moment in game.moments:
        sighting = Sighting(moment.t, [], owners.assign(_arms(moment), np.ones(GRID, bool)))
        # A card in the hand can be read only while the hand is nearly still.
        held = [card for arm in moment.arms if np.hypot(*arm.moved) < 0.15 for card in arm.holds]
        lying = [c for c in moment.cards if c.top and all(np.hypot(c.x - h.x, c.y - h.y) > 0.8 for h in held)]
        cards = [seen for card in lying + held if (seen := _seen(rng, card, sighting))]
        yield replace(sighting, cards=cards)


def refereed(seen: Iterator[Sighting], rules: Rules) -> list[Event]:
    """The log of a referee that is shown these sightings."""
    referee = Referee(rules, ("Blue", "Red"))
    for sighting in seen:
        if referee.needs_table and (sighting.arms[8:-8] == FREE).all():
            outlines = np.array([card.corners for card in sighting.cards])
            face_up = np.array([card.chances is not None for card in sighting.cards])
            in_play = any(abs(card.middle.imag) < 1 for card in sighting.cards)
            if not (in_play and referee.between_rounds) and (layout := find_layout(outlines, face_up)):
                referee.table_found(sighting.t, layout, in_play)
        referee.see(sighting)
    referee.finish()
    return referee.log.collect()


def _arms(moment: Moment) -> Array:
    grid = np.zeros(GRID, np.uint8)
    for arm in moment.arms:
        tip, elbow = (_cell(arm, back) for back in (0.4, 9))
        cv2.line(grid, tip, elbow, 1, 5 if arm.flat else 4)
    return grid > 0


def _cell(arm: Arm, back: float) -> list[int]:
    point = np.array(arm.fingers) + back * np.array([-np.sin(arm.turn), np.cos(arm.turn)])
    return [int(v) for v in np.floor(point * CELLS + np.array(GRID[::-1]) / 2)]


def _seen(rng: Generator, card: Lying, sighting: Sighting) -> SeenCard | None:
    c, s = np.cos(card.turn), np.sin(card.turn)
    middle = np.array([card.x, card.y]) + rng.normal(0, 0.015, 2)
    corners = shapes.outline(middle, np.array([c, s]) / 2, np.array([-s, c]) * 0.72)
    hidden = sighting.hidden(corners)
    if hidden > 0.62 or rng.random() < 0.01 + hidden**2:
        return None
    if card.card is None:
        return SeenCard(corners, 0.9 - hidden / 2, None)
    chances = np.full(52, 0.0002 + 0.004 * hidden)
    chances[card.card.number] = 1
    if rng.random() < 0.004 + 0.3 * hidden:  # a misread keeps the suit, as real ones mostly do
        chances[card.card.number // 13 * 13 + rng.integers(13)] += rng.uniform(0.5, 6)
    return SeenCard(corners, 0.9 - hidden / 2, chances / chances.sum())
