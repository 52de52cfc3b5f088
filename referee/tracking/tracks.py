"""Joins the readings of successive frames into tracks: one for each face, wherever it is read about one spot."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from referee.rules.cards import DECK, Card
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.table.sighting import SeenCard, SeenIndex, Sighting

# Card widths.
SAME_CARD_WITHIN = 0.8  # from where a track last rested
SAME_POSE_WITHIN = 0.2  # likewise for a card that has long gone unread
INDEX_WITHIN = 1.05  # from a card's middle to its own index
AT_REST_WITHIN = 0.07
# Seconds.
RESTS_AFTER = 0.1
BLINK, HIDDEN_AFTER, LONG_UNREAD = 0.08, 0.6, 2.0  # unread
PASSER_BY_KEPT, RESTED_KEPT = 3.0, 120.0  # for which a track may go unread, if it never rested and if it did
# Readings.
LEAST_SCORE, FULL_SCORE = 0.2, 0.75  # of a detection: between these, it counts for more and more
LEAST_CHANCE, FULL_CHANCE = 0.3, 0.9  # likewise of its likeliest card
ALIKE = 0.05  # the chance that two readings name one card, above which they are taken to, if they are at one spot
REAL_DOUBT = 0.05  # a chance below this is mostly what the readers spread over every card, however plain it is
TINY = 1e-7
SPELLS_KEPT = 20
SURE_ODDS = 2.2  # the log odds of nine to one, at which the landing model is taken at its word


class Belief(NamedTuple):
    """What the landing model makes of a track. All but `age` are log odds."""

    lying: float = -4.0  # its card has been let go here and has not left, whether or not it can be seen
    covered: float = 0.0  # another card lies on it
    old: float = 0.0  # it lay here before it was first read: it has been uncovered, or the watch has just begun
    player_1: float = 0.0  # laid it, and not player 0
    turned: float = 0.0  # it was face down just before it landed
    on_unread: float = 0.0  # it came down on a card that had just been laid, and was never read there
    age: float = 0.0  # seconds since it landed, up to a few


class Track:
    def __init__(self, t: float, seen: SeenCard | SeenIndex, earlier: "Track | None") -> None:
        self.card = likeliest(seen)
        self.chances = np.zeros(len(DECK))  # of each card in DECK, over all its looks
        self.looks = 0.0  # how many, each counted by its clarity
        self.earlier = earlier  # where its card was last read before

        self.first = self.last = t  # when it was read, whole or by an index
        self.last_whole = -math.inf
        self.whole: SeenCard | None = None  # the latest reading of each kind
        self.index: SeenIndex | None = None
        self.middle = self.began_at = seen.middle  # of its index, until it has been read whole
        self.outline = shapes.upright(seen.middle, 0.5, CARD_HEIGHT / 2)
        self.rested = t  # since when it has been where it is
        self.has_rested = False  # anywhere

        self.belief = Belief()
        self.landed_at = t  # by the model, as it came to believe that the card lay here
        self.surest = self.belief.lying  # the highest that belief has been since then
        self.lain_for = 0.0  # and the seconds for which it has lasted
        self._believed_at = t
        self._spells: deque[tuple[float, float]] = deque(maxlen=SPELLS_KEPT)  # in which it was read whole
        self._resting_at = self._last_rest = seen.middle
        self._log_chances = np.zeros(len(DECK))

    @property
    def still_for(self) -> float:
        return self.last - self.rested

    @property
    def has_left(self) -> bool:
        return self.belief.lying < -SURE_ODDS

    @property
    def is_uppermost(self) -> bool:
        return self.belief.lying > SURE_ODDS and self.belief.covered < -SURE_ODDS

    def believe(self, t: float, belief: Belief) -> None:
        if self.belief.lying <= 0 < belief.lying:
            self.landed_at = t - max(belief.age, 0)
        if self.belief.lying > 0:
            self.lain_for += t - self._believed_at
        elif belief.lying > 0:
            self.lain_for, self.surest = 0.0, belief.lying
        self.belief, self.surest, self._believed_at = belief, max(self.surest, belief.lying), t

    def is_down(self, t: float) -> bool:
        """Whether a card that has lately been read counts as having landed. One that is now hidden gets no surer."""
        unread = t - self.last
        return unread < LONG_UNREAD and self.belief.lying > (SURE_ODDS if unread < HIDDEN_AFTER else 0)

    def read_before(self, t: float) -> float:
        """When it was last read whole before `t`."""
        return next((min(end, t) for start, end in reversed(self._spells) if start <= t), -math.inf)

    def distance_to(self, seen: SeenCard | SeenIndex, t: float) -> float:
        """As a share of the furthest that a reading of this card could be."""
        if t - self.last > LONG_UNREAD and self.whole is None:
            return abs(seen.middle - self.middle) / SAME_POSE_WITHIN
        if isinstance(seen, SeenIndex) or self.whole is None:
            across_a_card = 2 if self.whole is None and isinstance(seen, SeenIndex) else 1
            return abs(seen.middle - self.middle) / (across_a_card * INDEX_WITHIN)
        if t - self.last > LONG_UNREAD:
            return abs(seen.middle - self.middle) / SAME_POSE_WITHIN
        return abs(seen.middle - self._last_rest) / SAME_CARD_WITHIN

    def may_be_misread_as(self, seen: SeenCard | SeenIndex, t: float) -> bool:
        assert seen.chances is not None
        if t - self.last > LONG_UNREAD and not (isinstance(seen, SeenIndex) and self.has_rested):
            return False
        return self.distance_to(seen, t) < 1 and float(self.chances @ seen.chances) > ALIKE

    def follow_whole(self, t: float, seen: SeenCard) -> None:
        if seen is not self.whole:
            self._read(seen)
        if self.whole is None:
            self.began_at = self._last_rest = seen.middle
        self._spells.append((self._spells.pop()[0] if t - self.last_whole < BLINK else t, t))
        self.whole, self.outline, self.last_whole = seen, seen.corners, t
        self._move_to(t, seen.middle)

    def follow_index(self, t: float, seen: SeenIndex) -> None:
        if seen is not self.index:
            self._read(seen)
        self.index, self.last = seen, t
        if self.whole is None:
            self.outline = shapes.upright(seen.middle, 0.5, CARD_HEIGHT / 2)
            self._move_to(t, seen.middle)

    def _move_to(self, t: float, middle: complex) -> None:
        self.middle, self.last = middle, t
        if abs(middle - self._resting_at) > AT_REST_WITHIN:
            self.rested, self._resting_at = t, middle
        elif self.still_for >= RESTS_AFTER:
            self.has_rested, self._last_rest = True, middle

    def _read(self, seen: SeenCard | SeenIndex) -> None:
        assert seen.chances is not None
        weight = clarity(seen)
        self.looks += weight
        self._log_chances += weight * np.log(seen.chances * np.minimum(seen.chances / REAL_DOUBT, 1) + TINY)
        likelihoods = np.exp(self._log_chances / self.looks)
        self.chances = likelihoods / likelihoods.sum()
        self.card = DECK[int(self.chances.argmax())]


def likeliest(seen: SeenCard | SeenIndex) -> Card:
    assert seen.chances is not None
    return DECK[int(seen.chances.argmax())]


def clarity(seen: SeenCard | SeenIndex) -> float:
    """From 0 to 1."""
    found = (seen.score - LEAST_SCORE) / (FULL_SCORE - LEAST_SCORE)
    read = 1.0 if seen.chances is None else (float(seen.chances.max()) - LEAST_CHANCE) / (FULL_CHANCE - LEAST_CHANCE)
    return min(max(found, 0.0), 1.0) * min(max(read, 0.0), 1.0)


class Tracks:
    def __init__(self) -> None:
        self.all: list[Track] = []  # in the order that they began
        self._track_of: dict[SeenCard | SeenIndex, Track | None] = {}  # for the readings of the latest frame

    def update(self, sighting: Sighting) -> None:
        t = sighting.t
        # Vision hands over the same object for as long as nothing has changed.
        known, self._track_of = self._track_of, {}
        faces = [card for card in sighting.cards if card.chances is not None]
        for card in sorted(faces, key=lambda card: card not in known):
            track = self._track_of[card] = known[card] if card in known else self._track_for(t, card)
            if track:
                track.follow_whole(t, card)
        indices: dict[Track, list[SeenIndex]] = {}
        for index in sighting.indices:
            track = self._track_of[index] = known[index] if index in known else self._track_for(t, index)
            if track:
                indices.setdefault(track, []).append(index)
        for track, own in indices.items():  # a card has up to four, and only one is followed
            followed = track.index.middle if track.index else track.middle
            track.follow_index(t, min(own, key=lambda index: abs(index.middle - followed)))
        self.all = [each for each in self.all if t - each.last < (RESTED_KEPT if each.has_rested else PASSER_BY_KEPT)]

    def _track_for(self, t: float, seen: SeenCard | SeenIndex) -> Track | None:
        """None for a reading that is too poor to follow."""
        if not clarity(seen):
            return None
        card = likeliest(seen)
        free = self.all if isinstance(seen, SeenIndex) else [track for track in self.all if track.last_whole < t]
        namesakes = [track for track in free if track.card == card]
        if near := [track for track in namesakes if track.distance_to(seen, t) < 1]:
            return max(near, key=lambda track: (track.last, -track.distance_to(seen, t)))
        if alike := [track for track in free if track.may_be_misread_as(seen, t)]:
            return max(alike, key=lambda track: track.last)
        earlier = max((track for track in self.all if track.card == card), key=lambda track: track.last, default=None)
        if earlier:
            earlier.earlier = None  # or every track of a match would be kept
        self.all.append(Track(t, seen, earlier))
        return self.all[-1]
