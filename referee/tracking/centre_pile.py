"""What comes to a centre pile and what leaves it, going by the landing model alone. No rank is looked at."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from referee.rules.landings import UNKNOWN, Laid
from referee.tracking.features import WATCHED_FOR
from referee.tracking.known_cards import Lifted, TableCard
from referee.tracking.spots import Spot, Spots
from referee.tracking.tracks import HIDDEN_AFTER, SAME_POSE_WITHIN, SURE_ODDS, Track

# Seconds.
LONG_AGO = 2.5  # since a covered card landed, beyond which it is too late to add it
JUST_BEFORE = 0.05  # between two cards whose order is known, and whose times say otherwise
LIFTED_AFTER = 0.1  # from when a card was last read where it lay
UNCOVERED_WITHIN = 2.0  # of a card's leaving, for one that then shows to have lain beneath it
DEEPEST_TAKEN = 3  # cards from the top, of one that turns out to have left before the others came


@dataclass(eq=False)
class Arrival(TableCard):
    t: float = 0.0
    noticed: float = 0.0  # when the tracker first had it here
    player: int | None = None
    source: Lifted | None = None  # where it lay before, if it was seen on a tableau
    found: bool = False  # it was there, and nobody was seen to lay it
    logged: bool = False  # the log vouches for it
    added: bool = False  # the landing model did not believe in it, but the rest of the evidence has it there
    under: int = 0  # how many cards that had already been reported lie on it
    spat: bool | None = None  # None until that is known
    spit_chance: float = 0.0
    fair: bool = True
    doubted: bool = False

    @property
    def laid(self) -> Laid:
        return Laid(self.card, self.player, self.t, self.fair)

    @property
    def inferred(self) -> bool:
        return self.added and (self.track is None or self.track.surest < SURE_ODDS)


@dataclass(eq=False)
class Departure:
    arrival: Arrival
    t: float
    noticed: float


class CentrePile:
    def __init__(self, spots: Spots, number: int, in_play: bool) -> None:
        """With `in_play`, nothing is known of what lies there."""
        self._spots, self.number = spots, number
        self.reported = [Arrival(UNKNOWN, None, spots.began, found=True)] if in_play else []  # from the bottom up
        self.unreported: list[Arrival | Departure] = []  # in the order that they happened
        self.struck_out: set[Track] = set()  # of cards that the players say were never there
        self.last_gone: Departure | None = None  # of those that have been reported

    @property
    def spot(self) -> Spot:
        return self._spots.centre[self.number]

    @property
    def cards(self) -> list[Arrival]:
        """As they now lie, from the bottom up."""
        cards = list(self.reported)
        for change in self.unreported:
            apply(change, cards)
        return cards

    @property
    def taken_back(self) -> Laid | None:
        """The last card to be reported as leaving, with the time when it did."""
        return self.last_gone.arrival.laid._replace(t=self.last_gone.t) if self.last_gone else None

    def beneath(self, card: Arrival) -> list[Arrival]:
        """What lies under the card that is next to be reported."""
        return self.reported[: len(self.reported) - card.under]

    def update(self, has_landed: Callable[["CentrePile", Track], bool]) -> None:
        now = self._spots.t
        for card in self.unreported:
            if isinstance(card, Arrival):
                card.read_again()
        self._see_departures(now)
        self._put_in_order(now)
        cards = self.cards
        for track in sorted(
            (each for each in self.spot.tracks if each.belief.lying > 0), key=lambda each: each.landed_at
        ):
            is_known = track in self.struck_out or any(card.track is track for card in cards)
            if is_known or self._recognise(track, cards) or not (arrival := self._arrival(track, cards)):
                continue
            if arrival.found or has_landed(self, track):
                self._add(arrival, [card for card in cards[-DEEPEST_TAKEN:] if _lies_on(card, track)])
                cards = self.cards

    def report_next(self) -> None:
        change = self.unreported.pop(0)
        apply(change, self.reported)
        if isinstance(change, Departure):
            self.last_gone = change

    def _see_departures(self, now: float) -> None:
        cards = self.cards
        for depth, card in enumerate(cards[: -DEEPEST_TAKEN - 1 : -1]):
            if card.card == UNKNOWN:
                return
            if self._is_elsewhere(card) if depth else self._has_gone(card, cards[:-1], now):
                left_at = max(card.last_read, card.t) + LIFTED_AFTER
                departure = Departure(card, min(max(left_at, self._reached_after(left_at)), now), now)
                above = (n for n, change in enumerate(self.unreported) if change in cards[len(cards) - depth :])
                self.unreported.insert(next(above, len(self.unreported)), departure)
                return

    def _put_in_order(self, now: float) -> None:
        """A card that was held over the pile may turn out to have been put down later, and after another."""
        for card in self.unreported:
            if isinstance(card, Arrival) and card.track and card.track.last_whole == now and card.track.is_uppermost:
                landed_at = now - card.track.belief.age
                is_retimed = card.track.belief.age < HIDDEN_AFTER and landed_at > card.t + HIDDEN_AFTER / 2
                card.t = landed_at if is_retimed and not card.added else card.t
        for n, (first, second) in enumerate(pairwise(self.unreported)):
            if isinstance(first, Arrival) and isinstance(second, Arrival) and second.track and not first.under:
                is_on_top = first.track is not None and first.track.belief.covered < 0
                if is_on_top and _lies_on(first, second.track):
                    self.unreported[n : n + 2] = second, first
                    first.t = max(first.t, second.t + JUST_BEFORE)
                    return

    def _has_gone(self, top: Arrival, beneath: list[Arrival], now: float) -> bool:
        """A pile may be picked up whole, so a card that belongs there must be seen to uncover another."""
        shown = [card.track for card in beneath if card.track and card.track.last_whole > max(top.last_read, top.t)]
        if top.track and top.track.has_left and not top.inferred:
            return bool(shown) or not top.fair or (self._is_elsewhere(top) and self.spot.last_read > top.last_read)
        unwatched = now - top.last_read > WATCHED_FOR or top.lying < SURE_ODDS
        plainly_shown = any(track.last_whole == now and track.is_uppermost for track in shown)
        return plainly_shown and unwatched and now - max(top.last_read, top.noticed) > HIDDEN_AFTER

    def _is_elsewhere(self, card: Arrival) -> bool:
        if card.track is None or not card.track.has_left:
            return False
        others = (track for track in self._spots.tracks if track.card == card.track.card)
        return any(
            track.last > card.last_read and track.is_uppermost for track in others if track not in self.spot.tracks
        )

    def _reached_after(self, t: float) -> float:
        """Something over a card hides it well before it is taken, but a hand leaves with it."""
        return min(max(self.spot.reached), self._spots.t) - 2 * LIFTED_AFTER if max(self.spot.reached) > t else t

    def _recognise(self, track: Track, cards: list[Arrival]) -> bool:
        """Whether this is a card that the pile has already."""
        last = self.unreported[-1] if self.unreported else None
        if isinstance(last, Departure) and last.arrival.is_read_as(track.card) and track.last > last.noticed:
            self.unreported.pop()  # it never left after all
            last.arrival.track = track
            return True
        known = next((card for card in reversed(cards) if card.is_read_as(track.card)), None)
        if known is None:
            return False
        elsewhere = known.track is not None and abs(known.track.middle - track.middle) > SAME_POSE_WITHIN
        is_buried = known not in cards[-DEEPEST_TAKEN:] or (known is not cards[-1] and elsewhere)
        if is_buried and track.belief.old < -SURE_ODDS and track.belief.age < LONG_AGO:
            return not (track.whole and track.is_uppermost)  # it left unseen, or the pile was turned over
        if known.track is None or track.last_whole >= known.track.last_whole:
            known.track = track
        return True

    def _arrival(self, track: Track, cards: list[Arrival]) -> Arrival | None:
        """How a new card would have come. None for one that has been there for too long to say."""
        now, belief, gone = self._spots.t, track.belief, self._latest_departure()
        arrival = Arrival(track.card, track, track.landed_at, now)
        if gone and gone.arrival.is_read_as(track.card) and track.last <= gone.noticed:
            return None
        if any(_lies_on(card, track) for card in cards[-DEEPEST_TAKEN:]):
            return arrival if belief.old < 0 and belief.age < LONG_AGO else None
        if belief.covered > 0 and track.whole is None:
            return None
        if gone and _was_under(track, gone):
            arrival.t = gone.arrival.t - JUST_BEFORE
        elif belief.old > 0 and (cards or track.first == self._spots.began):
            arrival.t, arrival.found = track.first, True
            return arrival if track.is_uppermost and track.has_rested and track.last_whole == now else None
        elif cards:
            arrival.t = min(max(arrival.t, cards[-1].t + JUST_BEFORE, gone.t if gone else -math.inf), now)
        return arrival

    def _add(self, arrival: Arrival, above: list[Arrival]) -> None:
        if not above:
            self.unreported.append(arrival)
            return
        arrival.t = min(arrival.t, above[0].t - JUST_BEFORE)
        if above[0] in self.unreported:
            self.unreported.insert(self.unreported.index(above[0]), arrival)
        else:
            arrival.under = len(self.reported) - self.reported.index(above[0])
            self.unreported.insert(0, arrival)

    def _latest_departure(self) -> Departure | None:
        return next((each for each in reversed(self.unreported) if isinstance(each, Departure)), self.last_gone)


def apply(change: Arrival | Departure, cards: list[Arrival]) -> None:
    if isinstance(change, Departure):
        cards[:] = [card for card in cards if card is not change.arrival]
    elif change.found and cards and cards[-1].card == UNKNOWN:
        cards[-1] = change
    else:
        cards.insert(max(len(cards) - change.under, 0), change)


def _was_under(track: Track, gone: Departure) -> bool:
    """Whether a card shows only because another has left. If so, it has been read nowhere since that one came."""
    if track.belief.old > 0:
        return track.first - gone.noticed < UNCOVERED_WITHIN
    missing = track.earlier is not None and track.earlier.last < gone.arrival.t
    return missing and track.landed_at < gone.t + LIFTED_AFTER


def _lies_on(card: Arrival, track: Track) -> bool:
    """Whether a card that the pile has lies on one that has only now been believed."""
    if card.track is None or track.belief.covered < 0:
        return False
    seen_on_top = card.track.last_whole > max(track.last_whole, track.first if track.whole is None else -math.inf)
    return seen_on_top and (card.t > track.landed_at - HIDDEN_AFTER or track.belief.old > 0)
