"""The counts and the winner, from the state alone, so that a correction can work them out again."""

from referee.judge.events import MatchEnd, NextDeal, RoundEnd
from referee.judge.state import State
from referee.rules.cards import DECK
from referee.rules.endings import Claim, Pair, holdings, match_ending
from referee.rules.position import FULL_TABLEAU
from referee.rules.speed import CARDS_TO_LAY


def round_result(state: State) -> RoundEnd:
    claim, slap = state.claim, state.slap
    cleared = claim.cleared if claim else None
    counts = state.counts(cleared)
    smaller = counts.centre.index(min(counts.centre))
    uncertainty = max(state.count_uncertainty, sum(counts.centre) - len(state.centre_cards))
    if claim and claim.claim in (Claim.TAKE, Claim.MATCH):
        cards = holdings(counts, claim.player or 0, 1 - smaller if claim.claim == Claim.TAKE else smaller)
    elif slap and slap.player is not None:
        cards = holdings(counts, slap.player, slap.pile)
    else:  # nobody saw who took which pile
        cards = holdings(counts, cleared or 0, smaller)
        uncertainty += max(counts.centre) - min(counts.centre) + 1
    return round_end(cleared, cards, 0 if 0 in cards else uncertainty)  # an empty hand can be seen


def round_end(cleared: int | None, cards: Pair, uncertainty: int) -> RoundEnd:
    first, second = cards
    if first + second > len(DECK):  # cards were counted twice, most likely in the bigger holding
        first = min(first, len(DECK) // 2) if first <= second else len(DECK) - min(second, len(DECK) // 2)
        second = len(DECK) - first
    near, far = ((max(held - uncertainty, 0), min(held + uncertainty, len(DECK))) for held in (first, second))
    return RoundEnd(player=cleared, cards=(first, second), count_uncertainty=uncertainty, range=(near, far))


def what_follows(state: State) -> NextDeal | MatchEnd:
    """The event after a round's end."""
    if state.claim and state.claim.claim == Claim.MATCH:
        return MatchEnd(player=state.claim.player, sure=state.exact)
    if final := match_ending(state.rules, state.held, state.rounds):
        return MatchEnd(player=final.player, sure=state.exact)
    # Whether someone is short changes the next round, so a guess will not do.
    fewest, uncertainty = min(state.held), state.count_uncertainty
    may_be_short = fewest - uncertainty <= FULL_TABLEAU < fewest + uncertainty
    return NextDeal(shuffle=state.rules.shuffle, confirm=may_be_short)


def speed_result(state: State) -> MatchEnd:
    """A game that ends short of the tally went partly unseen, so whoever was ahead is named, but not for sure."""
    first, second = state.tally
    ahead = None if first == second else int(second > first)
    sure = state.exact and max(first, second) == CARDS_TO_LAY
    return MatchEnd(player=state.claim.player if state.claim else ahead, sure=sure, laid=(first, second))


def next_deal_holdings(state: State) -> Pair:
    if state.rules.game == "speed":
        return CARDS_TO_LAY, CARDS_TO_LAY
    return state.rules.first_deal if state.phase == "over" else state.held
