"""Looks for a dealt Spit table, or failing that for two centre piles."""

from dataclasses import replace

import numpy as np

from referee.arrays import Picture
from referee.rules.cards import NUMBERS, Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.position import PLACES
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.table.centre_row import CentreRow, find_centre_row
from referee.table.layout import Layout, find_layout
from referee.vision.formats import FINDER_CARD_WIDTH
from referee.vision.mirror import looks_mirrored
from referee.vision.networks import Networks
from referee.vision.photos import FoundCard, uncovered_cards
from referee.vision.view import View

ABOVE = 64  # pixels to a card in the straightened view
EVERY = 0.4  # seconds between looks
ALL_SIZES = 4.0  # likewise between those for cards of any size, once some have been seen
PATIENCE = 1.5  # how long fewer than ten face-up piles must stay the same to count as a finished deal
FAIR_PLAYS = 2  # in a row, on two piles with no tableaus in view, before the game is taken to be ours


def table_in(
    networks: Networks, picture: Picture, calibration: Calibration | None = None, width: float | None = None
) -> tuple[list[FoundCard], Layout | None]:
    """The uncovered cards, and the Spit table that they make."""
    cards = uncovered_cards(networks, picture, width)
    layout = _table(picture, cards, calibration)
    if layout and sum(map(len, layout.places)) < 2 * PLACES and _faces(cards) >= PLACES:
        above = _seen_from_above(networks, picture, layout)
        cards = above + [card for card in cards if _apart(card, above)]
        layout = _table(picture, cards, calibration) or layout
    return cards, layout


def right_way_round(networks: Networks, picture: Picture, cards: list[FoundCard], layout: Layout) -> Layout:
    faces = np.array([card.corners for card in cards if card.card != "back"])
    return layout if layout.mirrored == looks_mirrored(networks, picture, faces) else layout.reflected()


def _faces(cards: list[FoundCard]) -> int:
    return sum(card.card != "back" for card in cards)


def _seen_from_above(networks: Networks, picture: Picture, layout: Layout) -> list[FoundCard]:
    """A steep view squashes the far cards, which the finder may miss or misplace until the table is straightened."""
    layout = layout.reflected() if layout.mirrored else layout
    reach = complex(*layout.reach)
    size = (int(2 * reach.real * ABOVE), int(2 * reach.imag * ABOVE))
    found = uncovered_cards(networks, View(picture, layout.to_table, layout.reach).part(-reach, size, ABOVE), ABOVE)
    outlines = (shapes.moved(card.corners / ABOVE - layout.reach, layout.to_picture) for card in found)
    return [replace(card, corners=outline) for card, outline in zip(found, outlines, strict=True)]


def _apart(card: FoundCard, others: list[FoundCard]) -> bool:
    return all(shapes.overlap(card.corners, other.corners) < 0.3 for other in others)


def _table(picture: Picture, cards: list[FoundCard], calibration: Calibration | None) -> Layout | None:
    """A calibration is passed over when more piles are found without it, as they are once the camera has moved."""
    outlines = np.array([card.corners for card in cards]).reshape(-1, 4, 2)
    face_up = np.array([card.card != "back" for card in cards], bool)
    found = find_layout(outlines, face_up)
    kept = calibration.dealt((picture.shape[1], picture.shape[0]), outlines.mean(1)) if calibration else None
    return max(filter(None, (kept, found)), key=lambda layout: sum(map(len, layout.places)), default=None)


def centre_row_in(cards: list[FoundCard], size: tuple[int, int], calibration: Calibration | None) -> CentreRow | None:
    outlines = np.array([card.corners for card in cards]).reshape(-1, 4, 2)
    face_up = np.array([card.card != "back" for card in cards], bool)
    kept = calibration.centre_row(size, outlines, face_up) if calibration else None
    return kept or find_centre_row(outlines, face_up)


class TableSearch:
    def __init__(self, networks: Networks, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self.cards: list[FoundCard] = []  # at the last look
        self.in_play = False  # whether the table that was found had cards in the centre
        self._networks = networks
        self._next = 0.0
        self._width: float | None = None  # of a card, in pixels
        self._every_size = 0.0
        self._steady: tuple[float, list[int]] = (0.0, [])
        self._tops: list[Card] = []  # of two centre piles with no tableaus beside them, when last read
        self._fair_plays = 0  # seen on those, one after another

    def look(self, frame: Frame, rules: Rules, fresh_deal: bool) -> Layout | None:
        """With `fresh_deal`, the last round's piles are passed over: the centre must be bare."""
        if frame.t < self._next:
            return None
        width = self._width
        if frame.t - self._every_size > ALL_SIZES:
            self._every_size, width = frame.t, None
        self.cards, layout = table_in(self._networks, frame.picture, self.calibration, width)
        self._next = frame.t + EVERY * (1 if _faces(self.cards) >= 3 else 2)  # a deal takes longer than that to turn up
        if sure := [shapes.width(card.corners) for card in self.cards if card.confidence > 0.8]:
            self._width = max(float(np.median(sure)), FINDER_CARD_WIDTH)
        if layout is None or rules.game == "speed":
            self._steady = (frame.t, [])
            return self._centre_alone(frame, rules, fresh_deal)
        middles = shapes.moved(np.array([c.corners.mean(0) for c in self.cards if c.card != "back"]), layout.to_table)
        owners = [layout.owner(complex(*middle)) for middle in middles if (abs(middle) < layout.reach).all()]
        faces = [owners.count(0), owners.count(1), owners.count(None)]
        self.in_play = faces[2] > 0
        if self.in_play and fresh_deal:
            return None
        piles = [len(places) for places in layout.places]
        if faces != self._steady[1]:
            self._steady = (frame.t, faces)
        # While any pile is face down and the centre is bare, the deal is still going on.
        dealt = faces[:2] == piles or faces[2]
        waited = frame.t - self._steady[0] >= PATIENCE or (faces[2] and sum(piles) >= 8)
        ready = dealt and (piles == [PLACES, PLACES] or waited)
        return right_way_round(self._networks, frame.picture, self.cards, layout) if ready else None

    def _centre_alone(self, frame: Frame, rules: Rules, fresh_deal: bool) -> Layout | None:
        """Speed's row of four is known at sight. Two piles alone could be any game's, until they are played on."""
        row = centre_row_in(self.cards, frame.size, self.calibration)
        if row is None:
            return None
        names = [self.cards[pile].card for pile in row.piles]
        self.in_play = "back" not in names
        if self.in_play and fresh_deal:
            return None
        self._count_fair_plays(rules, [Card.parse(name) for name in names if name in NUMBERS])
        if (row.flanked and rules.game == "speed") or self._fair_plays >= FAIR_PLAYS:
            self._tops, self._fair_plays = [], 0
            return right_way_round(self._networks, frame.picture, self.cards, row.layout)
        return None

    def _count_fair_plays(self, rules: Rules, tops: list[Card]) -> None:
        if len(tops) < 2:
            return
        laid, covered = set(tops) - set(self._tops), set(self._tops) - set(tops)
        if laid:
            fair = all(any(fits(rules, card, top) for top in covered) for card in laid)
            self._fair_plays = self._fair_plays + len(laid) if fair else 0
        self._tops = tops
