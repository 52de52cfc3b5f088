"""Finds and reads the cards on a known table, looking again only where something has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.vision.centre_indices import CentreIndices, Suggestion
from referee.vision.formats import FINDER_CARD_WIDTH, Kind
from referee.vision.networks import Networks
from referee.vision.sighting import CELLS, SeenCard, Sighting
from referee.vision.view import View

SWEEP = 2.0  # seconds between looks at the whole table
RETRY = 0.15  # likewise at a card that was read badly
REMEMBERED = 0.4  # the finder's score for a place where it saw a card before and sees none now
MOST_HIDDEN = 0.55
SUGGESTED = 0.6  # the finder's score for a card that it missed and a corner index points to
_TURNS = np.radians([36, 72, 108, 144])
_AROUND = np.ones((9, 7), np.uint8)  # the cells from which a card could reach a changed one
_CONTEXT = 4  # more cells, for the finder to see the whole of such a card


@dataclass
class _Read:
    t: float
    card: SeenCard
    hidden: float
    joker: bool
    handled: bool = False  # fingers have been on it since

    @property
    def number(self) -> int | None:
        """Its likeliest place in DECK; None when it is face down."""
        return None if self.card.chances is None else int(self.card.chances.argmax())

    @property
    def sure(self) -> bool:
        return self.card.score > 0.6 and (self.card.chances is None or self.card.chances.max() > 0.9)


@dataclass
class _Gone:
    """A card that a look did not find again. It may only have been under a passing hand."""

    card: SeenCard
    due: float
    tries: int = 3


class TableCards:
    def __init__(self, networks: Networks, shape: tuple[int, int]) -> None:
        """`shape` is that of a sighting's grid."""
        self._networks = networks
        self._indices = CentreIndices(networks, shape)
        self._reads: list[_Read] = []
        self._gone: list[_Gone] = []
        self._swept = -SWEEP

    def added_to(self, sighting: Sighting, view: View, changed: Array) -> Sighting:
        """`sighting` has only its arms so far, and `changed` is a grid like theirs."""
        t, (rows, columns) = sighting.t, changed.shape
        hidden = [sighting.hidden(read.card.corners) for read in self._reads]

        def cell(card: SeenCard) -> tuple[int, int]:
            y, x = int(card.middle.imag * CELLS + rows / 2), int(card.middle.real * CELLS + columns / 2)
            return min(max(y, 0), rows - 1), min(max(x, 0), columns - 1)

        hands = [tips for tips in sighting.hands if tips is not None]
        stale = cv2.dilate(changed.view(np.uint8), _AROUND)
        for read, share in zip(self._reads, hidden, strict=True):
            unsure = not read.sure and read.card.score > 0.25 and t - read.t > RETRY
            read.handled |= share > 0.4 and any(abs(tips - read.card.middle) < 0.6 for tips in hands)
            # A pale card can leave a pale table with hardly a change in the picture.
            if share < read.hidden - 0.1 or (share < 0.6 and unsure) or (share < 0.15 and read.handled):
                cv2.circle(stale, cell(read.card)[::-1], 2, 1, -1)
        due = [gone for gone in self._gone if t >= gone.due and sighting.hidden(gone.card.corners) < 0.35]
        for gone in due:
            cv2.circle(stale, cell(gone.card)[::-1], 4, 1, -1)
            gone.due, gone.tries = t + RETRY / 2, gone.tries - 1
        if t - self._swept >= SWEEP:
            self._swept, stale[:] = t, 1

        found = [card for card in self._find(view, stale) if stale[cell(card)]]
        kept, dropped, shown = [], [], []
        for read, share in zip(self._reads, hidden, strict=True):
            if stale[cell(read.card)] or _near(read.card, found):
                dropped += [(read.card, share)] * (read.card.score > 0.5)
            else:
                kept.append(read)
                shown += [read] * (share < MOST_HIDDEN)
        # The finder blinks, and the reader can tell whether a card is still there.
        for card in [card for card, share in dropped if share < 0.4] + [gone.card for gone in due]:
            if not _near(card, found + [read.card for read in kept]):
                found.append(SeenCard(card.corners, REMEMBERED, None))
        for gone in due:  # on a sprawling heap the finder can miss the top card altogether, so every turn is tried
            if (
                gone.tries < 2
                and abs(gone.card.middle.imag) < 1.2
                and not _near(gone.card, [read.card for read in kept if read.sure])
            ):
                found += [SeenCard(_card_sized(gone.card.corners, turn), REMEMBERED, None) for turn in _TURNS]
        fresh = self._read(sighting, view, found)
        self._reads, shown = kept + fresh, shown + fresh
        for read in self._read_suggested(sighting, view, self._indices.look(t, view, changed)):
            self._reads = [*(other for other in self._reads if not _near(other.card, [read.card])), read]
            shown = [*(other for other in shown if not _near(other.card, [read.card])), read]

        settled = [read.card for read in self._reads if read.sure and read.hidden < 0.35]
        self._gone = [gone for gone in self._gone if gone.tries and not _near(gone.card, settled)]
        for card, _ in dropped:
            if not _near(card, settled + [gone.card for gone in self._gone]):
                self._gone.append(_Gone(card, t))
        cards = [read.card for read in shown if read.card.score > 0.1]
        joker = any(read.joker for read in shown)
        return sighting.replaced(cards=cards, joker=joker, indices=self._indices.in_view(sighting))

    def _read_suggested(self, sighting: Sighting, view: View, suggestions: list[Suggestion]) -> list[_Read]:
        """On a white heap the finder can miss the top card. The reader tells if an index's card is uppermost."""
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
            outlines, scores = self._networks.find_cards(view.part(corner, size, FINDER_CARD_WIDTH), 0.12)
            outlines = (outlines + 0.5) / FINDER_CARD_WIDTH + (corner.real, corner.imag)
            sized = abs(np.log(shapes.width(outlines) + 1e-6) + 0.08) < 0.38
            cards = [
                SeenCard(_card_sized(o), score, None) for o, score in zip(outlines[sized], scores[sized], strict=True)
            ]
            found += [card for card in cards if all(abs(card.middle - other.middle) > 0.3 for other in found)]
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
                score *= 0.7  # a checked cloth looks like a back, and would never be forgotten
            joker = bool(card.score > 0.5 and kinds[Kind.JOKER] > 0.95)
            seen = SeenCard(corners, score, None if face_down else chances)
            reads.append(_Read(sighting.t, seen, sighting.hidden(corners), joker))
        # Two rough outlines of one card end up as the same one.
        reads.sort(key=lambda read: -read.card.score)
        return [
            read for n, read in enumerate(reads) if all(abs(read.card.middle - r.card.middle) > 0.4 for r in reads[:n])
        ]


def _card_sized(outline: Array, turn: float = 0) -> Array:
    """Among white cards the finder may outline only the pips. On a known table, a card's size is known."""
    middle, _, down = shapes.axes(outline)
    if 0.87 < shapes.width(outline) < 1.15 and not turn:
        return outline
    along = complex(*down) / abs(complex(*down)) * np.exp(1j * turn)
    return shapes.outline(
        middle, np.array([along.imag, -along.real]) / 2, np.array([along.real, along.imag]) * CARD_HEIGHT / 2
    )


def _near(card: SeenCard, others: list[SeenCard]) -> bool:
    return any(abs(card.middle - other.middle) < 0.8 for other in others)
