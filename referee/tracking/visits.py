"""Each trip of a hand to a centre pile. A trip lays a card, takes one back, slaps, or does nothing."""

from dataclasses import dataclass, field

from referee.table import shapes
from referee.vision.sighting import Sighting

NEAR = 1.05  # card widths from fingertips to the middle of a pile
PRESSED = 0.55  # the share of a pile under a hand that is on it, not at it
KEPT = 30.0  # seconds


@dataclass(eq=False)
class Visit:
    player: int
    pile: int
    began: float
    ended: float
    closest: float = NEAR
    pressed: tuple[float, float] | None = None  # from when, and until when
    share: float = 1.0  # how much of the covered pile was under this hand when it pressed
    rivalled: float = 0.0  # seconds for which the other player's hand was here too
    explained: bool = False
    _path: list[tuple[float, float]] = field(default_factory=list)

    @property
    def arrived(self) -> float:
        return next((t for t, distance in self._path if distance <= self.closest + 0.25), self.began)

    def stay(self, t: float, distance: float, cover: float, other_cover: float) -> None:
        self.ended = t
        if distance < self.closest:
            self.closest = distance
            self._path.append((t, distance))
        if cover + other_cover >= PRESSED and cover >= 0.2:
            if self.pressed is None or t - self.pressed[1] > 0.25:
                self.pressed, self.share = (t, t), cover / (cover + other_cover)
            self.pressed = (self.pressed[0], t)


class Visits:
    def __init__(self) -> None:
        self.all: list[Visit] = []
        self._now = 0.0
        self._open: dict[tuple[int, int], Visit] = {}

    def update(self, sighting: Sighting, piles: list[complex]) -> None:
        t = sighting.t
        self.all = [visit for visit in self.all if t - visit.ended < KEPT]
        self._open = {key: visit for key, visit in self._open.items() if t - visit.ended < 0.12}
        for player, tips in enumerate(sighting.hands):
            if tips is None:
                continue
            distances = [abs(tips - middle) for middle in piles]
            pile = distances.index(min(distances))
            arms = sighting.cover(shapes.upright(piles[pile], 0.5, 0.55)).arms
            cover, other_cover = arms[player], arms[1 - player]
            rival = self._open.get((1 - player, pile))
            if rival and distances[pile] < 1.8:
                rival.rivalled += t - self._now
            if distances[pile] < NEAR or cover > 0.3:
                if (player, pile) not in self._open:
                    self.all.append(Visit(player, pile, t, t))
                    self._open[player, pile] = self.all[-1]
                self._open[player, pile].stay(t, distances[pile], cover, other_cover)
        self._now = t

    def unexplained(self, since: float, until: float, *, pile: int | None = None, player: int | None = None) -> list[Visit]:
        """In the order they ended."""
        chosen = (v for v in self.all if not v.explained and pile in (None, v.pile) and player in (None, v.player))
        return sorted((v for v in chosen if v.ended >= since and v.began <= until), key=lambda visit: visit.ended)
