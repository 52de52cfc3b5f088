"""Follows the two spit piles."""

from dataclasses import replace
from itertools import product

from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.tracking.explanations import Explainer, Hidden, Undecided
from referee.tracking.followed import Followed
from referee.tracking.misreads import no_misread
from referee.tracking.moves import Found, Landed, Move, TakenBack
from referee.tracking.piles import Arrival, SpitPile
from referee.tracking.rests import Rest
from referee.tracking.tableau import Tableau
from referee.tracking.visits import Visits
from referee.vision.sighting import Sighting

TOGETHER = 0.6  # seconds; two new cards this close in time are a spit
UNREAD = 0.9  # after a hand leaves, for its card to be read on the pile before it is taken on trust


class Centre:
    def __init__(self, rules: Rules, tableaus: list[Tableau], visits: Visits, began: float) -> None:
        self.piles = [SpitPile(0, -1 + 0j), SpitPile(1, 1 + 0j)]
        self._rules, self._tableaus, self._visits, self._began = rules, tableaus, visits, began
        self._explainer = Explainer(rules, tableaus, visits)
        self._arrivals: list[Arrival] = []
        self._moves: list[Move] = []

    @property
    def cards(self) -> list[Followed]:
        return [card for pile in self.piles for card in pile.cards] + [arrival.card for arrival in self._arrivals]

    @property
    def busy(self) -> bool:
        return bool(self._arrivals)

    def pile_at(self, point: complex) -> SpitPile | None:
        distances = [abs(point - pile.middle) for pile in self.piles]
        nearest = self.piles[distances.index(min(distances))]
        if nearest.cards and min(distances) < 1.15:
            return nearest
        bare = [pile for pile in self.piles if not pile.cards]
        if bare and abs(point.real) < 3.2:
            return bare[0] if len(bare) == 1 else self.piles[int(point.real > 0)]
        return nearest if min(distances) < 1.8 else None

    def depth_of(self, card: Followed) -> int | None:
        """How many cards lie on it, if it is in the centre."""
        return next((len(p.cards) - 1 - p.cards.index(card) for p in self.piles if card in p.cards), None)

    def glimpse(self, sighting: Sighting) -> None:
        for seen, pile in product(sighting.cards, self.piles):
            if (
                abs(seen.middle - pile.middle) < 0.7
                and seen.chances is not None
                and seen.score * seen.chances.max() > 0.7
            ):
                pile.glimpses[int(seen.chances.argmax())] = sighting.t

    def see(self, card: Followed, rest: Rest, pile: SpitPile) -> None:
        if card in pile.cards:
            if card is pile.cards[-1] and not any(arrival.pile is pile for arrival in self._arrivals):
                pile.seen = rest.last
                pile.middle = pile.middle + (rest.middle - pile.middle) * (0.5 if len(pile.cards) == 1 else 0.06)
            elif card is not pile.cards[-1]:
                self._revealed(card, rest, pile)
        elif all(arrival.card is not card for arrival in self._arrivals):
            self.leave(card, rest.first)
            source, lay_on = (None, []) if card.owner is None else self._tableaus[card.owner].remove(card)
            if card.owner is None:
                pile.surprised = rest.first
            self._arrivals.append(Arrival(card, pile, rest, rest.last, card.owner is None, source, lay_on, card.seen))

    def _revealed(self, card: Followed, rest: Rest, pile: SpitPile) -> None:
        """The card beneath is in plain view where the top one was, and that one's owner has just been here."""
        top = pile.cards[-1]
        plain = rest.looks >= 3 and rest.latest.score > 0.6 and rest.reading.chances[card.card.number] > 0.85
        if card is pile.cards[-2] and plain and top.seen < rest.first and abs(top.middle - rest.middle) < 0.7:
            trips = self._visits.unexplained(top.seen - 0.05, rest.first, pile=pile.number, player=top.owner)
            if trips and top.owner is not None and not self._arrivals:
                self.leave(top, rest.first)
                top.seen = trips[-1].ended
                self._tableaus[top.owner].hold(top)

    def leave(self, card: Followed, t: float) -> None:
        """A card has been seen somewhere else, so if it was in the centre it was taken back."""
        while any(arrival.card is card for arrival in self._arrivals):
            self._settle(self._arrivals.pop(0), float("inf"))
        for pile in self.piles:
            if card in pile.cards:
                visits = self._visits.unexplained(card.landed, t, pile=pile.number, player=card.owner)
                for visit in visits[-1:]:
                    visit.explained, t = True, visit.arrived
                self._moves.append(TakenBack(t, card.owner, card.card, pile.number, self.depth_of(card) or 0))
                pile.cards.remove(card)
                if pile.cards:
                    pile.seen = max(pile.seen, pile.cards[-1].seen)

    def moves(self, now: float) -> list[Move]:
        """What has become certain enough to report."""
        for pile in self.piles:
            try:
                for arrival in [arrival for arrival in self._arrivals if arrival.pile is pile]:
                    self._settle(arrival, now)
                    self._arrivals.remove(arrival)
            except Undecided:
                continue
            for visit in self._visits.unexplained(pile.seen + 0.05, now, pile=pile.number) if pile.cards else []:
                if now - visit.ended > UNREAD and (card := self._explainer.unread(visit, pile)):
                    self._infer(Hidden(card, visit), pile, visit.arrived)
        moves, self._moves = self._moves, []
        return moves

    def _settle(self, arrival: Arrival, now: float) -> None:
        """Reports an arrival, after any unseen cards beneath it."""
        card, pile, first, before = arrival.card, arrival.pile, arrival.rest.first, max(arrival.pile.seen, 0)
        brought = self._visits.unexplained(before, first, pile=pile.number)
        if arrival.new and not pile.cards and not brought and first - self._began < 1:
            self._moves.append(Found(first, card.card, pile.number))
            pile.lay(card, first)
            return
        spit = arrival.new and (not pile.cards or abs(self.piles[0].surprised - self.piles[1].surprised) < TOGETHER)
        if arrival.new and not spit and now - first < TOGETHER:
            raise Undecided
        story = self._explainer.explain(arrival, now)
        own = story.visit
        if own is None and not arrival.new and self._uncovered(arrival):
            return
        latest = min(first, own.ended) if own else first
        t = own.arrived if own and latest - own.arrived < 0.8 else latest
        for count, hidden in enumerate(story.beneath):  # whichever hand seemed to come first, this card is on top
            self._infer(
                hidden, pile, min(hidden.visit.arrived if hidden.visit else t, t - 0.03 * (len(story.beneath) - count))
            )
        for other in story.carried:
            self._infer(Hidden(other, None), pile, t)
        if own:
            own.explained, card.owner = True, card.owner if story.stolen else own.player
        if arrival.new and not spit and card.owner is not None:
            tableau = self._tableaus[card.owner]
            misread = [other for other in tableau.lifted if 0 < t - other.seen < 2]
            misread = [other for other in misread if min(other.confidence, card.confidence) < 0.9][:1]
            for other in misread:  # it left the tableau under another name
                tableau.remove(other)
            spit = not misread and not tableau.may_have_hidden_a_card(first)
            turned_up = tableau.turned_one_up(first) or tableau.glimpsed(card, first)
            story.plain = story.plain and (spit or (not misread and turned_up))
        confidence = story.plain * card.rank_confidence
        if pile.cards and not (spit or story.stolen or story.carried):
            confidence = min(confidence, no_misread(self._rules, fits, card, pile.cards[-1]))
        shown = pile.cards[-1].open_at if pile.cards and pile.cards[-1].open_at > pile.cards[-1].landed else before
        frames = (min(shown, before), first, card.seen)
        landed = Landed(t, card.owner, card.card, pile.number, spit, confidence, frames, carried=1 + len(story.carried))
        landed = replace(landed, hidden_for=t - own.began) if own else landed
        self._moves.append(replace(landed, player=own.player, owner=card.owner) if own and story.stolen else landed)
        card.spat = spit
        pile.lay(card, t)

    def _uncovered(self, arrival: Arrival) -> bool:
        """Reports a card that nobody just brought: it lay unseen under one that has now been taken back."""
        card, pile = arrival.card, arrival.pile
        if len(pile.cards) < 2:
            return False
        above = pile.cards[-1].landed
        earlier = self._visits.unexplained(above - 1, above + 0.3, pile=pile.number, player=card.owner)
        if not earlier or pile.cards[-1].seen > arrival.rest.first:
            return False
        earlier[-1].explained, card.landed = True, min(earlier[-1].arrived, above)
        self._moves.append(
            Landed(card.landed, card.owner, card.card, pile.number, frames=(arrival.rest.first,), under=1)
        )
        pile.cards.insert(-1, card)
        return True

    def _infer(self, hidden: Hidden, pile: SpitPile, t: float) -> None:
        card = hidden.card
        for tableau in self._tableaus:
            tableau.remove(card)
        if hidden.visit:
            hidden.visit.explained = True
        self._moves.append(
            Landed(t, card.owner, card.card, pile.number, False, hidden.confidence, guessed=card.guessed)
        )
        pile.lay(card, t)
