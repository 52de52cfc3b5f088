"""Lays a card on a centre pile in an explanation, and asks the rules what that was."""

from referee.rules.landings import Laid, Verdict, verdict
from referee.tracking.context import Context
from referee.tracking.hypothesis import Hypothesis, Lifted, PileEntry
from referee.tracking.moves import Landed
from referee.tracking.spots import Spot

TIMING = 0.2  # seconds by which a landing's time may be out
HIDDEN_BY_ITS_HAND = 0.5  # seconds for which a card may have lain before it was read, if its pile was unread
RECENT = 6  # cards of a pile, below which none bears on a call


def laying(
    context: Context,
    hypothesis: Hypothesis,
    lifted: Lifted,
    pile: Spot,
    t: float,
    hidden_for: float,
    inferred: bool = False,
    several: bool = False,
) -> Hypothesis:
    """With a card from a hand let go on a pile, at the cost of what the rules make of it.

    It was first read at `t`, and may have lain there `hidden_for` seconds by then.
    """
    costs, beneath = context.costs, hypothesis.landings[pile.number]
    player = 1 - lifted.owner if lifted.by_opponent else lifted.owner
    laid = Laid(lifted.card, player, t)
    timed = [_as_late_as_may_be(pile, landing, t) for landing in beneath[-RECENT:]]
    call = verdict(context.rules, timed, laid, hypothesis.taken_back[pile.number], TIMING + hidden_for)
    on = beneath[-1].laid.card if beneath else None
    owner = lifted.owner if lifted.by_opponent else None
    move = Landed(t, player, lifted.card, pile.number, call, on, inferred, owner=owner, several=several)
    cost = {Verdict.PLAY: costs.move, Verdict.LATE: costs.late}.get(call, costs.foul)
    cost += costs.several_cards * move.several + costs.opponents_card * (move.owner is not None)
    fair = call == Verdict.PLAY and not move.reason
    landing = PileEntry(laid._replace(fair=fair), lifted, move.inferred)
    return hypothesis.with_pile(pile.number, (*beneath, landing)).making(move, cost)


def _as_late_as_may_be(pile: Spot, landing: PileEntry, now: float) -> Laid:
    """A card may have been held over the pile for a while before it was put down."""
    track = pile.tracks.get(landing.laid.card)
    if landing.inferred or not track:
        return landing.laid._replace(t=now)
    return landing.laid._replace(t=max(landing.laid.t, track.put_down if track.was_left else track.held_until))
