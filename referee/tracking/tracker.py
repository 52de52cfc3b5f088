"""Follows the table with explanations that compete: multiple-hypothesis tracking, with a lag of a few seconds at most.

For each frame: join detections into tracks, place them at spots, propose moves for what an explanation cannot account
for, charge each explanation for what it still cannot, keep the cheapest, and report what they agree on.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

from referee.rules.cards import Card
from referee.rules.fitting import builds
from referee.rules.house import Rules
from referee.rules.landings import FACE_DOWN, UNREAD, Verdict
from referee.rules.position import Pile
from referee.table.layout import Layout
from referee.tracking.beam import Beam
from referee.tracking.blame import OurGame
from referee.tracking.centre_branches import centre_branches
from referee.tracking.context import Context
from referee.tracking.costs import Costs
from referee.tracking.evidence import Cue, Evidence
from referee.tracking.hypothesis import Hypothesis, first_hypothesis
from referee.tracking.irregularities import both_hands, shows_a_card_twice
from referee.tracking.missing_cards import missing, unseen_landings, unseen_returns
from referee.tracking.moves import Landed, Move, Shifted, pile_of
from referee.tracking.presses import Presses
from referee.tracking.readings import Readings
from referee.tracking.reporting import SURE, Reporter
from referee.tracking.spits import awaiting_partner
from referee.tracking.spots import Shows, Spot, Spots
from referee.tracking.tableau_branches import tableau_branches
from referee.tracking.told import Logged, with_logged_pile, with_logged_place, with_logged_stocks, with_true_name
from referee.tracking.tracks import FACE_KEPT, Tracks, clarity
from referee.tracking.update import Update
from referee.tracking.visits import Visits
from referee.tracking.weighing import Weighing, explanations, reading
from referee.vision.sighting import Sighting

LOOK_FOR_MISSING_CARDS = 0.25  # seconds apart
WORTH_EXTENDING = 7.5  # in cost behind the best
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
        sure: float = SURE,
        costs: Costs | None = None,
    ) -> None:
        """With `in_play`, cards that it did not see come may lie in the centre. Fouls are reported once `sure`."""
        costs = costs or Costs()
        self.visits, self.spots = Visits(), Spots(layout, began)
        self.beam = Beam(first_hypothesis(stocks, in_play, began))
        self.cues: list[Cue] = []  # of the latest frame
        self._tracks, self._readings = Tracks(began), Readings(costs)
        self._presses = Presses()
        self._evidence = Evidence(costs, self.spots, self._readings)
        self._context = Context(
            rules,
            costs,
            self.spots,
            self._readings,
            self._evidence,
            self.visits,
            self.beam,
            layout.centre_alone,
            stock_uncertainty,
        )
        self._reporter = Reporter(self._context, self.beam, OurGame(rules, layout.centre_alone, in_play), sure)
        self._disputed: list[Cue] = []  # those that some explanation does not account for
        self._weighed = self.beam  # as it was before the latest frame's reports
        self._moved_at = self._looked_for_missing_cards = began
        self._play_seen_at = -math.inf
        self._row = layout.row
        self.joined_in_play = in_play
        self.nearly_out = False  # a tableau has one pile left, or none

    def update(self, sighting: Sighting) -> Update:
        self.follow_hands(sighting)
        tracks = self._tracks.update(sighting)
        self._readings.update(tracks)
        self.cues = self._evidence.cues(self.spots.update(sighting, tracks))
        before = self.beam.best.position
        self._propose()
        self._disputed = [cue for cue in self.cues if self._is_disputed(cue)]
        self.beam.charge(self._charged, self.spots.step)
        if self.beam.best.position != before:
            self._moved_at = sighting.t
        self._weighed = Beam(*self.beam)
        return self._update(self._reporter.due(), sighting)

    def weighing(self) -> Weighing:
        """What was seen and weighed in the latest frame."""
        return Weighing(
            t=self.spots.t,
            seen=[reading(cue) for cue in self.cues if cue.spot.player is None or cue in self._disputed],
            explanations=list(explanations(self._weighed.hypotheses, self._weighed.shares)),
            reported={str(card): list(sure) for card, sure in self._reporter.reported.items()},
        )

    def follow_hands(self, sighting: Sighting) -> None:
        """Takes in a sighting of arms alone."""
        piles = [pile.middle for pile in self.spots.centre]
        self.visits.update(sighting, piles)
        self._presses.update(sighting, piles)

    def finish(self) -> Update:
        """There are no more frames, so the best explanation is all there will be."""
        self._weighed = Beam(*self.beam)
        return self._update(self._reporter.due(finishing=True), None)

    def recognises(self, sighting: Sighting) -> bool:
        """Whether the table still lies as it did when it was last followed."""
        best = self.beam.best
        tops = {cards[-1].number if cards[-1].suit != "?" else -1: spot for spot, cards in self._face_up(best)}
        read = (
            (card, card.chances) for card in sighting.cards if card.chances is not None and clarity(card) > CLEARLY_READ
        )
        seen = {int(chances.argmax()): card.middle for card, chances in read}
        in_place = all(n in tops and abs(tops[n].middle - middle) < IN_PLACE for n, middle in seen.items())
        centre = all(number in seen for number, spot in tops.items() if spot.player is None)
        enough = len(seen) >= max(RECOGNISED * len(tops), FEWEST_RECOGNISED)
        return in_place and centre and enough and all(lifted.lost for lifted in best.air)

    def know_pile(self, pile: int, logged: Sequence[Logged]) -> None:
        """The log has a centre pile otherwise than it was reported, or deeper than it was seen."""
        self.beam.keep(with_logged_pile(hypothesis, pile, logged) for hypothesis in self.beam)

    def know_tableaus(self, tableaus: Sequence[Sequence[Pile]]) -> None:
        """The log had these piles, from left to right, before this tracker began."""
        for places, piles in zip(self.spots.places, tableaus, strict=True):
            if len(places) == len(piles):
                for place, pile in zip(sorted(places, key=lambda place: place.middle.real), piles, strict=True):
                    self.beam.keep([with_logged_place(hypothesis, place, pile.up) for hypothesis in self.beam])

    def know_stocks(self, stocks: tuple[int, int], uncertainty: int) -> None:
        """The log has so many cards in each stock, give or take `uncertainty`."""
        self._context.stock_uncertainty = uncertainty
        self.beam.keep([with_logged_stocks(hypothesis, stocks) for hypothesis in self.beam])

    def know_misreadings(self, misreadings: Iterable[tuple[Card, Card]]) -> None:
        """The players have said that what is read as the first card of each pair is really the second."""
        places = [*self.spots.places[0], *self.spots.places[1]]
        for misread, card in misreadings:
            self._readings.correct(misread, card)
            self.beam.keep([with_true_name(hypothesis, places, misread, card) for hypothesis in self.beam])

    def places(self) -> tuple[list[complex], list[complex]]:
        """Where each pile of `Update.tableaus` now lies."""
        near, far = ([place.middle for place, _ in self._piles(player)] for player in (0, 1))
        return near, far

    def where(self, card: Card | None, pile: int | None) -> complex | None:
        """The middle of a centre pile or, with none, of the tableau pile that holds a card."""
        if pile is not None:
            return self.spots.centre[pile].middle
        holding = (spot for spot, cards in self._face_up(self.beam.best) if card in cards)
        return next((spot.middle for spot in holding), None)

    def _face_up(self, hypothesis: Hypothesis) -> Iterator[tuple[Spot, tuple[Card, ...]]]:
        return ((spot, cards) for spot in self.spots.all if (cards := hypothesis.cards_at(spot)))

    def _propose(self) -> None:
        for cue in self.cues:
            if cue.due:
                branches = centre_branches if cue.spot.player is None else tableau_branches
                dearest = self.beam.best.cost + WORTH_EXTENDING
                hopeful = (h for h in self.beam if h.cost - h.unexplained.get(cue.subject, 0) < dearest)
                puzzled = [h for h in hopeful if self._evidence.cost(cue, h.cards_at(cue.spot))]
                self.beam.add(branches(self._context, puzzled, cue) if puzzled else ())
        if self.spots.t - self._looked_for_missing_cards >= LOOK_FOR_MISSING_CARDS:
            self._looked_for_missing_cards = self.spots.t
            for branches_of in (unseen_landings, unseen_returns):
                self.beam.add(branch for hypothesis in self.beam for branch in branches_of(self._context, hypothesis))

    def _is_disputed(self, cue: Cue) -> bool:
        return any(self._evidence.cost(cue, cards) for cards in self.beam.cards_at(cue.spot))

    def _charged(self, hypothesis: Hypothesis) -> Hypothesis:
        cost_of, cards_at = self._evidence.cost, hypothesis.cards_at
        charges = {cue.subject: cost for cue in self._disputed if (cost := cost_of(cue, cards_at(cue.spot)))}
        if charges:
            hypothesis = hypothesis.leaving_unexplained(charges, since=self.spots.t - FACE_KEPT)
        return awaiting_partner(self._context, missing(self._context, hypothesis))

    def _update(self, moves: list[Move], sighting: Sighting | None) -> Update:
        best, (left, right) = self.beam.best, self.spots.centre
        tableaus = (self._tableau(0), self._tableau(1))
        carrying = [lifted.owner for lifted in best.air if not lifted.lost]
        weighed = [getattr(step.move, "player", None) for step in best.steps]
        settled = [bool(tableau) and player not in carrying + weighed for player, tableau in enumerate(tableaus)]
        showing = [[pile for pile in tableau if pile] for tableau in tableaus]
        first, second = (settled[player] and not showing[player] for player in (0, 1))
        first_seems, second_seems = (settled[player] and set(showing[player]) <= {UNREAD} for player in (0, 1))
        self.nearly_out = any(tableaus) and min(sum(map(bool, tableau)) for tableau in tableaus) <= 1
        playable, busy = self._context.playable(best), bool(carrying or weighed)
        if any(isinstance(m, Shifted) or (isinstance(m, Landed) and m.verdict != Verdict.SPIT) for m in moves):
            self._play_seen_at = -math.inf
        elif playable and not busy and not moves and self.spots.t - self._moved_at > STILL_TABLE:
            self._play_seen_at = self.spots.t
        return Update(
            self.spots.t,
            tuple(moves),
            tableaus,
            cleared=(first, second),
            seem_cleared=(first_seems, second_seems),
            changing=frozenset(pile_of(step.move) for step in best.steps) - {None},
            playable=playable,
            thinking=any(self._could_uncover(player) for player in (0, 1)),
            busy=busy,
            moved_at=self._moved_at,
            play_seen_at=self._play_seen_at,
            piles_read_at=(left.last_read, right.last_read),
            piles_visited_at=(self.visits.last_at(0), self.visits.last_at(1)),
            presses=self._presses.recent,
            frame_time=self.visits.frame_time,
            joker=sighting is not None and sighting.joker,
            duplicate=sighting is not None and shows_a_card_twice(sighting),
            both_hands=both_hands(sighting, self._row) if sighting and self._context.rules.one_hand else (False, False),
        )

    def _tableau(self, player: int) -> tuple[Pile, ...]:
        return tuple(pile for _, pile in self._piles(player))

    def _piles(self, player: int) -> list[tuple[Spot, Pile]]:
        """From left to right. A place that was not in the deal counts only while it has cards."""
        hidden = {Shows.BARE: Pile(), Shows.BACK: FACE_DOWN}
        piles = []
        for place in sorted(self.spots.places[player], key=lambda place: place.middle.real):
            cards = self.beam.best.cards_at(place)
            pile = Pile(up=cards) if cards else hidden.get(place.shows, UNREAD)
            piles += [(place, pile)] if pile or place.in_the_deal else []
        return piles

    def _could_uncover(self, player: int) -> bool:
        runs = {place: cards for place, cards in self._face_up(self.beam.best) if place.player == player}
        covering = [place for place in runs if place.beneath != Shows.BARE]
        moves = ((runs[place][0], runs[onto][-1]) for place in covering for onto in runs if onto is not place)
        return any(builds(self._context.rules, card, top) for card, top in moves)
