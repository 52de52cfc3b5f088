"""Brings the tracker into line with the log, after a correction or a break."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN, Laid
from referee.rules.position import Cards, Pile
from referee.tracking.centre_pile import Arrival, CentrePile
from referee.tracking.known_cards import TableCard
from referee.tracking.spots import Shows, Spot
from referee.tracking.table import Table
from referee.tracking.tableaus import Tableaus

Misreadings = Collection[tuple[Card, Card]]  # what a card is read as, and what it really is


class Logged(NamedTuple):
    """A card that the log has on a centre pile."""

    laid: Laid
    from_stock: bool


class LoggedTable(NamedTuple):
    """What the log knows better than the tracker."""

    misreadings: Misreadings
    piles: Mapping[int, Sequence[Logged]]  # the centre piles that it has otherwise than they were reported
    stocks: tuple[tuple[int, int], int] | None  # their cards, and by how many those may be out
    tableaus: Sequence[Sequence[Pile]] | None  # from left to right, before this tracker began


def sync(table: Table, logged: LoggedTable) -> None:
    for number, cards in logged.piles.items():
        _sync_pile(table.piles[number], cards, logged.misreadings)
    if logged.stocks:
        table.stocks[:], table.stock_uncertainty = logged.stocks
    for places, piles in zip(table.spots.places, logged.tableaus or (), strict=False):
        if len(places) == len(piles):
            for place, pile in zip(sorted(places, key=lambda place: place.middle.real), piles, strict=True):
                _sync_place(table.tableaus, place, pile.up)


def _sync_pile(pile: CentrePile, logged: Sequence[Logged], misreadings: Misreadings) -> None:
    """Puts the log's cards in place of those that have been reported, each keeping its track."""
    if pile.reported and pile.reported[-1].card == UNKNOWN:
        return  # the pile has yet to be read, and may no longer be as the log has it
    own, pile.reported = pile.reported, []
    for laid, from_stock in logged:
        names = [laid.card, *(misread for misread, card in misreadings if card == laid.card)]
        card = next((card for card in own if any(map(card.is_read_as, names))), None) or Arrival(laid.card, None)
        own = [other for other in own if other is not card]
        card.card, card.player, card.t, card.fair = laid
        card.spat, card.found, card.doubted = from_stock, laid.player is None, False
        card.logged = True
        pile.reported.append(card)
    pile.struck_out |= {card.track for card in own if card.track}


def _sync_place(tableaus: Tableaus, place: Spot, logged: Cards) -> None:
    """Adds the cards that the log had at a place before a break, unless it has since been seen to be otherwise."""
    own = tableaus.names(place)
    hidden = logged if not own and place.shows == Shows.UNKNOWN else logged[:-1] if own == logged[-1:] else ()
    known = {name for each in tableaus.places for name in tableaus.names(each)}
    if UNKNOWN not in hidden and known.isdisjoint(hidden):
        tableaus.cards[place][:0] = [TableCard(name, None) for name in hidden]
