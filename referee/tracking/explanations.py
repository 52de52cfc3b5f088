"""Works out how a card came to be on a pile: whose hand brought it, and what went unseen before it."""

from dataclasses import dataclass, field

import numpy as np

from referee.rules.cards import DECK, KING
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.tracking.followed import Followed
from referee.tracking.misreads import no_misread
from referee.tracking.piles import Arrival, SpitPile
from referee.tracking.tableau import Tableau
from referee.tracking.visits import Visit, Visits

RETURN = 0.5  # seconds for a card that only hovered to show on its tableau again
PATIENCE = 1.4  # the longest that a landing is held back
IN_HAND = 2.5  # the longest from a card's last sighting on a tableau to its landing
PLAINLY = 0.65  # how sure some look at a card on the pile must have been, for it to be called
AT_THE_PILE = 0.85  # card widths; a hand that stopped further off laid nothing


@dataclass(frozen=True)
class Hidden:
    """A card that landed without being seen there."""

    card: Followed
    visit: Visit | None
    confidence: float = 0


@dataclass
class Explanation:
    visit: Visit | None
    beneath: list[Hidden] = field(default_factory=list)  # from the bottom
    carried: list[Followed] = field(default_factory=list)  # in the same hand
    stolen: bool = False  # from the other player's tableau
    plain: bool = False  # nothing else could have happened that would bear on whether it fits


class Undecided(Exception):
    """A later frame will tell more."""


def _kept(card: Followed, visit: Visit, pile: SpitPile) -> bool:
    """Whether the card has been made out somewhere else since the hand was at this pile."""
    when, where = card.glimpse
    return when > visit.arrived + 0.08 and abs(where - pile.middle) > 1


class Explainer:
    def __init__(self, rules: Rules, tableaus: list[Tableau], visits: Visits) -> None:
        self._rules, self._tableaus, self._visits = rules, tableaus, visits

    def explain(self, arrival: Arrival, now: float) -> Explanation:
        """Raises Undecided while it is worth waiting."""
        card, pile, first = arrival.card, arrival.pile, arrival.rest.first
        patient = now - arrival.noticed < PATIENCE
        visits = self._visits.unexplained(pile.seen - 0.05, first + 0.05, pile=pile.number)
        thief = self._thief(arrival, visits)
        own = thief or self._bringer(arrival, visits, patient)
        story = Explanation(own, stolen=thief is not None)
        if not pile.cards:
            return story
        story.carried = self._carried(arrival, own, now)
        spare = [visit for visit in visits if visit is not own]
        for visit in spare:
            top = story.beneath[-1].card if story.beneath else pile.cards[-1]
            if hidden := self._left_by(visit, top, arrival, [other.card for other in story.beneath], now):
                story.beneath.append(hidden)
        bridges = [] if story.beneath else self._bridges(arrival)
        # Part of the card that was there already can be read as another, but never well.
        faint = arrival.rest.surest < PLAINLY and not self._fits(card, pile.cards[-1])
        if (bridges or faint) and patient:
            raise Undecided
        story.beneath += [Hidden(other, None) for other in bridges if self._is_lifted(other)][:1]

        idle = [v for v in spare if v.closest < AT_THE_PILE and all(v is not hidden.visit for hidden in story.beneath)]
        could_excuse = any(self._could_excuse(visit, arrival) for visit in idle)
        # If the pile then lay open and its old top was not seen again, that hand left something that could not be read.
        could_excuse |= own is not None and any(own.began - visit.ended > 0.3 for visit in idle)
        astray = [other for other in self._tableaus[card.owner or 0].lifted if other not in story.carried]
        could_excuse |= any(self._fits(other, pile.cards[-1]) and self._fits(card, other) for other in astray)
        could_excuse |= self._top_misread(pile, card)
        # If the inference is wrong, the card lies on the one before, so it must not fit that either.
        either = any(self._fits(card, under) for under in [pile.cards[-1], *(h.card for h in story.beneath)][:-1])
        guessed = any(hidden.card.guessed for hidden in story.beneath) or pile.cards[-1].guessed
        story.plain = own is not None and not (bridges or could_excuse or either or guessed or faint)
        return story

    def unread(self, visit: Visit, pile: SpitPile) -> Followed | None:
        """The card that a hand most likely left on a pile which has not been read since."""
        gone = [card for card in self._tableaus[visit.player].lifted if 0 < visit.arrived - card.seen < IN_HAND]
        gone = [card for card in gone if not _kept(card, visit, pile)]
        return max(gone, key=lambda card: (self._fits(card, pile.cards[-1]), card.seen), default=None)

    def _bringer(self, arrival: Arrival, visits: list[Visit], patient: bool) -> Visit | None:
        if not arrival.new:
            return next((visit for visit in reversed(visits) if visit.player == arrival.card.owner), None)
        if patient and not visits:
            raise Undecided
        # A hand that was carrying a known card did not bring this one.
        missing = {visit: self._missing(visit.player, visit.arrived) for visit in visits}
        busy = [visit for visit in visits if any(map(self._is_lifted, missing[visit]))]
        if patient and len({visit.player for visit in visits}) > 1 and not busy and any(missing.values()):
            raise Undecided
        return max(
            visits,
            key=lambda v: (
                v.closest < AT_THE_PILE,
                v not in busy,
                self._tableaus[v.player].may_have_hidden_a_card(v.arrived),
                v.arrived,
            ),
            default=None,
        )

    def _left_by(
        self, visit: Visit, top: Followed, arrival: Arrival, taken: list[Followed], now: float
    ) -> Hidden | None:
        """The card that a spare visit left between `top` and the arrival, if it left one."""
        card, patient = arrival.card, now - arrival.noticed < PATIENCE
        missing = [
            other
            for other in self._missing(visit.player, visit.arrived)
            if other not in taken and not _kept(other, visit, arrival.pile)
        ]
        # A card that does not fit is believed only if its hand was right at the pile, or the one on top agrees.
        likely = [o for o in missing if self._fits(o, top) or self._fits(card, o) or visit.closest < AT_THE_PILE]
        gone = [other for other in likely if self._is_lifted(other)]
        best = max(gone, key=lambda other: (self._fits(other, top), self._fits(card, other), other.seen), default=None)
        if best is None:
            if patient and likely and (now - visit.ended < RETURN or any(self._fits(o, top) for o in likely)):
                raise Undecided
            return self._never_seen(visit, top, arrival)
        fair = self._fits(best, top)
        back_without_it = self._tableaus[visit.player].all_seen_since(visit.ended)
        if patient and (now - visit.ended < (RETURN if fair else 1.5 * RETURN) or not (fair or back_without_it)):
            raise Undecided
        clear = len(gone) == 1 and not taken and visit.closest < AT_THE_PILE and visit.began - top.seen < 0.3
        # An unseen card is called only if the hand has since been seen back at its tableau without it.
        shown = best.glimpse[0] >= visit.began and abs(best.glimpse[1] - arrival.pile.middle) < 0.7
        clear = clear and (shown or self._fits(card, best)) and back_without_it
        confidence = (0.95 if shown else 0.9) * clear * best.rank_confidence * top.rank_confidence
        return Hidden(best, visit, min(confidence, no_misread(self._rules, fits, best, top)))

    def _never_seen(self, visit: Visit, top: Followed, arrival: Arrival) -> Hidden | None:
        """A card turned up and played under the hand is known by a glimpse, or as the one rank that would link."""
        if visit.closest > AT_THE_PILE or not self._tableaus[visit.player].may_have_hidden_a_card(visit.arrived):
            return None
        known = {
            c.card for c in (arrival.card, *arrival.pile.cards, *self._tableaus[0].cards, *self._tableaus[1].cards)
        }
        for number, t in arrival.pile.glimpses.items():
            if (
                visit.began <= t <= visit.ended
                and DECK[number] not in known
                and fits(self._rules, DECK[number], top.card)
            ):
                card = Followed(visit.player, top.middle, visit.arrived)
                card.read(np.eye(52)[number] * 0.9 + 0.1 / 52, 0.5, [])
                return Hidden(card, visit)
        links = self._links(top, arrival.card)
        if len(links) != 1 or self._fits(arrival.card, top):
            return None
        card = Followed(visit.player, top.middle, visit.arrived, guessed=True)
        card.read(np.array([other.rank == links[0] for other in DECK]) / 4, 0.1, [])
        return Hidden(card, visit)

    def _could_excuse(self, visit: Visit, arrival: Arrival) -> bool:
        """Whether a hand that seemed to do nothing may have left a card on which the arrival fits."""
        tableau, card = self._tableaus[visit.player], arrival.card
        if self._links(arrival.pile.cards[-1], card) and (visit.pressed or not tableau.all_seen_since(visit.arrived)):
            return True
        unseen = self._missing(visit.player, visit.arrived)
        return tableau.may_have_hidden_a_card(visit.arrived) or any(self._fits(card, other) for other in unseen)

    def _top_misread(self, pile: SpitPile, card: Followed) -> bool:
        """One misread card is likelier than two misfits running, if some rank in its place would make both fair."""
        if len(pile.cards) < 2:
            return False
        under, top = pile.cards[-2:]
        return not top.spat and not self._fits(top, under) and bool(self._links(under, card))

    def _bridges(self, arrival: Arrival) -> list[Followed]:
        """Cards out of sight that would make an ill-fitting landing innocent, though no hand was seen with them."""
        card, top, first = arrival.card, arrival.pile.cards[-1], arrival.rest.first
        if self._fits(card, top):
            return []
        # The same player needs time for two cards.
        players = [player for player in (0, 1) if player != card.owner or first - arrival.pile.seen > 0.5]
        missing = [other for player in players for other in self._missing(player, first - 0.2)]
        return [other for other in missing if self._fits(other, top) and self._fits(card, other)]

    def _thief(self, arrival: Arrival, visits: list[Visit]) -> Visit | None:
        """The other player's trip, if theirs was the only hand at both the card's place and this pile."""
        owner, source = arrival.card.owner, arrival.source
        if owner is None or source is None or not visits:
            return None
        if self._visits.unexplained(arrival.left, arrival.noticed, player=owner):
            return None
        return visits[-1] if source.reached[owner] < arrival.left - 0.2 < source.reached[1 - owner] else None

    def _carried(self, arrival: Arrival, own: Visit | None, now: float) -> list[Followed]:
        """The cards of a run that plainly came in the same hand."""
        source, waited = arrival.source, now - arrival.noticed
        if own is None or source is None or not arrival.lay_on or waited > PATIENCE:
            return []
        if not builds(self._rules, arrival.card.card, arrival.lay_on[-1].card):  # no run, so the pile was misjudged
            return []
        if source.seen > arrival.left + 0.1 and not arrival.gone_too and source.reached[own.player] < own.began + 0.1:
            arrival.gone_too = [card for card in arrival.lay_on if card not in source.cards]  # no hand has been back
        if source.seen < arrival.left + 0.1 and waited < 0.4:
            raise Undecided
        gone = [card for card in arrival.gone_too if self._is_lifted(card)]
        earlier = [v for v in self._visits.unexplained(arrival.left, own.began, player=own.player) if v is not own]
        if earlier or not gone:
            return []
        if waited < 1:  # they may still be in the hand
            raise Undecided
        return gone

    def _missing(self, player: int, t: float) -> list[Followed]:
        """The player's cards that have not been seen since `t`, and so could have been in their hand then."""
        tableau = self._tableaus[player]
        return tableau.unseen_since(t) + [card for card in tableau.lifted if t - IN_HAND < card.seen < t]

    def _links(self, top: Followed, card: Followed) -> list[int]:
        """The ranks that could lie between two cards."""
        return [c.rank for c in DECK[:KING] if fits(self._rules, c, top.card) and fits(self._rules, card.card, c)]

    def _is_lifted(self, card: Followed) -> bool:
        return any(card in tableau.lifted for tableau in self._tableaus)

    def _fits(self, card: Followed, top: Followed) -> bool:
        return fits(self._rules, card.card, top.card)
