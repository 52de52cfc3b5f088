"""What the rules make of the cards that move about a tableau."""

from collections.abc import Iterator
from dataclasses import replace

from referee.rules.cards import Card
from referee.rules.fitting import builds, moves_together
from referee.rules.position import PLACES
from referee.table.moves import Shifted
from referee.tracking.foul_confidence import WEIGHED_FOR, FoulConfidence
from referee.tracking.known_cards import Lifted, TableCard
from referee.tracking.spots import Shows
from referee.tracking.table import Table
from referee.tracking.tableaus import READING_LINGERS, PutDown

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
        if any(card.is_read_as(move.card.card) for pile in self._table.piles for card in pile.reported[-1:]):
            return False
        if source is None:
            return self._builds(move.card.card, onto) and not self._table.rules.spit_to_tableau
        home = self._homes.get(move.card.card, source)
        if move.place is home.place or (onto and (onto.card,) == home.on[-1:]):
            self._homes.pop(move.card.card, None)
            return False
        return source.owner == move.place.player and source.place is not move.place and not source.returning

    def _onto(self, move: PutDown) -> TableCard | None:
        """A card that seemed to lie there may turn out to have been lifted first."""
        tableaus, cards = self._table.tableaus, self._table.tableaus.cards[move.place]
        while move.card in cards and move.beneath:
            top = move.beneath[-1]
            if top in cards and not (top.track and top.track.has_left and not self._builds(move.card.card, top)):
                break
            if top in cards:
                tableaus.lift(move.place, top)
            move.beneath.pop()
        return move.beneath[-1] if move.beneath else None

    def _builds(self, card: Card, onto: TableCard | None) -> bool:
        return onto is None or builds(self._table.rules, card, onto.card)

    def _complete_run(self, move: PutDown, must_decide: bool) -> bool:
        """Makes the move one of the run's bottom card. Returns False while it is not known how many cards went."""
        tableaus, onto = self._table.tableaus, self._onto(move)
        if move.top or move.source is None:
            return True
        run = self._may_have_gone_too(move, move.source)
        if any(not isinstance(card, Lifted) for card in run) and not must_decide:
            return False
        while run and not self._builds(run[0].card, onto):
            run.pop(0)
        for card in reversed(run):
            move.source = tableaus.take(card.card, None, self._table.now)
            lower, cards = TableCard(card.card, None), tableaus.cards[move.place]
            if move.card in cards:
                cards.insert(cards.index(move.card), lower)
            move.top, move.card = move.top or move.card, lower
        return True

    def _may_have_gone_too(self, move: PutDown, source: Lifted) -> list[TableCard]:
        """The cards of its run that it lay on, and that have not been read since. From the bottom up."""
        tableaus = self._table.tableaus
        left = tableaus.cards[source.place] if source.place else []
        missing = [card for card in tableaus.in_hand.values() if card.place is source.place]
        run: list[TableCard] = []
        for card in [*sorted(missing, key=lambda card: -len(card.on)), *reversed(left)]:
            names = (card.card, *(each.card for each in run), move.card.card)
            is_still_there = card.track is not None and card.track.last_whole > move.t + 2 * READING_LINGERS
            if moves_together(self._table.rules, names) and not is_still_there:
                run.insert(0, card)
            elif card in left:
                break
        return run

    def _ruled(self, move: PutDown, waited: float, hurried: bool) -> Shifted | None:
        """None while it is still being weighed."""
        place, onto, track = move.place, self._onto(move), (move.top or move.card).track
        assert place.player is not None and track
        before = (onto.track.read_before(move.t),) if onto and onto.track and onto.track.first < move.t else ()
        shifted = Shifted(move.t, place.player, move.card.card, place.middle, onto.card if onto else None)
        shifted, weighed_for = replace(shifted, frames=(*before, track.last)), 0.0
        if onto and not self._builds(move.card.card, onto):
            shifted = replace(shifted, reason="tableau", confidence=self._confidence.of_a_shift(move, onto))
            weighed_for = WEIGHED_FOR
        elif onto is None and self._others_full(move, seen_since=0):
            if track.lain_for >= SIXTH_PILE_RESTS and self._others_full(move, seen_since=move.t):
                shifted = replace(shifted, reason="sixth_pile", confidence=self._confidence.of_a_sixth_pile(move))
            weighed_for = SIXTH_PILE_WEIGHED_FOR
        if shifted.reason and self._confidence.is_enough(shifted.confidence, track):
            shifted = replace(shifted, sure=True)
            self._confidence.call(shifted.card, shifted.t)
        elif waited < weighed_for and not hurried:
            return None
        if move.source and (shifted.reason or not place.in_the_deal):
            self._homes.setdefault(move.card.card, move.source)
        else:
            self._homes.pop(move.card.card, None)
        return shifted

    def _others_full(self, move: PutDown, seen_since: float) -> bool:
        assert move.place.player is not None
        row = self._table.spots.places[move.place.player]
        others = [place for place in row if place is not move.place and place.has_had_a_face]
        others = [place for place in others if place.in_the_deal or self._table.tableaus.cards[place]]
        full = [place for place in others if place.shows in (Shows.FACE, Shows.BACK) and place.shown_at >= seen_since]
        return len(full) >= PLACES
