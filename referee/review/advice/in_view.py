"""What a player could see at one moment, and how many cards they could have laid from it."""

from functools import lru_cache
from typing import NamedTuple

from referee.judge.events import Found, Landing
from referee.judge.state import State
from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.landings import FACE_DOWN, UNREAD, UNSEEN_SUIT
from referee.rules.position import FULL_TABLEAU, Cards

Run = tuple[tuple[Card, int], ...]  # each card, and the centre pile that it goes on


class InView(NamedTuple):
    row: tuple[Cards, ...]  # the face-up cards of each of the player's piles, from the bottom up
    tops: tuple[Card | None, ...]  # of the centre piles; None for one that was not read

    def plays(self, rules: Rules) -> list[tuple[Card, int]]:
        own = [pile[-1] for pile in self.row if pile]
        return [(card, pile) for card in own for pile, top in enumerate(self.tops) if top and fits(rules, card, top)]

    def after(self, card: Card, pile: int) -> "InView":
        row = tuple(cards[:-1] if cards[-1:] == (card,) else cards for cards in self.row)
        return InView(row, tuple(card if number == pile else top for number, top in enumerate(self.tops)))


def in_view(state: State, player: int) -> InView:
    """A row is logged a moment after it changes, so cards that have since gone to the centre are left out."""
    gone = {lying.card for lying in state.centre_cards}
    piles = (tuple(card for card in pile.up if card not in gone) for pile in state.tableaus[player])
    row = tuple(() if any(card.suit == UNSEEN_SUIT for card in cards) else cards for cards in piles)
    tops = (state.top(pile) for pile in (0, 1))
    return InView(row, tuple(top.card if top and _was_read(top) else None for top in tops))


def is_free_play(state: State) -> bool:
    """Whether the players could play as they liked, and the referee was sure of what it saw."""
    interrupted = state.outstanding or state.break_reason or state.checking or state.reads_poorly
    return state.phase == "playing" and not interrupted


def could_fill_a_gap(state: State, player: int) -> bool:
    """Whether a place is empty while, by the count of their cards, some are surely still covered."""
    tableau = state.tableaus[player]
    if all(tableau) or FACE_DOWN in tableau or UNREAD in tableau:
        return False
    dealt = min(state.held[player] - state.dealt.uncertainty, FULL_TABLEAU)
    left = dealt - state.played_from_tableau(player) - state.unseen_cards
    return left > sum(map(len, tableau))


@lru_cache(4096)
def longest_run(rules: Rules, view: InView) -> Run:
    runs = (((card, pile), *longest_run(rules, view.after(card, pile))) for card, pile in view.plays(rules))
    return max(runs, key=len, default=())


def _was_read(top: Landing | Found) -> bool:
    is_in_doubt = isinstance(top, Landing) and (top.inferred or top.doubted)
    return top.card.suit != UNSEEN_SUIT and not is_in_doubt
