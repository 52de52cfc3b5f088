"""What happened to a card, and what the rules make of it. Whether to accuse anyone is for the judge."""

from dataclasses import dataclass
from typing import Literal

from referee.rules.cards import Card
from referee.rules.landings import Verdict

CentreFault = Literal["rank", "opponents_card", "lone_spit"]
TableauFault = Literal["tableau", "sixth_pile"]


@dataclass(frozen=True)
class Landed:
    """A card was let go on a centre pile."""

    t: float
    player: int | None
    card: Card
    pile: int
    spot: complex  # where on the table
    verdict: Verdict
    on: Card | None
    inferred: bool = False  # it was never read there
    under: int = 0  # how many cards, already reported, lie on it
    owner: int | None = None  # whose tableau it came from, when that is not the player's
    alone: bool = False  # a spit with no partner, though the other player had a stock
    confidence: float = 0  # that all of this is so
    sure: bool = False  # enough to call a foul
    frames: tuple[float, ...] = ()  # that show the pile before and after

    @property
    def reason(self) -> CentreFault | None:
        """Why it is a foul, if it is one."""
        faults: dict[CentreFault, bool] = {
            "lone_spit": self.alone,
            "opponents_card": self.owner is not None,
            "rank": self.verdict == Verdict.FOUL,
        }
        return next((reason for reason, made in faults.items() if made), None)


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
    under: int = 0  # how many cards were reported on top of it before it was missed


@dataclass(frozen=True)
class Shifted:
    """A card, and any that lay on it, went from one of a player's piles to another."""

    t: float
    player: int
    card: Card
    spot: complex  # where on the table it went
    onto: Card | None
    reason: TableauFault | None = None  # why it is a foul, if it is one
    confidence: float = 0
    sure: bool = False
    frames: tuple[float, ...] = ()


@dataclass(frozen=True)
class Lost:
    """A card left a tableau and was not seen again."""

    t: float
    player: int
    card: Card
    pile: int | None = None  # at which it was last read, if any


@dataclass(frozen=True)
class Reweighed:
    """How sure the tracker is of a foul that it has reported, now that the evidence is in."""

    t: float  # of the foul
    card: Card
    confidence: float


Move = Landed | Found | TakenBack | Shifted | Lost | Reweighed


def pile_of(move: Move) -> int | None:
    return move.pile if isinstance(move, Landed | Found | TakenBack) else None
