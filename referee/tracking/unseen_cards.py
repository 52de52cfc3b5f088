"""Cards that may have landed where a centre pile really went unread. Only one that was seen somewhere is ever added."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.landings import UNKNOWN, targets
from referee.tracking.centre_pile import JUST_BEFORE, Arrival, CentrePile
from referee.tracking.known_cards import Lifted, TableCard
from referee.tracking.odds import Claim, Signs, sign_of_chance, sign_of_odds, sign_of_seconds
from referee.tracking.table import Table
from referee.tracking.tableaus import READING_LINGERS, USUAL_TRIP
from referee.tracking.tracks import Track

# Seconds.
TRIP_TO_THE_CENTRE = 0.5
SAME_MOMENT = 0.2
FAINTEST_GLIMPSE = -5.0  # the log odds that a card lies there


class Unseen(NamedTuple):
    card: Card
    player: int
    t: float
    glimpse: Track | None
    chance: float


class _Suspect(NamedTuple):
    card: Card
    player: int
    glimpse: Track | None  # of it at the pile
    known: TableCard | None  # on a tableau, or in a hand


def unread_before(pile: CentrePile, top: Arrival, card: Arrival) -> float:
    """Since when a pile had gone unread as a card landed on its `top`."""
    read = top.track.read_before(card.t) if top.track else top.t
    return min(max(read, top.t, pile.last_gone.t if pile.last_gone else read), card.t)


def beneath(table: Table, pile: CentrePile, above: Arrival, below: list[Arrival]) -> Unseen | None:
    """The likeliest card to have landed between one card and those below it."""
    tops = _targets(below)
    if not tops or above.under or above.track is None:
        return None
    since, misfit = unread_before(pile, below[-1], above), not any(fits(table.rules, above.card, top) for top in tops)
    found = []
    for suspect in _suspects(table, pile, above, below[-1].t):
        fair = any(fits(table.rules, suspect.card, top) for top in tops)
        joins = misfit and fits(table.rules, above.card, suspect.card)
        if not (suspect.glimpse or (fair and (joins or isinstance(suspect.known, Lifted)))):
            continue
        t = min(suspect.glimpse.rested if suspect.glimpse else (since + above.t) / 2, above.t - JUST_BEFORE)
        rival = suspect.player != above.player
        meaning: Signs = {
            "fair": fair,
            "joins": joins and fair,
            "leads_on": joins,
            "carried_with_it": joins and not rival,
            "on_an_unread_card": sign_of_odds(above.track.belief.on_unread),
            "raced_it": rival and fair and not misfit,
            "glimpse_covered": sign_of_odds(suspect.glimpse.belief.covered) if suspect.glimpse else 0,
        }
        signs = _signs(table, pile, suspect, since, above.t) | meaning
        claim = Claim("unseen_beneath", suspect.card, pile.number, suspect.player, above.t, above.card)
        chance = table.odds.of(claim, {"it landed first": signs}).chance
        found.append(Unseen(suspect.card, suspect.player, t, suspect.glimpse, chance))
    return max(found, key=lambda unseen: unseen.chance, default=None)


def on_top(table: Table, pile: CentrePile) -> Unseen | None:
    """The likeliest of the missing cards to lie on a pile that has been hidden since it went missing."""
    tops, found = _targets(pile.reported), []
    for lifted in table.tableaus.in_hand.values() if tops and not pile.unreported else ():
        left = table.tableaus.last_seen(lifted)
        if lifted.lost or lifted.returning or table.now - left < USUAL_TRIP:
            continue
        since = max(pile.spot.last_read, pile.reported[-1].t)
        if since > left + 2 * TRIP_TO_THE_CENTRE or not any(fits(table.rules, lifted.card, top) for top in tops):
            continue
        glimpse = next((track for track in _glimpses(table, pile) if track.card == lifted.card), None)
        trips = (trip.arrived for trip in table.visits.at(pile.number, lifted.owner) if trip.ended > left)
        t = min(max(glimpse.rested if glimpse else next(trips, left + TRIP_TO_THE_CENTRE), since), table.now)
        signs = _signs(table, pile, _Suspect(lifted.card, lifted.owner, glimpse, lifted), since, table.now)
        claim = Claim("unseen_on_top", lifted.card, pile.number, lifted.owner, table.now)
        found.append(Unseen(lifted.card, lifted.owner, t, glimpse, table.odds.of(claim, {"it landed": signs}).chance))
    return max(found, key=lambda unseen: unseen.chance, default=None)


def _targets(cards: list[Arrival]) -> list[Card]:
    return [card for card in targets([card.laid for card in cards]) if card != UNKNOWN]


def _glimpses(table: Table, pile: CentrePile) -> list[Track]:
    """Of cards that are not known to be in the centre, and have not been read anywhere else since."""
    known = [card for each in table.piles for card in each.cards]
    new = (track for track in pile.spot.tracks if not any(card.is_read_as(track.card) for card in known))
    latest = (track for track in new if table.tableaus.last_seen(TableCard(track.card, None)) <= track.last)
    return [track for track in latest if track.belief.lying > FAINTEST_GLIMPSE]


def _suspects(table: Table, pile: CentrePile, above: Arrival, since: float) -> Iterator[_Suspect]:
    assert above.track
    tableaus = table.tableaus
    known: dict[Card, tuple[TableCard, int]] = {
        lifted.card: (lifted, lifted.owner) for lifted in tableaus.in_hand.values() if not lifted.lost
    }
    for place in tableaus.places:
        if place.player is not None and (cards := tableaus.cards[place]):
            known[cards[-1].card] = (cards[-1], place.player)
    for track in _glimpses(table, pile):
        card, player = known.pop(track.card, (None, int(track.belief.player_1 > 0)))
        came_later = card is not None and card.last_read > above.t + READING_LINGERS
        if track.last_whole <= max(above.track.last_whole, above.t) and track.last > since and not came_later:
            yield _Suspect(track.card, player, track, card)
    for card, player in known.values():
        if tableaus.last_seen(card) < max(above.t, above.track.rested) + READING_LINGERS:
            yield _Suspect(card.card, player, None, card)


def _signs(table: Table, pile: CentrePile, suspect: _Suspect, since: float, until: float) -> Signs:
    glimpse, known = suspect.glimpse, suspect.known
    seen = table.tableaus.last_seen(known) if known else until
    trips = table.visits.at(pile.number, suspect.player)
    on_its_place = known is not None and not isinstance(known, Lifted)
    came = any(trip.began < until and trip.ended > max(since, min(seen, until) - SAME_MOMENT) for trip in trips)
    return {
        "glimpse_lying": 2 + sign_of_odds(glimpse.belief.lying) if glimpse else 0,
        "glimpse_old": -max(sign_of_odds(glimpse.belief.old), 0) if glimpse else 0,
        "glimpse_later": -sign_of_seconds(glimpse.first - until) if glimpse else 0,
        "glimpse_unsure": sign_of_chance(float(glimpse.chances.max())) - 2 if glimpse else 0,
        "from_nowhere": -(known is None and not table.centre_alone),
        "in_centre_alone": -table.centre_alone,
        "returning": -(isinstance(known, Lifted) and known.returning),
        "still_on_its_place": -2 - sign_of_odds(known.lying) if known and on_its_place else 0,
        "missing_for": sign_of_seconds(table.now - seen) if known and not on_its_place else 0,
        "long_missing": -max(since - seen - USUAL_TRIP, 0) / 2 if known and not on_its_place else 0,
        "just_seen": -(known is not None and not glimpse and until - seen < SAME_MOMENT),
        "pile_unread": sign_of_seconds(until - since),
        "frames_lost": sign_of_seconds(table.spots.seconds_lost(since, until)),
        "hand_came": came,
    }
