"""What one frame costs an explanation that disagrees with it. Evidence is in the units of `costs.py`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN
from referee.rules.position import Cards
from referee.tracking.costs import Costs
from referee.tracking.readings import Readings
from referee.tracking.spots import Spot, Spots
from referee.tracking.tracks import Hold, Track

LONGEST_LOOK = 0.15  # seconds that one frame counts for, however few there are
FIRST_LOOK = 1 / 30  # likewise for the first after a break, when the card may still be moving
PLAUSIBLE_MISREAD = 7.5  # the most that it costs; a dearer one is no excuse for a card that goes on being read
TOP_INDEX_SHOWS = 0.2  # how much a buried card counts while the index of the one on top is in view
SEEK_EVERY = 0.3  # seconds at least, after the first two searches: a later branch is backdated, so little is lost
BLINK = 0.1  # seconds for which a card can vanish as another passes over it
LONG_STILL = 1.0  # seconds
WORTH_EXPLAINING = 1.5  # evidence, since explanations were last sought for a track
SAME_SHOWING = 1.0  # seconds after a card was read whole, in which its index is no news
LONG_BARE = 1.5  # seconds


@dataclass(frozen=True, eq=False)
class Cue:
    """Something that a spot shows in this frame: a face, a back, an index or, with no track, the bare table."""

    spot: Spot
    track: Track | None
    gained: float  # the evidence that this frame adds
    before: float  # and that earlier frames gave
    buried: float  # what it costs instead, if the explanation has the card there but not on top
    due: bool  # whether to seek new explanations for it
    costs: dict[Cards, float] = field(default_factory=dict)  # those worked out so far

    @property
    def card(self) -> Card | None:
        return self.track.card if self.track else None

    @property
    def subject(self) -> Track | Spot:
        return self.track or self.spot


@dataclass
class _Account:
    """The evidence that a track has given at one spot."""

    spot: Spot
    total: float = 0.0
    held: float = 0.0  # the part of it given from a hand
    total_when_sought: float = -WORTH_EXPLAINING  # the total when explanations were last sought
    sought_at: float = 0.0


class Evidence:
    def __init__(self, costs: Costs, spots: Spots, readings: Readings) -> None:
        self._costs, self._spots, self._readings = costs, spots, readings
        self.for_card: dict[Card, float] = defaultdict(float)  # all that has been given for each face being there
        self._accounts: WeakKeyDictionary[Track, _Account] = WeakKeyDictionary()

    def cues(self, placed: list[tuple[Spot, Track]]) -> list[Cue]:
        """In the order in which a card travels: tableaus first, and in the centre indices before whole cards."""
        cues = [self._bare(spot) for spot in self._spots.all if spot.bare_for]
        cues += [self._read(spot, track) for spot, track in self._without_repeats(placed)]
        return sorted((cue for cue in cues if cue.gained), key=_order)

    def _without_repeats(self, placed: list[tuple[Spot, Track]]) -> Iterator[tuple[Spot, Track]]:
        """An index adds nothing to the whole of its card. While that may be in a hand, one sign of it is enough."""
        whole = {track.card for _, track in placed if not track.is_index}
        indexed = set()
        for spot, track in sorted(placed, key=lambda found: found[1].first):
            if not track.is_index:
                yield spot, track
            elif track.card and track.card not in whole:
                lately_whole = self._spots.t - spot.read_at.get(track.card, -math.inf) < SAME_SHOWING
                if not track.may_be_held or not (lately_whole or track.card in indexed):
                    yield spot, track
                indexed.add(track.card)

    def cost(self, cue: Cue, cards: Cards) -> float:
        """For an explanation that has these cards face up at the cue's spot."""
        if (cost := cue.costs.get(cards)) is None:
            cost = cue.costs[cards] = self._cost(cue, cards)
        return cost

    def _cost(self, cue: Cue, cards: Cards) -> float:
        if cue.track is None or cue.card is None:
            heap = cue.spot.player is None and (len(cards) > 1 or UNKNOWN in cards)  # the finder misses those
            return cue.gained if cards and not heap and cards[-1] not in cue.spot.in_view else 0.0
        if cue.track.is_index:
            return 0.0 if cue.card in cards else self._misread(cue, cards)
        if cue.card not in cards:
            return self._misread(cue, cards[-1:])
        if cards[-1] in cue.spot.in_view:
            return 0.0
        return cue.buried * (TOP_INDEX_SHOWS if cards[-1] in cue.spot.indices else 1)

    def _misread(self, cue: Cue, cards: Cards) -> float:
        """A track that may be one of these cards, misread, costs no more in all than that misreading."""
        assert cue.track
        most = min((self._readings.misread_cost(cue.track, card) for card in cards), default=PLAUSIBLE_MISREAD)
        if most >= PLAUSIBLE_MISREAD:
            return cue.gained
        return min(cue.before + cue.gained, most) - min(cue.before, most)

    def _bare(self, spot: Spot) -> Cue:
        rate = self._costs.bare_place if spot.bare_for < LONG_BARE else self._costs.long_bare_place
        rate = rate if spot.touched else self._costs.untouched_bare_place
        step = self._spots.step
        due = (spot.bare_for - BLINK) // SEEK_EVERY > (spot.bare_for - step - BLINK) // SEEK_EVERY
        return Cue(spot, None, rate * min(step, LONGEST_LOOK), 0.0, 0.0, due and spot.bare_for >= BLINK)

    def _read(self, spot: Spot, track: Track) -> Cue:
        account = self._accounts.get(track)
        if account is None or account.spot is not spot:
            account = self._accounts[track] = _Account(spot)
        seconds = min(self._spots.step, LONGEST_LOOK if track.in_view_for else FIRST_LOOK)
        gained = self._rate(spot, track) * seconds + (0.0 if account.total else self._costs.first_look)
        gained *= track.clarity
        if track.hold == Hold.HELD and not self._lies_in_a_row(spot, track):
            gained = min(gained, self._most_held(spot, track) - account.held)
            account.held += gained
            gained += self._costs.long_held_card * seconds * track.clarity * (track.last - track.rested > LONG_STILL)
        if track.is_index:
            gained = min(gained, self._costs.one_index - account.total)
        buried = min(
            gained, (self._costs.buried_card if spot.in_plain_view else self._costs.buried_in_part_view) * seconds
        )
        before, account.total = account.total, account.total + gained
        if track.card:
            self.for_card[track.card] += gained
        waited = self._spots.t - account.sought_at >= SEEK_EVERY or before < WORTH_EXPLAINING
        if due := waited and account.total - account.total_when_sought >= WORTH_EXPLAINING:
            account.total_when_sought, account.sought_at = account.total, self._spots.t
        return Cue(spot, track, gained, before, buried, due)

    def _rate(self, spot: Spot, track: Track) -> float:
        """Evidence a second."""
        if track.hold != Hold.LET_GO and self._lies_in_a_row(spot, track):
            return self._costs.still_on_tableau
        if track.hold == Hold.HELD:
            return self._costs.held_card
        if track.hold == Hold.HANDLESS:
            return self._costs.handless_card
        if track.is_index:
            return self._costs.perhaps_let_go_card if track.may_be_held else self._costs.index
        return self._costs.let_go_card if track.hands_gone else self._costs.perhaps_let_go_card

    def _most_held(self, spot: Spot, track: Track) -> float:
        if track.is_index:
            return self._costs.held_index
        return self._costs.held_in_centre if spot.player is None else self._costs.held_on_tableau

    def _lies_in_a_row(self, spot: Spot, track: Track) -> bool:
        """Hands wait over a tableau, but one that dithers holds its card nearer to the centre."""
        return spot.player is not None and track.still and not self._spots.is_short_of_the_row(track)


def _order(cue: Cue) -> tuple[bool, bool, float]:
    whole = cue.track is not None and not cue.track.is_index
    return cue.spot.player is None, whole, cue.track.first if cue.track else 0.0
