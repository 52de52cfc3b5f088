"""The ways to explain what a centre pile shows, when an explanation has something else on top."""

from collections.abc import Iterator

from referee.rules.cards import RANKS, Card
from referee.rules.fitting import fits, moves_together
from referee.rules.landings import UNKNOWN, UNSEEN_SUIT, Laid, Verdict, targets, verdict
from referee.tracking.context import AT_ONCE, MOST_TAKEN_BACK, Context, movable
from referee.tracking.costs import along
from referee.tracking.evidence import Cue
from referee.tracking.hands import leaning
from referee.tracking.hypothesis import Hypothesis, Landing, Lifted
from referee.tracking.moves import Found, Landed
from referee.tracking.renaming import renamed, with_name
from referee.tracking.spits import lull, spat
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track

TIMING = 0.2  # seconds by which a landing's time may be out
HIDDEN_BY_ITS_HAND = 0.5  # seconds for which a card may have lain before it was read, if its pile was unread
MOST_UNSEEN = 2  # cards in a row that are inferred beneath one that is read
KNOWN_CARDS_WRONG_HAND = 0.5  # how much the hands count when it is known whose card it is
INDEX_UNSEEN = 0.4  # how much of an unseen landing's cost a card bears when its index was read
GLIMPSED_WITHIN = 3.0  # seconds
RECENT = 6  # cards of a pile, below which none bears on a call
REACHED_BEFORE = 0.3  # seconds before a card was last read, in which the hand that took it may have come


def centre_stories(context: Context, puzzled: list[Hypothesis], cue: Cue) -> Iterator[Hypothesis]:
    whose = leaning(context, cue.spot, cue.track) if cue.track else 0.0
    for hypothesis in puzzled:
        for story in _stories(context, hypothesis, cue, whose):
            yield context.backdated(story, hypothesis, cue)


def _stories(context: Context, hypothesis: Hypothesis, cue: Cue, whose: float) -> Iterator[Hypothesis]:
    pile, cards = cue.spot, hypothesis.cards_at(cue.spot)
    if cue.track is None or cue.card is None:
        # A fair card is likelier to lie under one that cannot be read than to have gone.
        if hypothesis.owed or not hypothesis.landings[pile.number][-1].laid.fair:
            yield context.taking_back(hypothesis.explaining(pile), pile, 1)
        return
    arrival = Arrival(context, pile, cue.track, hypothesis, whose)
    guessed = Card(cue.card.rank, UNSEEN_SUIT)
    if guessed in cards[-RECENT:]:
        return
    if cue.card in cards[-1 - MOST_TAKEN_BACK :]:
        yield context.taking_back(hypothesis.explaining(cue.track), pile, cards[::-1].index(cue.card))
        yield arrival.found(hypothesis)
    elif not cue.track.is_index:
        yield from arrival.stories(_refunded(hypothesis, pile, cue.track))
        if cards:
            yield from renamed(context, hypothesis, pile, cue.track)
    elif not cards or cards[-1] not in pile.in_view:
        yield from arrival.stories(_refunded(hypothesis, pile, cue.track))


def _refunded(hypothesis: Hypothesis, pile: Spot, track: Track) -> Hypothesis:
    """Unless the pile has changed since the card was first read, it may have lain there all along."""
    changes = [hypothesis.taken_back[pile.number], *(landing.laid for landing in hypothesis.landings[pile.number][-1:])]
    return hypothesis if any(laid and laid.t >= track.first for laid in changes) else hypothesis.explaining(track)


def laying(
    context: Context,
    hypothesis: Hypothesis,
    lifted: Lifted,
    pile: Spot,
    t: float,
    slack: float,
    inferred: bool = False,
    several: bool = False,
) -> Hypothesis:
    """With a card from a hand let go on a pile, at the cost of what the rules make of it."""
    costs, beneath = context.costs, hypothesis.landings[pile.number]
    player = 1 - lifted.owner if lifted.by_opponent else lifted.owner
    laid = Laid(lifted.card, player, t)
    timed = [_as_late_as_may_be(pile, landing, t) for landing in beneath[-RECENT:]]
    call = verdict(context.rules, timed, laid, hypothesis.taken_back[pile.number], TIMING + slack)
    on = beneath[-1].laid.card if beneath else None
    owner = lifted.owner if lifted.by_opponent else None
    move = Landed(t, player, lifted.card, pile.number, call, on, inferred, owner=owner, several=several)
    cost = {Verdict.PLAY: costs.move, Verdict.LATE: costs.late}.get(call, costs.foul)
    cost += costs.several_cards * move.several + costs.opponents_card * (move.owner is not None)
    fair = call == Verdict.PLAY and not move.reason
    landing = Landing(laid._replace(fair=fair), lifted, move.inferred)
    return hypothesis.with_pile(pile.number, (*beneath, landing)).making(move, cost)


def _as_late_as_may_be(pile: Spot, landing: Landing, now: float) -> Laid:
    """A card may have been held over the pile for a while before it was put down."""
    track = pile.tracks.get(landing.laid.card)
    return landing.laid._replace(t=now if landing.inferred or not track else max(landing.laid.t, track.put_down))


class Arrival:
    """A card that is read on a centre pile, and all the ways in which it may have come."""

    def __init__(self, context: Context, pile: Spot, track: Track, hypothesis: Hypothesis, whose: float) -> None:
        assert track.card
        self._context, self._costs, self._pile = context, context.costs, pile
        self._track, self._card, self._leaning = track, track.card, whose
        gone = hypothesis.taken_back[pile.number]
        self._t = track.first_after(gone.t) if gone and gone.card == track.card else track.first

    def stories(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        context, unread = self._context, self._unread(hypothesis)
        if self._track.is_index:
            hypothesis = hypothesis.paying(INDEX_UNSEEN * along(self._costs.unseen_landing, unread))
        for holding, lifted in self._holdings(hypothesis):
            if not context.beam.admits(holding):
                continue
            yield from self._from_a_hand(holding, lifted, unread)
        new = hypothesis.paying(context.twin_cost(hypothesis, self._card))
        for player in (0, 1):
            yield from spat(
                context, new.paying(self._wrong_hand(player)), Laid(self._card, player, self._t), self._pile
            )
        if not self._track.is_index:
            yield self.found(hypothesis if self._card in hypothesis.cards_at(self._pile) else new)

    def _holdings(self, hypothesis: Hypothesis) -> Iterator[tuple[Hypothesis, Lifted]]:
        """Each way in which a player could have had the card to play."""
        context = self._context
        for name, cost in context.names_for(hypothesis, self._track):
            for holding, lifted in context.pick_ups(hypothesis.paying(cost), name, self._pile):
                if self._taken_by_the_opponent(lifted):
                    theirs = holding.paying(self._wrong_hand(1 - lifted.owner))
                    yield theirs, lifted._replace(by_opponent=True)
                    holding = holding.paying(self._costs.wrong_hand_on_tableau)
                yield holding.paying(KNOWN_CARDS_WRONG_HAND * self._wrong_hand(lifted.owner)), lifted
        for player in (0, 1):
            new = hypothesis.paying(context.twin_cost(hypothesis, self._card) + self._wrong_hand(player))
            if context.centre_alone or context.rules.play_from_stock:
                cost = self._costs.card_from_a_hand + along(self._costs.play_after_lull, lull(hypothesis, self._t))
                yield new.with_stock(player, -1).paying(cost), Lifted(self._card, player)
            if turned_up := context.unseen_turn_up(new, player, self._t):
                yield turned_up[0], turned_up[1]._replace(card=self._card)

    def _from_a_hand(self, hypothesis: Hypothesis, lifted: Lifted, unread: float) -> Iterator[Hypothesis]:
        context, pile, slack = self._context, self._pile, min(unread, HIDDEN_BY_ITS_HAND)
        yield laying(context, hypothesis, lifted, pile, self._t, slack)
        if lifted.by_opponent:
            return  # a foul, whatever lies beneath
        for bridged in self._bridges(hypothesis, lifted, unread, MOST_UNSEEN):
            yield laying(context, bridged, lifted, pile, self._t, slack)
        in_a_run = lifted.on is not None and moves_together(context.rules, (lifted.on, lifted.card))
        if lifted.on and in_a_run and lifted.on not in pile.read_at and context.spots.seen_at(lifted.on) < self._t:
            for holding, lower in context.pick_ups(hypothesis, lifted.on, pile):
                under = laying(context, holding, lower, pile, self._t, slack, inferred=True)
                one_mistake = under.paying(holding.cost - under.cost)  # whether the lower card fits is beside the point
                yield laying(context, one_mistake, lifted, pile, self._t, slack, several=True)
        if beneath := hypothesis.landings[pile.number]:
            yield self._not_understood(hypothesis, lifted, unread)
            if not beneath[-1].laid.fair:
                unseen = hypothesis.paying(along(self._costs.unseen_landing, unread))
                yield laying(context, context.taking_back(unseen, pile, 1), lifted, pile, self._t, slack)

    def _bridges(self, hypothesis: Hypothesis, above: Lifted, unread: float, most: int) -> Iterator[Hypothesis]:
        """With up to so many cards laid while the pile went unread, which would change the call on the one above."""
        context, pile, rules = self._context, self._pile, self._context.rules
        beneath = targets([landing.laid for landing in hypothesis.landings[pile.number][-RECENT:]])
        if not beneath:
            yield from self._unseen_spit(hypothesis)
            return
        unseen = hypothesis.paying(along(self._costs.unseen_landing, unread))
        # While a card is held over the pile, another can be laid beneath it.
        held_for = max(self._track.held_until - self._track.put_down, 0)
        slipped_under = hypothesis.paying(along(self._costs.unseen_landing, unread + held_for))
        if not context.beam.admits(slipped_under):
            return
        misfit = not any(top == UNKNOWN or fits(rules, above.card, top) for top in beneath)
        t = self._t - min(unread / 2, HIDDEN_BY_ITS_HAND)
        in_the_air = {lifted.card for lifted in hypothesis.air}
        for card in movable(hypothesis):
            if card == above.on or (context.spots.seen_at(card) > self._t - AT_ONCE and card not in pile.read_at):
                continue
            fair, leads_on = any(fits(rules, card, top) for top in beneath), fits(rules, above.card, card)
            if not (misfit and fair and (leads_on or most > 1)) and not (card in in_the_air and (fair or leads_on)):
                continue
            for holding, lifted in context.pick_ups(slipped_under, card, pile):
                holding = holding.paying(self._costs.second_hand_at_pile * self._came_too(lifted, above, t))
                laid = laying(context, holding, lifted, pile, t, min(unread / 2, HIDDEN_BY_ITS_HAND), inferred=True)
                if leads_on or card in in_the_air:
                    yield laid
                if most > 1 and not leads_on and misfit:
                    yield from self._bridges(laid, above, unread / 2, most - 1)
        if misfit:
            yield from self._glimpses(slipped_under, above, beneath, t)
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

    def _not_understood(self, hypothesis: Hypothesis, lifted: Lifted, unread: float) -> Hypothesis:
        """A known player's card is there, and what lies beneath it is anyone's guess."""
        beneath = hypothesis.landings[self._pile.number]
        move = Landed(
            self._t, lifted.owner, lifted.card, self._pile.number, Verdict.PLAY, beneath[-1].laid.card, understood=False
        )
        landing = Landing(Laid(lifted.card, lifted.owner, self._t), lifted)
        return hypothesis.with_pile(self._pile.number, (*beneath, landing)).making(
            move, self._mystery(hypothesis, unread)
        )

    def found(self, hypothesis: Hypothesis) -> Hypothesis:
        """The pile is read afresh, with no story at all."""
        beneath, unread = hypothesis.landings[self._pile.number], self._unread(hypothesis)
        if beneath and beneath[-1].laid.card == UNKNOWN:
            named = with_name(hypothesis, self._pile, UNKNOWN, self._card)
            return named.making(Found(self._t, self._card, self._pile.number), 0.0)
        landing = Landing(Laid(self._card, None, self._t), None)
        found = hypothesis.with_pile(self._pile.number, (*beneath, landing))
        return found.making(Found(self._t, self._card, self._pile.number), self._mystery(hypothesis, unread))

    def _mystery(self, hypothesis: Hypothesis, unread: float) -> float:
        beneath = hypothesis.landings[self._pile.number]
        if beneath and self._is_doubtful(beneath[-1].laid.card):
            return self._costs.mystery_on_doubtful_top
        return along(self._costs.mystery, unread)

    def _is_doubtful(self, top: Card) -> bool:
        pile = self._pile
        since = pile.read_before(top, self._t) + AT_ONCE
        others = (track for card, track in pile.tracks.items() if card not in (top, self._card) and not track.is_index)
        return top not in pile.tracks or any(since < track.first and track.looks >= 1 for track in others)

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
