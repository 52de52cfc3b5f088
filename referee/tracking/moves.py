"""What happened to a card, and what the rules make of it. Whether to accuse anyone is for the judge."""

from dataclasses import dataclass
from typing import Literal

from referee.rules.cards import Card
from referee.rules.landings import Verdict

CentreFault = Literal["rank", "opponents_card", "several_cards", "lone_spit"]
TableauFault = Literal["tableau", "sixth_pile"]


@dataclass(frozen=True)
class Landed:
    """A card was let go on a centre pile."""

    t: float
    player: int | None
    card: Card  # its suit is "?" when only its rank is known
    pile: int
    verdict: Verdict
    on: Card | None
    inferred: bool = False  # it was never read there
    understood: bool = True  # False when it is simply there, and no move explains it
    owner: int | None = None  # whose tableau it came from, when that is not the player's
    several: bool = False  # it was laid together with the card beneath
    alone: bool = False  # a spit with no partner, though the other player had a stock
    confidence: float = 0  # that all of this is so
    frames: tuple[float, ...] = ()  # that show the pile before and after

    @property
    def reason(self) -> CentreFault | None:
        """Why it is a foul, if it is one."""
        faults: dict[CentreFault, bool] = {
            "lone_spit": self.alone,
            "opponents_card": self.owner is not None,
            "several_cards": self.several,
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


@dataclass(frozen=True)
class Shifted:
    """A card, and any that lay on it, went from one of a player's piles to another."""

    t: float
    player: int
    card: Card
    place: int
    onto: Card | None
    reason: TableauFault | None = None  # why it is a foul, if it is one
    confidence: float = 0
    frames: tuple[float, ...] = ()


@dataclass(frozen=True)
class Lost:
    """A card left a tableau and was not seen again."""

    t: float
    player: int
    card: Card


Move = Landed | Found | TakenBack | Shifted | Lost


def gist(move: Move) -> tuple[object, ...]:
    """What two explanations must share to agree on a move. Its time is left out."""
    match move:
        case Landed():
            return "landed", move.card, move.pile, move.player, move.verdict, move.reason, move.understood
        case Shifted():
            return "shifted", move.card, move.place, move.player, move.onto
        case Found() | TakenBack():
            return type(move).__name__, move.card, move.pile
        case Lost():
            return "lost", move.card


def pile_of(move: Move) -> int | None:
    return move.pile if isinstance(move, Landed | Found | TakenBack) else None
