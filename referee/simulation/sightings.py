"""A simulated game as vision would report it, with misses and misreads, but without drawing a pixel."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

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
from referee.table.layout import Layout, find_layout
from referee.vision.arms import ArmOwners
from referee.vision.sighting import CELLS, SeenCard, Sighting

GRID = (42, 46)
NOISE = Path(__file__).with_name("noise.json")  # written by tools/measure_noise.py
LEVELS = 8  # of how much of a card is hidden


def outline_of(card: Lying) -> Array:
    c, s = np.cos(card.turn), np.sin(card.turn)
    return shapes.outline(np.array([card.x, card.y]), np.array([c, s]) / 2, np.array([-s, c]) * 0.72)


def uppermost(moment: Moment) -> list[Lying]:
    """The cards that could be read. One in the hand counts only while the hand is nearly still."""
    carried = [(card, np.hypot(*arm.moved)) for arm in moment.arms for card in arm.holds]
    lying = [c for c in moment.cards if c.top and all(np.hypot(c.x - h.x, c.y - h.y) > 0.8 for h, _ in carried)]
    return [card for card in lying if abs(card.x) < 4.3] + [card for card, speed in carried if speed < 0.15]


def sightings(game: Game, seed: int = 0) -> Iterator[Sighting]:
    rng, owners = np.random.default_rng(seed), ArmOwners(GRID, ROW)
    # A mistake lasts while the picture stays the same, as the real ones do.
    looks: dict[tuple[Lying, int], SeenCard | None] = {}
    outlines = cache(outline_of)
    before, sighting = None, Sighting(0, [], np.zeros(GRID))
    for moment in game.moments:
        if before is None or (moment.cards, moment.arms) != (before.cards, before.arms) or rng.random() < 0.1:
            sighting = Sighting(moment.t, [], owners.assign(_arms(moment), np.ones(GRID, bool)))
            keys = [(card, int(sighting.hidden(outlines(card)) * (LEVELS - 0.01))) for card in uppermost(moment)]
            looks = {key: looks[key] if key in looks and rng.random() < 0.85 else _seen(rng, *key) for key in keys}
            sighting = replace(sighting, cards=[seen for seen in looks.values() if seen])
        before = moment
        yield sighting.but(t=moment.t)


def refereed(seen: Iterable[Sighting], rules: Rules, heard: bool = False) -> list[Event]:
    """The log of a referee that is shown these sightings."""
    referee = Referee(rules, ("Blue", "Red"))
    referee.room.heard = heard
    watch(referee, seen)
    referee.finish()
    return referee.log.collect()


def watch(referee: Referee, seen: Iterable[Sighting]) -> None:
    for sighting in seen:
        if referee.needs_table:
            in_play = any(abs(card.middle.imag) < 1 and card.chances is not None for card in sighting.cards)
            if not (in_play and referee.between_rounds) and (layout := _layout(sighting)):
                referee.table_found(sighting.t, layout, in_play)
        referee.see(sighting)


def _layout(sighting: Sighting) -> Layout | None:
    """With its places where they truly are, since these sightings are not straightened through it."""
    outlines = np.array([card.corners for card in sighting.cards])
    layout = find_layout(outlines, np.array([card.chances is not None for card in sighting.cards]))
    if layout is None:
        return None
    near, far = (shapes.moved(places, np.linalg.inv(layout.to_table)) for places in layout.places)
    return Layout(np.eye(3), (near, far))


def _arms(moment: Moment) -> Array:
    grid = np.zeros(GRID, np.uint8)
    for arm in moment.arms:
        cv2.line(grid, _cell(arm, 0.4), _cell(arm, 12), 1, 5 if arm.flat else 4)
    return grid > 0


def _cell(arm: Arm, back: float) -> list[int]:
    x, y = arm.fingers[0] - back * np.sin(arm.turn), arm.fingers[1] + back * np.cos(arm.turn)
    return [int(x * CELLS + GRID[1] / 2 + 100) - 100, int(y * CELLS + GRID[0] / 2 + 100) - 100]


@cache
def _measured() -> list[list[list[float]]]:
    return list(json.loads(NOISE.read_text())["looks"])


def _seen(rng: Generator, card: Lying, level: int) -> SeenCard | None:
    """Draws one of the looks that the real networks had at a card as hidden as this one."""
    looks = _measured()[level]
    score, right, wrong, same_suit, same_rank = looks[rng.integers(len(looks))]
    if not score:
        return None
    corners = outline_of(card) + rng.normal(0, 0.02, 2)
    if card.card is None:
        return SeenCard(corners, score, None)
    suit, rank = divmod(card.card.number, 13)
    other = (suit + rng.integers(1, 4) * (1 - same_suit)) % 4 * 13 + (rank + rng.integers(1, 13) * (1 - same_rank)) % 13
    chances = np.full(52, max(1 - right - wrong, 1e-4) / 50)
    chances[[card.card.number, int(other)]] = right, wrong
    return SeenCard(corners, score, chances)
