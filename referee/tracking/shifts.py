"""What the rules make of the cards that move about a tableau."""

from collections.abc import Iterator
from dataclasses import replace

from referee.rules.cards import Card
from referee.rules.fitting import builds, moves_together
from referee.rules.position import PLACES
from referee.tracking.foul_confidence import WEIGHED_FOR, FoulConfidence
from referee.tracking.known_cards import Lifted, TableCard
from referee.tracking.moves import Shifted
from referee.tracking.spots import Shows
from referee.tracking.table import Table
from referee.tracking.tableaus import PutDown

# Seconds.
SOURCE_SHOWS_WITHIN = 1.5  # for which a move waits to see whether the rest of a run went with it
SIXTH_PILE_RESTS = 2.0  # by the rules
SIXTH_PILE_WEIGHED_FOR = 3.0


class Shifts:
    def __init__(self, table: Table, confidence: FoulConfidence) -> None:
        self._table, self._confidence = table, confidence
        self.unreported: list[PutDown] = []
        self._homes: dict[Card, Lifted] = {}  # where each card came from that a foul has left on the wrong pile

    def due(self, finishing: bool) -> Iterator[Shifted]:
        for move in list(self.unreported):
            waited = self._table.now - move.noticed
            hurried = finishing or move.card not in self._table.tableaus.cards[move.place]
            if not self._is_a_move(move):
                self.unreported.remove(move)
            elif self._complete_run(move, hurried or waited > SOURCE_SHOWS_WITHIN) and (
                shifted := self._ruled(move, waited, hurried)
            ):
                self.unreported.remove(move)
                yield shifted

    def _is_a_move(self, move: PutDown) -> bool:
        """Going back is none. Nor is anybody accused for where they put a card that they have had to take back."""
        source, onto = move.source, self._onto(move)
        if source is None:
            fitting = onto is None or builds(self._table.rules, move.card.card, onto.card)
            return fitting and not self._table.rules.spit_to_tableau
        home = self._homes.get(move.card.card, source)
        if move.place is home.place or (onto and (onto.card,) == home.on[-1:]):
            self._homes.pop(move.card.card, None)
            return False
        return source.owner == move.place.player and source.place is not move.place and not source.returning

    def _onto(self, move: PutDown) -> TableCard | None:
        """A card that seemed to lie there may turn out to have been lifted first."""
        tableaus = self._table.tableaus
        still_there = move.card in tableaus.cards[move.place]
        while still_there and move.beneath and (top := move.beneath[-1]).track and top.track.has_left:
            if top in tableaus.cards[move.place]:
                tableaus.lift(move.place, top)
            move.beneath.pop()
        while still_there and move.beneath and move.beneath[-1] not in tableaus.cards[move.place]:
            move.beneath.pop()
        return move.beneath[-1] if move.beneath else None

    def _complete_run(self, move: PutDown, must_decide: bool) -> bool:
        """Makes the move one of the run's bottom card. Returns False while it is not known how many cards went."""
        tableaus, rules = self._table.tableaus, self._table.rules
        while (source := move.source) and source.place and source.on:
            lower, onto = source.on[-1], self._onto(move)
            if not moves_together(rules, (lower, move.card.card)):
                break
            left = next((card for card in tableaus.cards[source.place] if card.card == lower), None)
            lifted = next((card for card in tableaus.in_hand if card.card == lower), None)
            known = left or lifted
            if known is None or (known.track and known.track.last_whole > move.t):
                break
            if left and not must_decide:
                return False
            fits_there = onto is None or builds(rules, lower, onto.card)
            if not fits_there and (left or builds(rules, move.card.card, onto.card) if onto else False):
                break
            move.source = tableaus.take(lower, None, self._table.now)
            bottom, cards = TableCard(lower, None), tableaus.cards[move.place]
            if move.card in cards:
                cards.insert(cards.index(move.card), bottom)
            move.top, move.card = move.top or move.card, bottom
        return True

    def _ruled(self, move: PutDown, waited: float, hurried: bool) -> Shifted | None:
        """None while it is still being weighed."""
        place, onto, track = move.place, self._onto(move), (move.top or move.card).track
        assert place.player is not None and track
        before = (onto.track.read_before(move.t),) if onto and onto.track and onto.track.first < move.t else ()
        shifted = Shifted(move.t, place.player, move.card.card, place.number, onto.card if onto else None)
        shifted = replace(shifted, frames=(*before, track.last))
        if onto and not builds(self._table.rules, move.card.card, onto.card):
            shifted = replace(shifted, reason="tableau", confidence=self._confidence.of_a_shift(move, onto))
            if shifted.confidence < self._table.sure and waited < WEIGHED_FOR and not hurried:
                return None
        elif onto is None and self._others_full(move, seen_since=0):
            if track.lain_for >= SIXTH_PILE_RESTS and self._others_full(move, seen_since=move.t):
                shifted = replace(shifted, reason="sixth_pile", confidence=self._confidence.of_a_sixth_pile(move))
            if shifted.confidence < self._table.sure and waited < SIXTH_PILE_WEIGHED_FOR and not hurried:
                return None
        if shifted.confidence >= self._table.sure:
            self._confidence.call(shifted.card, shifted.t)
        if move.source and (shifted.reason or not place.in_the_deal):
            self._homes.setdefault(move.card.card, move.source)
        else:
            self._homes.pop(move.card.card, None)
        return shifted

    def _others_full(self, move: PutDown, seen_since: float) -> bool:
        assert move.place.player is not None
        others = [place for place in self._table.spots.places[move.place.player] if place is not move.place]
        full = [place for place in others if place.shows in (Shows.FACE, Shows.BACK) and place.shown_at >= seen_since]
        return len(full) >= PLACES
