"""What physically happened. Whether it was allowed is for the judge."""

from dataclasses import dataclass

from referee.rules.cards import Card


@dataclass(frozen=True)
class Landed:
    """A card was let go on a centre pile."""

    t: float
    player: int | None
    card: Card | None
    pile: int
    from_stock: bool
    confidence: float  # that this is the card, and that it lies directly on the one logged before it
    seen: bool = True  # false when it was only inferred
    under: int = 0  # how many cards, already reported, lie on top of it


@dataclass(frozen=True)
class Found:
    """A card already lay on a centre pile when the referee began to watch."""

    t: float
    card: Card
    pile: int


@dataclass(frozen=True)
class TakenBack:
    t: float
    player: int | None
    card: Card
    pile: int
    under: int


@dataclass(frozen=True)
class Shifted:
    """A card, and any that lay on it, went from one of a player's piles to another."""

    t: float
    player: int
    card: Card
    onto: Card | None
    confidence: float


@dataclass(frozen=True)
class Lost:
    """A card left a tableau and was not seen again."""

    t: float
    player: int
    card: Card


Move = Landed | Found | TakenBack | Shifted | Lost
