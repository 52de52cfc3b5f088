"""The face-up cards at each tableau place, and those that have been lifted from there."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from referee.rules.cards import Card
from referee.rules.position import Cards
from referee.table.moves import Lost
from referee.tracking.features import WATCHED_FOR
from referee.tracking.known_cards import Lifted, TableCard
from referee.tracking.readings import may_be_one_card
from referee.tracking.spots import Shows, Spot, Spots
from referee.tracking.tracks import HIDDEN_AFTER, SURE_ODDS, Track

# Seconds.
READING_LINGERS = 0.3  # for which a card may still be reported where it was, after it has been read somewhere else
REACHED_BEFORE = 0.3  # a card was last read, in which the hand that took it may have come
SETTLES_IN = 0.25  # for which a card lies at another place, before it has moved there
TWIN_AFTER = 1.0  # for which a card is read in two places, before they are taken for two cards
USUAL_TRIP = 0.8  # for which a card in a hand goes unread without surprise
BACK_IN_ITS_PLACE = 0.5  # from when a card was last read in a hand
BARELY_MISSED_FOR = 3.0
LOST_AFTER = 4.0
FORGOTTEN_AFTER = 20.0
REALLY_LAY_FOR = 0.5  # for a card to be reported lost; a briefer one was probably a misreading


@dataclass(eq=False)
class PutDown:
    """A card has come to a place from somewhere else on the tableau."""

    card: TableCard
    place: Spot
    source: Lifted | None  # None if it was turned up and moved before it was ever read
    beneath: list[TableCard]
    t: float
    noticed: float
    top: TableCard | None = None  # the card that was read, where `card` is the bottom of a run that went with it


class Tableaus:
    def __init__(self, spots: Spots) -> None:
        self._spots = spots
        self.cards: dict[Spot, list[TableCard]] = defaultdict(list)  # from the bottom up
        self.in_hand: dict[Card, Lifted] = {}

    @property
    def places(self) -> list[Spot]:
        return [*self._spots.places[0], *self._spots.places[1]]

    def names(self, place: Spot) -> Cards:
        return tuple(card.card for card in self.cards[place])

    def update(self, is_in_centre: Callable[[Track], bool]) -> list[PutDown]:
        """`is_in_centre` says whether a track's card has yet to be seen leaving the centre."""
        now = self._spots.t
        moved: list[PutDown] = []
        for place in self.places:
            for card in self.cards[place]:
                card.read_again()
            while (cards := self.cards[place]) and self._has_gone(place, cards[-1], now):
                self.lift(place, cards[-1])
        for place in self.places:
            for track in place.tracks:
                is_new = track.is_down(now) and not any(card.track is track for card in self.cards[place])
                if is_new and not self._recognise(place, track) and not is_in_centre(track):
                    moved += self._see_arrival(place, track, now)
        return moved

    def take(self, name: Card, track: Track | None, t: float) -> Lifted | None:
        """The card that came to lie somewhere else at `t`, if it was known to be in a hand or on a tableau."""
        for place in self.places:
            for card in self.cards[place]:
                if card.is_read_as(name) and (card.track is track or card.last_read < t + READING_LINGERS):
                    self.lift(place, card)
        if name not in self.in_hand and track and (misread := self._misread_as(track)):
            name = misread.card
        return self.in_hand.pop(name, None)

    def lift(self, place: Spot, card: TableCard) -> None:
        assert place.player is not None
        cards, height = self.cards[place], self.cards[place].index(card)
        on, since = self.names(place)[:height], max(card.last_read, self._spots.t - USUAL_TRIP)
        near, far = (reached > card.last_read - REACHED_BEFORE for reached in place.reached)
        self.in_hand[card.card] = Lifted(card.card, card.track, place.player, place, on, since, taken_by=(near, far))
        del cards[height]

    def last_seen(self, card: TableCard) -> float:
        """When a card was last read anywhere."""
        names = card.names
        read = [track.last for track in self._spots.tracks if track.card in names]
        return max(max(read, default=-math.inf), card.since if isinstance(card, Lifted) else -math.inf)

    def give_up_on_missing_cards(self, in_centre: Sequence[TableCard]) -> Iterator[Lost]:
        now, lying = self._spots.t, [*in_centre, *(card for cards in self.cards.values() for card in cards)]
        for name, lifted in list(self.in_hand.items()):
            seen = self.last_seen(lifted)
            hardly_there = lifted.track is not None and lifted.track.lain_for < REALLY_LAY_FOR
            kept_for = USUAL_TRIP if lifted.place is None else BARELY_MISSED_FOR if hardly_there else FORGOTTEN_AFTER
            if now - seen > kept_for or any(card.is_read_as(name) for card in lying):
                del self.in_hand[name]
            elif lifted.place and not lifted.lost and self._may_be_back(lifted, seen):
                del self.in_hand[name]
                self.cards[lifted.place].append(TableCard(name, None))
            elif now - seen > LOST_AFTER and not lifted.lost:
                lifted.lost = True
                yield Lost(seen, lifted.owner, name, self._pile_last_read_at(lifted, seen))

    def _pile_last_read_at(self, lifted: Lifted, seen: float) -> int | None:
        read = (track for track in self._spots.tracks if lifted.is_read_as(track.card) and track.last == seen)
        return next((pile.number for track in read if (pile := self._spots.pile_of(track))), None)

    def _may_be_back(self, lifted: Lifted, seen: float) -> bool:
        """Whether it was last read away from its place, and that has been hidden ever since."""
        place = lifted.place
        if place is None or lifted.on != self.names(place) or self._spots.t - seen < LOST_AFTER / 2:
            return False
        return max(place.last_read, place.faceless_at) < seen + BACK_IN_ITS_PLACE

    def _has_gone(self, place: Spot, top: TableCard, now: float) -> bool:
        """A hand may only be hiding it, so it must be read somewhere else, or something else be seen here."""
        unread = now - top.last_read
        if unread == 0:
            return top.track not in place.tracks
        if top.track and top.lying > SURE_ODDS and unread < WATCHED_FOR:
            return False
        others = (track for track in place.tracks if track.last_whole == now and self._is_beneath(track, place))
        replaced = place.faceless_at == now or any(track.is_uppermost for track in others)
        if top.track and top.track.has_left:
            return replaced or self.last_seen(top) > top.last_read
        return replaced and unread > HIDDEN_AFTER

    def _is_beneath(self, track: Track, place: Spot) -> bool:
        return any(card.track is track for card in self.cards[place][:-1])

    def _recognise(self, place: Spot, track: Track) -> bool:
        known = next((card for card in self.cards[place] if card.is_read_as(track.card)), None)
        if known and track.last >= known.last_read:
            known.track = track
        return known is not None

    def _see_arrival(self, place: Spot, track: Track, now: float) -> Iterator[PutDown]:
        cards, belief = self.cards[place], track.belief
        if not self._has_settled(place, track, now) or (belief.covered > 0 and cards):
            return
        source = self.take(track.card, track, now - READING_LINGERS)
        was_turned_up = source is None and (belief.turned > 0 or not (cards or place.beneath == Shows.BARE))
        for card in reversed(list(cards)):
            if card.last_read >= track.first or (not was_turned_up and (source or card.lying > 0) and belief.old < 0):
                break
            self.lift(place, card)
        if source and source.place is place:  # it has gone back, and so have any that it lay on
            cards += [TableCard(name, None) for name in source.on[len(cards) :] if self._take_from_hand(name, place)]
        cards.append(TableCard(track.card, track))
        if not was_turned_up and belief.old < 0:
            yield PutDown(cards[-1], place, source, cards[:-1], track.landed_at, now)

    def _has_settled(self, place: Spot, track: Track, now: float) -> bool:
        """A card that is carried over a row can seem to lie on it for a moment."""
        lifted = self.in_hand.get(track.card)
        if lifted and lifted.track is track and track.last <= lifted.since:
            return False
        namesakes = [each for each in self._spots.tracks if each.card == track.card and each is not track]
        if any(each.last > track.last for each in namesakes):
            return False
        if any(each.last == now and each.belief.lying > 0 for each in namesakes):
            return now - track.first > TWIN_AFTER
        is_known = any(card.is_read_as(track.card) for cards in self.cards.values() for card in cards)
        has_moved = is_known or (lifted is not None and lifted.place is not place)
        return not has_moved or (track.lain_for > SETTLES_IN and track.belief.lying > SURE_ODDS)

    def _take_from_hand(self, name: Card, place: Spot) -> bool:
        return name in self.in_hand and self.in_hand[name].place is place and bool(self.in_hand.pop(name))

    def _misread_as(self, track: Track) -> Lifted | None:
        """A card that has gone missing, and could be read as this one."""
        waited_for = (each for each in self.in_hand.values() if not each.lost)
        missing = (each for each in waited_for if self.last_seen(each) < track.first + READING_LINGERS)
        return next((each for each in missing if each.track and may_be_one_card(each.track, track)), None)
