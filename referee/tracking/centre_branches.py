"""The ways to explain what a centre pile shows, when an explanation has something else on top.

Each is a branch: that explanation with the moves added that would account for it.
"""

import math
from collections.abc import Callable, Iterator

from referee.rules.cards import Card
from referee.rules.fitting import fits, moves_together
from referee.rules.landings import UNKNOWN, Laid, Verdict
from referee.tracking.context import AT_ONCE, MOST_TAKEN_BACK, Context
from referee.tracking.costs import along
from referee.tracking.evidence import Cue
from referee.tracking.hands import leaning
from referee.tracking.hypothesis import Hypothesis, Lifted, PileEntry
from referee.tracking.laying import HIDDEN_BY_ITS_HAND, laying
from referee.tracking.moves import Found, Landed
from referee.tracking.renaming import renamed, with_name
from referee.tracking.spits import lull, spat
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track
from referee.tracking.unseen_cards import UnseenCards

KNOWN_CARDS_WRONG_HAND = 0.5  # how much the hands count when it is known whose card it is
ONE_LOOK = 1.0  # a clear one; less is no reading at all
ORDER_UNSURE_FOR = 1.5  # seconds before a card that only its index shows, in which another may yet lie on top
INDEX_UNSEEN = 0.4  # how much of an unseen landing's cost a card bears when its index was read
REACHED_BEFORE = 0.3  # seconds before a card was last read, in which the hand that took it may have come


def centre_branches(context: Context, puzzled: list[Hypothesis], cue: Cue) -> Iterator[Hypothesis]:
    whose = leaning(context, cue.spot, cue.track) if cue.track else 0.0
    for hypothesis in puzzled:
        for branch in filter(context.beam.admits, _branches(context, hypothesis, cue, whose)):
            yield context.backdated(branch, hypothesis, cue)


def _branches(context: Context, hypothesis: Hypothesis, cue: Cue, whose: float) -> Iterator[Hypothesis]:
    pile, cards = cue.spot, hypothesis.cards_at(cue.spot)
    if cue.track is None or cue.card is None:
        # A fair card is likelier to lie under one that cannot be read than to have gone.
        if hypothesis.owed or not hypothesis.landings[pile.number][-1].laid.fair:
            yield context.taking_back(hypothesis.explaining(pile), pile, 1)
        return
    arrival = Arrival(context, pile, cue.track, hypothesis, whose)
    if cue.card in cards[-1 - MOST_TAKEN_BACK :]:  # a buried card shows again, so those above it may have gone back
        above = cards[::-1].index(cue.card)
        yield context.taking_back(hypothesis.explaining(cue.track), pile, above)
        yield arrival.found(hypothesis)
    elif not cue.track.is_index:
        yield from arrival.branches(_refunded(hypothesis, pile, cue.track))
        if cards:
            yield from renamed(context, hypothesis, pile, cue.track)
    elif not cards or cards[-1] not in pile.in_view:
        yield from arrival.branches(_refunded(hypothesis, pile, cue.track))


def _refunded(hypothesis: Hypothesis, pile: Spot, track: Track) -> Hypothesis:
    """Unless the pile has changed since the card was first read, it may have lain there all along."""
    changes = [hypothesis.taken_back[pile.number], *(landing.laid for landing in hypothesis.landings[pile.number][-1:])]
    return hypothesis if any(laid and laid.t >= track.first for laid in changes) else hypothesis.explaining(track)


class Arrival:
    """A card that is read on a centre pile, and all the ways in which it may have come."""

    def __init__(self, context: Context, pile: Spot, track: Track, hypothesis: Hypothesis, whose: float) -> None:
        assert track.card
        self._context, self._costs, self._pile = context, context.costs, pile
        self._track, self._card, self._leaning = track, track.card, whose
        gone = hypothesis.taken_back[pile.number]
        self._t = track.first_after(gone.t) if gone and gone.card == track.card else track.first
        self._lay_at = context.spots.lay_in_a_row(track.card, self._t)

    def branches(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        context, unread = self._context, self._unread(hypothesis)
        if self._track.is_index:
            hypothesis = hypothesis.paying(INDEX_UNSEEN * along(self._costs.unseen_landing, unread))
        for holding, lifted in self._holdings(hypothesis, self._wrong_hand):
            if not context.beam.admits(holding):
                continue
            yield from self._from_a_hand(holding, lifted, unread)
        yield from self._uncovered(hypothesis)
        new = hypothesis.paying(context.twin_cost(hypothesis, self._card))
        from_a_stock = hypothesis.paying(self._costs.twin) if self._lay_at else new
        for player in (0, 1):
            spitting = from_a_stock.paying(self._wrong_hand(player))
            yield from spat(context, spitting, Laid(self._card, player, self._t), self._pile)
        if not self._track.is_index:
            yield self.found(hypothesis if self._card in hypothesis.cards_at(self._pile) else new)

    def _holdings(
        self, hypothesis: Hypothesis, hand_cost: Callable[[int], float]
    ) -> Iterator[tuple[Hypothesis, Lifted]]:
        """Each way in which a player could have had the card to play. `hand_cost` is by whose card it is."""
        context = self._context
        for name, cost in context.names_for(hypothesis, self._track):
            for holding, lifted in context.pick_ups(hypothesis.paying(cost), name, self._pile):
                if self._taken_by_the_opponent(lifted):
                    theirs = holding.paying(hand_cost(1 - lifted.owner))
                    yield theirs, lifted._replace(by_opponent=True)
                    holding = holding.paying(self._costs.wrong_hand_on_tableau)
                yield holding.paying(KNOWN_CARDS_WRONG_HAND * hand_cost(lifted.owner)), lifted
        if (place := self._lay_at) and place.player is not None and not hypothesis.knows(self._card):
            yield hypothesis.paying(self._costs.glimpsed_card), Lifted(self._card, place.player, place.number)
        for player in (0, 1):
            new = hypothesis.paying(context.twin_cost(hypothesis, self._card) + hand_cost(player))
            if context.centre_alone or context.rules.play_from_stock:
                cost = self._costs.card_from_a_hand + along(self._costs.play_after_lull, lull(hypothesis, self._t))
                yield new.with_stock(player, -1).paying(cost), Lifted(self._card, player)
            if turned_up := context.unseen_turn_up(new, player, self._t):
                yield turned_up[0], turned_up[1]._replace(card=self._card)

    def _from_a_hand(self, hypothesis: Hypothesis, lifted: Lifted, unread: float) -> Iterator[Hypothesis]:
        context, pile, hidden_for = self._context, self._pile, min(unread, HIDDEN_BY_ITS_HAND)
        yield laying(context, hypothesis, lifted, pile, self._t, hidden_for)
        if lifted.by_opponent:
            return  # a foul, whatever lies beneath
        for bridged in UnseenCards(context, pile, self._track, self._t).beneath(hypothesis, lifted, unread):
            yield laying(context, bridged, lifted, pile, self._t, hidden_for)
        in_a_run = lifted.on is not None and moves_together(context.rules, (lifted.on, lifted.card))
        if lifted.on and in_a_run and lifted.on not in pile.read_at and context.spots.seen_at(lifted.on) < self._t:
            for holding, lower in context.pick_ups(hypothesis, lifted.on, pile):
                under = laying(context, holding, lower, pile, self._t, hidden_for, inferred=True)
                one_mistake = under.paying(holding.cost - under.cost)  # whether the lower card fits is beside the point
                yield laying(context, one_mistake, lifted, pile, self._t, hidden_for, several=True)
        if beneath := hypothesis.landings[pile.number]:
            yield self._not_understood(hypothesis, lifted, unread)
            if not beneath[-1].laid.fair:
                unseen = hypothesis.paying(along(self._costs.unseen_landing, unread))
                yield laying(context, context.taking_back(unseen, pile, 1), lifted, pile, self._t, hidden_for)

    def _uncovered(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """This card came first in a race, unseen. The loser, which passed for a fair card on top, has gone back."""
        context, pile = self._context, self._pile
        if len(hypothesis.landings[pile.number]) < 2:
            return
        *earlier, top = hypothesis.landings[pile.number]
        loser, (seen_aside_at, _) = top.laid.player, context.spots.seen_aside.get(self._card, (-math.inf, 0))
        if loser is None or not top.source or not top.laid.fair or seen_aside_at >= top.laid.t:
            return
        was_late = hypothesis.with_pile(pile.number, (*earlier, top._replace(laid=top.laid._replace(fair=False))))
        gone = context.taking_back(was_late.paying(self._costs.late + self._costs.unseen_race_winner), pile, 1)
        for holding, lifted in self._holdings(gone, lambda _: self._wrong_hand(loser)):  # the hand seen is the loser's
            if lifted.owner != loser and not lifted.by_opponent:
                yield laying(context, holding, lifted, pile, self._t, HIDDEN_BY_ITS_HAND)

    def _not_understood(self, hypothesis: Hypothesis, lifted: Lifted, unread: float) -> Hypothesis:
        """A known player's card is there, and what lies beneath it is anyone's guess."""
        beneath = hypothesis.landings[self._pile.number]
        move = Landed(
            self._t, lifted.owner, lifted.card, self._pile.number, Verdict.PLAY, beneath[-1].laid.card, understood=False
        )
        landing = PileEntry(Laid(lifted.card, lifted.owner, self._t), lifted)
        return hypothesis.with_pile(self._pile.number, (*beneath, landing)).making(
            move, self._mystery(hypothesis, unread)
        )

    def found(self, hypothesis: Hypothesis) -> Hypothesis:
        """The pile is read afresh, with no move to account for it."""
        beneath, unread = hypothesis.landings[self._pile.number], self._unread(hypothesis)
        if beneath and beneath[-1].laid.card == UNKNOWN:
            named = with_name(hypothesis, self._pile, UNKNOWN, self._card)
            return named.making(Found(self._t, self._card, self._pile.number), 0.0)
        landing = PileEntry(Laid(self._card, None, self._t), None)
        found = hypothesis.with_pile(self._pile.number, (*beneath, landing))
        return found.making(Found(self._t, self._card, self._pile.number), self._mystery(hypothesis, unread))

    def _mystery(self, hypothesis: Hypothesis, unread: float) -> float:
        beneath = hypothesis.landings[self._pile.number]
        cost = along(self._costs.mystery, unread)
        if not beneath:
            return cost
        top = beneath[-1].laid
        rivals = self._rival_tops(top)
        # Until an unread card has been reported, the explanations that do without it speak for themselves.
        taken_on_trust = top.card not in self._pile.tracks and all(s.move.card != top.card for s in hypothesis.steps)
        if taken_on_trust or any(fits(self._context.rules, self._card, rival) for rival in rivals):
            return self._costs.mystery_on_doubtful_top
        return min(cost, self._costs.mystery_on_disturbed_top) if rivals else cost

    def _rival_tops(self, top: Laid) -> list[Card]:
        """The other cards that have been read whole on the pile since this one came, or last was."""
        since = max(self._pile.read_before(top.card, self._t) + AT_ONCE, top.t - ORDER_UNSURE_FOR)
        others = ((card, track) for card, track in self._pile.tracks.items() if card not in (top.card, self._card))
        return [
            card
            for card, track in others
            if not track.is_index and since < track.first < self._t and track.looks >= ONE_LOOK
        ]

    def _unread(self, hypothesis: Hypothesis) -> float:
        """For how long the pile had gone unread when this card came to rest on it."""
        spots, pile = self._context.spots, self._pile
        beneath, gone = hypothesis.landings[pile.number], hypothesis.taken_back[pile.number]
        read = pile.read_before(beneath[-1].laid.card, max(self._track.put_down, self._t)) if beneath else spots.began
        since = max(read, beneath[-1].laid.t if beneath else read, gone.t if gone else read)
        return spots.unread_for(since, max(self._track.put_down, self._t))

    def _wrong_hand(self, player: int) -> float:
        return min(max(self._leaning if player else -self._leaning, 0.0), self._costs.wrong_hand)

    def _taken_by_the_opponent(self, lifted: Lifted) -> bool:
        if lifted.place is None or lifted.returning:
            return False
        place = self._context.spots.places[lifted.owner][lifted.place]
        since = place.read_at.get(lifted.card, self._t) - REACHED_BEFORE
        return place.reached[1 - lifted.owner] > since > place.reached[lifted.owner]
