"""The evidence for each kind of foul, as the conditions that must all hold. `odds.py` weighs it."""

import math
from collections.abc import Callable, Iterator

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.landings import Verdict, targets, verdict
from referee.tracking import unseen_cards
from referee.tracking.centre_pile import Arrival, CentrePile
from referee.tracking.known_cards import TableCard
from referee.tracking.moves import Reweighed
from referee.tracking.odds import Claim, Conditions, Signs, sign_of_chance, sign_of_odds, sign_of_seconds
from referee.tracking.our_game import OurGame
from referee.tracking.readings import chance_of_building, chance_of_fitting, chances_of
from referee.tracking.spits import TOGETHER
from referee.tracking.table import Table
from referee.tracking.tableaus import REACHED_BEFORE, PutDown
from referee.tracking.tracks import SAME_POSE_WITHIN, Track

SURE = 0.9  # the confidence at which a foul is called
# Seconds.
WEIGHED_FOR = 2.0  # after which a foul that is still not sure is reported as it is
EVIDENCE_IS_IN = 1.0  # after a call
PLAINLY_LAIN = 0.6  # after which a card that leaves is being taken back, and was not merely held there
NEARLY_LATE = (0.35, 0.6, 1.0)  # by which a card may have missed the race window
LEAST_CHANCE = 1e-5  # that a card is really another, however plainly it is read

LET_GO, READ_RIGHTLY, WHOSE = "it was let go", "the cards were read rightly", "it was that player's"
ON_THAT_CARD = "nothing lay between"


class FoulConfidence:
    def __init__(self, table: Table, our_game: OurGame) -> None:
        self._table, self._our_game = table, our_game
        self._latest: Callable[[], float] = float
        self._called: list[tuple[Card, float, float, Callable[[], float]]] = []

    def of_a_misfit(self, pile: CentrePile, card: Arrival) -> float:
        """`card` is the next to be reported on the pile."""
        beneath, gone = pile.reported[: len(pile.reported) - card.under], pile.last_gone
        since = unseen_cards.unread_before(pile, card) if beneath else card.t
        taken_back = gone.arrival.laid._replace(t=gone.t) if gone else None
        laid, rules = [each.laid for each in beneath], self._table.rules
        late_with = [verdict(rules, laid, card.laid, taken_back, error) == Verdict.LATE for error in NEARLY_LATE]
        unseen = unseen_cards.beneath(self._table, pile, card)
        between = sign_of_chance(unseen.chance if unseen else 0)

        def conditions() -> Conditions:
            assert card.track
            return {
                LET_GO: self._let_go(card.track),
                ON_THAT_CARD: self._on_that_card(pile, card, beneath, since) | {"unseen_card": between},
                READ_RIGHTLY: self._misread(card, beneath),
                WHOSE: self._whose(card),
                "it was no lost race": {
                    f"late_with_{error}": late for error, late in zip(NEARLY_LATE, late_with, strict=True)
                },
                "it was no spit": {"spit": sign_of_chance(card.spit_chance), "from_a_tableau": card.source is not None},
            }

        return self._ask(Claim("rank", card.card, pile.number, card.player, card.t), conditions)

    def of_an_opponents_card(self, pile: CentrePile, card: Arrival) -> float:
        """That the player who does not own it laid it. It is not asked unless only their arm came to its place."""
        source, track = card.source, card.track
        if not (source and source.place and track and source.track) or source.returning:
            return 0.0
        thief, read = 1 - source.owner, source.track.last_whole
        if not source.taken_by[thief] or source.taken_by[source.owner]:
            return 0.0
        trips = self._table.visits.at(pile.number, None)
        came = {trip.player for trip in trips if trip.began - REACHED_BEFORE < card.t < trip.ended + REACHED_BEFORE}

        def conditions() -> Conditions:
            signs = {
                "their_hand": sign_of_odds(track.belief.player_1 if thief else -track.belief.player_1),
                "they_came": thief in came,
                "owner_came": source.owner in came,
                "trip_took": sign_of_seconds(card.t - read),
            }
            return {LET_GO: self._let_go(track), WHOSE: signs}

        return self._ask(Claim("opponents_card", card.card, pile.number, thief, card.t), conditions)

    def of_a_lone_spit(self, pile: CentrePile, card: Arrival) -> float:
        assert card.player is not None and card.track
        table, other, track = self._table, 1 - card.player, card.track
        other_pile = table.piles[1 - pile.number]

        def conditions() -> Conditions:
            top = other_pile.cards[-1]
            unanswered = {
                "other_top_lying": sign_of_odds(top.lying),
                "other_top_unread": sign_of_seconds(table.now - top.last_read),
                "other_top_new": top.t > card.t - TOGETHER,
                "other_came": other_pile.spot.reached[other] > card.t - TOGETHER,
                "other_is_there": other_pile.spot.reached[other] > table.now - TOGETHER,
            }
            spat = {"spit": sign_of_chance(card.spit_chance), "turned": sign_of_odds(track.belief.turned)}
            return {"it was a spit": spat | self._whose(card), "the other player did not spit": unanswered}

        return self._ask(Claim("lone_spit", card.card, pile.number, card.player, card.t), conditions)

    def of_a_shift(self, move: PutDown, onto: TableCard) -> float:
        table, track = self._table, (move.top or move.card).track
        assert track

        def conditions() -> Conditions:
            read = onto.track.read_before(move.t) if onto.track else -math.inf
            names = (chances_of(name, table.spots.tracks) for name in (move.card.card, onto.card))
            beneath = {
                "beneath_lying": sign_of_odds(onto.lying),
                "beneath_unread": sign_of_seconds(move.t - read),
                "beneath_never_read": onto.track is None,
                "faceless_since": move.place.faceless_at > read,
                "frames_lost": sign_of_seconds(table.spots.seconds_lost(read, move.t)),
                "may_be_a_run": bool(move.top or (move.source and move.source.on)),
                "turned": sign_of_odds(track.belief.turned),
                "waited": sign_of_seconds(table.now - move.t),
            }
            misread = {"may_build": _sign_of_doubt(chance_of_building(table.rules, *names))}
            misread["renamed"] = move.source is not None and move.source.card != move.card.card
            return {LET_GO: self._let_go(track), ON_THAT_CARD: beneath, READ_RIGHTLY: misread}

        return self._ask(Claim("tableau", move.card.card, None, move.place.player, move.t), conditions)

    def of_a_sixth_pile(self, move: PutDown) -> float:
        track = (move.top or move.card).track
        assert track
        signs = {"lying": sign_of_odds(track.belief.lying), "in_the_deal": move.place.in_the_deal}
        return self._ask(Claim("sixth_pile", move.card.card, None, move.place.player, move.t), lambda: {LET_GO: signs})

    def call(self, card: Card, t: float) -> None:
        """The foul that was last asked about has been reported as sure."""
        self._called.append((card, t, self._table.now, self._latest))

    def reweighed(self, finishing: bool) -> Iterator[Reweighed]:
        for call in list(self._called):
            card, t, called_at, weigh = call
            if finishing or self._table.now - called_at > EVIDENCE_IS_IN:
                self._called.remove(call)
                yield Reweighed(t, card, weigh())

    def _ask(self, claim: Claim, conditions: Callable[[], Conditions]) -> float:
        our_game = self._our_game.chance_after_a_misfit
        self._latest = lambda: self._table.odds.of(claim, conditions(), {"this is our game": our_game}).chance
        return self._latest()

    def _let_go(self, track: Track) -> Signs:
        slipping = track.surest - track.belief.lying if track.lain_for < PLAINLY_LAIN else 0
        return {
            "surest": sign_of_odds(track.surest),
            "slipping": sign_of_odds(slipping),
            "lain_for": sign_of_seconds(track.lain_for),
            "only_an_index": track.whole is None,
        }

    def _on_that_card(self, pile: CentrePile, card: Arrival, beneath: list[Arrival], since: float) -> Signs:
        assert card.track
        if not beneath:
            return {"bare_pile": 1}
        table, top, belief = self._table, beneath[-1], card.track.belief
        rivals = (
            track for track in pile.spot.tracks if track.last > since and fits(table.rules, card.card, track.card)
        )
        new_rivals = [track for track in rivals if not any(each.track is track for each in pile.cards)]
        later = pile.cards[pile.cards.index(card) + 1 :] if card in pile.cards else []
        return {
            "top_lying": sign_of_odds(top.lying),
            "top_surest": sign_of_odds(top.track.surest) if top.track else 0,
            "top_inferred": top.inferred,
            "top_doubted": top.doubted,
            "top_just_laid": 2 - sign_of_seconds(card.t - top.t),
            "pile_unread": sign_of_seconds(card.t - since),
            "unread_in_centre_alone": sign_of_seconds(card.t - since) * table.centre_alone,
            "frames_lost": sign_of_seconds(table.spots.seconds_lost(since, card.t)),
            "other_hand_came": self._other_hand_came(pile, card, since),
            "rival_top": max((2 + sign_of_odds(track.surest) for track in new_rivals), default=0),
            "fits_the_next": any(
                fits(table.rules, card.card, each.card) and each.t - card.t < TOGETHER for each in later[:1]
            ),
            "missing_card_joins": self._a_missing_card_joins(card, top),
            "old": sign_of_odds(belief.old),
            "out_of_order": bool(card.under),
            "waited": sign_of_seconds(table.now - card.t),
        }

    def _other_hand_came(self, pile: CentrePile, card: Arrival, since: float) -> bool:
        trips = (trip for trip in self._table.visits.at(pile.number, None) if trip.player != card.player)
        return any(since - REACHED_BEFORE < trip.began < card.t for trip in trips)

    def _a_missing_card_joins(self, card: Arrival, top: Arrival) -> bool:
        """Whether one was glimpsed anywhere just before, and has not been seen since."""
        rules, tracks = self._table.rules, self._table.spots.tracks
        last_read = {track.card: track.last for track in sorted(tracks, key=lambda track: track.last)}
        in_centre = {each.card for pile in self._table.piles for each in pile.cards}
        missing = (name for name, t in last_read.items() if 0 < card.t - t < WEIGHED_FOR and name not in in_centre)
        return any(fits(rules, name, top.card) and fits(rules, card.card, name) for name in missing)

    def _misread(self, card: Arrival, beneath: list[Arrival]) -> Signs:
        assert card.track
        table, tracks = self._table, self._table.spots.tracks
        tops = targets([each.laid for each in beneath])
        own = chances_of(card.card, tracks)
        fitting = sum(chance_of_fitting(table.rules, own, chances_of(top, tracks)) for top in tops)
        twins = (track for track in tracks if track.card == card.card and track is not card.track)
        top = beneath[-1].track if beneath else None
        return {
            "may_fit": _sign_of_doubt(fitting),
            "twin": any(track.last > card.noticed and track.belief.lying > 0 for track in twins),
            "from_a_tableau": card.source is not None and card.source.card == card.card,
            "renamed": card.source is not None and card.source.card != card.card,
            "top_read_again": bool(top and top.card.rank == card.card.rank and _lie_alike(top, card.track)),
        }

    def _whose(self, card: Arrival) -> Signs:
        assert card.track
        odds = card.track.belief.player_1
        return {"their_hand": sign_of_odds(odds if card.player else -odds), "their_card": card.source is not None}


def _lie_alike(track: Track, other: Track) -> bool:
    return abs(track.middle - other.middle) < SAME_POSE_WITHIN / 2


def _sign_of_doubt(chance: float) -> float:
    """From 0, for a reading that leaves no doubt, to about 4."""
    return math.log1p(chance / LEAST_CHANCE) / 3
