"""The two centre piles at each slap. Their sizes decide the round."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.judge.events import Event, Slap
from referee.judge.state_changes import with_states
from referee.rules.endings import Pair, holdings


class Stakes(NamedTuple):
    slap: Slap
    round: int
    sizes: Pair  # of the centre piles
    uncertainty: int  # cards by which either may be out
    held: tuple[Pair, Pair]  # by both players afterwards, had the slap's winner taken pile 0, or pile 1

    @property
    def extra_cards(self) -> int:
        """That the slapped pile had, compared with the other."""
        return self.sizes[self.slap.pile] - self.sizes[1 - self.slap.pile]

    @property
    def differ_surely(self) -> bool:
        return abs(self.extra_cards) > self.uncertainty

    def sentence(self, players: tuple[str, str]) -> str:
        about, player, pile = "about " * bool(self.uncertainty), self.slap.player, self.slap.pile
        if player is None:
            return f"The piles had {about}{self.sizes[0]} and {self.sizes[1]} cards."
        taken = f"{players[player]} took a pile of {about}{self.sizes[pile]}, and left one of {self.sizes[1 - pile]}."
        had, would_have = (self.held[choice][player] for choice in (pile, 1 - pile))
        instead = f" The other would have meant holding {about}{would_have} cards, and not {had}."
        return taken + instead * bool(self.extra_cards)


def stakes_of(log: Sequence[Event]) -> list[Stakes]:
    found = []
    for before, event, _ in with_states(log):
        if isinstance(event, Slap):
            counts, player = before.counts(before.claim.cleared if before.claim else None), event.player or 0
            uncertainty = max(before.unseen_cards, sum(counts.centre) - len(before.centre_cards))
            held = (holdings(counts, player, 0), holdings(counts, player, 1))
            found.append(Stakes(event, before.rounds + 1, counts.centre, uncertainty, held))
    return found
