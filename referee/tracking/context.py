"""All that is the same for every explanation: the rules, the costs, and what has been seen."""

from collections.abc import Iterator
from dataclasses import dataclass

from referee.rules.cards import Card
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.rules.landings import UNKNOWN, Laid
from referee.tracking.beam import Beam
from referee.tracking.costs import Costs, along
from referee.tracking.evidence import PLAUSIBLE_MISREAD, Cue, Evidence
from referee.tracking.hypothesis import Hypothesis, Lifted
from referee.tracking.moves import TakenBack
from referee.tracking.readings import Readings
from referee.tracking.spots import Shows, Spot, Spots
from referee.tracking.tracks import Track
from referee.tracking.visits import Visits

USUAL_TRIP = 0.8  # seconds for which a card in a hand goes unread without surprise
LOST_AFTER = 4.0
MOST_TAKEN_BACK = 2  # cards at once
LIFTED_AFTER = 0.1  # seconds from when a card was last read where it lay
AT_ONCE = 0.1  # seconds: a card that was read elsewhere so soon before a track began is not that track's


@dataclass
class Context:
    rules: Rules
    costs: Costs
    spots: Spots
    readings: Readings
    evidence: Evidence
    visits: Visits
    beam: Beam
    centre_alone: bool
    stock_uncertainty: int  # how many cards a stock's count may be out by

    def names_for(self, hypothesis: Hypothesis, track: Track) -> list[tuple[Card, float]]:
        """What a track is read as, and any card that has gone out of sight and could be misread so, with its cost."""
        assert track.card
        gone = (card for card in movable(hypothesis) if self.spots.seen_at(card) < track.first and card != track.card)
        costs = ((card, self.readings.misread_cost(track, card)) for card in gone)
        alike = [(card, min(cost, self.costs.misread_on_arrival)) for card, cost in costs if cost < PLAUSIBLE_MISREAD]
        return [(track.card, 0.0), *alike]

    def pick_ups(self, hypothesis: Hypothesis, card: Card, to: Spot) -> Iterator[tuple[Hypothesis, Lifted]]:
        """Each way in which a known card could be in a hand, on its way to a spot."""
        for lifted in hypothesis.air:
            if lifted.card == card:
                yield hypothesis.without(lifted), lifted
        for spot in self.spots.all:
            cards = hypothesis.cards_at(spot)
            if spot is to or card not in cards:
                continue
            count = cards[::-1].index(card) + 1
            if spot.player is not None:
                holding = hypothesis.lifting(spot, count, self.costs.move)
            elif count <= MOST_TAKEN_BACK:
                holding = self.taking_back(hypothesis, spot, count)
            else:
                continue
            for lifted in holding.air[len(hypothesis.air) :]:
                if lifted.card == card:
                    yield holding.without(lifted), lifted

    def taking_back(self, hypothesis: Hypothesis, pile: Spot, count: int) -> Hypothesis:
        """With so many of a centre pile's cards in the air again, or for a spit back in its stock."""
        for _ in range(count):
            *rest, (laid, source, _) = hypothesis.landings[pile.number]
            t = self._left_at(pile, laid)
            cost = self.costs.take_back_fair if laid.fair else self.costs.take_back_unfair
            if rest and not rest[-1].laid.fair:
                cost = min(cost, self.costs.take_back_from_unfair)
            if source:
                hypothesis = hypothesis._replace(
                    air=(*hypothesis.air, source._replace(since=t, by_opponent=False, returning=True, lost=False))
                )
            elif laid.player is not None:
                if not laid.fair or (hypothesis.owed and hypothesis.owed.player != laid.player):
                    cost, hypothesis = self.costs.take_back_spit, hypothesis._replace(owed=None)
                hypothesis = hypothesis.with_stock(laid.player, 1)
            cost += along(self.costs.take_back_at_once, t - laid.t)
            left, right = hypothesis.taken_back
            gone = laid._replace(t=t)
            hypothesis = hypothesis._replace(taken_back=(left, gone) if pile.number else (gone, right))
            hypothesis = hypothesis.with_pile(pile.number, tuple(rest))
            hypothesis = hypothesis.making(TakenBack(t, laid.player, laid.card, pile.number), cost)
        return hypothesis

    def unseen_turn_up(
        self, hypothesis: Hypothesis, player: int, t: float, other_than: Spot | None = None
    ) -> tuple[Hypothesis, Lifted] | None:
        """The likeliest way in which a player could be holding, by `t`, a card of theirs that was never read.

        It came from any of their places `other_than` this one.
        """
        if not self.beam.admits(hypothesis):
            return None
        ways = []
        for place in self.spots.places[player]:
            cards = hypothesis.cards_at(place)
            if place is other_than:
                continue
            cost = along(self.costs.unseen_turn_up, self.spots.unread_for(self._last_read(place, t), t))
            cost += self.costs.face_from_bare_place * (place.beneath == Shows.BARE and place.emptied_at < t)
            ways.append((cost + self.costs.idle_lift * len(cards), place.number, len(cards)))
        if not ways:
            return None
        cost, number, covering = min(ways)
        lifted = hypothesis.lifting(self.spots.places[player][number], covering, 0.0)
        return lifted.paying(cost), Lifted(UNKNOWN, player, number, since=t)

    def last_known(self, lifted: Lifted) -> float:
        return max(lifted.since, self.spots.in_hand_at.get(lifted.card, lifted.since))

    def backdated(self, branch: Hypothesis, parent: Hypothesis, cue: Cue) -> Hypothesis:
        """A branch dates from when its cue was first seen, so the cards that it lifts have been missing since then."""
        began = cue.track.first if cue.track else self.spots.t - cue.spot.bare_for
        lifted = (new for new in branch.air if new not in parent.air and not new.lost)
        missed_from = (max(began, self.last_known(new) + USUAL_TRIP) for new in lifted)
        return branch.paying(
            self.costs.missing_card * sum(min(max(self.spots.t - t, 0), LOST_AFTER) for t in missed_from)
        )

    def twin_cost(self, hypothesis: Hypothesis, card: Card) -> float:
        cost = self.costs.twin_in_centre_alone if self.centre_alone else self.costs.twin
        return cost if hypothesis.knows(card) else 0.0

    def has_somewhere_to_go(self, hypothesis: Hypothesis, card: Card, player: int) -> bool:
        """Other than an empty place."""
        centre = (pile[-1] for pile in hypothesis.position.centre if pile)
        tops = (pile.up[-1] for pile in hypothesis.position.sides[player].tableau if pile.up)
        plays = any(fits(self.rules, card, top) for top in centre)
        return plays or any(top != card and builds(self.rules, card, top) for top in tops)

    def stuck(self, hypothesis: Hypothesis) -> bool:
        """Nobody can play, or turn up a card."""
        places = (place for side in self.spots.places for place in side)
        face_down = any(place.beneath != Shows.BARE and not hypothesis.cards_at(place) for place in places)
        return not face_down and not self.playable(hypothesis)

    def playable(self, hypothesis: Hypothesis) -> bool:
        """Whether a tableau's top card fits in the centre."""
        centre = [pile[-1] for pile in hypothesis.position.centre if pile and pile[-1] != UNKNOWN]
        tops = (pile.up[-1] for side in hypothesis.position.sides for pile in side.tableau if pile.up)
        return any(fits(self.rules, card, top) for card in tops for top in centre)

    def _left_at(self, pile: Spot, laid: Laid) -> float:
        """When a card left a centre pile: as its player's hand last came there, or failing that as it was last read."""
        read = max(pile.read_at.get(laid.card, laid.t), laid.t)
        visits = [visit.arrived for visit in self.visits.at(pile.number, laid.player) if visit.ended > read]
        return max(read + LIFTED_AFTER, *visits[-1:]) if visits else read + LIFTED_AFTER

    def _last_read(self, place: Spot, t: float) -> float:
        """When anything was last seen at a place. A back seen after `t` may lie under a card that had gone by then."""
        return max(place.last_read, place.read_before(None, t))


def movable(hypothesis: Hypothesis) -> list[Card]:
    """The cards that are in the air, or on top of a tableau pile."""
    tops = (pile.up[-1] for side in hypothesis.position.sides for pile in side.tableau if pile.up)
    return [*(lifted.card for lifted in hypothesis.air), *tops]
