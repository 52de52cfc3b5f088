"""The centre piles and tableau places: where each lies, and what was seen there when. No explanation changes this."""

import math
from collections import deque
from enum import StrEnum
from itertools import pairwise

from referee.rules.cards import Card
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.layout import Layout
from referee.table.plane import CARD_HEIGHT
from referee.tracking.tracks import Hold, Track
from referee.vision.sighting import Sighting

MOST_PLACES = PLACES + 2  # a side: room for a sixth pile, and for one that has been pushed aside
HEAP_REACH = 1.3  # card widths from the middle of a centre pile
HELD_OVER_HEAP = 0.8  # likewise for a card in a hand, which may only be near
BETWEEN_HEAPS = 0.6  # an index that is nearer to one pile by less than this could be either's
SAME_HEAP = 0.9  # card widths across the table from one centre pile, within which a card does not start the other
SETTLED_AFTER = 1.0  # seconds for which a card lies at a centre pile before the pile is known to be there
CENTRE_REACH = (2.4, 1.2)  # from the middle of the table, across and along, in which a centre pile may start
FURTHEST_CENTRE_PILE = 1.6  # card widths to one side; in Speed, the outer piles lie beyond
COLUMN = (0.62, 1.4)  # how far across and along from its place a card may lie
HELD_COLUMN = (0.4, 0.7)  # likewise for one in a hand, which may only be passing
ROW_REACH = 1.2  # from a player's row, in which a new place may start
SHORT_OF_ROW = 0.55  # from a player's row towards the centre
LIES_FOR = 0.3  # seconds for which a card is seen let go before it starts a place
LAY_LATELY = 3.0  # seconds
FOLLOWING = 0.3  # the share of the way to each new card that a centre pile's middle moves
CLEAR_VIEW = 0.2  # the most of a spot that is hidden when it is seen to be bare
TOUCHED = 0.15  # the share of a spot under an arm that may have taken its card
ANY_CARD = 0.2  # the score of a detection that is enough for a spot not to be called bare
BARE_FOR = 0.3  # seconds
UNTOUCHED_BARE_FOR = 2.0  # likewise when no hand has been seen there, since cards go unfound for a while
TURNED_UP_AFTER = 0.6  # seconds for which a face shows where a back did, before that back is known to be gone
LONGEST_STEP = 0.3  # seconds that one frame counts for
SPARSE = 0.15  # seconds between frames, beyond which a whole move can fall between two
LOST_TIME = 4.0  # how many times over a stretch of lost frames counts as time unread: nothing at all was seen in it
OWN_SIDE = 0.9  # card widths from the middle of the table, beyond which a card is on one player's side
ONE_STAY = 1.0  # seconds unread, after which a card that shows again has been uncovered, not put down
LOSSES_KEPT = 120  # stretches of lost frames
TRACKS_KEPT = 30  # at each spot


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
        self.settled = False  # and for so long that it was not just being held here
        self.middle = complex(2 * number - 1) if middle is None else middle
        self.outline = shapes.upright(self.middle, 0.5, CARD_HEIGHT / 2)  # of the last card to lie here
        self.shows, self.shown_at = Shows.UNKNOWN, began
        self.beneath = Shows.UNKNOWN  # what there is apart from face-up cards: BACK, BARE or UNKNOWN
        self.in_view: set[Card | None] = set()  # the faces read here in the latest frame, and None for a back
        self.indices: set[Card] = set()  # likewise those whose corner indices were
        self.in_plain_view = False  # whether no arm hid it
        self.tracks: dict[Card, Track] = {}  # the latest of each face read here
        self.read_at: dict[Card, float] = {}  # when each was last read here, whole
        self.last_read = began  # any face
        self._earlier: deque[Track] = deque(maxlen=TRACKS_KEPT)  # the oldest first
        self._began = began
        self._read_before: dict[tuple[Card | None, float], float] = {}  # the answers given in this frame
        self._card_seen = -math.inf
        self.reached = [-math.inf, -math.inf]  # when each player's arm was last over it
        self.bare_for = 0.0  # seconds
        self.bare_at = began  # when it was last seen so
        self.emptied_at = began  # when it was first seen so, after having had cards beneath

    def __str__(self) -> str:
        return f"pile {self.number}" if self.player is None else f"place {self.number + 1} of player {self.player}"

    @property
    def touched(self) -> bool:
        """Whether a hand has been here since a face or a back was last seen here."""
        return max(self.reached) >= self._card_seen - BARE_FOR

    @property
    def last_seen(self) -> float:
        """When a face, a back or the bare table was last seen here."""
        return max(self._card_seen, self.bare_at)

    def read_before(self, card: Card | None, t: float) -> float:
        """When a face, or with None a back, was last read here before `t`."""
        if (card, t) not in self._read_before:
            tracks = (track for track in self._earlier if track.card == card and track.first < t)
            self._read_before[card, t] = max((track.last_before(t) for track in tracks), default=self._began)
        return self._read_before[card, t]

    def put_down(self, card: Card, since: float) -> Track | None:
        """The track in which a card that came at about `since` was let go, or failing that where it last lay still."""
        tracks = [track for track in self._earlier if track.card == card and track.last >= since]
        for track, following in pairwise(tracks):
            if track.was_let_go or following.first - track.last > ONE_STAY:
                return track
        return next((track for track in reversed(tracks) if track.still), tracks[0] if tracks else None)

    def start_frame(self) -> None:
        self.in_view, self.indices, self._read_before = set(), set(), {}

    def see(self, track: Track) -> None:
        if track.card and (track.card not in self.tracks or not track.is_index):
            self.tracks[track.card] = track
        if track.is_index:
            self.indices |= {track.card} if track.card else set()
            return
        if track not in self._earlier:
            self._earlier.append(track)
        self.in_view.add(track.card)
        self._card_seen = track.last
        if track.card:
            self.read_at[track.card] = self.last_read = track.last
        if track.still or (track.hold == Hold.LET_GO and track.last > track.rested):
            face_in_view = track.card is None and any(self.in_view)
            self.shows, self.shown_at = Shows.FACE if track.card or face_in_view else Shows.BACK, track.last
            if self.shows == Shows.BACK:
                self.beneath = Shows.BACK
            elif self.beneath == Shows.BACK and track.last - track.first > TURNED_UP_AFTER:
                self.beneath = Shows.UNKNOWN
            if track.hold != Hold.HELD or self.player is not None:
                self._move_to(track)
            self.settled |= track.hands_gone and track.last - track.rested > SETTLED_AFTER

    def look(self, sighting: Sighting, step: float) -> None:
        """Notes the arms about it, and whether it is bare."""
        cover = sighting.cover(self.outline)
        for player in (0, 1):
            if cover.arms[player] > TOUCHED:
                self.reached[player] = sighting.t
        self.in_plain_view = cover.hidden < CLEAR_VIEW
        bare = self.in_plain_view and not self.in_view and not self.indices and not self._may_have_a_card(sighting)
        self.bare_for = self.bare_for + step if bare else 0.0
        if self.bare_for > (BARE_FOR if self.touched else UNTOUCHED_BARE_FOR):
            self.emptied_at = self.emptied_at if self.beneath == Shows.BARE else sighting.t - self.bare_for
            self.shows, self.shown_at, self.beneath = Shows.BARE, sighting.t, Shows.BARE
            self.bare_at = sighting.t

    def holds(self, track: Track) -> bool:
        passing = track.hold == Hold.HELD and not track.still
        # No face-down card comes to an emptied place. One that is not right on it is a stock.
        late_back = track.card is None and self.beneath == Shows.BARE
        return self._within(track.middle, HELD_COLUMN if passing or late_back else COLUMN)

    def _may_have_a_card(self, sighting: Sighting) -> bool:
        return any(card.score > ANY_CARD and self._within(card.middle, COLUMN) for card in sighting.cards)

    def _within(self, point: complex, reach: tuple[float, float]) -> bool:
        offset = point - self.middle
        return abs(offset.real) < reach[0] and abs(offset.imag) < reach[1]

    def _move_to(self, track: Track) -> None:
        corners = getattr(track.seen, "corners", self.outline)
        if corners is not self.outline:
            heap = self.player is None and self.settled
            self.middle += (track.middle - self.middle) * (FOLLOWING if heap else 1)
            self.outline, self.started = corners, True


class Spots:
    def __init__(self, layout: Layout, began: float) -> None:
        self.began = self.t = began
        self.step = 0.0  # seconds since the frame before
        self.centre = [Spot(None, pile, None, began) for pile in (0, 1)]
        self.places = [
            [Spot(player, n, complex(*middle), began) for n, middle in enumerate(layout.places[player])]
            for player in (0, 1)
        ]
        self.last_seen: dict[Card, Track] = {}  # the latest track of each face, anywhere on the table or above it
        self.in_hand_at: dict[Card, float] = {}  # when each was last read and not plainly let go
        self.seen_aside: dict[Card, tuple[float, int]] = {}  # when each was last nearer a player: 1 for 0, -1 for 1
        self._layout = layout
        self._placed: dict[Track, Spot] = {}
        self._lost_frames: deque[tuple[float, float]] = deque(maxlen=LOSSES_KEPT)

    @property
    def all(self) -> list[Spot]:
        return [*self.places[0], *self.places[1], *self.centre]

    def update(self, sighting: Sighting, tracks: list[Track]) -> list[tuple[Spot, Track]]:
        """Each track that is at a spot."""
        self.step, self.t = sighting.t - self.t, sighting.t
        if self.step > SPARSE:
            self._lost_frames.append((sighting.t - self.step, sighting.t))
        for spot in self.all:
            spot.start_frame()
        placed = [(at, track) for track in tracks if (at := self._spot_of(track))]
        self._placed = {track: spot for spot, track in placed}
        for spot, track in placed:
            spot.see(track)
        for track in tracks:
            if track.card and (track.may_be_held or (track.hold == Hold.HANDLESS and not track.is_index)):
                self.in_hand_at[track.card] = sighting.t
            if track.card and not track.is_index:
                self.last_seen[track.card] = track
                if abs(track.middle.imag) > OWN_SIDE:
                    self.seen_aside[track.card] = (sighting.t, 1 if track.middle.imag > 0 else -1)
        for spot in self.all:
            spot.look(sighting, min(self.step, LONGEST_STEP))
        return placed

    def unread_for(self, since: float, until: float) -> float:
        """Seconds in which something could have happened unseen at a spot that was read at these two times."""
        lost = sum(end - start for start, end in self._lost_frames if since <= start and end <= until)
        return max(until - since, 0.0) + (LOST_TIME - 1) * lost

    def seen_at(self, card: Card) -> float:
        return self.last_seen[card].last if card in self.last_seen else self.began

    def lay_in_a_row(self, card: Card, t: float) -> Spot | None:
        """The tableau place at which a card was read lying still, shortly before `t`."""
        for place in (*self.places[0], *self.places[1]):
            track = place.tracks.get(card)
            if track and 0 < t - track.last < LAY_LATELY and track.last - track.first > LIES_FOR:
                return None if self.is_short_of_the_row(track) else place
        return None

    def is_short_of_the_row(self, track: Track) -> bool:
        """Whether a card is between a player's tableau and the centre."""
        return abs(track.middle.imag) < self._layout.row - SHORT_OF_ROW

    def _spot_of(self, track: Track) -> Spot | None:
        player = self._layout.owner(track.middle)
        if player is None or track.is_index:
            return self._pile_of(track) if track.card else None
        if (known := self._placed.get(track)) and known.outline is getattr(track.seen, "corners", None):
            return known  # nothing about it has changed
        places = [place for place in self.places[player] if place.holds(track)]
        return min(places, key=lambda place: abs((place.middle - track.middle).real), default=None) or self._new_place(
            player, track
        )

    def _pile_of(self, track: Track) -> Spot | None:
        point = track.middle
        reach = HELD_OVER_HEAP if track.hold == Hold.HELD else HEAP_REACH
        reach += CARD_HEIGHT / 2 if track.is_index else 0
        nearest = min(self.centre, key=lambda pile: abs(pile.middle - point))
        started = [pile for pile in self.centre if pile.started]
        left, right = (abs(pile.middle - point) for pile in self.centre)
        if len(started) == len(self.centre):
            if not nearest.settled and not track.is_index and self._is_abreast(point, nearest):
                return nearest
            if track.is_index and abs(left - right) < BETWEEN_HEAPS:
                return None
            return nearest if abs(nearest.middle - point) < reach else None
        if self._layout.centre_alone and not track.is_index:  # the table was found with a pile on each side
            pile = self.centre[point.real > 0]
            return pile if abs(pile.middle - point) < reach and abs(point.real) < FURTHEST_CENTRE_PILE else None
        if started and abs(started[0].middle - point) < (reach if track.is_index else SAME_HEAP):
            return started[0]
        if started and not track.is_index and self._is_abreast(point, started[0]):
            return None if started[0].settled else started[0]
        if track.is_index or abs(point.real) > CENTRE_REACH[0] or abs(point.imag) > CENTRE_REACH[1]:
            return None
        pile = self.centre[point.real > (started[0].middle.real if started else 0)]
        return pile if not pile.started or abs(pile.middle - point) < reach else None

    def _is_abreast(self, point: complex, pile: Spot) -> bool:
        """Whether a point in the centre is only nearer to a player than a pile is. The two piles lie side by side."""
        return abs((point - pile.middle).real) < SAME_HEAP and abs(point.imag) < CENTRE_REACH[1]

    def _new_place(self, player: int, track: Track) -> Spot | None:
        places = self.places[player]
        lies = track.card and track.hold == Hold.LET_GO and min(track.last - track.rested, track.in_view_for) > LIES_FOR
        in_row = abs(abs(track.middle.imag) - self._layout.row) < ROW_REACH
        if not lies or not in_row or self._layout.centre_alone:
            return None
        if len(places) < MOST_PLACES:
            places.append(Spot(player, len(places), track.middle, self.t))
            return places[-1]
        bare = [place for place in places if place.shows == Shows.BARE]
        return min(bare, key=lambda place: abs(place.middle - track.middle), default=None)
