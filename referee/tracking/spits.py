"""Tells a spit by what it looks like: a card turned from face down, after a lull, usually with a partner.

Whether it fits plays no part.
"""

import math

from referee.rules.landings import UNKNOWN
from referee.tracking.centre_pile import Arrival, CentrePile
from referee.tracking.odds import Claim, Signs, SpitQuestion, sign_of_odds, sign_of_seconds
from referee.tracking.table import Table

# Seconds between the two cards of a spit.
TOGETHER = 0.8
ALONE_AFTER = 2.2
SLOW_PARTNER = 5.0
LONG_LULL = 2.5  # seconds
RULED_OUT = 0.1  # the chance of a spit
OWN_SIDE = 1.2  # card widths from the middle of the table


def partner_of(table: Table, pile: CentrePile, card: Arrival, within: float) -> Arrival | None:
    """The other card of the spit, if this is one. Both may have gone on one pile."""
    others = table.piles[1 - pile.number].cards[-3:] + [other for other in pile.cards[-3:] if other.spat]
    played = [other for other in others if other.spat is False and other.source]
    may_be_spits = (other for other in others if other not in played and _lay_on_a_tableau_for(other) < LONG_LULL)
    spits = [other for each in table.piles for other in each.cards[-3:] if other.spat and other is not card]
    single = (other for other in may_be_spits if not any(_came_together(other, spit) for spit in spits))
    near = [other for other in single if abs(other.t - card.t) < within and other is not card]
    return min(near, key=lambda other: abs(other.t - card.t), default=None)


def _lay_on_a_tableau_for(card: Arrival) -> float:
    """Seconds. A stock card that is shown early can seem to lie on the tableau for a moment."""
    source = card.source
    if source is None or source.place is None:
        return math.inf if card.found else 0.0
    return source.track.lain_for if source.track and not source.returning else math.inf


def _came_together(card: Arrival, other: Arrival) -> bool:
    return card is not other and abs(card.t - other.t) < TOGETHER


def is_timed_as_a_spit(table: Table, pile: CentrePile, card: Arrival) -> bool:
    """Whether it came after a lull, and another card came to the other pile with it."""
    others = table.piles[1 - pile.number].spot.tracks
    paired = any(track.belief.lying > 0 and abs(track.landed_at - card.t) < TOGETHER for track in others)
    return paired and _lull(table, card, partner_of(table, pile, card, TOGETHER)) > LONG_LULL / 2


def chance_of_a_spit(table: Table, pile: CentrePile, card: Arrival) -> float:
    if _lay_on_a_tableau_for(card) > LONG_LULL:
        return 0.0
    if not pile.reported and card.source is None:
        return 1.0
    claim = Claim(_question(table), card.card, pile.number, None, card.t)
    return table.odds.of(claim, {"it was a spit": _signs(table, pile, card)}).chance


def may_be_a_spit_from_out_of_view(table: Table, pile: CentrePile, card: Arrival) -> bool:
    """Nobody sees such a card turned over, so only its timing can rule a spit out."""
    if _question(table) != "spit_in_centre_alone":
        return False
    return card.spit_chance > RULED_OUT or is_timed_as_a_spit(table, pile, card)


def _question(table: Table) -> SpitQuestion:
    """In Speed the stocks lie beside the centre, so they are in view."""
    if table.rules.game == "speed":
        return "spit_in_speed"
    return "spit_in_centre_alone" if table.centre_alone else "spit"


def _signs(table: Table, pile: CentrePile, card: Arrival) -> Signs:
    assert card.track
    track, partner = card.track, partner_of(table, pile, card, SLOW_PARTNER)
    apart = abs(partner.t - card.t) if partner else math.inf
    paired = partner if apart < TOGETHER else None
    lull = _lull(table, card, paired)
    earlier = track.earlier
    shown_aside = earlier is not None and abs(earlier.middle.imag) > OWN_SIDE
    other_pile = table.piles[1 - pile.number].spot
    player = int(track.belief.player_1 > 0)
    waited = sign_of_seconds(table.now - card.t)
    long_lull = min(lull, LONG_LULL) / LONG_LULL
    return {
        "turned": sign_of_odds(track.belief.turned),
        "shown_aside": -shown_aside,
        "lay_aside": -max(sign_of_odds(earlier.surest), 0) if earlier and shown_aside else 0,
        "lay_on_a_tableau": -sign_of_seconds(_lay_on_a_tableau_for(card)),
        "lull": sign_of_seconds(lull),
        "long_lull": long_lull,
        "paired_after_a_lull": long_lull if paired else 0,
        "paired_closely": 1 - apart / TOGETHER if paired else 0,
        "from_both_sides": _from_both_sides(card, paired) if paired else 0,
        "partner_turned": sign_of_odds(paired.track.belief.turned) if paired and paired.track else 0,
        "answers_a_spit": bool(partner and partner.spat and _was_alone(table, partner, card)),
        "waited_alone": 0 if paired else -waited,
        "other_pile_hidden": 0 if paired else sign_of_seconds(table.now - max(other_pile.last_read, card.t)),
        "other_stock_empty": table.stocks[1 - player] <= table.stock_uncertainty and not table.centre_alone,
    }


def _lull(table: Table, card: Arrival, partner: Arrival | None) -> float:
    """Seconds for which no card had landed. Before the watch began, nobody knows."""
    t = min(card.t, partner.t) if partner else card.t
    others = [other for pile in table.piles for other in pile.cards[-4:] if other not in (card, partner)]
    return t - max((other.t for other in others if other.t <= t and other.card != UNKNOWN), default=table.spots.began)


def _from_both_sides(card: Arrival, partner: Arrival) -> float:
    if card.track is None or partner.track is None:
        return 0.0
    return -math.tanh(card.track.belief.player_1 / 2) * math.tanh(partner.track.belief.player_1 / 2)


def _was_alone(table: Table, spit: Arrival, card: Arrival) -> bool:
    """Whether nothing else has landed between just before a spit and this card."""
    others = (other for pile in table.piles for other in pile.cards[-3:] if other not in (spit, card))
    return not any(spit.t - TOGETHER < other.t < card.t for other in others)


def spitter(table: Table, pile: CentrePile, card: Arrival) -> int:
    """The two cards of a spit are from different players, so crossed arms must mislead about both."""
    odds = card.track.belief.player_1 if card.track else 0.0
    if partner := partner_of(table, pile, card, TOGETHER):
        if partner.player is not None and partner.spat:
            return 1 - partner.player
        odds -= partner.track.belief.player_1 if partner.track else 0.0
    return int(odds > 0)
