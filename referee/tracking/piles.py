"""A spit pile, and a card that has been seen on one but not yet reported."""

from dataclasses import dataclass, field

from referee.tracking.followed import Followed
from referee.tracking.rests import Rest
from referee.tracking.tableau import Place


@dataclass(eq=False)
class SpitPile:
    number: int
    middle: complex
    cards: list[Followed] = field(default_factory=list)
    seen: float = -1.0  # when its top card was last known to be on top
    surprised: float = -9.0  # when it last got a card that had never been seen
    glimpses: dict[int, float] = field(default_factory=dict)  # when each card was last made out on it

    def lay(self, card: Followed, t: float) -> None:
        self.cards.append(card)
        card.landed, self.seen = t, max(self.seen, t, card.seen)


@dataclass(eq=False)
class Arrival:
    card: Followed
    pile: SpitPile
    rest: Rest
    noticed: float
    new: bool  # never seen before
    source: Place | None
    lay_on: list[Followed]  # what was beneath it there
    left: float  # when it was last seen there
    gone_too: list[Followed] = field(default_factory=list)
