"""Finds and reads the cards on a known table, looking again only where something has changed."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.table.sighting import CELLS, SeenCard, Sighting
from referee.vision.centre_indices import CentreIndices, Suggestion
from referee.vision.formats import FINDER_CARD_WIDTH, Kind
from referee.vision.networks import Networks
from referee.vision.view import View

SWEEP = 2.0  # seconds between looks at the whole table
RETRY = 0.15  # likewise at a card that was read badly
TABLEAU_RETRY = 0.3  # likewise outside the centre, where there is less hurry
SEARCHES = 3  # for a card that has gone missing

# Scores that an uncovered card lies somewhere.
REPORTED, FOUND, WORTH_REREADING, WORTH_SEEKING, SURE_SCORE = 0.1, 0.12, 0.25, 0.5, 0.6
REMEMBERED = 0.4  # stands for the finder's score where it saw a card before and sees none now
SUGGESTED = 0.6  # likewise for a card that it missed and a corner index points to
REMEMBERED_BACK = 0.7  # of its score: a checked cloth looks like a back, and would never be forgotten
SURE_NAME, SURE_JOKER = 0.9, 0.95  # the reader's chances
SUITS_BLUR_BELOW = 18  # pixels to a card's width, in the direction that is most foreshortened
DOUBT_A_PIXEL, MOST_DOUBT = 0.04, 0.5  # the chance that the suit is a mere guess, for each pixel less

# Shares of a card that arms hide.
IN_THE_CLEAR, READABLE, MOSTLY_IN_VIEW, MOST_HIDDEN, MOST_HIDDEN_TO_REREAD = 0.15, 0.35, 0.4, 0.55, 0.6
UNCOVERED_BY = 0.1  # since it was read, for it to be read again

# In card widths.
SAME_OUTLINE, SAME_CARD, SAME_PILE = 0.3, 0.4, 0.8  # between middles: as found, once fitted, and from look to look
UNMOVED = 0.1  # likewise from where a card was read to where it is found again
UNDER_FINGERS = 0.6  # from the fingertips to a card's middle
CENTRE_DEPTH = 1.2  # from the middle of the table
FOUND_WIDTHS, WHOLE_CARD_WIDTHS = (0.63, 1.35), (0.87, 1.15)  # of an outline that may be a card, and is all of one

_TURNS = np.radians([36, 72, 108, 144])
_AROUND = np.ones((9, 7), np.uint8)  # the cells from which a card could reach a changed one
_CONTEXT = 4  # more cells, for the finder to see the whole of such a card
_REREAD_RADIUS, _CARD_RADIUS, _SEARCH_RADIUS = 2, 3, 4  # cells


@dataclass
class _Read:
    t: float
    card: SeenCard
    hidden: float
    joker: bool
    handled: bool = False  # fingers have been on it since

    @cached_property
    def number(self) -> int | None:
        """Its likeliest place in DECK; None when it is face down."""
        return None if self.card.chances is None else int(self.card.chances.argmax())

    @cached_property
    def sure(self) -> bool:
        return self.card.score > SURE_SCORE and (self.card.chances is None or self.card.chances.max() > SURE_NAME)

    def is_stale(self, t: float, hidden: float) -> bool:
        """Whether to read it again although nothing has changed there, now that this share of it is hidden."""
        retry = RETRY if _is_in_centre(self.card) else TABLEAU_RETRY
        unsure = not self.sure and self.card.score > WORTH_REREADING and t - self.t > retry
        return (
            hidden < self.hidden - UNCOVERED_BY
            or (hidden < MOST_HIDDEN_TO_REREAD and unsure)
            or (hidden < IN_THE_CLEAR and self.handled)  # a pale card can leave a pale table with hardly a change
        )


@dataclass
class _Missing:
    """A card that a look did not find again. It may only have been under a passing hand."""

    card: SeenCard
    due: float  # when to search for it next
    searches_left: int = SEARCHES


class TableCards:
    def __init__(self, networks: Networks, shape: tuple[int, int]) -> None:
        """`shape` is that of a sighting's grid."""
        self._networks, self._shape = networks, shape
        self._indices = CentreIndices(networks, shape)
        self._reads: list[_Read] = []
        self._missing: list[_Missing] = []
        self._swept = -SWEEP

    def added_to(self, sighting: Sighting, view: View, changed: Array) -> Sighting:
        """The sighting with its cards and indices. It has only its arms so far, and `changed` is a grid like theirs."""
        t = sighting.t
        hidden = [sighting.hidden(read.card.corners) for read in self._reads]
        sought = [gone for gone in self._missing if t >= gone.due and sighting.hidden(gone.card.corners) < READABLE]
        for gone in sought:
            gone.due, gone.searches_left = t + RETRY / 2, gone.searches_left - 1
        stale = self._stale_cells(sighting, changed, hidden, sought)

        found = [card for card in self._find(view, stale) if stale[self._cell(card)]]
        disturbed = cv2.dilate(changed.view(np.uint8), np.ones((2 * _CARD_RADIUS + 1,) * 2, np.uint8))
        kept, dropped, shown = [], [], []
        for read, share in zip(self._reads, hidden, strict=True):
            cell = self._cell(read.card)
            # A tableau card that is found again only because it lies beside a change would read just as before.
            is_due = _is_in_centre(read.card) or disturbed[cell] or read.is_stale(t, share) or self._swept == t
            is_settled = read.sure and not is_due
            same = next((card for card in found if is_settled and abs(card.middle - read.card.middle) < UNMOVED), None)
            found = [card for card in found if card is not same]
            if (same or not stale[cell]) and not _near(read.card, found):
                kept.append(read)
                if share < MOST_HIDDEN:
                    shown.append(read)
            elif read.card.score > WORTH_SEEKING:
                dropped.append((read.card, share))
        # The finder blinks, and the reader can tell whether a card is still there.
        for card in [card for card, share in dropped if share < MOSTLY_IN_VIEW] + [gone.card for gone in sought]:
            if not _near(card, found + [read.card for read in kept]):
                found.append(SeenCard(card.corners, REMEMBERED, None))
        fresh = self._read(sighting, view, found + _at_every_turn(sought, kept))
        self._reads, shown = kept + fresh, shown + fresh
        for read in self._read_suggested(sighting, view, self._indices.look(t, view, changed)):
            self._reads = [*(other for other in self._reads if not _near(other.card, [read.card])), read]
            shown = [*(other for other in shown if not _near(other.card, [read.card])), read]

        self._note_missing(t, [card for card, _ in dropped])
        cards = [read.card for read in shown if read.card.score > REPORTED]
        joker = any(read.joker for read in shown)
        return sighting.replaced(cards=cards, joker=joker, indices=self._indices.in_view(sighting))

    def _cell(self, card: SeenCard) -> tuple[int, int]:
        rows, columns = self._shape
        y, x = int(card.middle.imag * CELLS + rows / 2), int(card.middle.real * CELLS + columns / 2)
        return min(max(y, 0), rows - 1), min(max(x, 0), columns - 1)

    def _stale_cells(self, sighting: Sighting, changed: Array, hidden: list[float], sought: list[_Missing]) -> Array:
        """1 wherever the middle of a card must be looked for again. `hidden` has a share for each card known."""
        hands = [tips for tips in sighting.hands if tips is not None]
        stale = cv2.dilate(changed.view(np.uint8), _AROUND)
        for read, share in zip(self._reads, hidden, strict=True):
            touched = any(abs(tips - read.card.middle) < UNDER_FINGERS for tips in hands)
            read.handled |= share > MOSTLY_IN_VIEW and touched
            if read.is_stale(sighting.t, share):
                cv2.circle(stale, self._cell(read.card)[::-1], _REREAD_RADIUS, 1, -1)
        for gone in sought:
            cv2.circle(stale, self._cell(gone.card)[::-1], _SEARCH_RADIUS, 1, -1)
        if sighting.t - self._swept >= SWEEP:
            self._swept, stale[:] = sighting.t, 1
        return stale

    def _note_missing(self, t: float, dropped: list[SeenCard]) -> None:
        """Starts searching for those of the dropped cards whose places show no sure card now."""
        settled = [read.card for read in self._reads if read.sure and read.hidden < READABLE]
        self._missing = [gone for gone in self._missing if gone.searches_left and not _near(gone.card, settled)]
        for card in dropped:
            if not _near(card, settled + [gone.card for gone in self._missing]):
                self._missing.append(_Missing(card, t))

    def _read_suggested(self, sighting: Sighting, view: View, suggestions: list[Suggestion]) -> list[_Read]:
        """The cards that indices point to and the finder missed, as it does on white heaps, if they are uppermost."""
        known = {read.number for read in self._reads if read.sure}
        missed = {suggestion.number: suggestion.corners for suggestion in suggestions if suggestion.number not in known}
        reads = self._read(sighting, view, [SeenCard(corners, SUGGESTED, None) for corners in missed.values()])
        return [read for read in reads if read.sure and read.number in missed]

    def _find(self, view: View, stale: Array) -> list[SeenCard]:
        """Outlines in and around the stale cells, with the finder's scores."""
        wide = cv2.dilate(stale, np.ones((2 * _CONTEXT + 1,) * 2, np.uint8))
        boxes = [
            cv2.boundingRect(edge) for edge in cv2.findContours(wide, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        ]
        if sum(w * h for _, _, w, h in boxes) > cv2.boundingRect(wide)[2] * cv2.boundingRect(wide)[3]:
            boxes = [cv2.boundingRect(wide)]
        found: list[SeenCard] = []
        for x, y, w, h in boxes:
            corner = complex(x - stale.shape[1] / 2, y - stale.shape[0] / 2) / CELLS
            size = ((w + w % 2) * FINDER_CARD_WIDTH // CELLS, (h + h % 2) * FINDER_CARD_WIDTH // CELLS)
            outlines, scores = self._networks.find_cards(view.part(corner, size, FINDER_CARD_WIDTH), FOUND)
            outlines = (outlines + 0.5) / FINDER_CARD_WIDTH + (corner.real, corner.imag)
            widths = shapes.width(outlines)
            sized = (widths > FOUND_WIDTHS[0]) & (widths < FOUND_WIDTHS[1])
            cards = [
                SeenCard(_card_sized(o), score, None) for o, score in zip(outlines[sized], scores[sized], strict=True)
            ]
            found += [card for card in cards if all(abs(card.middle - other.middle) > SAME_OUTLINE for other in found)]
        return found

    def _read(self, sighting: Sighting, view: View, cards: list[SeenCard]) -> list[_Read]:
        if not cards:
            return []
        outlines = shapes.moved(np.array([card.corners for card in cards]), view.to_picture)
        outlines = self._networks.fit_cards(view.picture, outlines)
        readings, reads = self._networks.read_cards(view.picture, outlines), []
        on_table = shapes.moved(outlines, view.to_table)
        for card, corners, kinds, chances in zip(cards, on_table, readings.kinds, readings.cards, strict=True):
            face_down = kinds[Kind.BACK] > kinds[Kind.FACE]
            score = float(np.sqrt(card.score) * kinds[Kind.BACK if face_down else Kind.FACE])
            if face_down and card.score == REMEMBERED:
                score *= REMEMBERED_BACK
            joker = bool(card.score > WORTH_SEEKING and kinds[Kind.JOKER] > SURE_JOKER)
            seen = SeenCard(corners, score, None if face_down else _at_its_resolution(chances, corners, view))
            reads.append(_Read(sighting.t, seen, sighting.hidden(corners), joker))
        # Two rough outlines of one card end up as the same one.
        reads.sort(key=lambda read: -read.card.score)
        return [
            read
            for n, read in enumerate(reads)
            if all(abs(read.card.middle - r.card.middle) > SAME_CARD for r in reads[:n])
        ]


def _at_its_resolution(chances: Array, corners: Array, view: View) -> Array:
    """The reading with as much doubt of its suit as a far, squashed card deserves. The reader has too little."""
    pixels = shapes.least_scale_at(complex(*corners.mean(0)), view.to_picture)
    doubt = min(max(SUITS_BLUR_BELOW - pixels, 0) * DOUBT_A_PIXEL, MOST_DOUBT)
    return (1 - doubt) * chances + doubt * np.tile(chances.reshape(4, -1).mean(0), 4) if doubt else chances


def _at_every_turn(sought: list[_Missing], kept: list[_Read]) -> list[SeenCard]:
    """Outlines to try on a centre pile whose top card the finder has missed twice, as it can on a sprawling heap."""
    sure = [read.card for read in kept if read.sure]
    return [
        SeenCard(_card_sized(gone.card.corners, turn), REMEMBERED, None)
        for gone in sought
        if gone.searches_left < SEARCHES - 1 and _is_in_centre(gone.card) and not _near(gone.card, sure)
        for turn in _TURNS
    ]


def _card_sized(outline: Array, turn: float = 0) -> Array:
    """The outline at a card's true size, turned by so many radians. On white the finder may outline only the pips."""
    middle, _, down = shapes.axes(outline)
    if WHOLE_CARD_WIDTHS[0] < shapes.width(outline) < WHOLE_CARD_WIDTHS[1] and not turn:
        return outline
    along = complex(*down) / abs(complex(*down)) * np.exp(1j * turn)
    return shapes.outline(
        middle, np.array([along.imag, -along.real]) / 2, np.array([along.real, along.imag]) * CARD_HEIGHT / 2
    )


def _is_in_centre(card: SeenCard) -> bool:
    return abs(card.middle.imag) < CENTRE_DEPTH


def _near(card: SeenCard, others: list[SeenCard]) -> bool:
    return any(abs(card.middle - other.middle) < SAME_PILE for other in others)
