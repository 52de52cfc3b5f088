"""The centre piles and tableau places: where each lies, which tracks are there, and what else it shows."""

import math
from collections import deque
from enum import StrEnum

from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.layout import Layout
from referee.table.plane import CARD_HEIGHT
from referee.table.sighting import SeenCard, Sighting
from referee.tracking.tracks import AT_REST_WITHIN, INDEX_WITHIN, LONG_UNREAD, SURE_ODDS, Track, clarity

MOST_PLACES = PLACES + 2  # a side: room for a sixth pile, and for one that has been pushed aside
# Card widths.
HEAP_REACH = 1.3  # from the middle of a centre pile
BETWEEN_HEAPS = 0.4  # an index that is nearer to one pile by less than this could be either's
SAME_HEAP = 0.9  # across the table from one centre pile, within which a card does not start the other
CENTRE_REACH = (2.4, 1.2)  # from the middle of the table, across and along, in which a centre pile may start
COLUMN = (0.62, 1.4)  # how far across and along from its place a card may lie
RIGHT_ON_IT = (0.4, 0.7)  # likewise for a back at an emptied place, which is otherwise a stock
ROW_REACH = 1.2  # from a player's row, in which a new place may start
# Shares.
FOLLOWING = 0.3  # of the way to each new card, that a centre pile's middle moves
CLEAR_VIEW = 0.2  # the most of a spot that is hidden when it is seen to be bare
TOUCHED = 0.15  # of a spot, under an arm that may have taken its card
ANY_CARD = 0.2  # the score of a detection that is enough for a spot not to be called bare
# Seconds.
BACK_LIES_FOR = 0.2
STARTS_A_PLACE = 0.5  # for which a card has lain beside the row
BARE_FOR = 0.3
UNTOUCHED_BARE_FOR = 2.0  # likewise when no hand has been seen there, since cards go unfound for a while
TURNED_UP_AFTER = 0.6  # for which a face shows where a back did, before that back is known to be gone
LONGEST_STEP = 0.3  # that one frame counts for
SPARSE = 0.15  # between frames, beyond which a whole move can fall between two
LOSSES_KEPT = 120  # stretches of lost frames


class Shows(StrEnum):
    UNKNOWN = "unknown"
    FACE = "face"
    BACK = "back"
    BARE = "bare"


class Spot:
    """A centre pile, or with a `player` one of their places."""

    def __init__(self, player: int | None, number: int, middle: complex | None, began: float) -> None:
        self.player, self.number = player, number
        self.in_the_deal = number < PLACES
        self.started = middle is not None  # whether a card has ever lain here
        self.middle = complex(2 * number - 1) if middle is None else middle
        self.outline = shapes.upright(self.middle, 0.5, CARD_HEIGHT / 2)  # of the last card to lie here
        self.tracks: list[Track] = []  # that have lately been read here, lying or not
        self.shows, self.shown_at = Shows.UNKNOWN, began
        self.beneath = Shows.UNKNOWN  # what there is apart from face-up cards: BACK, BARE or UNKNOWN
        self.has_had_a_face = False  # a stock that lies in line with a row never has
        self.last_read = began  # any face, whole
        self.faceless_at = -math.inf  # when it last showed a back or the bare table
        self.reached = [-math.inf, -math.inf]  # when each player's arm was last over it
        self._card_seen = -math.inf
        self._back: tuple[complex, float] | None = None  # where one is in view, and since when
        self._bare_for = 0.0

    def __str__(self) -> str:
        return f"pile {self.number}" if self.player is None else f"place {self.number + 1} of player {self.player}"

    def within(self, point: complex, reach: tuple[float, float]) -> bool:
        offset = point - self.middle
        return abs(offset.real) < reach[0] and abs(offset.imag) < reach[1]

    def look(self, sighting: Sighting, backs: list[SeenCard], step: float) -> None:
        t, cover = sighting.t, sighting.cover(self.outline)
        for player in (0, 1):
            if cover.arms[player] > TOUCHED:
                self.reached[player] = t
        faces = [track for track in self.tracks if track.last_whole == t]
        for track in faces:
            self._see_face(track)
        if faces:
            self._back = None
        else:
            self._see_backs(t, backs)
        read = self._card_seen == t or any(track.last == t for track in self.tracks)
        bare = cover.hidden < CLEAR_VIEW and not read and not self._may_have_a_card(sighting)
        self._bare_for = self._bare_for + step if bare else 0.0
        touched = max(self.reached) >= self._card_seen - BARE_FOR
        if self._bare_for > (BARE_FOR if touched else UNTOUCHED_BARE_FOR):
            self.shows = self.beneath = Shows.BARE
            self.shown_at = self.faceless_at = t

    def _see_face(self, track: Track) -> None:
        self._card_seen = self.last_read = track.last
        if track.belief.lying < SURE_ODDS:
            return
        self.shows, self.shown_at, self.has_had_a_face = Shows.FACE, track.last, True
        if self.beneath == Shows.BACK and track.lain_for > TURNED_UP_AFTER:
            self.beneath = Shows.UNKNOWN
        if track.outline is not self.outline:
            heap = self.player is None and self.started
            self.middle += (track.middle - self.middle) * (FOLLOWING if heap else 1)
            self.outline, self.started = track.outline, True

    def _see_backs(self, t: float, backs: list[SeenCard]) -> None:
        reach = RIGHT_ON_IT if self.beneath == Shows.BARE else COLUMN
        back = next((back for back in backs if self.within(back.middle, reach)), None)
        if back is None:
            self._back = None
            return
        self._card_seen = t
        if self._back is None or abs(back.middle - self._back[0]) > AT_REST_WITHIN:
            self._back = (back.middle, t)
        elif t - self._back[1] > BACK_LIES_FOR:
            self.shows = self.beneath = Shows.BACK
            self.shown_at = self.faceless_at = t
            if self.player is not None:
                self.middle, self.outline = back.middle, back.corners

    def _may_have_a_card(self, sighting: Sighting) -> bool:
        return any(card.score > ANY_CARD and self.within(card.middle, COLUMN) for card in sighting.cards)


class Spots:
    def __init__(self, layout: Layout, began: float) -> None:
        self.layout = layout
        self.began = self.t = began
        self.tracks: list[Track] = []  # all of them, at a spot or not
        self.centre = [Spot(None, pile, None, began) for pile in (0, 1)]
        self.places = [
            [Spot(player, n, complex(*middle), began) for n, middle in enumerate(layout.places[player])]
            for player in (0, 1)
        ]
        self._placed: dict[Track, tuple[complex, Spot]] = {}
        self._lost_frames: deque[tuple[float, float]] = deque(maxlen=LOSSES_KEPT)

    @property
    def all(self) -> list[Spot]:
        return [*self.places[0], *self.places[1], *self.centre]

    def update(self, sighting: Sighting, tracks: list[Track]) -> None:
        step, self.t, self.tracks = sighting.t - self.t, sighting.t, tracks
        if step > SPARSE:
            self._lost_frames.append((sighting.t - step, sighting.t))
        for spot in self.all:
            spot.tracks = []
        before, self._placed = self._placed, {}
        for track in (track for track in tracks if self.t - track.last < LONG_UNREAD):
            middle, known = before.get(track, (None, None))
            if at := known if middle == track.middle else self._spot_of(track):
                self._placed[track] = (track.middle, at)
                at.tracks.append(track)
        backs = [card for card in sighting.cards if card.chances is None and clarity(card)]
        for spot in self.all:
            spot.look(sighting, backs, min(step, LONGEST_STEP))

    def seconds_lost(self, since: float, until: float) -> float:
        """In which there were no frames at all."""
        return sum(max(min(end, until) - max(start, since), 0) for start, end in self._lost_frames)

    def pile_of(self, track: Track) -> Spot | None:
        if track.whole is None:
            return self._pile_of_an_index(track.middle)
        return self._pile_at(track.middle) if self.layout.owner(track.middle) is None else None

    def _spot_of(self, track: Track) -> Spot | None:
        player = self.layout.owner(track.middle)
        if player is None or track.whole is None:
            return self.pile_of(track)
        places = [place for place in self.places[player] if place.within(track.middle, COLUMN)]
        nearest = min(places, key=lambda place: abs((place.middle - track.middle).real), default=None)
        return nearest or self._new_place(player, track)

    def _pile_of_an_index(self, point: complex) -> Spot | None:
        nearest, other = sorted(self.centre, key=lambda pile: abs(pile.middle - point))
        near = abs(nearest.middle - point)
        plainly_its_own = not other.started or abs(other.middle - point) - near > BETWEEN_HEAPS
        return nearest if nearest.started and near < INDEX_WITHIN + SAME_HEAP / 2 and plainly_its_own else None

    def _pile_at(self, point: complex) -> Spot | None:
        started = [pile for pile in self.centre if pile.started]
        if len(started) == len(self.centre) or self.layout.centre_alone:  # which was found with a pile on each side
            nearest = min(self.centre, key=lambda pile: abs(pile.middle - point))
            return nearest if abs(nearest.middle - point) < HEAP_REACH else None
        if abs(point.real) > CENTRE_REACH[0] or abs(point.imag) > CENTRE_REACH[1]:
            return None
        if started and abs((point - started[0].middle).real) < SAME_HEAP:
            return started[0]
        pile = self.centre[point.real > (started[0].middle.real if started else 0)]
        return pile if not pile.started or abs(pile.middle - point) < HEAP_REACH else None

    def _new_place(self, player: int, track: Track) -> Spot | None:
        places = self.places[player]
        in_row = abs(abs(track.middle.imag) - self.layout.row) < ROW_REACH
        if not track.is_uppermost or track.lain_for < STARTS_A_PLACE or not in_row or self.layout.centre_alone:
            return None
        if len(places) < MOST_PLACES:
            places.append(Spot(player, len(places), track.middle, self.t))
            return places[-1]
        bare = [place for place in places if place.shows == Shows.BARE]
        return min(bare, key=lambda place: abs(place.middle - track.middle), default=None)
