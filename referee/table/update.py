"""What the tracker tells the judge after each frame. Times are seconds on the frames' clock."""

from dataclasses import dataclass

from referee.rules.landings import FACE_DOWN, UNREAD
from referee.rules.position import Pile
from referee.table.moves import Move


@dataclass(frozen=True)
class Press:
    """A hand that stopped on a centre pile. It may have slapped, moved a card, or only rested."""

    player: int
    pile: int
    down: float  # when it stopped
    up: float  # when it was last there
    lunge: float  # card widths that it came in its last quarter of a second
    held: bool  # it stayed down for longer than a hand does that plays a card
    flat: bool  # it reached across the pile, as a hand that holds a card does not
    squaring: bool  # it slid about, as a hand does that tidies a heap
    share: float  # how much of the covered pile was under this hand as it came down
    contested: bool  # the other player's hand was at this pile too


@dataclass(frozen=True)
class Reach:
    """A hand came over a centre pile."""

    t: float
    player: int
    pile: int
    signs: tuple[float, ...]  # of how both hands moved, for the slap model
    underneath: int | None  # whose hand was then seen to lie under the other's
    other_pile_hidden_at: float | None  # when that went out of sight, if no hand was seen to cover it


@dataclass(frozen=True)
class Taken:
    """A whole centre pile has gone."""

    t: float
    lies_with: int | None  # the player on whose side its cards have since been read
    last_hand: int | None  # that covered it


@dataclass(frozen=True)
class Update:
    t: float
    moves: tuple[Move, ...]  # those that have just become sure
    tableaus: tuple[tuple[Pile, ...], tuple[Pile, ...]]  # by the best explanation, from left to right
    cleared: tuple[bool, bool]  # whose tableau is empty, with no card of theirs unaccounted for
    seem_cleared: tuple[bool, bool]  # likewise, except for places that have been hidden since their cards left
    bare_at: tuple[float, float]  # when each tableau last showed no card, whatever its player held
    changing: frozenset[int | None]  # the centre piles on which a move is being weighed
    playable: bool  # a tableau's top card fits in the centre
    thinking: bool  # a tableau move would uncover a card
    busy: bool  # a card is in the air, or a move is still being weighed
    moved_at: float  # when a card last moved
    play_seen_at: float  # when a still table last showed a play, if none has been made since
    piles_at: tuple[complex, complex]  # where on the table the centre piles lie
    taken: tuple[Taken | None, Taken | None]
    piles_read_at: tuple[float, float]  # when a card was last read on each centre pile
    card_held_at: tuple[float, float]  # when each player last had a card in the air
    presses: tuple[Press, ...]  # of the last few seconds
    reaches: tuple[Reach, ...]  # likewise
    is_last: bool  # the frames have run out, so nothing more can be waited for
    joker: bool  # one is in plain view
    duplicate: bool  # one card is in plain view twice
    both_hands: tuple[bool, bool]  # who has two hands over the table

    @property
    def stuck(self) -> bool:
        """Every top card is face up, and none fits in the centre."""
        piles = [pile for tableau in self.tableaus for pile in tableau]
        return bool(piles) and not self.playable and FACE_DOWN not in piles and UNREAD not in piles
