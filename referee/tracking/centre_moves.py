"""What the rules make of the cards that come to the centre. They never say whether one came."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.rules.landings import UNKNOWN, Verdict, verdict
from referee.table.moves import Found, Landed, Move, TakenBack
from referee.tracking import spits, unseen_cards
from referee.tracking.centre_pile import Arrival, CentrePile, Departure
from referee.tracking.foul_confidence import WEIGHED_FOR, FoulConfidence
from referee.tracking.known_cards import Lifted
from referee.tracking.odds import as_chance
from referee.tracking.our_game import OurGame
from referee.tracking.table import Table
from referee.tracking.tableaus import LOST_AFTER, USUAL_TRIP
from referee.tracking.unseen_cards import SAME_MOMENT, Unseen

# Chances between which a claim that accuses nobody is still open. In the end the likelier answer is taken.
UNLIKELY, EVEN, LIKELY = 0.1, 0.5, 0.9
# Seconds.
TIMING_ERROR = 0.2  # by which the times of two landings may be out, which a player in a race gets the benefit of
HAND_LEAVES_IN = 0.5  # from a spit. The way that it goes shows whose it was, even where arms cross.
SPIT_WEIGHED_FOR = 1.2
UNSEEN_WEIGHED_FOR = 0.8  # under a card that fits without it
LONGEST_HOLD = 3.0  # of a card over a pile. Where no hand is seen, only time shows that it was let go.
TAKE_BACK_SETTLES = 0.15
RECENT = 6  # cards of a pile, below which none bears on a call


class CentreMoves:
    def __init__(self, table: Table, confidence: FoulConfidence, our_game: OurGame) -> None:
        self._table, self._confidence, self._our_game = table, confidence, our_game

    def due(self, finishing: bool) -> Iterator[Move]:
        """The moves to report now. A report is never taken back."""
        for pile in self._table.piles:
            for card in pile.unreported:
                if isinstance(card, Arrival) and card.source is None and not card.found:
                    card.source = self._table.tableaus.take(card.card, card.track, card.t)
        for pile in sorted(self._table.piles, key=_next_change_at):
            self._add_a_missing_card(pile, finishing)
            while pile.unreported and (move := self._next(pile, finishing)):
                pile.report_next()
                yield move

    def _next(self, pile: CentrePile, finishing: bool) -> Move | None:
        change = pile.unreported[0]
        if isinstance(change, Departure):
            settled = finishing or self._table.now - change.noticed >= TAKE_BACK_SETTLES
            return self._taken_back(pile, change) if settled else None
        if change.found:
            return Found(change.t, change.card, pile.number)
        waited = math.inf if finishing else self._table.now - change.noticed
        if change.spat is None and not self._tell_whether_spat(pile, change, waited):
            return None
        return self._spit(pile, change, finishing) if change.spat else self._from_a_hand(pile, change, waited)

    def _taken_back(self, pile: CentrePile, departure: Departure) -> TakenBack:
        card, source = departure.arrival, departure.arrival.source
        if card.spat and card.player is not None:
            self._table.stocks[card.player] += 1
        elif card.player is not None:
            owner, place, on = (source.owner, source.place, source.on) if source else (card.player, None, ())
            name = card.track.card if card.track else card.card
            lifted = Lifted(name, card.track, owner, place, on, departure.t, returning=True)
            self._table.tableaus.in_hand[name] = lifted
        under = len(pile.reported) - 1 - pile.reported.index(card) if card in pile.reported else 0
        return TakenBack(departure.t, card.player, card.card, pile.number, under)

    def _tell_whether_spat(self, pile: CentrePile, card: Arrival, waited: float) -> bool:
        """Returns False while it is too soon to say."""
        card.spit_chance = spits.chance_of_a_spit(self._table, pile, card)
        if not UNLIKELY < card.spit_chance < LIKELY or waited > SPIT_WEIGHED_FOR:
            card.spat = card.spit_chance > EVEN
        return card.spat is not None

    def _spit(self, pile: CentrePile, card: Arrival, finishing: bool) -> Landed | None:
        table = self._table
        if table.now - card.t < HAND_LEAVES_IN and len(pile.unreported) == 1 and not finishing:
            return None
        player = spits.spitter(table, pile, card)
        move = replace(_landed(pile, card, Verdict.SPIT), player=player, confidence=as_chance(card.lying))
        partner = spits.partner_of(table, pile, card, spits.SLOW_PARTNER)
        is_owed_one = table.surely_has_a_stock(1 - player) and table.piles[1 - pile.number].cards
        if partner is None and table.rules.play_from_stock and self._verdict(pile, card) == Verdict.PLAY and move.on:
            if table.now - card.t < spits.TOGETHER and not finishing:
                return None
            move, card.spat = replace(move, verdict=Verdict.PLAY), False
        elif partner is None and is_owed_one and not finishing:
            if table.now - card.t < spits.ALONE_AFTER and len(pile.unreported) == 1:
                return None
            card.player = player
            move = self._with_no_partner(pile, card, move, player)
        card.player = player
        if card.spat or table.rules.play_from_stock:
            table.stocks[player] = max(table.stocks[player] - 1, 0)
        return move

    def _with_no_partner(self, pile: CentrePile, card: Arrival, move: Landed, player: int) -> Landed:
        """A card looked like a spit, but the other player has a stock and laid nothing from it."""
        table, call = self._table, self._verdict(pile, card)
        if any(isinstance(each, Arrival) and each.source is None for each in pile.unreported[1:]):
            return move  # the answer may have gone on the same pile
        if move.on and call == Verdict.PLAY and card.source is None and self._had_a_place_unread(player, card.t):
            card.spat = False  # a play from a tableau card that was never read is far commoner than a lone spit
            return replace(move, verdict=Verdict.PLAY)
        watched = not table.spots.seconds_lost(card.t - spits.TOGETHER, table.now)
        may_be_a_play = move.on is not None and call != Verdict.FOUL
        if not watched or may_be_a_play or self._may_have_spat_to_a_tableau(1 - player, card.t):
            return move
        confidence = self._confidence.of_a_lone_spit(pile, card)
        return self._called(card, replace(move, alone=True, confidence=confidence)) if confidence > EVEN else move

    def _had_a_place_unread(self, player: int, t: float) -> bool:
        """Whether the player has a place with no card on it that was known to lie there by then."""
        piles = (self._table.tableaus.cards[place] for place in self._table.spots.places[player])
        return any(all(card.track and card.track.first > t for card in pile) for pile in piles)

    def _may_have_spat_to_a_tableau(self, player: int, t: float) -> bool:
        places = self._table.spots.places[player]
        return self._table.rules.spit_to_tableau and any(place.reached[player] > t - spits.TOGETHER for place in places)

    def _from_a_hand(self, pile: CentrePile, card: Arrival, waited: float) -> Move | None:
        table = self._table
        if card.source or card.track:
            card.player = (
                card.source.owner if card.source else int(card.track is not None and card.track.belief.player_1 > 0)
            )
        call = self._verdict(pile, card)
        deadline = WEIGHED_FOR if call == Verdict.FOUL else UNSEEN_WEIGHED_FOR
        unseen = None if card.inferred else unseen_cards.beneath(table, pile, card, pile.reported)
        if unseen and unseen.chance > (EVEN if waited > deadline else LIKELY):
            pile.unreported.insert(0, self._arrival_of(unseen))
            return self._next(pile, finishing=True)
        move = _landed(pile, card, call)
        stolen = 0.0 if card.inferred else self._confidence.of_an_opponents_card(pile, card)
        if stolen > EVEN and card.source:
            move = replace(move, player=1 - card.source.owner, owner=card.source.owner, confidence=stolen)
        elif call == Verdict.FOUL:
            move = replace(move, confidence=self._confidence_in_a_misfit(pile, card, unseen))
        else:
            move = replace(move, confidence=as_chance(card.lying))
        if move.reason and card.track and not card.added and self._is_blind_to_hands(card):
            if waited < LONGEST_HOLD and len(pile.unreported) == 1:
                return None
            move = move if card.track.lain_for > LONGEST_HOLD - TIMING_ERROR else replace(move, confidence=0.0)
        is_sure = self._is_sure(card, move)
        is_open = not is_sure if move.reason else bool(unseen and unseen.chance > UNLIKELY)
        if is_open and waited <= (WEIGHED_FOR if move.reason else deadline):
            return None
        card.player, card.fair = move.player, call == Verdict.PLAY and not move.reason
        if not card.inferred and move.on is not None and call != Verdict.LATE:
            self._our_game.learn(fitted=call == Verdict.PLAY)
        return self._called(card, move) if move.reason else move

    def _is_read_elsewhere(self, card: Arrival) -> bool:
        """One of the two readings must then be wrong, or the card has gone back already."""
        twins = (track for track in self._table.spots.tracks if track.card == card.card and track is not card.track)
        return any(card.noticed + SAME_MOMENT < twin.last_whole and twin.is_uppermost for twin in twins)

    def _is_blind_to_hands(self, card: Arrival) -> bool:
        return all(self._table.visits.last_at(pile.number) < card.t - LONGEST_HOLD for pile in self._table.piles)

    def _confidence_in_a_misfit(self, pile: CentrePile, card: Arrival, unseen: Unseen | None) -> float:
        if card.added or card.under or self._is_read_elsewhere(card):  # nobody saw it land there
            return 0.0
        card.spit_chance = spits.chance_of_a_spit(self._table, pile, card)
        if spits.may_be_a_spit_from_out_of_view(self._table, pile, card):
            return 0.0
        return self._confidence.of_a_misfit(pile, card, unseen.chance if unseen else 0.0)

    def _is_sure(self, card: Arrival, move: Landed) -> bool:
        hands = self._confidence.hands_seen(self._table.piles[move.pile], card)
        if not hands and move.on is None:  # with no card beneath and no hand, it may be the other pile, strayed
            return False
        return self._confidence.is_enough(move.confidence, card.track, hand_seen=bool(hands))

    def _called(self, card: Arrival, move: Landed) -> Landed:
        sure = self._is_sure(card, move)
        card.fair, card.doubted = False, not sure
        if sure:
            self._confidence.call(move.card, move.t)
        return replace(move, sure=sure)

    def _verdict(self, pile: CentrePile, card: Arrival) -> Verdict:
        beneath = [each.laid for each in pile.beneath(card)[-RECENT:]]
        return verdict(self._table.rules, beneath, card.laid, pile.taken_back, TIMING_ERROR)

    def _add_a_missing_card(self, pile: CentrePile, finishing: bool) -> None:
        """One that has left a tableau and is read nowhere may lie on a pile that is hidden, or under its top card."""
        table = self._table
        waited_for = (lifted for lifted in table.tableaus.in_hand.values() if not lifted.lost)
        if pile.unreported or not any(table.now - table.tableaus.last_seen(each) > USUAL_TRIP for each in waited_for):
            return
        on_top, under = unseen_cards.on_top(table, pile), None
        if pile.reported and table.now - pile.reported[-1].t < LOST_AFTER:
            under = unseen_cards.beneath(table, pile, pile.reported[-1], pile.reported[:-1])
        if unseen := max(filter(None, (on_top, under)), key=lambda unseen: unseen.chance, default=None):
            last_chance = finishing or table.now - unseen.t > LOST_AFTER / 2
            if unseen.chance > (EVEN if last_chance else LIKELY):
                pile.unreported.append(replace(self._arrival_of(unseen), under=int(unseen is under)))

    def _arrival_of(self, unseen: Unseen) -> Arrival:
        source = self._table.tableaus.take(unseen.card, None, self._table.now)
        return Arrival(
            unseen.card, unseen.glimpse, unseen.t, self._table.now, unseen.player, source, spat=False, added=True
        )


def _next_change_at(pile: CentrePile) -> float:
    return pile.unreported[0].t if pile.unreported else math.inf


def _landed(pile: CentrePile, card: Arrival, call: Verdict) -> Landed:
    beneath = pile.beneath(card)
    top = beneath[-1] if beneath else None
    before = top.track.read_before(card.t) if top and top.track else -math.inf
    shown = max(card.track.last_whole if card.track.whole else card.track.last, card.t) if card.track else None
    frames = () if shown is None else (before, shown) if before >= 0 else (shown,)
    on = top.card if top and top.card != UNKNOWN else None
    return Landed(
        card.t,
        card.player,
        card.card,
        pile.number,
        pile.spot.middle,
        call,
        on,
        card.inferred,
        card.under,
        frames=frames,
    )
