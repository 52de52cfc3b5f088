"""A simulated game as vision would report it, with misses and misreads, but without drawing a picture."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from referee.table.layout import Layout
from referee.table.sighting import CELLS, Sighting
from referee.vision.arms import ArmOwners
from simulation.game import Game
from simulation.moment import TICK, Grip, Moment
from simulation.noise import Reader
from simulation.seating import SPEED_ROW
from simulation.sight import Sight
from simulation.silhouette import HandKey, Lost
from simulation.viewpoint import Viewpoint

MOST_TILT = 40.0  # degrees
MOST_BEHIND_A_PLAYER = 3.5  # card widths from the middle; any further and their head would fill the picture
FOUR_INDEX_DECKS = 0.25  # their share of all decks
# The share of the time that each part of an arm goes unmarked, and how many seconds that lasts. These are estimates:
# the hand network is trained on renders, so its rates on them would flatter it.
FINGERS_LOST, FINGERS_LOST_ON_A_CARD, HAND_LOST, LOSS_LASTS = 0.1, 0.3, 0.03, 0.35
HANDS_TOLD_APART = 0.6  # the share of games in which the players' skins differ enough to see whose hand is on top


def sightings(
    game: Game, seed: int = 0, viewpoint: Viewpoint | None = None, fps: float = 30, mistakes: float = 1.0
) -> Iterator[Sighting]:
    """`mistakes` multiplies the measured rates of error: with 0, whatever is plainly in view is read rightly."""
    rng = np.random.default_rng(seed)
    vision = _Vision(rng, viewpoint or any_viewpoint(rng), layout_of(game), mistakes)
    due = game.moments[0].t if game.moments else 0.0
    for moment in game.moments:
        if moment.t >= due - TICK / 2:
            due += 1 / fps
            yield vision.see(moment)


def any_viewpoint(rng: Generator) -> Viewpoint:
    while True:
        viewpoint = Viewpoint(rng.uniform(0, MOST_TILT), rng.uniform(0, 360), rng.uniform(13, 20))
        if abs(viewpoint.lens[1]) < MOST_BEHIND_A_PLAYER:
            return viewpoint


def layout_of(game: Game) -> Layout:
    """The first deal's, which fixes the part of the table that is watched. For Speed, a row of places stands in."""
    if game.layouts and len(game.layouts[0].near):
        return Layout(np.eye(3), (game.layouts[0].near, game.layouts[0].far))
    near, far = (np.array([(x, y) for x in np.linspace(-2.6, 2.6, 5)]) for y in (SPEED_ROW, -SPEED_ROW))
    return Layout(np.eye(3), (near, far))


def grid_of(layout: Layout) -> tuple[int, int]:
    """The rows and columns of the arms' grid, as a Watcher has them."""
    columns, rows = (2 * math.ceil(reach * CELLS) for reach in layout.reach)
    return rows, columns


class _Vision:
    def __init__(self, rng: Generator, viewpoint: Viewpoint, layout: Layout, mistakes: float) -> None:
        self._rng, self._mistakes, grid = rng, mistakes, grid_of(layout)
        self._sight = Sight(viewpoint, grid, four_indices=rng.random() < FOUR_INDEX_DECKS)
        self._owners, self._whole_grid = ArmOwners(grid, layout.row), np.ones(grid, bool)
        self._card_reader, self._index_reader = Reader(rng, "cards", mistakes), Reader(rng, "indices", mistakes)
        self._tells_hands_apart = rng.random() < HANDS_TOLD_APART
        self._lost: dict[HandKey, Lost] = {}
        self._lost_until: dict[HandKey, float] = {}
        self._marked, self._last = b"", Sighting(0, [], np.zeros(grid, np.int8))

    def see(self, moment: Moment) -> Sighting:
        self._lose_hands(moment)
        view = self._sight.look(moment, self._lost)
        cards = [report.as_card for report in self._card_reader.report(moment.t, view.cards)]
        indices = tuple(report.as_index for report in self._index_reader.report(moment.t, view.indices))
        if (marked := view.arms.tobytes()) != self._marked:
            self._marked, self._last = marked, Sighting(moment.t, [], self._owners.assign(view.arms, self._whole_grid))
        return self._last.replaced(t=moment.t, cards=cards, indices=indices, upper=self._upper(moment))

    def _lose_hands(self, moment: Moment) -> None:
        for hand in moment.hands:
            key = (hand.person, hand.right)
            if moment.t >= self._lost_until.get(key, 0.0):
                fingers = FINGERS_LOST if hand.grip in (Grip.RELAXED, Grip.FLAT) else FINGERS_LOST_ON_A_CARD
                dice = self._rng.random()
                lost = Lost.FINGERS if dice < (HAND_LOST + fingers) * self._mistakes else Lost.NOTHING
                self._lost[key] = Lost.HAND if dice < HAND_LOST * self._mistakes else lost
                self._lost_until[key] = moment.t + self._rng.exponential(LOSS_LASTS)

    def _upper(self, moment: Moment) -> int | None:
        """Whose slapping hand lies on the other's."""
        flat = [hand for hand in moment.hands if hand.grip == Grip.FLAT]
        if not self._tells_hands_apart or len(flat) < 2 or not self._last.touching:
            return None
        lower, upper = sorted(flat, key=lambda hand: hand.fingers[2])
        return upper.person if upper.fingers[2] > lower.fingers[2] else None
