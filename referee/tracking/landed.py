"""Whether a card has landed on a centre pile: the landing model's belief, and whether a tableau bears it out.

Whether it fits plays no part.
"""

from referee.tracking.centre_pile import CentrePile
from referee.tracking.odds import Claim, Signs, sign_of_chance, sign_of_odds, sign_of_seconds
from referee.tracking.table import Table
from referee.tracking.tableaus import READING_LINGERS
from referee.tracking.tracks import BLINK, HIDDEN_AFTER, SURE_ODDS, Track

PLAINLY = 6.0  # the log odds at which a card that is in view needs nothing to bear it out
SURE_ENOUGH = 0.985
SURE_ENOUGH_IF_HIDDEN = 0.75  # since it will get no surer


def has_landed(table: Table, pile: CentrePile, track: Track) -> bool:
    belief, tableaus, unread = track.belief, table.tableaus, table.now - track.last
    if belief.lying > PLAINLY and track.last_whole == table.now and track.is_uppermost:
        return True
    on_places = [card for place in tableaus.places for card in tableaus.cards[place] if card.is_read_as(track.card)]
    read_there = any(card.last_read > track.first + READING_LINGERS and card.track is not track for card in on_places)
    from_a_tableau = track.card in tableaus.in_hand or (bool(on_places) and not read_there)
    in_centre = any(card.is_read_as(track.card) for each in table.piles for card in each.cards)
    from_nowhere = not from_a_tableau and not table.centre_alone
    signs: Signs = {
        "lying": sign_of_odds(belief.lying),
        "lain_for": sign_of_seconds(track.lain_for),
        "new": -sign_of_odds(belief.old),
        "name": sign_of_chance(float(track.chances.max())),
        "looks": sign_of_seconds(track.looks / 5),
        "only_an_index": -(track.whole is None),
        "read_before": track.earlier is not None,
        "from_a_tableau": from_a_tableau,
        "from_nowhere": -from_nowhere,
        "turned_from_nowhere": max(sign_of_odds(belief.turned), 0) * from_nowhere,
        "twin": -(read_there or in_centre),
    }
    chance = table.odds.of(Claim("landed", track.card, pile.number, None, table.now), {"it landed": signs}).chance
    hidden = unread > HIDDEN_AFTER or (belief.covered > SURE_ODDS and table.now - track.last_whole > BLINK)
    return chance > (SURE_ENOUGH_IF_HIDDEN if hidden else SURE_ENOUGH)
