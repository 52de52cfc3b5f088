"""Follows the two spit piles, and works out what happened to them while hands were in the way."""

from dataclasses import dataclass, field, replace

from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.tracking.followed import Followed
from referee.tracking.moves import Found, Landed, Move, TakenBack
from referee.tracking.rests import Rest
from referee.tracking.tableau import Place, Tableau
from referee.tracking.visits import Visit, Visits

RETURN = 0.55  # seconds for a card that only hovered to show on its tableau again
PATIENCE = 1.4  # the longest that a landing is held back
INSTANTLY = float("inf")  # a time at which nothing is worth waiting for
IN_HAND = 3.0  # the longest from a card's last sighting on a tableau to its landing
TOGETHER = 0.6  # two new cards this close in time are a spit


@dataclass(eq=False)
class SpitPile:
    number: int
    middle: complex
    cards: list[Followed] = field(default_factory=list)
    seen: float = -1.0  # when its top card was last known to be on top


@dataclass(eq=False)
class _Arrival:
    """A card seen on a pile and not yet reported."""

    card: Followed
    pile: SpitPile
    rest: Rest
    noticed: float
    new: bool  # never seen before
    source: Place | None
    lay_on: list[Followed]
    left: float  # when it was last seen there
    gone_too: list[Followed] = field(default_factory=list)


class Centre:
    def __init__(self, rules: Rules, tableaus: list[Tableau], visits: Visits, began: float) -> None:
        self.piles = [SpitPile(0, -1 + 0j), SpitPile(1, 1 + 0j)]
        self._rules, self._tableaus, self._visits, self._began = rules, tableaus, visits, began
        self._arrivals: list[_Arrival] = []
        self._landed: dict[Followed, float] = {}
        self._new_cards = [-9.0, -9.0]  # when each pile last got a card that had never been seen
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

    def see(self, card: Followed, rest: Rest, pile: SpitPile) -> None:
        if card in pile.cards:
            if card is pile.cards[-1] and not any(arrival.pile is pile for arrival in self._arrivals):
                pile.seen = rest.last
                pile.middle = pile.middle + (rest.middle - pile.middle) * (0.5 if len(pile.cards) == 1 else 0.02)
            elif card is not pile.cards[-1]:
                self._revealed(card, rest, pile)
        elif all(arrival.card is not card for arrival in self._arrivals):
            self.leave(card, rest.first)
            source, lay_on = (None, []) if card.owner is None else self._tableaus[card.owner].remove(card)
            if card.owner is None:
                self._new_cards[pile.number] = rest.first
            self._arrivals.append(_Arrival(card, pile, rest, rest.last, card.owner is None, source, lay_on, card.seen))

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
            self._settle(self._arrivals.pop(0), INSTANTLY)
        for pile in self.piles:
            if card in pile.cards:
                visits = self._visits.unexplained(self._landed[card], t, pile=pile.number, player=card.owner)
                for visit in visits[-1:]:
                    visit.explained, t = True, visit.arrived
                self._moves.append(TakenBack(t, card.owner, card.card, pile.number, self.depth_of(card) or 0))
                pile.cards.remove(card)
                if pile.cards:
                    pile.seen = max(pile.seen, pile.cards[-1].seen)

    def moves(self, now: float) -> list[Move]:
        """What has become certain enough to report."""
        held: list[SpitPile] = []
        for arrival in list(self._arrivals):
            if arrival.pile not in held and self._settle(arrival, now):
                self._arrivals.remove(arrival)
            else:
                held.append(arrival.pile)
        for pile in self.piles:
            if pile not in held:
                self._land_unread(pile, now)
        moves, self._moves = self._moves, []
        return moves

    def _settle(self, arrival: _Arrival, now: float) -> bool:
        """Reports an arrival, after any unseen cards beneath it. False while it is worth waiting to learn more."""
        card, pile, first = arrival.card, arrival.pile, arrival.rest.first
        before = max(pile.seen, 0)
        patient = now - arrival.noticed < PATIENCE
        visits = self._visits.unexplained(pile.seen - 0.05, first + 0.05, pile=pile.number)
        if arrival.new and not visits and not pile.cards and first - self._began < 1:
            self._moves.append(Found(first, card.card, pile.number))
            self._lay(pile, card, first)
            return True
        own = next((v for v in reversed(visits) if card.owner in (None, v.player)), None)
        if arrival.new and own is None and patient:
            return False
        spit = arrival.new and (not pile.cards or abs(self._new_cards[0] - self._new_cards[1]) < TOGETHER)
        if arrival.new and not spit and now - first < TOGETHER:
            return False
        thief = self._thief(arrival, visits)
        own = thief or own
        if own is None and not arrival.new and self._uncovered(arrival):
            return True
        carried = self._carried(arrival, own, now)
        if carried is None:
            return False

        spare = [visit for visit in visits if visit is not own]
        beneath = self._beneath(card, pile, spare, first, now, patient)
        if beneath is None:
            return False
        t = own.arrived if own and first - own.arrived < 0.8 else first
        for count, (hidden, visit) in enumerate(beneath):
            self._infer(hidden, pile, visit, min(visit.arrived if visit else t, t - 0.03 * (len(beneath) - count)))

        for other in carried:
            self._infer(other, pile, None, t)

        # A hand that reached the pile and did nothing we know of may have left a card.
        plain = own is not None and not any(not visit.explained and visit.closest < 0.7 for visit in spare)
        plain = plain and not beneath and not self._bridges(card, pile, first)
        if own:
            own.explained, card.owner = True, card.owner if thief else own.player
        if arrival.new and not spit and card.owner is not None:
            tableau = self._tableaus[card.owner]
            misread = [other for other in tableau.lifted if first - other.seen < 2]
            for other in misread[:1]:  # it left the tableau under another name
                tableau.remove(other)
            spit = not misread and not tableau.may_have_hidden_a_card(first)
            plain = plain and spit
        confidence = plain * card.rank_confidence * (pile.cards[-1].rank_confidence if pile.cards else 1)
        landed = Landed(
            t,
            card.owner,
            card.card,
            pile.number,
            spit,
            confidence,
            (before, first, card.seen),
            carried=1 + len(carried),
        )
        self._moves.append(replace(landed, player=thief.player, owner=card.owner) if thief else landed)
        self._lay(pile, card, t)
        return True

    def _thief(self, arrival: _Arrival, visits: list[Visit]) -> Visit | None:
        """The other player's trip, if theirs was the only hand at both the card's place and this pile."""
        owner, source = arrival.card.owner, arrival.source
        if (
            owner is None
            or source is None
            or not visits
            or self._visits.unexplained(arrival.left, INSTANTLY, player=owner)
        ):
            return None
        return visits[-1] if source.reached[owner] < arrival.left - 0.5 < source.reached[1 - owner] else None

    def _carried(self, arrival: _Arrival, own: Visit | None, now: float) -> list[Followed] | None:
        """The cards of a run that plainly came in the same hand. None while that cannot be told yet."""
        source, waited = arrival.source, now - arrival.noticed
        if own is None or source is None or not arrival.lay_on or now == INSTANTLY:
            return []
        if source.seen < arrival.rest.first:
            return None if waited < 0.4 else []
        if not arrival.gone_too and source.reached[own.player] < own.began:  # no hand has been back for them
            arrival.gone_too = [card for card in arrival.lay_on if card not in source.cards]
        gone = [card for card in arrival.gone_too if card in self._tableaus[own.player].lifted]
        earlier = [v for v in self._visits.unexplained(arrival.left, own.began, player=own.player) if v is not own]
        return [] if earlier or not gone else None if waited < 1 else gone

    def _uncovered(self, arrival: _Arrival) -> bool:
        """Reports a card that nobody just brought: it lay unseen under one that has now been taken back."""
        card, pile = arrival.card, arrival.pile
        if len(pile.cards) < 2:
            return False
        above = self._landed[pile.cards[-1]]
        earlier = self._visits.unexplained(above - 1, above + 0.3, pile=pile.number, player=card.owner)
        if not earlier or pile.cards[-1].seen > arrival.rest.first:
            return False
        earlier[-1].explained = True
        t = min(earlier[-1].arrived, above)
        self._moves.append(Landed(t, card.owner, card.card, pile.number, frames=(arrival.rest.first,), under=1))
        pile.cards.insert(-1, card)
        self._landed[card] = t
        return True

    def _beneath(
        self, card: Followed, pile: SpitPile, spare: list[Visit], first: float, now: float, patient: bool
    ) -> list[tuple[Followed, Visit | None]] | None:
        """The cards that landed unseen before this one, from the bottom. None while that cannot be told yet."""
        found: list[tuple[Followed, Visit | None]] = []
        if not pile.cards:
            return found
        top = pile.cards[-1]
        for visit in spare:
            tableau = self._tableaus[visit.player]
            missing = [other for other in self._unseen_since(tableau, visit.arrived) if other not in dict(found)]
            fitting = [other for other in missing if self._fits(other, top)]
            gone = [other for other in fitting if other in tableau.lifted]
            # A card that does not fit is believed only if the one on top of it agrees.
            gone = gone or [other for other in missing if other in tableau.lifted and self._fits(card, other)]
            if patient and (now - visit.ended < RETURN if gone else fitting):
                return None
            if gone:
                top = max(gone, key=lambda other: (self._fits(card, other), other.seen))
                found.append((top, visit))
        if not found and (bridges := self._bridges(card, pile, first)):
            if patient:
                return None
            found += [(other, None) for other in bridges if any(other in t.lifted for t in self._tableaus)][:1]
        return found

    def _bridges(self, card: Followed, pile: SpitPile, first: float) -> list[Followed]:
        """Cards out of sight that would make an ill-fitting landing innocent, had they come just before it."""
        if not pile.cards or self._fits(card, pile.cards[-1]):
            return []
        missing = [other for tableau in self._tableaus for other in self._unseen_since(tableau, first - 0.2)]
        hidden_for_long = first - pile.seen > 0.5
        rivals = [other for other in missing if other.owner != card.owner or hidden_for_long]
        return [other for other in rivals if self._fits(other, pile.cards[-1]) and self._fits(card, other)]

    def _land_unread(self, pile: SpitPile, now: float) -> None:
        """A card left a tableau, its hand went to this pile, and the pile has not been read since."""
        for visit in self._visits.unexplained(pile.seen + 0.05, now, pile=pile.number) if pile.cards else []:
            tableau = self._tableaus[visit.player]
            gone = [card for card in tableau.lifted if 0 < visit.arrived - card.seen < IN_HAND]
            if gone and now - visit.ended > 0.9:
                card = max(gone, key=lambda card: (self._fits(card, pile.cards[-1]), card.seen))
                self._infer(card, pile, visit, visit.arrived)

    def _infer(self, card: Followed, pile: SpitPile, visit: Visit | None, t: float) -> None:
        for tableau in self._tableaus:
            tableau.remove(card)
        if visit:
            visit.explained = True
        self._moves.append(Landed(t, card.owner, card.card, pile.number))
        self._lay(pile, card, t)

    def _lay(self, pile: SpitPile, card: Followed, t: float) -> None:
        pile.cards.append(card)
        self._landed[card] = t
        pile.seen = max(pile.seen, t, card.seen)

    def _unseen_since(self, tableau: Tableau, t: float) -> list[Followed]:
        tops = [place.cards[-1] for place in tableau.places if place.cards and place.seen < t]
        return tops + [card for card in tableau.lifted if t - IN_HAND < card.seen < t]

    def _fits(self, card: Followed, top: Followed) -> bool:
        return fits(self._rules, card.card, top.card)
