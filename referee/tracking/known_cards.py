"""A card that the tracker has on the table, and one that it has in a hand."""

import math
from dataclasses import dataclass

from referee.rules.cards import Card
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track


@dataclass(eq=False)
class TableCard:
    card: Card
    track: Track | None  # None for one that has not been read where it lies

    @property
    def lying(self) -> float:
        """The log odds that it still does."""
        return self.track.belief.lying if self.track else 0.0

    @property
    def last_read(self) -> float:
        return self.track.last if self.track else -math.inf

    def read_again(self) -> None:
        """The first looks at a card are the blurred ones."""
        self.card = self.track.card if self.track else self.card

    @property
    def names(self) -> tuple[Card, ...]:
        """The players may have given it another name than the networks do."""
        return (self.card, self.track.card) if self.track else (self.card,)

    def is_read_as(self, name: Card) -> bool:
        return name in self.names


@dataclass(eq=False)
class Lifted(TableCard):
    """A card in a player's hand. Its `track` is where it last lay."""

    owner: int = 0
    place: Spot | None = None  # the tableau place that it came from
    on: tuple[Card, ...] = ()  # what it lay on there
    since: float = 0.0
    returning: bool = False  # it has been taken back from the centre
    taken_by: tuple[bool, bool] = (False, False)  # whose arms came to its place as it left
    lost: bool = False  # it has been missing for so long that nobody waits for it
