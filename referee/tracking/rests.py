"""Joins single looks at a card into spells of lying still. A card in flight never makes one."""

from dataclasses import dataclass, field

from referee.tracking.followed import Followed, Reading
from referee.vision.sighting import SeenCard, Sighting

LEAST_SCORE = 0.3
STILL = 0.13  # card widths that an outline may wander between looks
GAP = 0.22  # seconds unseen that end a spell


@dataclass(eq=False)
class Rest:
    first: float
    latest: SeenCard
    last: float = 0.0
    looks: int = 0
    hidden: float = 1.0  # at the clearest look
    surest: float = 0.0  # the best look's score, times its chance of any one card
    open: bool = False  # at the latest look
    let_go: list[bool] = field(default_factory=lambda: [False, False])  # seen without that player's hand on it
    reading: Reading = field(default_factory=Reading)
    card: Followed | None = None

    @property
    def middle(self) -> complex:
        return self.latest.middle

    @property
    def face_up(self) -> bool:
        return self.latest.chances is not None

    @property
    def solid(self) -> bool:
        """Seen well enough to act on."""
        return self.looks >= 2 and self.reading.weight >= 0.8 and (not self.face_up or self.reading.chances.max() > 0.4)

    def continues(self, seen: SeenCard) -> bool:
        if abs(seen.middle - self.middle) > STILL or self.face_up != (seen.chances is not None):
            return False
        turn = seen.pose[1] / self.latest.pose[1]
        aligned = bool(abs(turn.imag) < 0.2 * abs(turn))
        if not aligned or seen.chances is None:
            return aligned
        # A sure look that goes against the doubtful ones before it is of another card.
        return bool(seen.chances @ self.reading.chances > (0.35 if seen.chances.max() > 0.9 else 0.08))

    def add(self, sighting: Sighting, seen: SeenCard) -> None:
        hidden, arms, unknown = sighting.cover(seen.corners)
        self.last, self.latest, self.looks = sighting.t, seen, self.looks + 1
        self.hidden, self.open = min(self.hidden, hidden), hidden < 0.03
        legible = seen.chances is not None and seen.chances.max() > 0.8  # a corner can be enough
        self.surest = max(self.surest, seen.score * (1 if seen.chances is None else seen.chances.max()))
        self.reading.add(seen.chances, seen.score * max((1 - hidden) ** 2, 0.4 * legible))
        for player in (0, 1):
            self.let_go[player] |= hidden < 0.5 and arms[player] + unknown < 0.07


class Rests:
    def __init__(self) -> None:
        self._open: list[Rest] = []

    def update(self, sighting: Sighting) -> list[Rest]:
        """The spells that this sighting begins or continues."""
        self._open = [rest for rest in self._open if sighting.t - rest.last < GAP]
        current = []
        for seen in sighting.cards:
            if seen.score < LEAST_SCORE:
                continue
            rest = next((r for r in self._open if r.last < sighting.t and r.continues(seen)), None)
            if rest is None:
                rest = Rest(sighting.t, seen)
                self._open.append(rest)
            rest.add(sighting, seen)
            current.append(rest)
        return current
