"""Each card that comes to lie face up, at any table and in any game."""

import math
from dataclasses import dataclass

from referee.rules.cards import Card
from referee.tracking.landing_model import LandingModel
from referee.tracking.tracks import Track
from referee.vision.sighting import Sighting

PUSHED_WITHIN = (
    1.5  # card widths from where it lay, within which a card that was not seen to leave has only been pushed
)
AWAY_FOR = 0.5  # seconds, for a card to be laid again where it lay before


@dataclass
class _Lying:
    track: Track
    middle: complex
    left_at: float = math.inf


class LaidCards:
    def __init__(self, began: float) -> None:
        self._model = LandingModel(began)
        self._lying: dict[Card, _Lying] = {}

    def see(self, sighting: Sighting) -> list[Track]:
        """The tracks of the cards that have just been laid."""
        now, tracks, laid = sighting.t, self._model.see(sighting), []
        for lying in self._lying.values():
            if lying.track.has_left:
                lying.left_at = min(lying.left_at, now)
            elif lying.track.is_down(now) and lying.left_at == math.inf:
                lying.middle = lying.track.middle
        followed = {lying.track for lying in self._lying.values() if lying.left_at == math.inf}
        for track in tracks:
            if track.is_down(now) and track.whole and track not in followed:
                laid += [track] if track.belief.old < 0 and self._is_new(track) else []
                self._lying[track.card] = _Lying(track, track.middle)
        return laid

    def _is_new(self, track: Track) -> bool:
        before = self._lying.get(track.card)
        if before is None or abs(track.middle - before.middle) > PUSHED_WITHIN:
            return True
        return max(track.first, track.rested if track is before.track else 0) > before.left_at + AWAY_FOR
