"""How likely it is that a card which was read under one name is really another."""

from collections import defaultdict, deque

import numpy as np

from referee.arrays import Array
from referee.rules.cards import DECK, Card
from referee.rules.landings import UNKNOWN, UNSEEN_SUIT
from referee.tracking.costs import Costs
from referee.tracking.tracks import Track

TRACKS_KEPT = 6  # of each name
CLEAR_LOOKS = 3.0  # after so many, more looks at one track add nothing
FURTHER_TRACKS = 0.3  # little, because the same print misleads in the same way each time


class Readings:
    def __init__(self, costs: Costs) -> None:
        self._tracks: dict[Card, deque[Track]] = defaultdict(lambda: deque(maxlen=TRACKS_KEPT))
        self._least = np.exp(-np.array([[_confusion(costs, read, card) for card in DECK] for read in DECK]))
        self._corrected: dict[Card, Card] = {}
        self._pooled: dict[tuple[Card, float], Array] = {}  # the chances worked out in this frame

    def update(self, tracks: list[Track]) -> None:
        """Takes in the tracks of a frame."""
        self._pooled.clear()
        for track in tracks:
            if track.card and track not in self._tracks[track.card]:
                self._tracks[track.card].append(track)

    def correct(self, misread: Card, card: Card) -> None:
        """The players have said that what is read as one card may be another."""
        self._corrected[misread] = card

    def misread_cost(self, track: Track, card: Card) -> float:
        """Of this track being `card`, against its being the card that it is read as."""
        assert track.card
        if card == UNKNOWN:
            return np.inf
        if card.suit == UNSEEN_SUIT:
            return 0.0 if card.rank == track.card.rank else np.inf
        if self._corrected.get(track.card) == card:
            return 0.0
        read, other = track.card.number, card.number
        return -float(np.log(min(track.chances[other] / track.chances[read] + self._least[read, other], 1)))

    def chances(self, name: Card, further: float = FURTHER_TRACKS) -> Array:
        """Of each card in DECK, for what has gone by this name. `further` is how much its other tracks add to one."""
        if (name, further) not in self._pooled:
            self._pooled[name, further] = self._pool(name, further)
        return self._pooled[name, further]

    def _pool(self, name: Card, further: float) -> Array:
        tracks = self._tracks[name]
        if not tracks:
            alike = np.array([card.rank == name.rank and name.suit in (card.suit, UNSEEN_SUIT) for card in DECK])
            return np.asarray(alike / max(alike.sum(), 1))
        weights = np.array([min(track.looks, CLEAR_LOOKS) for track in tracks])
        logs = np.log([track.chances for track in tracks])
        pooled = np.exp((1 + further * (len(tracks) > 1)) * np.average(logs, axis=0, weights=weights))
        pooled = pooled / pooled.sum() + self._least[name.number]
        return np.asarray(pooled / pooled.sum())


def _confusion(costs: Costs, read: Card, card: Card) -> float:
    if read.rank != card.rank:
        return costs.other_rank
    return costs.same_rank_and_colour if read.red == card.red else costs.same_rank
