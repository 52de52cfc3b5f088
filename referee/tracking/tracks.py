"""Joins detections into tracks, and tells whether a tracked card is in a hand or has been let go."""

import math
from collections.abc import Iterator
from enum import StrEnum

import numpy as np

from referee.arrays import Array
from referee.rules.cards import DECK, Card
from referee.table import shapes
from referee.vision.sighting import SeenCard, SeenIndex, Sighting

FACE_KEPT, BACK_KEPT = 2.0, 0.5  # seconds for which a track may go unread
SAME_CARD_WITHIN = 0.7  # card widths from where a face was first read
SAME_BACK_WITHIN = 0.4  # likewise for backs, which all look alike
AT_REST_WITHIN = 0.07  # card widths
NUDGE = 0.15  # card widths by which fingers may push a card that has been put down
STILL_AFTER = 0.2  # seconds at rest
LEAST_SCORE, FULL_SCORE = 0.3, 0.75  # of a detection: between these, it counts for more and more
LEAST_CHANCE, FULL_CHANCE = 0.4, 0.9  # likewise of its likeliest card
NEAR = 1.5  # card widths from a card, within which a hand may have brought it
DRAWN_BACK = 0.3  # card widths from its nearest, by which a hand shows that it has let go
OUT_OF_REACH = 1.0  # card widths from a card, beyond which no hand holds it
FAR_OFF = 1.6  # card widths: an arm that was never seen on a card is not holding it from so far
STEP_BACK = 0.15  # card widths by which a hand is further off than it has been, in a frame in which it withdraws
WITHDRAWAL_STEPS = 2  # such frames; fingers that go unmarked seem to leave in one
LONG_STEP = 0.1  # seconds between frames, in which a hand can withdraw all at once
WITHDRAWN = 0.8  # card widths that it has to reach in them
LET_GO_FOR_GOOD = 0.3  # seconds out of reach; the arm network seldom loses a hand for so long
WITHIN_REACH = 0.2  # how much a second counts towards that while the hand is within reach: it loses fingers for longer
UNMARKED_AT_MOST = 1.0  # seconds, counted in the same way
CARD_BEYOND_INDEX = 0.9  # card widths: a hand so far from an index may be holding its card
REAL_DOUBT = 0.05  # a chance below this is mostly what the readers spread over every card, however plain it is
TINY = 1e-7
INDEX_SIZE = 0.1  # half the width of an index, in card widths


class Hold(StrEnum):
    HELD = "held"
    LET_GO = "let go"
    HANDLESS = "no hand seen"


class _Arm:
    """What one arm has done since a card came to rest."""

    def __init__(self, was_on: bool = False) -> None:
        self.was_on = was_on  # it has touched the card, here or on the way
        self.on = False  # it may be holding the card now
        self.out_of_reach = False
        self._nearest = self._furthest = math.inf  # card widths; the furthest is since it was last on the card
        self._steps_back = 0
        self._off_for = 0.0  # seconds

    @property
    def off_for_good(self) -> bool:
        return self._off_for >= LET_GO_FOR_GOOD

    @property
    def withdrew(self) -> bool:
        """Whether it was seen on its way back from the card."""
        return self._nearest + DRAWN_BACK < WITHDRAWN <= self._furthest and self._steps_back >= WITHDRAWAL_STEPS

    @property
    def vanished(self) -> bool:
        """Whether it was on the card and has not been seen to leave, so that it may only have gone unmarked."""
        return self.was_on and self._steps_back < WITHDRAWAL_STEPS and self._off_for < UNMARKED_AT_MOST

    @property
    def gone(self) -> bool:
        """Whether it is far off and did not just vanish, or has been off for longer than a hand goes unmarked."""
        return (self._furthest >= FAR_OFF and not self.vanished) or self._off_for >= UNMARKED_AT_MOST

    def follow(self, gap: float, step: float, watched: bool) -> None:
        """`step` is the seconds since the frame before, and `watched` whether the card was read in that one too."""
        self._nearest = min(self._nearest, gap)
        self.was_on |= gap < DRAWN_BACK
        drawn_back = gap >= min(self._nearest + DRAWN_BACK, OUT_OF_REACH)
        self.on = not drawn_back and not self.off_for_good
        if self.on or self._furthest == math.inf:
            self._furthest, self._steps_back, self._off_for = gap, 0, 0.0
        if gap >= self._furthest + STEP_BACK:
            self._furthest = gap
            self._steps_back += WITHDRAWAL_STEPS if step > LONG_STEP else 1
        if drawn_back and watched:
            self._off_for += step * (1 if gap >= OUT_OF_REACH else WITHIN_REACH)
        self.out_of_reach = gap >= OUT_OF_REACH or self.off_for_good or (self.withdrew and gap >= WITHDRAWN)


class Track:
    """One face, back or corner index, for as long as it is read about the same spot."""

    def __init__(self, t: float, seen: SeenCard | SeenIndex) -> None:
        self.first = self.last = self.rested = t  # `rested` is since when it has lain where it is
        self.seen = seen
        self.is_index = isinstance(seen, SeenIndex)
        self.card = likeliest(seen)
        self.chances = np.zeros(len(DECK))  # of each card in DECK, over all its looks
        self.looks = 0.0  # how many, each counted by its clarity
        self.clarity = 0.0  # of the latest look, from 0 to 1
        self.in_view_for = 0.0  # seconds without a break; 0 on the first look after one
        # That it is out of a hand, from the weakest sign to the strongest:
        self.hold = Hold.HANDLESS  # LET_GO if no hand seems to be on it in this frame
        self.hands_gone = False  # in this frame they are plainly away, and not merely unmarked
        self.was_left = False  # they have stayed plainly away, now or earlier
        self.gaps = (math.inf,) * 3  # card widths to each player's arm, and to anyone else's
        self.first_gaps = self.gaps
        self.held_until = t
        self.put_down = t  # when it came to rest where it was first let go
        self.began_at = self._resting_at = self._put_down_at = seen.middle
        self._let_go_for = 0.0  # seconds in all
        self._arms = [_Arm() for _ in self.gaps]  # in the order of `gaps`
        self._hand_seen = self._left_for_good = False
        self._log_chances = np.zeros(len(DECK))
        self._breaks: list[tuple[float, float]] = []  # from when and until when it went unread

    @property
    def middle(self) -> complex:
        return self.seen.middle

    @property
    def still(self) -> bool:
        return self.last - self.rested > STILL_AFTER

    @property
    def was_let_go(self) -> bool:
        """Whether it has been LET_GO for long enough, in all, to fix the time at which it was put down."""
        return self._let_go_for >= LET_GO_FOR_GOOD

    @property
    def may_be_held(self) -> bool:
        """Whether a hand is on it, or was and has not plainly left."""
        return self.hold == Hold.HELD or (self.hold == Hold.LET_GO and not self.hands_gone)

    def last_before(self, t: float) -> float:
        return next((start for start, end in reversed(self._breaks) if start < t <= end), min(self.last, t))

    def first_after(self, t: float) -> float:
        return next((end for _, end in self._breaks if end > t), t) if t > self.first else self.first

    def could_be(self, seen: SeenCard | SeenIndex) -> bool:
        alike = self.is_index == isinstance(seen, SeenIndex) and self.card == likeliest(seen)
        return alike and abs(seen.middle - self.began_at) < (SAME_CARD_WITHIN if self.card else SAME_BACK_WITHIN)

    def follow(self, sighting: Sighting, seen: SeenCard | SeenIndex, previous_t: float) -> None:
        step = sighting.t - previous_t
        self.in_view_for = self.in_view_for + step if self.looks and self.last == previous_t else 0.0
        if self.looks and not self.in_view_for:
            self._breaks.append((self.last, sighting.t))
        if seen is not self.seen or not self.looks:
            self._read(seen)
        self.seen, self.last = seen, sighting.t
        if abs(seen.middle - self._resting_at) > AT_REST_WITHIN:
            self.rested, self._resting_at = sighting.t, seen.middle
            self._arms, self._left_for_good = [_Arm(arm.was_on) for arm in self._arms], False
        if not self._left_for_good:
            self._watch_hands(sighting, step)
        if sighting.t == self.first:
            self.first_gaps = self.gaps
        if not self.was_let_go:
            if abs(seen.middle - self._put_down_at) > NUDGE and (self.still or self.hold == Hold.LET_GO):
                self.put_down, self._put_down_at = self.rested, seen.middle
            self.held_until = self.held_until if self.hold == Hold.LET_GO else sighting.t
            self._let_go_for += step if self.hold == Hold.LET_GO else 0.0

    def _read(self, seen: SeenCard | SeenIndex) -> None:
        self.clarity = clarity(seen)
        self.looks += self.clarity
        if seen.chances is not None:
            self._log_chances += np.log(_sharpened(seen.chances)) * self.clarity
            likelihoods = np.exp(self._log_chances / self.looks)
            self.chances = likelihoods / likelihoods.sum()

    def _watch_hands(self, sighting: Sighting, step: float) -> None:
        if isinstance(self.seen, SeenCard):
            self.gaps = sighting.gaps(self.seen.corners)
        else:
            near, far, other = sighting.gaps(shapes.upright(self.middle, INDEX_SIZE, INDEX_SIZE))
            self.gaps = (near - CARD_BEYOND_INDEX, far - CARD_BEYOND_INDEX, other - CARD_BEYOND_INDEX)
        self._hand_seen |= min(self.gaps) < NEAR
        for arm, gap in zip(self._arms, self.gaps, strict=True):
            arm.follow(max(gap, 0), step, watched=self.in_view_for > 0)
        # Once the hand that brought it has left, another holds it only by touching it.
        bringer_left = any(arm.was_on and arm.withdrew for arm in self._arms)
        reach = DRAWN_BACK if bringer_left else math.inf
        held = any(arm.on and gap < reach for arm, gap in zip(self._arms, self.gaps, strict=True))
        clear = all(arm.out_of_reach and not arm.vanished for arm in self._arms)
        withdrawn = clear and any(arm.withdrew for arm in self._arms)
        # A card that has stayed behind is not in a hand again merely because one comes near.
        stayed_behind = withdrawn and self.hands_gone
        self.hands_gone = withdrawn or all(arm.gone for arm in self._arms)
        long_gone = self._hand_seen and self.hands_gone and all(arm.off_for_good for arm in self._arms)
        self._left_for_good = stayed_behind or long_gone
        self.was_left |= self._left_for_good
        self.hold = Hold.HELD if held else Hold.LET_GO if self._hand_seen else Hold.HANDLESS


def _sharpened(chances: Array) -> Array:
    return np.asarray(chances * np.minimum(chances / REAL_DOUBT, 1) + TINY)


def likeliest(seen: SeenCard | SeenIndex) -> Card | None:
    """None for a back."""
    return None if seen.chances is None else DECK[int(seen.chances.argmax())]


def clarity(seen: SeenCard | SeenIndex) -> float:
    found = (seen.score - LEAST_SCORE) / (FULL_SCORE - LEAST_SCORE)
    read = 1.0 if seen.chances is None else (float(seen.chances.max()) - LEAST_CHANCE) / (FULL_CHANCE - LEAST_CHANCE)
    return min(max(found, 0.0), 1.0) * min(max(read, 0.0), 1.0)


class Tracks:
    def __init__(self, began: float) -> None:
        self._tracks: list[Track] = []
        self._t = began

    def update(self, sighting: Sighting) -> list[Track]:
        """Those that are in view."""
        self._tracks = [
            track for track in self._tracks if self._t - track.last < (FACE_KEPT if track.card else BACK_KEPT)
        ]
        in_view = []
        for track, seen in self._matched(sighting):
            track.follow(sighting, seen, self._t)
            in_view.append(track)
        self._t = sighting.t
        return in_view

    def _matched(self, sighting: Sighting) -> Iterator[tuple[Track, SeenCard | SeenIndex]]:
        # Vision hands over the same object for as long as nothing has changed.
        free = {id(track.seen): track for track in self._tracks}
        fresh: list[SeenCard | SeenIndex] = []
        detections: list[SeenCard | SeenIndex] = [*sighting.cards, *sighting.indices]
        for seen in detections:
            if id(seen) in free:
                yield free.pop(id(seen)), seen
            elif clarity(seen):
                fresh.append(seen)
        for seen in fresh:
            alike = (track for track in free.values() if track.could_be(seen))
            if track := min(alike, key=lambda track: abs(track.middle - seen.middle), default=None):
                del free[id(track.seen)]
            else:
                track = Track(sighting.t, seen)
                # A card that is read somewhere new has left wherever it was.
                left = [old for old in free.values() if old.card and old.card == track.card and not track.is_index]
                self._tracks = [*(old for old in self._tracks if old not in left or old.is_index), track]
            yield track, seen
