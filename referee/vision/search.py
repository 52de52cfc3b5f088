"""Looks for a Spit table, freshly dealt or in play, or failing that for two centre piles."""

from typing import NamedTuple

import numpy as np

from referee.base.arrays import Array, Picture
from referee.media.frame import Frame
from referee.rules.house import Rules
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.table.centre_row import CentreRow, find_centre_row
from referee.table.layout import Layout, between_rows, find_layout
from referee.table.looks import are_gone
from referee.table.plane import CARD_HEIGHT
from referee.table.rows import CENTRE_REACH, SAME_PLACE
from referee.table.unseen_places import with_unseen_places
from referee.vision.any_angle import outlines_of, spread_in
from referee.vision.mirror import looks_mirrored
from referee.vision.networks import Networks
from referee.vision.photos import FoundCard
from referee.vision.pile_memory import PileMemory
from referee.vision.watcher import Watcher

EVERY = 0.4  # seconds between looks, and twice that while no card is face up
AFRESH = 4.0  # likewise between those that do not start from the last look's plane
FEW_FACES = 3  # cards, which give too rough a plane to start the next look from
FACES_IN_SPEED = 2  # each player's fan shows one whole card, which could pass for a tableau
PATIENCE = 1.5  # seconds for which fewer than ten face-up piles must stay the same to count as a finished deal
FACES_IN_A_ROUND = 3  # that each player shows, in a round whose deal was missed; the last one's winner shows fewer
MOSTLY_SEEN = 7  # piles, of ten. With so many, a table is taken without waiting to see more.
HIDDEN = 0.25  # the share of a place under an arm, at which a card there may have been missed
CUT_OFF = 0.45  # likewise outside the picture
IN_ROW = 1.2  # card widths before or behind a place, within which a card lies on it


class Census(NamedTuple):
    """How many cards lie in each part of a layout."""

    faces: tuple[int, int]  # on each player's places
    backs: int  # on either player's
    centre: int  # face up


def table_in(
    networks: Networks, picture: Picture, calibration: Calibration | None = None, flat: Array | None = None
) -> tuple[list[FoundCard], Layout | None]:
    """The uncovered cards in one picture, and the Spit table that they make. `flat` is a guess at their plane."""
    cards = spread_in(networks, picture, flat).cards
    return cards, _table(cards, (picture.shape[1], picture.shape[0]), calibration)


def right_way_round(networks: Networks, picture: Picture, cards: list[FoundCard], layout: Layout) -> Layout:
    """The layout, reflected if it is wrong about whether the picture is a mirror image."""
    outlines, face_up = outlines_of(cards)
    return layout if layout.mirrored == looks_mirrored(networks, picture, outlines[face_up]) else layout.reflected()


def with_hidden_places(networks: Networks, frame: Frame, layout: Layout) -> Layout:
    """With the places that are bare, under an arm, or outside the picture."""
    arms = Watcher(networks, layout).look(frame, arms_only=True)

    def is_hidden(point: Array) -> bool:
        cover = arms.cover(shapes.upright(complex(*point), 0.5, CARD_HEIGHT / 2))
        return sum(cover.arms) + cover.unknown > HIDDEN or cover.hidden > CUT_OFF

    return with_unseen_places(layout, is_hidden)


def centre_row_in(cards: list[FoundCard], size: tuple[int, int], calibration: Calibration | None) -> CentreRow | None:
    outlines, face_up = outlines_of(cards)
    kept = calibration.centre_row(size, outlines, face_up) if calibration else None
    return kept or find_centre_row(outlines, face_up)


def _table(cards: list[FoundCard], size: tuple[int, int], calibration: Calibration | None) -> Layout | None:
    """A calibration is passed over when more piles are found without it, as they are once the camera has moved."""
    outlines, face_up = outlines_of(cards)
    kept = calibration.dealt(size, outlines.mean(1)) if calibration else None
    layout = max(
        filter(None, (kept, find_layout(outlines, face_up))), key=lambda found: found.place_count, default=None
    )
    if layout and sum(_census(cards, layout).faces) <= FACES_IN_SPEED:
        row = find_centre_row(outlines, face_up)
        return None if row and row.flanked else layout
    return layout


def _census(cards: list[FoundCard], layout: Layout) -> Census:
    outlines, face_up = outlines_of(cards)
    middles = shapes.moved(outlines.mean(1), layout.to_table)
    near, far = (np.asarray((abs(middles[:, None] - row) < (SAME_PLACE, IN_ROW)).all(2)) for row in layout.places)
    faces = [on_place[face_up].any(0) for on_place in (near, far)]
    backs = sum(int((on_place.any(0) & ~up).sum()) for on_place, up in zip((near, far), faces, strict=True))
    centre = sum(layout.owner(complex(x, y)) is None and abs(x) < CENTRE_REACH for x, y in middles[face_up])
    return Census((int(faces[0].sum()), int(faces[1].sum())), backs, int(centre))


class TableSearch:
    def __init__(self, networks: Networks, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self.cards: list[FoundCard] = []  # at the last look
        self.in_play = False  # whether the table that was found had cards in the centre
        self._networks = networks
        self._next_look = self._looked_afresh = 0.0
        self._flat: Array | None = None  # the plane at the last look
        self._last_table: Array | None = None  # the plane of the last table that was found
        self._piles = PileMemory()
        self._census: Census | None = None
        self._steady_since = 0.0  # when that last changed
        self._saw_dealing = False  # two rows and a bare centre, since a table was last found

    def look(
        self, frame: Frame, rules: Rules, fresh_deal: bool, left_over: frozenset[str] | None = None
    ) -> Layout | None:
        """The table, once it is ready to be followed. With `fresh_deal`, the last round's piles are passed over."""
        if frame.t < self._next_look:
            return None
        self._find_cards(frame)
        layout = None if rules.game == "speed" else self._tableaus(frame, fresh_deal, left_over)
        if layout is None and self._census is None:
            layout = self._centre_alone(frame, rules, fresh_deal)
        if layout is None:
            return None
        self._piles, self._census, self._saw_dealing = PileMemory(), None, False
        self._last_table = self._flat
        return right_way_round(self._networks, frame.picture, self.cards, layout)

    def _find_cards(self, frame: Frame) -> None:
        if frame.t - self._looked_afresh > AFRESH or self._flat is None:
            self._looked_afresh, self._flat = frame.t, None
        self.cards, flat = spread_in(self._networks, frame.picture, self._flat)
        self._piles.add(frame.t, self.cards)
        faces = outlines_of(self.cards)[1].sum()
        self._flat = self._last_table if faces < FEW_FACES else flat
        self._next_look = frame.t + EVERY * (1 if faces else 2)

    def _tableaus(self, frame: Frame, fresh_deal: bool, left_over: frozenset[str] | None) -> Layout | None:
        """A whole deal is known at sight. Anything less is judged from the piles that have lain there for a while."""
        whole = _table(self.cards, frame.size, self.calibration)
        if whole and _census(self.cards, whole) == Census((PLACES, PLACES), backs=0, centre=0):
            self.in_play = False
            return whole
        lying = self._piles.lying
        layout = _table(lying, frame.size, self.calibration)
        census = _census(lying, layout) if layout else None
        if census != self._census:
            self._census, self._steady_since = census, frame.t
        if layout is None or census is None:
            return None
        self.in_play = census.centre > 0
        both_are_playing = min(census.faces) >= FACES_IN_A_ROUND and layout.place_count >= MOSTLY_SEEN
        is_another_round = both_are_playing and are_gone(left_over, (card.card for card in lying))
        self._saw_dealing |= not self.in_play
        fresh_deal = fresh_deal and not is_another_round
        # While the centre is bare and any pile is face down, the deal is still going on.
        ready = self._is_in_play(frame.t, layout, census, fresh_deal) if self.in_play else not census.backs
        if not ready:
            return None
        layout = self._completed(frame, layout)
        in_view = layout.places_in_view(frame.size)
        nearly_whole = sum(in_view) == 2 * PLACES and sum(census.faces) >= MOSTLY_SEEN
        # However the deck is split, somebody has the cards for five piles.
        finished = max(in_view) == PLACES and frame.t - self._steady_since >= PATIENCE
        return layout if self.in_play or nearly_whole or finished else None

    def _is_in_play(self, t: float, layout: Layout, census: Census, fresh_deal: bool) -> bool:
        """Whether a table with cards in the centre is a round to follow, and enough of it has been seen."""
        # The players may spit before their deal has been steady for long enough.
        if fresh_deal and not (self._saw_dealing and layout.place_count >= MOSTLY_SEEN):
            return False
        plain = census.centre >= 2 and layout.place_count >= MOSTLY_SEEN
        return plain or t - self._piles.since >= PATIENCE

    def _completed(self, frame: Frame, layout: Layout) -> Layout:
        """With all its places. A deal has no centre piles to mark its middle, so that is found again from those."""
        layout = with_hidden_places(self._networks, frame, layout)
        if self.in_play:
            return layout
        return between_rows(layout.to_table, *(shapes.moved(row, layout.to_picture) for row in layout.places))

    def _centre_alone(self, frame: Frame, rules: Rules, fresh_deal: bool) -> Layout | None:
        """Speed's row of four is known at sight. Two piles alone must first have lain there for a moment."""
        row = centre_row_in(self.cards, frame.size, self.calibration)
        if row is None:
            return None
        first, second = (self.cards[pile] for pile in row.piles)
        self.in_play = "back" not in (first.card, second.card)
        if self.in_play and fresh_deal:
            return None
        is_speed = row.flanked and rules.game == "speed"
        return row.layout if is_speed or (self.in_play and self._piles.are_a_centre(first, second)) else None
