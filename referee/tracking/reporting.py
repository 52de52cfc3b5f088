"""Decides when the explanations agree on a move well enough to report it. A report is never taken back."""

from dataclasses import replace
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.position import PLACES
from referee.tracking.beam import Beam
from referee.tracking.blame import OurGame, chance_of_a_foul, read_rightly
from referee.tracking.context import Context
from referee.tracking.costs import Curve, along
from referee.tracking.hypothesis import Hypothesis, Step
from referee.tracking.moves import Landed, Move, Shifted, TakenBack, pile_of
from referee.tracking.spits import is_waiting
from referee.tracking.spots import Shows, Spot
from referee.tracking.tracks import Hold, Track
from referee.tracking.weighing import Confidence

SURE = 0.9  # the confidence at which a foul is called
# By a move's age in seconds, the share of probability that it needs. In the end the best explanation is enough.
SHARE_NEEDED: Curve = ((0.4, 0.998), (1.0, 0.98), (2.0, 0.9), (3.9, 0.9), (4.0, 0.0))
YOUNGEST = 0.3  # seconds before any fair move is reported
OLDEST = 7.0  # seconds; an explanation with an unreported move so old has lost
RACE_SETTLED = 3.0  # seconds for which a card in the air may yet turn out to lie beneath another
FOUL_WEIGHED_FOR = 3.5  # seconds, after which one that is still not sure is reported as it is
STILL_IN_HAND = 0.3  # seconds since a held card was read, for which it may yet be taken away
LONGEST_HELD = 6.0  # seconds for which a move waits for its card to be let go
SIXTH_PILE_RESTS = 2.0  # seconds, by the rules
SIXTH_PILE_WEIGHED_FOR = 3.0  # seconds for which a move beside five piles waits to see whether it stays
SAME_LANDING_WITHIN = 1.0  # seconds by which two explanations may differ over when one card landed


class Rivals(NamedTuple):
    """The explanations that were dropped when a move on a centre pile was reported."""

    track: Track | None  # of the card that was reported to have landed
    tops: list[tuple[Card, float]]  # what each had on top instead, and its share of the probability


class Reporter:
    def __init__(self, context: Context, beam: Beam, our_game: OurGame, sure: float) -> None:
        self._context, self._beam, self._our_game, self._sure = context, beam, our_game, sure
        self._rivals = [Rivals(None, []), Rivals(None, [])]  # of each pile's last report
        self._dissent: dict[tuple[object, ...], float] = {}  # by the gist of each unseen landing not yet reported
        self.reported: dict[Card, Confidence] = {}  # in the latest frame

    def due(self, finishing: bool = False) -> list[Move]:
        """The moves to report now. Explanations that disagree with them are dropped."""
        moves, self.reported = [], {}
        while step := self._next(finishing):
            moves.append(self._report(step))
        now, best = self._context.spots.t, self._beam.best
        current = [h for h in self._beam if h is best or all(now - step.move.t < OLDEST for step in h.steps)]
        if moves or len(current) < len(self._beam.hypotheses):
            self._beam.keep(current)
        return moves

    def _next(self, finishing: bool) -> Step | None:
        """A sure foul waits for nothing, so the moves that it rests on are reported first, ready or not."""
        steps = self._beam.best.steps
        for step in steps:
            earlier = _before(steps, step)
            if finishing or self._is_sure_foul(step) or (not earlier and self._is_ready(step)):
                while earlier:
                    step, earlier = earlier[0], _before(steps, earlier[0])
                return step
        return None

    def _is_sure_foul(self, step: Step) -> bool:
        move = self._with_sixth_pile(step.move)
        return (
            isinstance(move, Landed | Shifted)
            and bool(move.reason)
            and self._confidence(step, move).total >= self._sure
        )

    def _is_ready(self, step: Step) -> bool:
        context, best, move = self._context, self._beam.best, step.move
        age = context.spots.t - move.t
        if age < YOUNGEST:
            return False
        if age < LONGEST_HELD and self._is_in_hand(move):
            return False
        if isinstance(move, Landed | Shifted) and move.reason and age < FOUL_WEIGHED_FOR:
            return False
        if isinstance(move, Shifted) and self._others_full(move) and age < SIXTH_PILE_WEIGHED_FOR:
            return False
        if isinstance(move, Landed):
            racing = any(not lifted.lost and context.spots.seen_at(lifted.card) < move.t for lifted in best.air)
            if is_waiting(context, best, move) or (racing and age < RACE_SETTLED):
                return False
        track = self._track(move)
        if isinstance(move, Landed) and track and not track.was_left and age < LONGEST_HELD:
            age = min(age, context.spots.t - track.held_until)  # until then, it may only have been held there
        return self._beam.share(lambda h: _makes_next(h, step)) >= along(SHARE_NEEDED, age)

    def _is_in_hand(self, move: Move) -> bool:
        track = self._track(move)
        return track is not None and track.hold == Hold.HELD and self._context.spots.t - track.last < STILL_IN_HAND

    def _track(self, move: Move) -> Track | None:
        """The latest of a move's card, where the move put it."""
        spot = self._spot(move)
        return spot.tracks.get(move.card) if spot and not isinstance(move, TakenBack) else None

    def _report(self, step: Step) -> Move:
        move = self._with_sixth_pile(step.move)
        confidence = self.reported[move.card] = self._confidence(step, move)
        if isinstance(move, Landed | Shifted):
            move = self._with_grounds(move, confidence.total)
        if isinstance(move, Landed):
            self._our_game.learn(move)
        if isinstance(move, Landed | TakenBack):
            self._rivals[move.pile] = Rivals(self._track(move), self._tops_without(step, move.pile))
        self._note_dissent(step)
        agreeing = [hypothesis for hypothesis in self._beam if _makes_next(hypothesis, step)]
        self._beam.hypotheses = [h._replace(steps=_without_first(h.steps, step)) for h in agreeing]
        return move

    def _note_dissent(self, reported: Step) -> None:
        """A foul that is only inferred is no likelier for its rivals being dropped with another move's."""
        unseen = (step for step in self._beam.best.steps if isinstance(step.move, Landed) and step.move.inferred)
        self._dissent = {
            step.gist: self._dissent.get(step.gist, 0.0) + self._share_lost(step, reported) for step in unseen
        }

    def _share_lost(self, foul: Step, reported: Step) -> float:
        """Of the explanations without this foul that a report will drop."""
        return self._beam.share(lambda h: not _makes_next(h, reported) and not _holds(h, foul))

    def _confidence(self, step: Step, move: Move) -> Confidence:
        """For a foul, the share of the beam that holds it is lowered for innocent explanations that were dropped."""
        if not isinstance(move, Landed | Shifted) or not move.reason:
            share = self._beam.share(lambda hypothesis: any(other.gist == step.gist for other in hypothesis.steps))
            return Confidence(share, 1.0, 1.0)
        share = self._beam.share(lambda hypothesis: _holds(hypothesis, step))
        share *= max(1 - self._dissent.get(step.gist, 0.0), 0.0)
        costs = self._context.costs
        share *= chance_of_a_foul(self._dropped_excuses(move), costs.foul - costs.move) / (1 + self._beam.crowded_out)
        return Confidence(
            share, read_rightly(self._context, self._beam.best, move), self._our_game.chance_after_a_misfit
        )

    def _tops_without(self, step: Step, pile: int) -> list[tuple[Card, float]]:
        """What the pile showed at the time of a step, by each explanation that does not make it."""
        tops = []
        for hypothesis, share in zip(self._beam, self._beam.shares, strict=True):
            laid = [landing.laid for landing in hypothesis.landings[pile] if landing.laid.t <= step.move.t + YOUNGEST]
            if laid and not _makes_next(hypothesis, step):
                tops.append((laid[-1].card, share))
        return tops

    def _dropped_excuses(self, move: Landed | Shifted) -> float:
        """The card beneath may have been reported for want of a better one. Its rivals were dropped, not refuted."""
        if not isinstance(move, Landed) or move.on is None:
            return 0.0
        track, tops = self._rivals[move.pile]
        if track and track.was_left:
            return 0.0
        return min(sum(share for top, share in tops if fits(self._context.rules, move.card, top)), 1.0)

    def _with_grounds(self, move: Landed | Shifted, confidence: float) -> Landed | Shifted:
        """Timed by when the card came to rest, and with the frames that show it."""
        spot = self._spot(move)
        assert spot
        track = spot.put_down(move.card, move.t)
        if track is None:
            return replace(move, confidence=confidence)
        beneath = move.on if isinstance(move, Landed) else move.onto
        before = [spot.read_before(beneath, move.t)] if beneath and beneath in spot.read_at else []
        t = move.t
        if isinstance(move, Landed) and not move.inferred:  # it may have been held there first
            later = [step.move.t for step in self._beam.best.steps if pile_of(step.move) == move.pile]
            t = max(min([track.put_down, *later[1:]]), move.t)
        move = replace(move, inferred=False) if isinstance(move, Landed) else move
        return replace(move, t=t, confidence=confidence, frames=(*before, track.last))

    def _with_sixth_pile(self, move: Move) -> Move:
        """A move to an empty place is a foul once it has lain beside five other piles for long enough."""
        if not isinstance(move, Shifted) or not self._others_full(move):
            return move
        place = self._context.spots.places[move.player][move.place]
        track = place.tracks.get(move.card)
        if track is None or track.hold != Hold.LET_GO or track.last - track.rested < SIXTH_PILE_RESTS:
            return move
        return replace(move, reason="sixth_pile") if self._others_full(move, seen_since=track.rested) else move

    def _others_full(self, move: Shifted, seen_since: float = 0.0) -> bool:
        others = [place for place in self._context.spots.places[move.player] if place.number != move.place]
        full = [place for place in others if place.shows in (Shows.FACE, Shows.BACK) and place.shown_at >= seen_since]
        return move.onto is None and len(full) >= PLACES

    def _spot(self, move: Move) -> Spot | None:
        spots, pile = self._context.spots, pile_of(move)
        if isinstance(move, Shifted):
            return spots.places[move.player][move.place]
        return None if pile is None else spots.centre[pile]


def _before(steps: tuple[Step, ...], step: Step) -> list[Step]:
    """The steps that must be reported before this one: those of its card, and those on its centre pile."""
    pile, earlier = pile_of(step.move), []
    for other in steps:
        if other.gist == step.gist:
            break
        if other.move.card == step.move.card or (pile is not None and pile_of(other.move) == pile):
            earlier.append(other)
    return earlier


def _holds(hypothesis: Hypothesis, foul: Step) -> bool:
    return any(_same_foul(foul, other) for other in hypothesis.steps)


def _same_foul(step: Step, other: Step) -> bool:
    """Explanations may differ over a card's suit and still agree that its player fouled."""
    first, second = step.move, other.move
    if isinstance(first, Shifted) and isinstance(second, Shifted):
        alike = (first.player, first.place, first.card.rank) == (second.player, second.place, second.card.rank)
        return alike and first.reason == second.reason and (first.onto is None) == (second.onto is None)
    if not isinstance(first, Landed) or not isinstance(second, Landed):
        return step.gist == other.gist
    alike = (first.player, first.pile, first.card.rank) == (second.player, second.pile, second.card.rank)
    return alike and second.reason is not None and abs(first.t - second.t) < SAME_LANDING_WITHIN


def _makes_next(hypothesis: Hypothesis, step: Step) -> bool:
    return any(other.gist == step.gist for other in hypothesis.steps) and not _before(hypothesis.steps, step)


def _without_first(steps: tuple[Step, ...], step: Step) -> tuple[Step, ...]:
    first = [other.gist for other in steps].index(step.gist)
    return steps[:first] + steps[first + 1 :]
