"""What the tracker tells the judge after each frame."""

from dataclasses import dataclass

from referee.rules.landings import UNKNOWN
from referee.rules.position import Pile
from referee.tracking.moves import Move

FACE_DOWN = Pile(down=(UNKNOWN,))  # a place that shows a back, with any number of cards beneath
UNREAD = Pile(up=(UNKNOWN,))  # one that has not been seen since its card left


@dataclass(frozen=True)
class Update:
    moves: tuple[Move, ...]  # those that have just become sure
    tableaus: tuple[tuple[Pile, ...], tuple[Pile, ...]]  # by the best explanation, from left to right
    cleared: tuple[bool, bool]  # whose tableau is empty, with no card of theirs unaccounted for
    changing: frozenset[int | None]  # the centre piles on which a move is being weighed
    playable: bool  # a tableau's top card fits in the centre
    thinking: bool  # a tableau move would uncover a card
    busy: bool  # a card is in the air, or a move is still being weighed
    moved_at: float  # when a card last moved
    piles_read_at: tuple[float, float]  # when a card was last read on each centre pile

    @property
    def stuck(self) -> bool:
        """Every top card is face up, and none fits in the centre."""
        piles = [pile for tableau in self.tableaus for pile in tableau]
        return bool(piles) and not self.playable and FACE_DOWN not in piles and UNREAD not in piles
