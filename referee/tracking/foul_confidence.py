"""The evidence for each kind of foul, as the conditions that must all hold. `odds.py` weighs it."""

import math
from collections.abc import Callable, Iterator

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.landings import Verdict, targets, verdict
from referee.table.moves import Reweighed
from referee.tracking.centre_pile import Arrival, CentrePile
from referee.tracking.known_cards import TableCard
from referee.tracking.landed import PLAINLY
from referee.tracking.odds import Claim, Conditions, Signs, sign_of_chance, sign_of_odds, sign_of_seconds
from referee.tracking.our_game import OurGame
from referee.tracking.readings import chance_of_building, chance_of_fitting, chances_of
from referee.tracking.spits import TOGETHER, is_timed_as_a_spit
from referee.tracking.table import Table
from referee.tracking.tableaus import REACHED_BEFORE, READING_LINGERS, PutDown
from referee.tracking.tracks import SAME_POSE_WITHIN, SURE_ODDS, Track
from referee.tracking.unseen_cards import SAME_MOMENT, unread_before

# The confidence at which a foul is called: at once, or when the card has plainly lain there and waiting adds little.
# With no tableau to vouch for the cards, even a foul in plain view seldom reaches the first two.
SURE, SURE_ONCE_LAIN, SURE_IN_CENTRE_ALONE = 0.9, 0.8, 0.67
# Seconds.
WEIGHED_FOR = 2.0  # after which a foul that is still not sure is reported as it is
EVIDENCE_IS_IN = 1.0  # after a call
A_TOUCH = 0.3  # for which a card can rest on a pile and never leave the fingers
PLAINLY_LAIN = 0.6  # after which a card that leaves is being taken back, and was not merely held there
NEARLY_LATE = (0.35, 0.6, 1.0)  # by which a card may have missed the race window
LEAST_CHANCE = 2e-3  # that a card is really another, however plainly it is read

LET_GO, READ_RIGHTLY, WHOSE = "it was let go", "the cards were read rightly", "it was that player's"
ON_THAT_CARD, NO_RACE, NO_SPIT = "nothing lay between", "it was no lost race", "it was no spit"
SPAT, UNANSWERED = "that player spat it", "the other player did not spit"


class FoulConfidence:
    def __init__(self, table: Table, our_game: OurGame) -> None:
        self._table, self._our_game = table, our_game
        self._latest: Callable[[], float] = float
        self._called: list[tuple[Card, float, float, Callable[[], float]]] = []

    def of_a_misfit(self, pile: CentrePile, card: Arrival, unseen_card: float) -> float:
        """`card` is the next to be reported on the pile. `unseen_card` is the chance that one lies beneath it."""
        table, beneath, gone = self._table, pile.beneath(card), pile.taken_back
        since = unread_before(pile, beneath[-1], card) if beneath else card.t
        laid, top = [each.laid for each in beneath], beneath[-1].card if beneath else None
        seen_alone_for = since - max(beneath[-1].t, gone.t if gone else -math.inf) if beneath else math.inf
        anyones = card.laid._replace(player=None)  # since a player can also be beaten by their own other hand
        late = {error: verdict(table.rules, laid, anyones, gone, error) == Verdict.LATE for error in NEARLY_LATE}

        def conditions() -> Conditions:
            assert card.track
            between = {"unseen_card": -2 - sign_of_chance(unseen_card), "pile_unread": -sign_of_seconds(card.t - since)}
            race: Signs = {f"late_with_{error}_s_more": -is_late for error, is_late in late.items()}
            return {
                LET_GO: self._let_go(card.track) | {"no_hand_came": -(not self.hands_seen(pile, card))},
                **({ON_THAT_CARD: between | self._on_that_card(pile, card, beneath[-1], since)} if beneath else {}),
                READ_RIGHTLY: self._misread(card, beneath),
                WHOSE: self._whose(card),
                NO_RACE: dict.fromkeys(race, 0.0) if seen_alone_for > table.rules.race_window else race,
                NO_SPIT: {
                    "spit": -sign_of_chance(card.spit_chance),
                    "timed_as_one": -is_timed_as_a_spit(table, pile, card),
                },
            }

        return self._ask(Claim("rank", card.card, pile.number, card.player, card.t, top), conditions)

    def of_an_opponents_card(self, pile: CentrePile, card: Arrival) -> float:
        """That the player who does not own it laid it. It is asked only if their arm came to its place."""
        source, track = card.source, card.track
        if not (source and source.place and track) or source.returning or not source.taken_by[1 - source.owner]:
            return 0.0
        thief, came = 1 - source.owner, self.hands_seen(pile, card)

        def conditions() -> Conditions:
            signs: Signs = {
                "their_hand": sign_of_odds(track.belief.player_1 if thief else -track.belief.player_1),
                "they_came_to_the_pile": thief in came,
                "owner_came_to_the_pile": -(source.owner in came),
                "owner_came_to_its_place": -source.taken_by[source.owner],
            }
            return {LET_GO: self._let_go(track), WHOSE: signs}

        return self._ask(Claim("opponents_card", card.card, pile.number, thief, card.t), conditions)

    def of_a_lone_spit(self, pile: CentrePile, card: Arrival) -> float:
        assert card.player is not None and card.track
        table, other, track = self._table, 1 - card.player, card.track
        other_pile = table.piles[1 - pile.number]
        top = other_pile.cards[-1]
        unanswered: Signs = {
            "other_top_lying": sign_of_odds(top.lying),
            "other_top_unread": -sign_of_seconds(table.now - top.last_read),
            "other_top_new": -(top.t > card.t - TOGETHER),
            "other_came": -(other_pile.spot.reached[other] > card.t - TOGETHER),
            "waited": sign_of_seconds(table.now - card.t),
        }

        def conditions() -> Conditions:
            spat = {"spit": sign_of_chance(card.spit_chance), "surest": sign_of_odds(track.surest)}
            return {SPAT: spat | self._whose(card), UNANSWERED: unanswered}

        return self._ask(Claim("lone_spit", card.card, pile.number, card.player, card.t), conditions)

    def of_a_shift(self, move: PutDown, onto: TableCard) -> float:
        table, track = self._table, (move.top or move.card).track
        assert track

        may_top_a_run = _may_top_a_run(table.rules, move.card.card, onto.card)
        joined_in_play = any(card.found for pile in table.piles for card in pile.reported[:1])

        def conditions() -> Conditions:
            read = onto.track.read_before(move.t) if onto.track else -math.inf
            own, other = (chances_of(name, table.spots.tracks) for name in (move.card.card, onto.card))
            beneath: Signs = {
                "beneath_lying": sign_of_odds(onto.lying),
                "beneath_unread": -sign_of_seconds(move.t - read),
                "faceless_since": -(move.place.faceless_at > read),
                "frames_lost": -sign_of_seconds(table.spots.seconds_lost(read, move.t)),
                "may_top_a_run": -may_top_a_run,
                "may_top_an_unseen_run": -(may_top_a_run and joined_in_play),
                "lay_on_others": -bool(move.top or (move.source and move.source.on)),
            }
            misread: Signs = {
                "may_build": -_sign_of_doubt(chance_of_building(table.rules, own, other)),
                "renamed": -(move.source is not None and move.source.card != move.card.card),
            }
            return {LET_GO: self._let_go(track), ON_THAT_CARD: beneath, READ_RIGHTLY: misread}

        return self._ask(Claim("tableau", move.card.card, None, move.place.player, move.t), conditions)

    def of_a_sixth_pile(self, move: PutDown) -> float:
        track = (move.top or move.card).track
        assert track
        signs: Signs = {"surest": sign_of_odds(track.surest), "in_the_deal": -move.place.in_the_deal}
        return self._ask(Claim("sixth_pile", move.card.card, None, move.place.player, move.t), lambda: {LET_GO: signs})

    def is_enough(self, confidence: float, track: Track | None, hand_seen: bool = True) -> bool:
        """To call a foul by."""
        if track is None or track.lain_for < A_TOUCH or track.surest < PLAINLY:
            return False
        if track.lain_for < PLAINLY_LAIN or track.belief.lying < SURE_ODDS or not hand_seen:
            return confidence >= SURE
        return confidence >= (SURE_IN_CENTRE_ALONE if self._table.centre_alone else SURE_ONCE_LAIN)

    def hands_seen(self, pile: CentrePile, card: Arrival) -> set[int]:
        """The players whose hands were at the pile as a card landed."""
        trips = self._table.visits.at(pile.number, None)
        return {trip.player for trip in trips if trip.began - REACHED_BEFORE < card.t < trip.ended + REACHED_BEFORE}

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
            "slipping": -sign_of_odds(slipping),
            "lain_for": sign_of_seconds(track.lain_for),
            "only_an_index": -(track.whole is None),
        }

    def _on_that_card(self, pile: CentrePile, card: Arrival, top: Arrival, since: float) -> Signs:
        assert card.track
        table, cards = self._table, pile.cards
        read_since = (track for track in pile.spot.tracks if track.last > since and track is not card.track)
        rivals = [track for track in read_since if fits(table.rules, card.card, track.card)]
        not_beneath = (track for track in rivals if not any(each.track is track for each in pile.reported))
        earlier = (track for track in not_beneath if track.first < card.t + TOGETHER / 2)
        came_with_it = (each for each in cards if each is not card and abs(each.t - card.t) < SAME_MOMENT)
        came = self.hands_seen(pile, card)
        fits_beneath_top = any(fits(table.rules, card.card, each.card) for each in pile.beneath(card)[-2:-1])
        return {
            "only_uncovered": -2 * (fits_beneath_top and came == {top.player} and card.player not in came),
            "top_lying": sign_of_odds(top.lying),
            "top_surest": sign_of_odds(top.track.surest) if top.track else 0,
            "top_inferred": -top.inferred,
            "top_doubted": -top.doubted,
            "frames_lost": -sign_of_seconds(table.spots.seconds_lost(since, card.t)),
            "rival_top": -max((2 + sign_of_odds(track.surest) for track in earlier), default=0),
            "on_an_unread_card": -sign_of_odds(card.track.belief.on_unread),
            "in_centre_alone": -table.centre_alone,
            "came_with_another": -any(came_with_it),
            "missing_card_joins": -self._a_missing_card_joins(card, top),
            "new": -sign_of_odds(card.track.belief.old),
            "waited": sign_of_seconds(table.now - card.t),
        }

    def _a_missing_card_joins(self, card: Arrival, top: Arrival) -> bool:
        """Whether one was glimpsed anywhere just before, and has not been seen since."""
        rules, tracks = self._table.rules, self._table.spots.tracks
        last_read = {track.card: track.last for track in sorted(tracks, key=lambda track: track.last)}
        in_centre = {each.card for pile in self._table.piles for each in pile.cards}
        missing = (
            name
            for name, t in last_read.items()
            if -READING_LINGERS < card.t - t < WEIGHED_FOR and name not in in_centre
        )
        return any(fits(rules, name, top.card) and fits(rules, card.card, name) for name in missing)

    def _misread(self, card: Arrival, beneath: list[Arrival]) -> Signs:
        assert card.track
        table, tracks = self._table, self._table.spots.tracks
        tops = targets([each.laid for each in beneath])
        own = chances_of(card.card, tracks)
        fitting = sum(chance_of_fitting(table.rules, own, chances_of(top, tracks)) for top in tops)
        top = beneath[-1].track if beneath else None
        return {
            "may_fit": -_sign_of_doubt(fitting),
            "name": sign_of_chance(float(own.max())),
            "from_a_tableau": card.source is not None and card.source.card == card.card,
            "in_centre_alone": table.centre_alone,
            "read_on_its_way": card.track.earlier is not None,
            "top_name": sign_of_chance(float(chances_of(tops[0], tracks).max())) if tops else 0,
            "top_from_nowhere": -(not table.centre_alone and any(map(_came_from_nowhere, beneath[-1:]))),
            "renamed": -(card.source is not None and card.source.card != card.card),
            "top_read_again": -bool(top and top.card.rank == card.card.rank and _lie_alike(top, card.track)),
        }

    def _whose(self, card: Arrival) -> Signs:
        assert card.track
        odds = card.track.belief.player_1
        return {"their_hand": sign_of_odds(odds if card.player else -odds), "their_card": card.source is not None}


def _may_top_a_run(rules: Rules, card: Card, onto: Card) -> bool:
    """Whether a move would be fair if cards that were never seen had gone with it, beneath it."""
    below = onto.rank - card.rank
    alternates = (card.red == onto.red) == (below % 2 == 0)
    return rules.build_down and below > 0 and (alternates or rules.stack_pairs)


def _came_from_nowhere(card: Arrival) -> bool:
    return not (card.source or card.spat or card.logged)


def _lie_alike(track: Track, other: Track) -> bool:
    return abs(track.middle - other.middle) < SAME_POSE_WITHIN / 2


def _sign_of_doubt(chance: float) -> float:
    """From 0, for a reading that leaves no doubt, to about 4."""
    return math.log1p(chance / LEAST_CHANCE) / 1.5
