"""Cards that may have been laid and covered while a centre pile went unread."""

from collections.abc import Iterator

from referee.rules.cards import RANKS, Card
from referee.rules.fitting import fits
from referee.rules.landings import UNKNOWN, UNSEEN_SUIT, Laid, targets
from referee.tracking.context import AT_ONCE, Context, movable
from referee.tracking.costs import along
from referee.tracking.hypothesis import Hypothesis, Lifted
from referee.tracking.laying import HIDDEN_BY_ITS_HAND, RECENT, laying
from referee.tracking.spits import spat
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track

MOST_UNSEEN = 2  # cards in a row that are inferred beneath one that is read
GLIMPSED_WITHIN = 3.0  # seconds


class UnseenCards:
    """What may lie beneath a track's card, which came to a pile at `t`."""

    def __init__(self, context: Context, pile: Spot, track: Track, t: float) -> None:
        self._context, self._costs, self._pile, self._track, self._t = context, context.costs, pile, track, t

    def beneath(
        self, hypothesis: Hypothesis, above: Lifted, unread: float, most: int = MOST_UNSEEN
    ) -> Iterator[Hypothesis]:
        """With up to so many cards laid while the pile went unread, which would change the call on the one above."""
        context, pile, rules = self._context, self._pile, self._context.rules
        beneath = targets([landing.laid for landing in hypothesis.landings[pile.number][-RECENT:]])
        if not beneath:
            yield from self._unseen_spit(hypothesis)
            return
        unseen = hypothesis.paying(along(self._costs.unseen_landing, unread))
        # While a card is held over the pile, another can be laid beneath it.
        held_for = max(self._track.held_until - self._track.put_down, 0)
        slipping_under = along(self._costs.unseen_landing, unread + held_for)
        # A player who carries two cards lays the lower with the upper already over it.
        carrying_both = min(slipping_under, self._costs.carried_beneath)
        if not context.beam.admits(hypothesis.paying(carrying_both)):
            return
        misfit = not any(top == UNKNOWN or fits(rules, above.card, top) for top in beneath)
        t = self._t - min(unread / 2, HIDDEN_BY_ITS_HAND)
        in_the_air = {lifted.card for lifted in hypothesis.air}
        for card in movable(hypothesis):
            seen_elsewhere = context.spots.seen_at(card) > self._t - AT_ONCE and card not in pile.read_at
            fair, leads_on = any(fits(rules, card, top) for top in beneath), fits(rules, above.card, card)
            excuses = misfit and fair and (leads_on or most > 1)
            accounts_for_itself = card in in_the_air and (fair or leads_on)
            if card == above.on or seen_elsewhere or not (excuses or accounts_for_itself):
                continue
            for holding, lifted in context.pick_ups(hypothesis, card, pile):
                as_a_pair = lifted.owner == above.owner and leads_on
                holding = holding.paying(carrying_both if as_a_pair else slipping_under)
                holding = holding.paying(self._costs.second_hand_at_pile * self._came_too(lifted, above, t))
                laid = laying(context, holding, lifted, pile, t, min(unread / 2, HIDDEN_BY_ITS_HAND), inferred=True)
                if leads_on or card in in_the_air:
                    yield laid
                if most > 1 and not leads_on and misfit:
                    yield from self.beneath(laid, above, unread / 2, most - 1)
        if misfit:
            yield from self._glimpses(hypothesis.paying(slipping_under), above, beneath, t)
            yield from self._guesses(unseen, above, beneath, t)
            yield from self._unseen_spit(unseen)

    def _came_too(self, lifted: Lifted, above: Lifted, t: float) -> bool:
        """Whether the other player's hand was at the pile at the time, as it is in a race."""
        trips = self._context.visits.at(self._pile.number, lifted.owner)
        return lifted.owner != above.owner and any(trip.began < self._t + AT_ONCE and t < trip.ended for trip in trips)

    def _glimpses(self, hypothesis: Hypothesis, above: Lifted, beneath: list[Card], t: float) -> Iterator[Hypothesis]:
        """With a card that joins the two, and that the explanation had passed over as a misreading."""
        context = self._context
        for card, (seen, side) in context.spots.seen_aside.items():
            joins = fits(context.rules, above.card, card) and any(fits(context.rules, card, top) for top in beneath)
            if joins and 0 < self._t - seen < GLIMPSED_WITHIN and not hypothesis.knows(card):
                lifted, glimpsed = Lifted(card, int(side < 0)), hypothesis.paying(self._costs.glimpsed_card)
                yield laying(context, glimpsed, lifted, self._pile, t, HIDDEN_BY_ITS_HAND, inferred=True)

    def _guesses(self, hypothesis: Hypothesis, above: Lifted, beneath: list[Card], t: float) -> Iterator[Hypothesis]:
        """With a card that was never read at all, of a rank that joins the two."""
        context = self._context
        for card in (Card(rank, UNSEEN_SUIT) for rank in range(1, len(RANKS) + 1)):
            if not fits(context.rules, above.card, card) or not any(fits(context.rules, card, c) for c in beneath):
                continue
            for player in (0, 1):
                guessing = hypothesis.paying(self._costs.guessed_rank)
                held = (guessing, Lifted(card, player)) if context.centre_alone else None
                if held := held or context.unseen_turn_up(guessing, player, t):
                    lifted = held[1]._replace(card=card)
                    yield laying(context, held[0], lifted, self._pile, t, HIDDEN_BY_ITS_HAND, inferred=True)

    def _unseen_spit(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """With the card that a spit still owes this pile laid beneath, unread."""
        owed = hypothesis.owed
        if owed and owed.pile == self._pile.number and hypothesis.position.sides[owed.player].stock:
            unseen = hypothesis.paying(self._costs.unseen_partner)
            yield from spat(self._context, unseen, Laid(UNKNOWN, owed.player, owed.since), self._pile)
