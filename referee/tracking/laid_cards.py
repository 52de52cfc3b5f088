"""Each card that comes to lie face up, at any table and in any game."""

import math
from dataclasses import dataclass

from referee.rules.cards import Card
from referee.table.sighting import Sighting
from referee.tracking.landed import SURE_ENOUGH
from referee.tracking.landing_model import LandingModel
from referee.tracking.odds import as_chance
from referee.tracking.tracks import SAME_CARD_WITHIN, SURE_ODDS, Track

PUSHED_WITHIN = 1.5  # card widths from where it lay, within which a card not seen to leave has only been pushed
BEGINNING = 1.0  # seconds of a video
AWAY_FOR = 0.5  # seconds, for a card to be laid again where it lay before


@dataclass
class _Lying:
    track: Track
    middle: complex
    left_at: float = math.inf


class LaidCards:
    def __init__(self, began: float) -> None:
        self._model, self._began = LandingModel(began), began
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
            if track.whole and track not in followed and self._has_landed(track, now):
                laid += [track] if self._is_new(track) and not self._was_there(track) else []
                self._lying[track.card] = _Lying(track, track.middle)
        return laid

    def _has_landed(self, track: Track, now: float) -> bool:
        """A card that was covered at once gets no surer, but is vouched for by the one that lies on it."""
        if not track.is_down(now):
            return False
        on_it = (each for each in self._over(track) if each.left_at == math.inf and each.track.first > track.first)
        return as_chance(track.belief.lying) > SURE_ENOUGH or (track.belief.covered > 0 and any(on_it))

    def _was_there(self, track: Track) -> bool:
        """Before it was first read. That is likely only as the video begins, or where another card has lain."""
        could_be = track.first - self._began < BEGINNING or any(
            each.track.first < track.first for each in self._over(track)
        )
        return track.belief.old > (0 if could_be else SURE_ODDS * 2)

    def _over(self, track: Track) -> list[_Lying]:
        return [each for each in self._lying.values() if abs(each.middle - track.middle) < SAME_CARD_WITHIN]

    def _is_new(self, track: Track) -> bool:
        before = self._lying.get(track.card)
        if before is None or abs(track.middle - before.middle) > PUSHED_WITHIN:
            return True
        return max(track.first, track.rested if track is before.track else 0) > before.left_at + AWAY_FOR


def laid_at(track: Track) -> float:
    """When it landed. If the model took it for a card that lay there already, that is no earlier than it was read."""
    return max(track.landed_at, track.first) if track.belief.old > 0 else track.landed_at
