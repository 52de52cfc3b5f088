"""Lets a match teach the referee its deck: each card exists once, and most plays are legal."""

from referee.judge.events import Foul, Landing, Learned, Play
from referee.judge.state import State
from referee.rules.cards import DECK
from referee.rules.fitting import fits


def infer_misread(state: State, misfit: Landing) -> Learned | None:
    """Two misfits in a row are less likely than one misread card, if some card that is nowhere else would join them."""
    top, beneath = state.top(misfit.pile), state.top(misfit.pile, under=1)
    if not isinstance(top, Foul | Play) or beneath is None:
        return None
    top_did_not_fit = top.reason == "rank" if isinstance(top, Foul) else top.doubted or top.waived
    if not top_did_not_fit or top.read_as or top.inferred or misfit.inferred:
        return None
    rules = state.rules
    if fits(rules, top.card, beneath.card) or fits(rules, misfit.card, top.card):
        return None
    elsewhere = {misfit.card, *(lying.card for lying in state.centre_cards), *state.turned_up[0], *state.turned_up[1]}
    joining = [
        card
        for card in DECK
        if card.suit == top.card.suit  # pips are seldom misread, and letters and figures often
        and card not in elsewhere
        and fits(rules, card, beneath.card)
        and fits(rules, misfit.card, card)
    ]
    return Learned(target=top.id, read_as=top.card, card=joining[0]) if len(joining) == 1 else None
