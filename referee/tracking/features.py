"""What the landing model is shown of each track in each frame. Nothing here depends on a rank, a rule or a place.

Times are given as logarithms and distances are cut off, so that every number lies within about 2 of zero.
"""

import cmath
import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.rules.cards import Card
from referee.table.plane import CARD_HEIGHT
from referee.table.sighting import CELLS, UNKNOWN, SeenCard, Sighting
from referee.tracking.tracks import Track, Tracks

# Seconds.
WATCHED_FOR = 4.0  # after a track was last read
SETTLED_AFTER = 1.5  # after it last moved, or was last read
WATCHFUL_STEP, QUIET_STEP = 0.12, 0.35  # between looks at a settled track, with an arm near it and with none
LOOKS_BACK = (0.1, 0.25, 0.5)  # before a track began, at which the arms around it are looked at
REMEMBERED = 1.2
# Card widths.
OVERLAPPING = 1.1  # between two cards' middles
ARM_NEAR, ARM_FAR = 0.7, 2.0
_AROUND = [(round(0.9 * CELLS) * down, round(0.9 * CELLS) * across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
_AROUND_ROWS, _AROUND_COLUMNS = np.array(_AROUND).T
_NOTHING_ON_IT = [0.0] * 12


@dataclass
class _Watch:
    """How a track was when the model last looked at it."""

    arrival: list[float]
    t: float
    whole: SeenCard | None = None
    index_at: complex | None = None
    state: object = None
    gap: float = 0.0  # to the nearest arm


class Features:
    def __init__(self, began: float) -> None:
        self.tracks = Tracks()
        self._began = began
        self._watches: dict[Track, _Watch] = {}
        self._recent: deque[Sighting] = deque()

    def see(self, sighting: Sighting) -> tuple[list[Track], Array]:
        """The tracks that are worth a fresh look, and a row of features for each."""
        t = sighting.t
        self.tracks.update(sighting)
        while self._recent and t - self._recent[0].t > REMEMBERED:
            self._recent.popleft()
        self._recent.append(sighting)
        self._watches = {track: self._watches.get(track) or self._new_watch(track) for track in self.tracks.all}
        read = [track for track in self.tracks.all if track.last == t]
        whole = [track for track in read if track.last_whole == t]
        named: dict[Card, list[Track]] = {}
        for track in read:
            named.setdefault(track.card, []).append(track)
        rows = {}
        for track in (track for track in self.tracks.all if t - track.last < WATCHED_FOR or track.card in named):
            namesakes = [other for other in named.get(track.card, ()) if other is not track]
            if self._is_worth_a_look(track, t, whole, namesakes):
                rows[track] = self._row(track, sighting, _overlapping(track, read), namesakes)
        if not rows:
            return [], np.zeros((0, 0), np.float32)
        return list(rows), np.hstack([np.array(list(rows.values()), np.float32), _arms_around(sighting, list(rows))])

    def _is_worth_a_look(self, track: Track, t: float, whole: list[Track], namesakes: list[Track]) -> bool:
        """Notes how the track is now. False if nothing about it has changed lately."""
        watch = self._watches[track]
        buried = t - track.last_whole > WATCHED_FOR
        before, watch.state = watch.state, (track.last_whole == t, buried or _overlapping(track, whole), namesakes)
        settled = t - (track.rested if track.last == t else track.last) > SETTLED_AFTER
        step = QUIET_STEP if buried or watch.gap > ARM_NEAR else WATCHFUL_STEP
        return not (settled and watch.state == before and t - watch.t < step)

    def _row(self, track: Track, sighting: Sighting, near: list[Track], namesakes: list[Track]) -> list[float]:
        t, watch = sighting.t, self._watches[track]
        gaps = sighting.gaps(track.outline)
        row = [
            *_timing(track, t, watch),
            *_reading(track, t),
            *_motion(track, t, watch),
            *_arms(track, sighting, gaps),
            *_fingertips(track, sighting),
            *_uppermost(track, t, near, self._watches),
            *_neighbours(track, sighting, near),
            *_elsewhere(track, namesakes),
            *watch.arrival,
        ]
        watch.t, watch.gap = t, min(gaps)
        watch.whole, watch.index_at = track.whole, track.index.middle if track.index else None
        return row

    def _new_watch(self, track: Track) -> _Watch:
        """With what led up to the track: the arms, the backs, and where its card was read before."""
        t, earlier = track.first, track.earlier
        arrival = [min(t - self._began, 1.0)]
        for seconds in LOOKS_BACK:
            before = min(self._recent, key=lambda sighting: abs(sighting.t - (t - seconds)))
            arrival += [min(gap, ARM_FAR) - 1 for gap in before.gaps(track.outline)] + _fingertips(track, before)
        backs = (s.t for s in self._recent if any(_is_a_back_at(card, track) for card in s.cards))
        arrival.insert(0, max(1 - (t - max(backs, default=-math.inf)) / REMEMBERED, 0))
        beneath = [o for o in self.tracks.all if o.first < t and abs(o.middle - track.middle) < OVERLAPPING]
        top = max(beneath, key=lambda other: other.last_whole, default=None)
        if top and top.whole:
            apart = _small(abs(top.middle - track.middle))
            arrival += [1, _seconds(t - top.last_whole), _seconds(top.still_for), apart, _likeness(track, top)]
            arrival.append(_size(track) - _size(top) if track.whole else 0)
        else:
            arrival += [0] * 6
        arrival.append(max((_likeness(track, other) for other in beneath), default=0))
        indices = (abs(other.index.middle - track.index.middle) for other in beneath if other.index and track.index)
        arrival.append(_small(min(indices, default=1)))
        if earlier:
            way = (track.middle - earlier.middle) / 3
            arrival += [1, _seconds(t - earlier.last), _seconds(earlier.still_for), abs(way), way.real, way.imag]
        else:
            arrival += [0] * 6
        return _Watch(arrival, self._recent[-2].t if len(self._recent) > 1 else t)


def _overlapping(track: Track, others: list[Track]) -> list[Track]:
    return [other for other in others if abs(other.middle - track.middle) < OVERLAPPING and other is not track]


def _seconds(seconds: float) -> float:
    return math.log1p(10 * min(seconds, 8)) / 2 if seconds > 0 else 0.0


def _small(distance: float) -> float:
    """Tells apart distances of a pixel or less."""
    return math.log1p(50 * min(distance, 1)) / 2


def _size(track: Track) -> float:
    """Above 0 for a card that seems too large, as a raised one does."""
    return min(max(5 * math.log(2 * abs(track.whole.pose[1]) / CARD_HEIGHT + 1e-3), -2), 2) if track.whole else 0.0


def _likeness(track: Track, other: Track) -> float:
    """From 0 to 1: how easily one card could be read as both."""
    return 1 + math.log10(float(track.chances @ other.chances) + 1e-6) / 6


def _is_a_back_at(card: SeenCard, track: Track) -> bool:
    return card.chances is None and abs(card.middle - track.middle) < OVERLAPPING / 2


def _timing(track: Track, t: float, watch: _Watch) -> list[float]:
    since = (watch.t, track.first, track.last, track.last_whole, track.rested)
    return [_seconds(t - then) for then in since] + [_seconds(track.still_for)]


def _reading(track: Track, t: float) -> list[float]:
    whole = track.whole if track.last_whole == t else None
    by_index = track.last == t and track.index is not None and not whole
    return [
        whole is not None,
        whole.score if whole else 0,
        float(whole.chances[track.card.number]) if whole and whole.chances is not None else 0,
        by_index,
        track.index.score if by_index and track.index else 0,
        track.whole is not None,
        track.index is not None,
        float(track.chances[track.card.number]),
        _seconds(track.looks / 10),
    ]


def _motion(track: Track, t: float, watch: _Watch) -> list[float]:
    moved, turned, grown = 0j, 0.0, 0.0
    if track.whole and watch.whole:
        moved, ratio = track.middle - watch.whole.middle, track.whole.pose[1] / (watch.whole.pose[1] or 1)
        turned, grown = abs(cmath.phase(ratio**2)) / 2, min(max(20 * (abs(ratio) - 1), -2), 2)
    index_moved = abs(track.index.middle - watch.index_at) if track.index and watch.index_at is not None else 0
    drift = track.middle - track.began_at
    ways = [math.copysign(_small(abs(part)), part) for part in (moved.real, moved.imag, drift.real, drift.imag)]
    return [_small(abs(moved)), _small(turned), grown, _size(track), _small(index_moved), abs(drift), *ways]


def _arms(track: Track, sighting: Sighting, gaps: tuple[float, float, float]) -> list[float]:
    cover = sighting.cover(track.outline)
    under_arms = sum(cover.arms) + cover.unknown
    return [
        *(min(gap, ARM_FAR) - 1 for gap in (*gaps, min(gaps))),
        min(gaps) == 0,
        min(gaps) > 10 * ARM_FAR,  # no arm is marked anywhere
        *(2 * share for share in (*cover.arms, under_arms, cover.hidden - under_arms)),
    ]


def _fingertips(track: Track, sighting: Sighting) -> list[float]:
    """Which way each player's furthest-reaching hand is, if it is anywhere near."""
    ways = [0j if tips is None else tips - track.middle for tips in sighting.hands]
    return [part / 2 * (abs(way) < 2 * ARM_FAR) for way in ways for part in (way.real, way.imag)]


def _is_inside(point: complex, card: SeenCard) -> bool:
    middle, down = card.pose
    offset = (point - middle) / (down or 1)  # in half-heights: along the card, and across it
    return abs(offset.real) < 1 and abs(offset.imag) < 1 / CARD_HEIGHT


def _uppermost(track: Track, t: float, near: list[Track], watches: dict[Track, _Watch]) -> list[float]:
    """Of the card that is read whole nearest to this one: it has covered it, or shows again from beneath it."""
    whole = (other for other in near if other.last_whole == t)
    other = min(whole, key=lambda other: abs(other.middle - track.middle), default=None)
    if other is None or other.whole is None:
        return _NOTHING_ON_IT
    later, rested_later = other.first - track.first, other.rested - track.rested
    return [
        1,
        _small(abs(other.middle - track.middle)),
        other.whole.score,
        math.copysign(_seconds(abs(later)), later),
        math.copysign(_seconds(abs(rested_later)), rested_later),
        _seconds(other.still_for),
        _seconds(t - other.first),
        _likeness(track, other),
        _size(other) - _size(track),
        other.earlier is not None,
        watches[other].arrival[0],  # whether a back showed there just before it
        _is_inside(track.middle, other.whole),
    ]


def _neighbours(track: Track, sighting: Sighting, near: list[Track]) -> list[float]:
    here = [card for card in sighting.cards if abs(card.middle - track.middle) < OVERLAPPING / 2]
    by_index = [other for other in near if other.last_whole < sighting.t]
    return [
        max((card.score for card in here if card.chances is None), default=0),
        max((card.score for card in here if card.chances is not None), default=0),
        any(other.first < track.first for other in by_index),
        any(other.first > track.first for other in by_index),
    ]


def _elsewhere(track: Track, namesakes: list[Track]) -> list[float]:
    other = max(namesakes, key=lambda other: other.last_whole, default=None)
    if other is None:
        return [0] * 5
    apart = min(abs(other.middle - track.middle), 3) / 2
    return [1, other.last_whole == other.last, _seconds(other.still_for), apart, other.first > track.first]


def _arms_around(sighting: Sighting, tracks: list[Track]) -> Array:
    """The share of each owner's arms in a square of three by three card widths about each track."""
    rows, columns = sighting.arms.shape
    owned = cv2.merge([(sighting.arms == owner).view(np.uint8) for owner in (0, 1, UNKNOWN)])
    shares = cv2.boxFilter(owned, cv2.CV_32F, (CELLS, CELLS))
    middles = np.array([track.middle for track in tracks])[:, None] * CELLS
    down = (middles.imag + rows / 2).astype(int) + _AROUND_ROWS
    across = (middles.real + columns / 2).astype(int) + _AROUND_COLUMNS
    cells = np.ravel_multi_index((down, across), (rows, columns), mode="clip")
    return np.asarray(2 * shares.reshape(rows * columns, -1).take(cells, 0).reshape(len(tracks), -1))
