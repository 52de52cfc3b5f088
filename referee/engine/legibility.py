"""Whether the deck on the table can be read. A strange print shows as cards that lie in plain view and stay unsure."""

import math
from collections import deque

from referee.table.sighting import Sighting

COUNT_EVERY = 0.5  # seconds
FACE_SCORE = 0.4  # the least, of a detection that is counted
IN_PLAIN_VIEW = 0.05  # the most of a card that may be hidden
SURE_RANK = 0.8  # the chance of its likeliest rank
LOOKS = 60  # the latest, which are three seconds of a dealt table
MOST_UNSURE = 0.45  # the share of those, beyond which the deck cannot be read


class Legibility:
    def __init__(self) -> None:
        self._counted_at = -math.inf
        self._unsure: deque[bool] = deque(maxlen=LOOKS)

    @property
    def is_poor(self) -> bool:
        return len(self._unsure) == LOOKS and sum(self._unsure) > MOST_UNSURE * LOOKS

    def see(self, sighting: Sighting) -> None:
        if sighting.t - self._counted_at < COUNT_EVERY:
            return
        self._counted_at = sighting.t
        for card in sighting.cards:
            if card.chances is not None and card.score > FACE_SCORE and sighting.hidden(card.corners) < IN_PLAIN_VIEW:
                by_rank = card.chances.reshape(4, -1).sum(0)
                self._unsure.append(bool(by_rank.max() < SURE_RANK))
