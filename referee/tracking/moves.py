"""What physically happened. Whether it was allowed is for the judge."""

from dataclasses import dataclass

from referee.rules.cards import Card


@dataclass(frozen=True)
class Landed:
    """A card was let go on a centre pile."""

    t: float
    player: int | None
    card: Card
    pile: int
    from_stock: bool = False
    confidence: float = 0  # that this is the card, and that it lies directly on the one logged before it
    frames: tuple[float, ...] = ()  # that show the pile before and after; none when the card was only inferred
    under: int = 0  # how many cards, already reported, lie on top of it
    owner: int | None = None  # whose tableau it came from, when that is plainly not the player's
    guessed: bool = False  # only the card's rank is known
    hidden_for: float = 0  # how much sooner it may have landed: its hand was at the pile for so long before
    carried: int = 1  # how many cards the hand plainly brought at once


@dataclass(frozen=True)
class Found:
    """A card lies on a centre pile, and the referee did not see it come."""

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
    confidence: float = 0
    frames: tuple[float, ...] = ()
    sixth: bool = False  # it has made a pile too many, which has stayed


@dataclass(frozen=True)
class Lost:
    """A card left a tableau and was not seen again."""

    t: float
    player: int
    card: Card


Move = Landed | Found | TakenBack | Shifted | Lost
