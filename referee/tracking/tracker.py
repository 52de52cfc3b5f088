"""Follows the table: first what physically happened, and only then what the rules make of it.

For each frame: the landing model says which tracks lie on the table; those come to and leave the centre piles and the
tableau places; and each such change is reported as a move once its meaning is clear.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from referee.base.folders import SHIPPED
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.rules.landings import FACE_DOWN, UNKNOWN, UNREAD, Verdict
from referee.rules.position import Pile
from referee.table.layout import Layout
from referee.table.moves import Landed, Move, Shifted
from referee.table.sighting import Sighting
from referee.table.update import Taken, Update
from referee.tracking.centre_moves import CentreMoves
from referee.tracking.centre_pile import Arrival, CentrePile
from referee.tracking.foul_confidence import FoulConfidence
from referee.tracking.gathering import Gathering
from referee.tracking.irregularities import both_hands, shows_a_card_twice
from referee.tracking.known_cards import TableCard
from referee.tracking.landed import has_landed
from referee.tracking.landing_model import LandingModel
from referee.tracking.log_sync import LoggedTable, sync
from referee.tracking.odds import Odds
from referee.tracking.our_game import OurGame
from referee.tracking.presses import Presses
from referee.tracking.reaches import Hands, Reaches
from referee.tracking.shifts import Shifts
from referee.tracking.spots import Shows, Spot, Spots
from referee.tracking.table import Table
from referee.tracking.tableaus import TWIN_AFTER, Tableaus
from referee.tracking.tracks import Track, clarity, likeliest
from referee.tracking.visits import Visits, arms_on
from referee.tracking.weighing import Weighing, weighing

IN_PLACE = 0.5  # card widths from a spot, for a card to be recognised as its top
RECOGNISED = 0.7  # the share of the top cards that must be seen again after a break
FEWEST_RECOGNISED = 2  # cards
CLEARLY_READ = 0.5  # the clarity of a look at a card that counts towards that
STILL_TABLE = 0.5  # seconds in which no card has moved, for a play that is there to have been passed over


class Tracker:
    def __init__(
        self,
        rules: Rules,
        layout: Layout,
        began: float,
        in_play: bool = False,
        stocks: tuple[int, int] = (11, 11),
        stock_uncertainty: int = 0,
        weights: Path = SHIPPED,
    ) -> None:
        """With `in_play`, cards that it did not see come may lie in the centre."""
        spots = Spots(layout, began)
        piles = (CentrePile(spots, 0, in_play), CentrePile(spots, 1, in_play))
        self.table = Table(
            rules, Odds(weights), spots, Visits(), piles, Tableaus(spots), list(stocks), stock_uncertainty
        )
        self._model, self._presses = LandingModel(began, weights), Presses()
        self._our_game = OurGame(layout.centre_alone, rules.game == "speed")
        self._confidence = FoulConfidence(self.table, self._our_game)
        self._centre_moves = CentreMoves(self.table, self._confidence, self._our_game)
        self._shifts = Shifts(self.table, self._confidence)
        self._gathering, self._reaches = Gathering(), Reaches()
        self._taken: tuple[Taken | None, Taken | None] = (None, None)
        self._position: object = None
        self._moves: list[Move] = []  # of the latest frame
        self._moved_at, self._play_seen_at = began, -math.inf
        self._card_held_at, self._bare_at = [-math.inf, -math.inf], [-math.inf, -math.inf]
        self.joined_in_play = in_play
        self.nearly_out = False  # a tableau has one pile left, or none

    def update(self, sighting: Sighting) -> Update:
        table = self.table
        table.odds.asked.clear()
        self.follow_hands(sighting)
        self._our_game.see(sighting)
        table.spots.update(sighting, self._model.see(self._without_tableau_indices(sighting)))
        for pile in table.piles:
            pile.update(partial(has_landed, table))
        self._shifts.unreported += table.tableaus.update(self._is_in_centre)
        self._taken = self._gathering.see(sighting, table.piles, table.spots.layout.row)
        position = [[card.card for card in cards] for _, cards in self._face_up()]
        if position != self._position:
            self._position, self._moved_at = position, sighting.t
        return self._update(sighting)

    def finish(self) -> Update:
        """There are no more frames, so whatever is being weighed is reported as it stands."""
        return self._update(None)

    def weighing(self) -> Weighing:
        """What was seen and weighed in the latest frame."""
        return weighing(self.table, [str(move.card) for move in self._moves])

    def follow_hands(self, sighting: Sighting) -> None:
        """Takes in a sighting of arms alone."""
        piles = [pile.middle for pile in self.table.spots.centre]
        self.table.visits.update(sighting, piles)
        self._presses.update(sighting, piles)
        covers = [arms_on(sighting, pile) for pile in piles]
        read_at = [spot.last_read for spot in self.table.spots.centre]
        hidden_at = [t if self.table.visits.last_at(pile) <= t else None for pile, t in enumerate(read_at)]
        hands = Hands(sighting.t, covers, sighting.hands, sighting.upper, self._presses.recent, hidden_at)
        self._reaches.see(hands, piles)

    def recognises(self, sighting: Sighting) -> bool:
        """Whether the table still lies as it did when it was last followed."""
        tops = [(spot, cards[-1]) for spot, cards in self._face_up()]
        read = [card for card in sighting.cards if card.chances is not None and clarity(card) > CLEARLY_READ]
        seen = [
            next(
                (s for s, top in tops if top.is_read_as(likeliest(card)) and abs(s.middle - card.middle) < IN_PLACE),
                None,
            )
            for card in read
        ]
        centre = all(spot in seen for spot, _ in tops if spot.player is None)
        enough = len(seen) >= max(RECOGNISED * len(tops), FEWEST_RECOGNISED)
        return (
            None not in seen
            and centre
            and enough
            and all(lifted.lost for lifted in self.table.tableaus.in_hand.values())
        )

    def follow_log(self, logged: LoggedTable) -> None:
        sync(self.table, logged)

    def places(self) -> tuple[list[complex], list[complex]]:
        """Where each pile of `Update.tableaus` now lies."""
        near, far = ([place.middle for place, _ in self._piles(player)] for player in (0, 1))
        return near, far

    def _without_tableau_indices(self, sighting: Sighting) -> Sighting:
        """Indices are read again only as the centre changes, so one on a tableau can outlive its card."""
        layout = self.table.spots.layout
        if layout.centre_alone:
            return sighting
        return sighting.replaced(indices=tuple(each for each in sighting.indices if layout.owner(each.middle) is None))

    def _face_up(self) -> Iterator[tuple[Spot, Sequence[TableCard]]]:
        tableaus = self.table.tableaus
        yield from ((place, cards) for place in tableaus.places if (cards := tableaus.cards[place]))
        yield from ((pile.spot, laid) for pile in self.table.piles if (laid := pile.cards))

    def _is_in_centre(self, track: Track) -> bool:
        """A card that is read on a tableau has yet to be seen leaving the centre, or its whole pile has been moved."""
        piles = (
            pile for pile in self.table.piles if any(card.is_read_as(track.card) for card in pile.reported + pile.cards)
        )
        return any(self.table.now - track.first < TWIN_AFTER or pile.spot.last_read < track.first for pile in piles)

    def _update(self, sighting: Sighting | None) -> Update:
        table, finishing = self.table, sighting is None
        self._moves = moves = [
            *self._confidence.reweighed(finishing),
            *self._shifts.due(finishing),
            *self._centre_moves.due(finishing),
            *table.tableaus.give_up_on_missing_cards([card for pile in table.piles for card in pile.cards]),
        ]
        tableaus = (self._tableau(0), self._tableau(1))
        unsettled = self._players_with_a_move_under_way()
        self._card_held_at = [table.now if player in unsettled else t for player, t in enumerate(self._card_held_at)]
        settled = [bool(tableau) and player not in unsettled for player, tableau in enumerate(tableaus)]
        showing = [[pile for pile in tableau if pile] for tableau in tableaus]
        first, second = (settled[player] and not showing[player] for player in (0, 1))
        first_seems, second_seems = (settled[player] and set(showing[player]) <= {UNREAD} for player in (0, 1))
        self._bare_at = [table.now if tableaus[n] and set(showing[n]) <= {UNREAD} else self._bare_at[n] for n in (0, 1)]
        self.nearly_out = any(tableaus) and min(map(len, showing)) <= 1
        playable, busy = self._is_playable(), bool(unsettled)
        if any(isinstance(m, Shifted) or (isinstance(m, Landed) and m.verdict != Verdict.SPIT) for m in moves):
            self._play_seen_at = -math.inf
        elif playable and not busy and not moves and table.now - self._moved_at > STILL_TABLE:
            self._play_seen_at = table.now
        left, right = table.spots.centre
        counts_hands = sighting is not None and table.rules.one_hand
        return Update(
            table.now,
            tuple(moves),
            tableaus,
            cleared=(first, second),
            seem_cleared=(first_seems, second_seems),
            bare_at=(self._bare_at[0], self._bare_at[1]),
            changing=frozenset(pile.number for pile in table.piles if pile.unreported),
            playable=playable,
            thinking=any(self._could_uncover(player) for player in (0, 1)),
            busy=busy,
            moved_at=self._moved_at,
            play_seen_at=self._play_seen_at,
            piles_at=(left.middle, right.middle),
            taken=self._taken,
            piles_read_at=(left.last_read, right.last_read),
            card_held_at=(self._card_held_at[0], self._card_held_at[1]),
            presses=self._presses.recent,
            reaches=self._reaches.recent,
            is_last=finishing,
            joker=sighting is not None and sighting.joker,
            duplicate=sighting is not None and shows_a_card_twice(sighting),
            both_hands=both_hands(sighting, table.spots.layout.row) if sighting and counts_hands else (False, False),
        )

    def _players_with_a_move_under_way(self) -> set[int | None]:
        changes = [change for pile in self.table.piles for change in pile.unreported]
        cards = (change if isinstance(change, Arrival) else change.arrival for change in changes)
        return {
            *(card.source.owner if card.source else card.player for card in cards),
            *(lifted.owner for lifted in self.table.tableaus.in_hand.values() if not lifted.lost),
            *(move.place.player for move in self._shifts.unreported),
        }

    def _tableau(self, player: int) -> tuple[Pile, ...]:
        return tuple(pile for _, pile in self._piles(player))

    def _piles(self, player: int) -> list[tuple[Spot, Pile]]:
        """From left to right. A place that was not in the deal counts only while it has cards."""
        hidden = {Shows.BARE: Pile(), Shows.BACK: FACE_DOWN}
        piles = []
        for place in sorted(self.table.spots.places[player], key=lambda place: place.middle.real):
            cards = self.table.tableaus.names(place)
            pile = Pile(up=cards) if cards else hidden.get(place.shows, UNREAD)
            piles += [(place, pile)] if cards or place.in_the_deal else []
        return piles

    def _is_playable(self) -> bool:
        """Whether a tableau's top card fits in the centre."""
        tops = [(spot.player, cards[-1].card) for spot, cards in self._face_up()]
        centre = [top for player, top in tops if player is None and top != UNKNOWN]
        return any(fits(self.table.rules, card, top) for player, card in tops if player is not None for top in centre)

    def _could_uncover(self, player: int) -> bool:
        runs = {place: cards for place, cards in self._face_up() if place.player == player}
        covering = [place for place in runs if place.beneath != Shows.BARE]
        moves = ((runs[place][0], runs[onto][-1]) for place in covering for onto in runs if onto is not place)
        return any(builds(self.table.rules, card.card, top.card) for card, top in moves)
