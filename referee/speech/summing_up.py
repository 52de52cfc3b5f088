"""What is said between rounds. It is short, since the players are gathering their cards, and a new deal ends it."""

from itertools import groupby

from referee.judge import events
from referee.judge.state import State
from referee.rules.endings import Pair
from referee.rules.position import FULL_TABLEAU
from referee.speech.lines import Line, Words, to
from referee.speech.phrases import Say

# In cards.
NEARLY_SURE = 3  # by which the counts may be out, for a score that is not clear to be called close
LONG_RUN = 6  # laid by one player with none of the other's between them
FAR_BEHIND = 12  # from which taking the lead is a comeback


def between_rounds(*words: str | int, urgent: bool = False) -> Line:
    return Line(words, urgent, holds=lambda state: not state.in_round)


def score(state: State) -> Words:
    """As sure as the counts are. There is none once the match is won."""
    fewer, more = sorted(state.held)
    if state.phase == "over":
        return ()
    if more - fewer <= 2 * state.count_uncertainty:
        return (Say.LEVEL if state.exact else Say.CLOSE if state.count_uncertainty <= NEARLY_SURE else Say.LOST_COUNT,)
    about = () if state.exact else (Say.ABOUT,)
    cards_to = Say.CARD_TO if fewer == 1 else Say.CARDS_TO
    return (state.held.index(fewer), Say.LEADS, *about, str(fewer), cards_to, str(more), ".")


def cheer(state: State, dealt: Pair | None) -> Words:
    """For a comeback, or else for a long run. `dealt` are the holdings that the round began with."""
    leader = state.held.index(min(state.held))
    leads_surely = state.held[1 - leader] - state.held[leader] > 2 * state.count_uncertainty
    if dealt and leads_surely and dealt[leader] - dealt[1 - leader] >= FAR_BEHIND:
        return (Say.COMEBACK,)
    laid = sorted(state.centre_cards, key=lambda card: card.t)
    by_player = groupby(card.player if isinstance(card, events.Play) else None for card in laid)
    runs = [(len(list(cards)), player) for player, cards in by_player if player is not None]
    longest, player = max(runs, default=(0, 0))
    return to(player, Say.GREAT_RUN) if longest >= LONG_RUN else ()


def how_to_deal(deal: events.NextDeal, state: State, short_deal_explained: bool) -> Words:
    """Only what they cannot be expected to know by now."""
    how = (Say.SHUFFLE if deal.shuffle else Say.NO_SHUFFLE,) if state.rounds == 1 else ()
    if deal.confirm:
        return how if short_deal_explained else (*how, Say.IF_SHORT)
    fewest = min(state.held)
    return (*how, *to(state.held.index(fewest), Say.DEAL_ALL)) if fewest <= FULL_TABLEAU else how
