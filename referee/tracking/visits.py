"""Each trip of a hand to a centre pile. A trip lays a card, takes one back, slaps, or does nothing."""

import math
from collections import deque
from dataclasses import dataclass, field

from referee.table import shapes
from referee.vision.sighting import Sighting

NEAR = 1.05  # card widths from fingertips to the middle of a pile
PRESSED = 0.55  # the share of a pile under a hand that is on it, not at it
STILL_PRESSED = 0.35  # likewise once it is there, and the other hand is taking some of its cells
FLAT = 0.35  # card widths past the middle of a pile: a slapping hand reaches so far, one that holds a card does not
PAUSED = 4.0  # card widths a second
LINE = 1.3  # from the piles: hands that cross it have not met yet, so both can be timed there
LIFTED_FOR = 0.25  # seconds off a pile, or more than one frame, that end a press
TOO_SPARSE_TO_TIME = 0.1  # seconds between frames, in which both hands can arrive
SETTLING = 0.1  # seconds after a hand covers a pile, before it has stopped
PRESS_WATCHED = 0.3  # seconds after that, in which a slapping hand stays put
KEPT = 20.0  # seconds


@dataclass(eq=False)
class Visit:
    player: int
    pile: int
    began: float
    ended: float
    closest: float = 9.0
    reach: float = -9.0  # how far past the middle of the pile the fingertips lay while it pressed
    pressed: tuple[float, float] | None = None  # from when, and until when
    share: float = 1.0  # how much of the covered pile was under this hand when it pressed
    rivalled: float = 0.0  # seconds for which the other player's hand was here too
    tangled: bool = False  # as it came down the arms had already met, so it is not known whose hand is where
    slid: float = 0.0  # card widths that it moved while it pressed, as a hand does that squares a heap
    paused: bool = False
    explained: bool = False
    on_top: list[int] = field(default_factory=lambda: [0, 0])  # looks in which each player's hand was uppermost
    _path: list[tuple[float, float]] = field(default_factory=list)
    _offset: complex = 0j
    _pressed_at: complex = 0j

    @property
    def arrived(self) -> float:
        return next((t for t, distance in self._path if distance <= self.closest + 0.25), self.began)

    @property
    def underneath(self) -> int | None:
        return self.on_top.index(min(self.on_top)) if max(self.on_top) >= 4 + 4 * min(self.on_top) else None

    def stay(self, t: float, offset: complex, cover: float, other_cover: float) -> None:
        self.paused |= abs(offset - self._offset) < PAUSED * (t - self.ended)
        break_in_press = max(LIFTED_FOR, 1.5 * (t - self.ended))
        self.ended, self._offset = t, offset
        if abs(offset) < self.closest:
            self.closest = abs(offset)
            self._path.append((t, self.closest))
        if cover + other_cover >= PRESSED and cover >= 0.2:
            past = offset.imag if self.player else -offset.imag
            if self.pressed is None or t - self.pressed[1] > break_in_press:
                self.pressed, self.share, self.reach = (t, t), cover / (cover + other_cover), past
            if t - self.pressed[0] < SETTLING:
                self._pressed_at, self.slid = offset, 0.0
            elif t - self.pressed[0] < SETTLING + PRESS_WATCHED:
                self.slid = max(self.slid, abs(offset - self._pressed_at))
            self.pressed, self.reach = (self.pressed[0], t), self.reach + 0.2 * (past - self.reach)


def _arms_on(sighting: Sighting, pile: complex) -> tuple[float, float]:
    return sighting.cover(shapes.upright(pile, 0.5, 0.55)).arms


class Visits:
    def __init__(self) -> None:
        self.all: list[Visit] = []
        self.frame_time = 1 / 30
        self._open: dict[tuple[int, int], Visit] = {}
        self._now: float | None = None
        self._short = [9.0, 9.0]  # how far each hand was from LINE
        self._crossings: deque[tuple[int, float]] = deque(maxlen=20)

    def update(self, sighting: Sighting, piles: list[complex]) -> None:
        t = sighting.t
        step = self.frame_time if self._now is None else t - self._now
        self._now, self.frame_time = t, self.frame_time + 0.1 * (min(step, 0.2) - self.frame_time)
        self.all = [visit for visit in self.all if t - visit.ended < KEPT]
        self._open = {key: visit for key, visit in self._open.items() if t - visit.ended < max(0.12, 1.5 * step)}
        for player, tips in enumerate(sighting.hands):
            short = 9.0 if tips is None else (tips - sum(piles) / 2).imag * (-1 if player else 1) - LINE
            if short <= 0 < self._short[player]:  # between two frames, in proportion
                self._crossings.append((player, t - step * short / (short - self._short[player])))
            self._short[player] = short
            if tips is not None and short < 1:
                self._follow(sighting, player, [tips - middle for middle in piles], piles, step)

    def crossed(self, player: int, since: float, until: float) -> float | None:
        """When the player's hand first came over LINE in that time."""
        return next((t for who, t in self._crossings if who == player and since <= t <= until), None)

    def at(self, pile: int, player: int | None) -> list[Visit]:
        """In the order they began. With no player, anyone's."""
        return [visit for visit in self.all if visit.pile == pile and player in (None, visit.player)]

    def last_at(self, pile: int) -> float:
        """When anyone's hand was last at a pile."""
        return max((visit.ended for visit in self.at(pile, None)), default=-math.inf)

    def explain(self, pile: int, player: int | None, t: float, within: float) -> None:
        """The trip nearest to this time moved a card, and so was no slap."""

        def seconds_off(visit: Visit) -> float:
            return max(visit.began - t, t - visit.ended, 0)

        nearest = min(self.at(pile, player), key=seconds_off, default=None)
        if nearest and seconds_off(nearest) < within:
            nearest.explained = True

    def _is_flat(self, player: int, pile: int) -> bool:
        return (player, pile) in self._open and self._open[player, pile].reach > 2 * FLAT

    def _follow(
        self, sighting: Sighting, player: int, offsets: list[complex], piles: list[complex], step: float
    ) -> None:
        pile = int(abs(offsets[1]) < abs(offsets[0]))
        if sighting.touching:
            if self._is_flat(player, 1 - pile) and _arms_on(sighting, piles[1 - pile])[player] >= STILL_PRESSED:
                pile = 1 - pile  # it has not moved: the other hand is passing, and has been taken for its fingers
            elif self._is_flat(1 - player, 1 - pile) and abs(offsets[1 - pile]) < abs(offsets[pile]) + 0.3:
                pile = 1 - pile  # it seems to stop between the piles only because it has run into the hand that slapped
        arms = _arms_on(sighting, piles[pile])
        rival, offset = self._open.get((1 - player, pile)), offsets[pile]
        if rival and abs(offset) < 1.8:
            rival.rivalled += step
            if sighting.touching and arms[1 - player] > 0.3:  # its fingers are lost in the hand that came first
                offset *= 0.45
        if abs(offset) < NEAR or arms[player] > 0.3:
            if (player, pile) not in self._open:
                passed = self._open.get((player, 1 - pile))
                if passed and sighting.t - passed.began < (0.17 if passed.paused else 0.5):
                    passed.explained = True  # it was only on its way here
                self.all.append(Visit(player, pile, sighting.t, sighting.t))
                self._open[player, pile] = self.all[-1]
            visit = self._open[player, pile]
            visit.stay(sighting.t, offset, arms[player], arms[1 - player])
            if visit.pressed == (sighting.t, sighting.t):
                on_both = _arms_on(sighting, piles[1 - pile])[player] >= STILL_PRESSED
                visit.tangled = sighting.touching and (on_both or step > TOO_SPARSE_TO_TIME)
            if sighting.upper is not None:
                self._open[player, pile].on_top[sighting.upper] += 1
