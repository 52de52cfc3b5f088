"""Follows one player's five piles."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from referee.arrays import Array
from referee.rules.fitting import builds
from referee.rules.house import Rules
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.tracking.followed import Followed
from referee.tracking.misreads import no_misread
from referee.tracking.moves import Shifted
from referee.tracking.rests import Rest
from referee.tracking.visits import Visits
from referee.vision.sighting import Sighting

SAME_PLACE = 0.6  # card widths along the row
SIXTH_RESTS = 2.0
BARE_FOR = 0.15  # seconds in plain view with no card that make a place empty

_CARD = shapes.upright(0j, 0.5, CARD_HEIGHT / 2)


@dataclass(eq=False)
class Place:
    middle: complex
    cards: list[Followed] = field(default_factory=list)  # face up, from the bottom
    beneath: Literal["back", "nothing", "unknown"] = "unknown"
    extra: bool = False  # not one of the places that were dealt
    seen: float = -1.0  # when its top was last made out
    touched: float = -1.0
    handled_from: float = -9.0
    unread: float = -9.0  # when a hand was last on it with no known card on top
    reached: list[float] = field(default_factory=lambda: [-9.0, -9.0])  # when each player's fingertips were last on it
    bare_since: float | None = None
    displaced: Followed | None = None  # taken to have left when a card came that could not go on it

    @property
    def corners(self) -> Array:
        return np.asarray(_CARD + np.array([self.middle.real, self.middle.imag]))

    @property
    def empty(self) -> bool:
        return not self.cards and self.beneath == "nothing"

    def holds(self, point: complex) -> bool:
        return abs((point - self.middle).real) < SAME_PLACE and abs((point - self.middle).imag) < 1.25


@dataclass(eq=False)
class _Shift:
    """A card has turned up on another place; what it carried with it is known once its old place is seen."""

    t: float
    card: Followed
    source: Place
    target: Place
    lay_on: list[Followed]


class Tableau:
    def __init__(self, player: int, middles: Array, rules: Rules, visits: Visits) -> None:
        self.player = player
        self.places = [Place(complex(*middle)) for middle in middles]
        self.lifted: dict[Followed, tuple[Place | None, list[Followed]]] = {}  # gone from where they lay, and on what
        self.lost = 0.0  # when a card that was never found again was last seen here
        self._rules, self._visits = rules, visits
        self._shifts: list[_Shift] = []
        self._glimpsed: dict[int, tuple[float, Place]] = {}  # cards made out under the hand that turned them up

    @property
    def cards(self) -> list[Followed]:
        return [card for place in self.places for card in place.cards] + list(self.lifted)

    @property
    def busy(self) -> bool:
        return bool(self.lifted or self._shifts)

    def may_have_hidden_a_card(self, t: float) -> bool:
        """Whether a card could just have been turned up and played without ever being seen."""
        return bool(self._unread(t))

    def turned_one_up(self, t: float) -> bool:
        """Whether a hand plainly stopped at a face-down card, and did not just pass over it."""
        return any(place.unread - place.handled_from > 0.25 for place in self._unread(t))

    def glimpsed(self, card: Followed, t: float) -> bool:
        """Whether it was made out just now, as it was turned up."""
        return t - self._glimpsed.get(card.card.number, (-9.0,))[0] < 2

    def all_seen_since(self, t: float) -> bool:
        return all(place.seen > t for place in self.places)

    def _unread(self, t: float) -> list[Place]:
        return [p for p in self.places if t - p.unread < 1.5 and not any(card.landed <= t for card in p.cards)]

    def place_at(self, point: complex) -> Place | None:
        place = min(self.places, key=lambda place: abs(place.middle.real - point.real))
        return place if abs(place.middle.real - point.real) < SAME_PLACE else None

    def has_room_at(self, point: complex) -> bool:
        """Whether a new pile there would be part of the row, unlike a stock held off to one side."""
        return any(abs((point - p.middle).real) < 2.8 and abs((point - p.middle).imag) < 0.8 for p in self.places)

    def place_of(self, card: Followed) -> Place | None:
        return next((place for place in self.places if card in place.cards), None)

    def see_face(self, card: Followed, rest: Rest) -> None:
        place = self.place_at(rest.middle) or self._new_place(rest.middle)
        if card in place.cards:
            # Two cards of a loosely fanned run can both look uncovered.
            if rest.last - place.cards[-1].seen > 0.1:
                self._lift(place, place.cards.index(card) + 1)
        else:
            source, lay_on = self.remove(card)
            if source is None and card.owner is None:
                self._first_sight(card, place, rest.first)
            elif source is place:  # put back, or never gone
                if card is place.displaced:
                    self._lift(place, min(len(lay_on), len(place.cards)))
                    place.displaced = None
                place.cards += [under for under in lay_on if self.lifted.pop(under, None)]
            elif source is not None and not (source.extra and len(self.places) > PLACES):
                self._shifts.append(_Shift(rest.first, card, source, place, lay_on))
                for top in place.cards[-1:]:  # a pile that it could not go on has more likely been played
                    could = any(builds(self._rules, moved.card, top.card) for moved in (card, *lay_on))
                    if not could and not self._stayed(top, rest.first):
                        self._lift(place, len(place.cards) - 1)
                        place.displaced = top
            card.landed = rest.first
            place.cards.append(card)
        card.owner = self.player
        place.middle, place.seen = rest.middle if rest.hidden < 0.3 else place.middle, rest.last

    def _first_sight(self, card: Followed, place: Place, t: float) -> None:
        """It was turned up here, or turned up under the hand elsewhere and brought, or it came from the stock."""
        source = max((other for other in self._unread(t) if other is not place), key=lambda p: p.unread, default=None)
        top = place.cards[-1] if place.cards else None
        when, where = self._glimpsed.pop(card.card.number, (-9.0, place))
        brought = t - when < 1.5 and where is not place
        source = where if brought else source
        could = top is not None and self._stayed(top, t) and (brought or builds(self._rules, card.card, top.card))
        laid = place.empty or could
        if laid and source:
            source.unread = -9.0
            self._shifts.append(_Shift(t, card, source, place, []))
        elif not (laid and self._rules.spit_to_tableau):  # whatever lay here has left
            self._lift(place, 0)
            place.beneath = "unknown"

    def _stayed(self, card: Followed, t: float) -> bool:
        """No hand has been to the centre, perhaps with this card, since it was last seen."""
        return not self._visits.unexplained(card.seen, t, player=self.player)

    def unseen_since(self, t: float) -> list[Followed]:
        """Cards that were on top at `t`, and have not been seen since."""
        tops = (next((card for card in reversed(place.cards) if card.landed < t), None) for place in self.places)
        return [card for card in tops if card and card.seen < t]

    def see_back(self, rest: Rest) -> None:
        place = self.place_at(rest.middle)
        # A face-down card can show beside the face-up one that lies across it.
        if place and place.holds(rest.middle) and (not place.cards or rest.last - place.seen > 0.1):
            self._lift(place, 0)
            place.middle, place.beneath, place.seen = rest.middle, "back", rest.last

    def see_the_rest(self, sighting: Sighting) -> None:
        """Notes hands on the piles, and places with nothing on them."""
        for place in self.places:
            hidden = sighting.hidden(place.corners)
            for player, tips in enumerate(sighting.hands):
                if tips is not None and abs(tips - place.middle) < 0.8:
                    place.reached[player] = sighting.t
            if hidden > 0.15:
                place.touched = sighting.t
            if place.reached[self.player] == sighting.t and not place.cards and not place.empty:
                place.handled_from = place.handled_from if sighting.t - place.unread < 0.15 else sighting.t
                place.unread = sighting.t
                for seen in sighting.cards:
                    plain = seen.chances is not None and seen.score > 0.6 and seen.chances.max() > 0.85
                    if plain and seen.chances is not None and abs(seen.middle - place.middle) < 0.3:
                        self._glimpsed[int(seen.chances.argmax())] = (sighting.t, place)
            if hidden > 0.25 or any(place.holds(seen.middle) for seen in sighting.cards):
                place.bare_since = None
            elif place.bare_since is None:
                place.bare_since = sighting.t
            # Cards do not leave by themselves: with no hand seen, the finder has more likely blinked.
            elif sighting.t - place.bare_since >= (BARE_FOR if place.touched > place.seen - 0.3 else 1.5):
                self._lift(place, 0)
                place.beneath, place.seen = "nothing", sighting.t
        if len(self.places) > PLACES and (spare := next((place for place in self.places if place.empty), None)):
            self.places.remove(spare)

    def remove(self, card: Followed) -> tuple[Place | None, list[Followed]]:
        """Takes out a card that has been seen elsewhere. Returns where it lay, and on what."""
        if place := self.place_of(card):
            self._lift(place, place.cards.index(card))
        return self.lifted.pop(card, (None, []))

    def hold(self, card: Followed) -> None:
        """The player has taken a card back, and not yet put it down."""
        self.lifted[card] = (None, [])

    def shifts(self, now: float) -> list[Shifted]:
        done = [(shift, moved) for shift in self._shifts if (moved := self._settle(shift, now))]
        self._shifts = [shift for shift in self._shifts if all(shift is not finished for finished, _ in done)]
        return [moved for _, moved in done]

    def _settle(self, shift: _Shift, now: float) -> Shifted | None:
        if shift.lay_on and shift.source.seen < shift.t - 0.2 and now - shift.t < 1.5:
            return None
        pile, bottom = shift.target.cards, shift.card
        if bottom not in pile:  # already played on from there
            return Shifted(shift.t, self.player, bottom.card, None)
        for under in reversed(shift.lay_on):
            if under in self.lifted and builds(self._rules, bottom.card, under.card):
                del self.lifted[under]
                pile.insert(pile.index(bottom), under)
            elif under not in pile:
                break
            bottom = under
        if pile[0] is bottom:
            # Each of the six must have been seen since, or one of them may really have gone.
            piles = [place for place in self.places if not place.empty]
            sixth = len(piles) > PLACES and shift.target.extra
            if sixth and now - shift.t < SIXTH_RESTS:
                return None
            plain = sixth and all(place.seen > shift.t + 0.3 for place in piles) and bottom.seen > now - 0.5
            return Shifted(shift.t, self.player, bottom.card, None, float(plain), (shift.t, bottom.seen), sixth)
        onto = pile[pile.index(bottom) - 1]
        wait = 0.6 if shift.source.seen > shift.t - 0.2 and not self.lifted else 1.4
        if not builds(self._rules, bottom.card, onto.card) and now - shift.t < wait:
            return None  # `onto` may yet turn out to have been played first
        plain = shift.t - onto.seen < 1.2 and self._stayed(onto, shift.t)
        plain = plain and not self.lifted and shift.source.seen > shift.t - 0.2
        confidence = plain * min(bottom.confidence * onto.confidence, no_misread(self._rules, builds, bottom, onto))
        return Shifted(shift.t, self.player, bottom.card, onto.card, confidence, (onto.seen, shift.t, shift.card.seen))

    def _lift(self, place: Place, height: int) -> None:
        covered_until = place.cards[-1].seen if place.cards else 0
        while len(place.cards) > height:
            card = place.cards.pop()
            card.left = covered_until
            self.lifted[card] = (place, list(place.cards))

    def _new_place(self, middle: complex) -> Place:
        """Players do not put a card exactly where the last pile was."""
        spare = min((p for p in self.places if p.empty), key=lambda p: abs(p.middle.real - middle.real), default=None)
        place = spare or Place(middle, beneath="nothing", extra=True)
        place.middle = middle
        self.places = sorted({*self.places, place}, key=lambda p: p.middle.real)
        return place
