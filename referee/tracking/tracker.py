"""Decides which physical card each sighted card is, and hands it to the part of the table where it lies."""

from itertools import product

import numpy as np

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.table.layout import Layout
from referee.tracking.centre import Centre
from referee.tracking.explanations import PLAINLY
from referee.tracking.followed import Followed
from referee.tracking.moves import Lost, Move
from referee.tracking.piles import SpitPile
from referee.tracking.rests import Rest, Rests
from referee.tracking.tableau import Place, Tableau
from referee.tracking.visits import Visits
from referee.vision.sighting import Sighting

LOST_AFTER = 5.0  # seconds


class Tracker:
    def __init__(self, rules: Rules, layout: Layout, began: float) -> None:
        self.visits = Visits()
        self.tableaus = [Tableau(player, layout.places[player], rules, self.visits) for player in (0, 1)]
        self.centre = Centre(rules, self.tableaus, self.visits, began)
        self.touched = began  # when a hand was last on any card
        self._rules, self._layout = rules, layout
        self._rests = Rests()

    def update(self, sighting: Sighting) -> list[Move]:
        now = sighting.t
        self.follow_hands(sighting)
        rests = [rest for rest in self._rests.update(sighting) if rest.solid]
        # Cards already known go first, so that a new one cannot be taken for a card in plain view.
        for rest in sorted(rests, key=lambda rest: (rest.card is None, not rest.face_up)):
            self._see(rest)
        self.centre.glimpse(sighting)
        for tableau in self.tableaus:
            tableau.see_the_rest(sighting)
            for card, seen in product(tableau.lifted, sighting.cards):
                if seen.chances is not None and seen.score > 0.5 and seen.chances[card.card.number] > 0.8:
                    card.glimpse = (now, seen.middle)
        touches = [place.touched for tableau in self.tableaus for place in tableau.places if not place.empty]
        self.touched = max(self.touched, *touches, *(visit.ended for visit in self.visits.all), 0)
        moves = self.centre.moves(now)
        for tableau in self.tableaus:
            moves += tableau.shifts(now)
            moves += self._give_up(tableau, now)
        return moves

    def follow_hands(self, sighting: Sighting) -> None:
        """Takes in a sighting of arms alone."""
        self.visits.update(sighting, [pile.middle for pile in self.centre.piles])

    def recognises(self, sighting: Sighting) -> bool:
        """Whether the table still lies as it did when it was last followed."""
        spots: list[Place | SpitPile] = [
            *self.centre.piles,
            *(place for tableau in self.tableaus for place in tableau.places),
        ]
        tops = {spot.cards[-1].card.number: spot.cards[-1].middle for spot in spots if spot.cards}
        faces = ((card, card.chances) for card in sighting.cards if card.chances is not None and card.score > 0.6)
        seen = {int(chances.argmax()): card.middle for card, chances in faces if chances.max() > 0.8}
        in_place = all(abs(tops.get(number, 99) - middle) < 0.3 for number, middle in seen.items())
        centre = all(pile.cards[-1].card.number in seen for pile in self.centre.piles if pile.cards)
        return in_place and centre and len(seen) >= max(0.7 * len(tops), 3) and not self.busy

    def rename(self, pile: int, misread: Card, card: Card) -> None:
        alike = (
            f for f in self.centre.piles[pile].cards if f.card == misread or (f.guessed and f.card.rank == misread.rank)
        )
        for followed in list(alike)[-1:]:
            followed.card = followed.named = card

    @property
    def cards(self) -> list[Followed]:
        return self.centre.cards + self.tableaus[0].cards + self.tableaus[1].cards

    @property
    def busy(self) -> bool:
        """Whether some card is still unaccounted for."""
        return self.centre.busy or any(tableau.busy for tableau in self.tableaus)

    @property
    def playable(self) -> bool:
        tops = [pile.cards[-1].card for pile in self.centre.piles if pile.cards]
        cards = (place.cards[-1].card for tableau in self.tableaus for place in tableau.places if place.cards)
        return any(fits(self._rules, card, top) for card in cards for top in tops)

    @property
    def stuck(self) -> bool:
        """Every top card is face up, and none fits in the centre."""
        return not self.playable and all(p.cards or p.empty for tableau in self.tableaus for p in tableau.places)

    def cleared(self, player: int) -> bool:
        tableau = self.tableaus[player]
        return all(place.empty for place in tableau.places) and not tableau.lifted and not self.centre.busy

    def _see(self, rest: Rest) -> None:
        player = self._layout.owner(rest.middle)
        if player is None:
            pile = self.centre.pile_at(rest.middle)
            if pile and rest.face_up and (card := self._follow(rest, pile, None)):
                self.centre.see(card, rest, pile)
                card.seen = rest.last
            return
        tableau = self.tableaus[player]
        if not rest.face_up:
            if rest.hidden < 0.45:
                tableau.see_back(rest)
        elif card := self._follow(rest, tableau.place_at(rest.middle), player):
            self.centre.leave(card, rest.first)
            self.tableaus[1 - player].remove(card)
            tableau.see_face(card, rest)
            card.seen = rest.last

    def _follow(self, rest: Rest, spot: Place | SpitPile | None, player: int | None) -> Followed | None:
        """The card that lies here, once it is safe to say so."""
        known = self.cards
        if rest.card is None:
            card = self._likeliest(rest, spot, known)
            if not self._has_landed(card, rest, spot, player):
                return None
            rest.card = card or Followed(None, rest.middle, rest.last)
            rest.card.read(rest.reading.chances, (1 - rest.hidden) ** 2, known)
        elif rest.card.seen == rest.last or rest.card not in known:
            rest.card = None
            return None
        card = rest.card
        card.middle = rest.middle
        card.open_at = rest.last if rest.open else card.open_at
        if rest.looks.bit_count() == 1:  # later looks at a card that has not moved add less and less
            card.read(rest.reading.chances, rest.looks**0.5 * (1 - rest.hidden) ** 2, known)
        return card

    def _has_landed(self, card: Followed | None, rest: Rest, spot: Place | SpitPile | None, player: int | None) -> bool:
        """A card in a hand has not been put anywhere, however still it is held."""
        if card and rest.hidden > 0.25 and rest.reading.chances @ card.reading.chances < 0.6:
            return False
        if card and spot and card in spot.cards:
            return card is spot.cards[-1] or rest.hidden < 0.2
        if rest.surest < 0.4:  # a finger and a shadow can look a little like a card
            return False
        if card and isinstance(spot, SpitPile) and self._buried(card) and rest.surest < PLAINLY:
            return False
        if spot is None and (rest.latest.score < 0.6 or not self.tableaus[player or 0].has_room_at(rest.middle)):
            return False
        if card is None and (rest.reading.weight < 1 or rest.reading.chances.max() < (0.7 if rest.looks < 8 else 0.45)):
            return False
        if card and isinstance(spot, Place) and self.centre.depth_of(card) == 0 and rest.looks >= 4:
            return bool(rest.reading.chances.max() > 0.9)  # let go or not, it is no longer in the centre
        holder = card.owner if card and card.owner is not None else player
        if holder is not None and rest.let_go[holder]:
            return True
        if card is None and isinstance(spot, Place):  # turned up, and the hand is already lifting it
            return (
                rest.reading.chances.max() > (0.7 if rest.looks < 8 else 0.5)
                and not spot.empty
                and not spot.cards
                and abs(rest.middle - spot.middle) < 0.45
            )
        return all(rest.let_go) or (holder is None and rest.hidden < 0.2)

    def _buried(self, card: Followed) -> bool:
        return any(card in place.cards[:-1] for tableau in self.tableaus for place in tableau.places)

    def _likeliest(self, rest: Rest, spot: Place | SpitPile | None, known: list[Followed]) -> Followed | None:
        """Weighs how alike the readings are against how likely each card is to be here. None is a new card."""
        chances = rest.reading.chances
        unseen = np.maximum(1 - np.sum([np.zeros(52), *(card.chances for card in known)], axis=0), 0.002)
        undisturbed = spot is not None and bool(spot.cards) and self._undisturbed(spot, rest)
        best, odds = None, (0.002 if undisturbed else 1) * float(chances @ unseen) / max(unseen.sum(), 1)
        for card in known:
            if card.seen == rest.last:
                continue
            if spot and card in spot.cards:
                in_place = abs(card.middle - rest.middle) < 0.2
                prior = (1.0 if in_place else 0.3) * (1 if card in spot.cards[-2:] else 0.2)
            elif (depth := self.centre.depth_of(card)) is not None:
                prior = 0.1 if depth == 0 else 0.02 if depth == 1 else 0.0005
            else:
                prior = 0.3 if card.seen < rest.first else 0.002
            likeness = float(chances @ card.reading.chances) + 1e-4
            if prior * likeness > odds:
                best, odds = card, prior * likeness
        return best

    def _undisturbed(self, spot: Place | SpitPile, rest: Rest) -> bool:
        """No hand has been here since the top card was last seen."""
        if isinstance(spot, Place):
            return spot.touched < spot.seen - 0.1
        return not any(visit.pile == spot.number and visit.ended > spot.seen - 0.1 for visit in self.visits.all)

    def _give_up(self, tableau: Tableau, now: float) -> list[Move]:
        lost = [card for card in tableau.lifted if now - max(card.seen, card.left) > LOST_AFTER]
        if not lost or self.visits.unexplained(now - 1.2, now, player=tableau.player):
            return []
        for card in lost:
            tableau.remove(card)
            tableau.lost = max(tableau.lost, card.seen)
        return [Lost(card.seen, tableau.player, card.card) for card in lost]
