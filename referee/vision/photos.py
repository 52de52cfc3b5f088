"""Every card in a picture of unknown scale, one entry for each physical card."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.rules.cards import DECK
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.vision.exposure import gain_for
from referee.vision.formats import FINDER_CARD_WIDTH, Kind
from referee.vision.networks import Networks, softmax

READABLE = 0.6  # below this confidence a card is reported as unreadable
ALONE = 0.7  # the score that an index needs when no card was found around it; print can look like one
MOST_CANDIDATES = 400
CANDIDATE_SCORE, CARD_SCORE, INDEX_SCORE = 0.15, 0.4, 0.35  # the least: from a finder; for a card and an index as read
UNREAD_CARD_SCORE = 0.3  # the least from the finder, when the reader has no say
PLAIN_TO_SEE = 0.8  # a score, or a share of the best score
INDEX_WEIGHT = 0.7  # of an index's reading, beside that of its whole card
# Shares of the smaller of two outlines that lie in the other.
SAME_CARD_OVERLAP, SAME_INDEX_OVERLAP = 0.3, 0.5
COVERS_WHOLE_CARD, COVERS_GUESSED_CARD = 0.12, 0.05
# Differences in width, as shares of it.
LIKE_THE_OTHERS, LIKE_A_FACE, SAME_SIZE = 0.35, 0.12, 0.2
SAME_SPOT, INSIDE_CARD, TWO_CORNERS_APART = 0.2, 0.2, 2.2  # card widths
READ_ALIKE = 0.3  # the chance that two readings are of one card
# Where an index lies on its card, from the middle (0) to the edge (1), and the cosine of how far it may lean.
INDEX_ACROSS, INDEX_DOWN, INDEX_UPRIGHT = (0.4, 0.97), (0.3, 0.95), 0.9
# In heights of an index: the least, usual and greatest width of its card, and from its middle to the card's edges.
CARD_WIDTHS, INDEX_TO_SIDE, INDEX_TO_TOP = (1.5, 3.3, 5), 0.33, 0.7
CARD_SHAPES = (1.1, 2.2)  # height over width
OPPOSITE = -0.2  # the most that two indices' half-heights multiply to, in squared heights, if one is upside down


class _Pyramid(NamedTuple):
    """The sizes at which a finder is shown a picture."""

    most_scale: float
    longest: int  # pixels along the longer side, at the first size
    step: float  # times smaller from each size to the next
    shortest: int  # pixels along the longer side, below which it stops

    def first_scale(self, picture: Picture) -> float:
        return float(min(self.most_scale, self.longest / max(picture.shape[:2])))


CARD_SIZES, INDEX_SIZES = _Pyramid(0.8, 1000, 1.6, 70), _Pyramid(1.4, 1300, 1.8, 120)


@dataclass(frozen=True)
class FoundCard:
    card: str | None  # like "QH", "back" or "JOKER"; None when it cannot be read
    confidence: float
    top: bool
    corners: Array


@dataclass
class _Candidate:
    corners: Array
    score: float  # that there is a card here at all
    kind: Kind
    evidence: Array  # log chances of the 52 cards

    @property
    def chances(self) -> Array:
        return softmax(self.evidence)

    def found(self, top: bool) -> FoundCard:
        if self.kind != Kind.FACE:
            return FoundCard("back" if self.kind == Kind.BACK else "JOKER", self.score, top, self.corners)
        confidence = float(self.chances.max())
        name = str(DECK[self.evidence.argmax()]) if confidence >= READABLE else None
        return FoundCard(name, confidence, top, self.corners)


def uncovered_cards(networks: Networks, picture: Picture, width: float | None = None) -> list[FoundCard]:
    """The cards that nothing lies on. Giving their rough `width` in pixels saves three quarters of the work."""
    return [card.found(top=True) for card in _whole_cards(networks, picture, width)]


def cards_at(networks: Networks, picture: Picture, outlines: Array, scores: Array) -> list[FoundCard]:
    """The uncovered cards at some of the finder's rough outlines, which come with its scores."""
    fitted = networks.fit_cards(picture, outlines)
    return [card.found(top=True) for card in _read_whole(networks, picture, fitted, scores)]


def card_outlines(networks: Networks, picture: Picture) -> Array:
    """The outlines of cards that lie apart. The reader is not asked, since it may not know their art."""
    outlines, scores = _card_pyramid(networks, picture)
    widths = shapes.width(outlines)
    usual = np.median(widths[scores >= scores.max(initial=0) * PLAIN_TO_SEE]) if len(scores) else 1
    kept: list[Array] = []
    for outline in outlines[(scores > UNREAD_CARD_SCORE) & (abs(np.log(widths / usual)) < LIKE_THE_OTHERS)]:
        if all(shapes.overlap(outline, other) < SAME_CARD_OVERLAP for other in kept):
            kept.append(outline)
    return np.array(kept).reshape(-1, 4, 2)


def all_cards(networks: Networks, picture: Picture) -> list[FoundCard]:
    """Uncovered cards, and those that show no more than a corner index."""
    with ThreadPoolExecutor(1) as beside:  # each search leaves a core idle between its networks
        indices = beside.submit(_indices, networks, picture)
        whole = _believable(_whole_cards(networks, picture))
    peeking: list[_Candidate] = []
    own_indices: dict[int, list[Array]] = defaultdict(list)  # their evidence, by the number of their whole card
    for index in indices.result():
        host = next((number for number, card in enumerate(whole) if _is_index_of(index, card)), None)
        if host is not None:
            own_indices[host].append(index.evidence)
        elif any(_lies_well_inside(index, card) for card in whole):
            continue  # nothing peeks through the middle of an uncovered card
        elif index.score * index.chances.max() > ALONE:
            peeking.append(index)
    for number, evidence in own_indices.items():
        together = np.sum(evidence, axis=0) / np.sqrt(len(evidence))  # they are printed alike, so mislead alike
        whole[number].evidence = whole[number].evidence + together * INDEX_WEIGHT
    guesses = [replace(index, corners=_card_around(index.corners, whole)) for index in peeking]
    covered: list[_Candidate] = []
    both_ends = []
    for guess in guesses:
        if not any(_same_card(guess, other) for other in whole + covered):
            own = [index.corners for index, other in zip(peeking, guesses, strict=True) if _same_card(guess, other)]
            outline = _card_between(own)
            both_ends.append(outline is not None)
            covered.append(guess if outline is None else replace(guess, corners=outline))
    # The finder's score is for being uncovered, so of two cards that overlap the better one is on top.
    found = [card.found(top=not _overlaps(card, whole[:n], COVERS_WHOLE_CARD)) for n, card in enumerate(whole)]
    for card, complete in zip(covered, both_ends, strict=True):
        # If only one end shows, something hides the rest: the edge of the picture, or else most likely a card.
        may_be_top = complete or _runs_out_of(picture, card.corners)
        others = whole if complete else whole + covered
        found.append(card.found(top=may_be_top and not _overlaps(card, others, COVERS_GUESSED_CARD)))
    return found


def corner_indices(networks: Networks, picture: Picture) -> list[FoundCard]:
    """Each with its own small outline."""
    return [index.found(top=True) for index in _indices(networks, picture)]


def _runs_out_of(picture: Picture, corners: Array) -> bool:
    return bool((corners < 0).any() or (corners > picture.shape[1::-1]).any())


def _lies_well_inside(index: _Candidate, card: _Candidate) -> bool:
    from_edge = cv2.pointPolygonTest(card.corners, index.corners.mean(0).tolist(), True)
    return bool(from_edge > shapes.width(card.corners) * INSIDE_CARD)


def _overlaps(card: _Candidate, others: list[_Candidate], share: float) -> bool:
    return any(other is not card and shapes.overlap(card.corners, other.corners) > share for other in others)


def _believable(cards: list[_Candidate]) -> list[_Candidate]:
    """Drops backs and jokers that are neither plain to see nor the size of the faces: any pattern can look so."""
    widths = np.array([shapes.width(card.corners) for card in cards if card.kind == Kind.FACE])
    return [
        card
        for card in cards
        if card.kind == Kind.FACE
        or card.score > PLAIN_TO_SEE
        or (abs(widths / shapes.width(card.corners) - 1) < LIKE_A_FACE).any()
    ]


def _pyramid(
    find: Callable[[Picture, float], tuple[Array, Array]], picture: Picture, scale: float, step: float, smallest: int
) -> tuple[Array, Array]:
    """What a finder sees at each scale from `scale` down, best first."""
    outlines: list[Array] = []
    scores: list[Array] = []
    level = cv2.convertScaleAbs(picture, alpha=gain_for(picture))
    while not scores or max(picture.shape[:2]) * scale >= smallest:
        size = np.maximum(np.array(picture.shape[1::-1]) * scale, 1).round().astype(int)
        level = cv2.resize(level, size.tolist(), interpolation=_interpolation(size[0] / level.shape[1]))
        found, score = find(level, CANDIDATE_SCORE)
        outlines.append((found + 0.5) * picture.shape[1::-1] / size - 0.5)
        scores.append(score)
        scale /= step
    order = np.argsort(-np.concatenate(scores), kind="stable")[:MOST_CANDIDATES]
    return np.concatenate(outlines).astype(np.float32)[order], np.concatenate(scores)[order]


def _interpolation(scale: float) -> int:
    """Averaging areas is several times slower, and down to half size no better."""
    return cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR if scale < 1 else cv2.INTER_CUBIC


def _card_pyramid(networks: Networks, picture: Picture, width: float | None = None) -> tuple[Array, Array]:
    scale, step = (FINDER_CARD_WIDTH / width, np.inf) if width else (CARD_SIZES.first_scale(picture), CARD_SIZES.step)
    outlines, scores = _pyramid(networks.find_cards, picture, scale, step, CARD_SIZES.shortest)
    return networks.fit_cards(picture, outlines), scores


def _whole_cards(networks: Networks, picture: Picture, width: float | None = None) -> list[_Candidate]:
    return _read_whole(networks, picture, *_card_pyramid(networks, picture, width))


def _read_whole(networks: Networks, picture: Picture, outlines: Array, scores: Array) -> list[_Candidate]:
    """One candidate for each card, from fitted outlines of which several may be of the same one."""
    outlines[1::2] = np.roll(outlines[1::2], 2, axis=1)  # a second look at a card is worth more upside down
    read = networks.read_cards(picture, outlines)
    scores = scores * (1 - read.kinds[:, Kind.NOTHING])
    cards: list[_Candidate] = []
    for best in np.argsort(-scores, kind="stable"):
        if scores[best] < CARD_SCORE or any(
            shapes.overlap(outlines[best], card.corners) > SAME_CARD_OVERLAP for card in cards
        ):
            continue
        size = shapes.width(outlines[best])
        near = np.linalg.norm(outlines.mean(1) - outlines[best].mean(0), axis=1) < SAME_SPOT * size
        weights = scores**2 * (near & (abs(shapes.width(outlines) / size - 1) < SAME_SIZE))
        weights /= weights.sum()
        kind = Kind(int((weights @ read.kinds)[: Kind.NOTHING].argmax()))
        cards.append(_Candidate(outlines[best], float(scores[best]), kind, weights @ np.log(read.cards + 1e-6)))
    return cards


def _indices(networks: Networks, picture: Picture) -> list[_Candidate]:
    scale = INDEX_SIZES.first_scale(picture)
    outlines, scores = _pyramid(networks.find_indices, picture, scale, INDEX_SIZES.step, INDEX_SIZES.shortest)
    read = networks.read_indices(picture, outlines)
    scores = np.sqrt(scores) * read.kinds[:, Kind.FACE]
    indices: list[_Candidate] = []
    for best in np.argsort(-scores * read.cards.max(1, initial=0), kind="stable"):
        overlaps = (shapes.overlap(outlines[best], index.corners) for index in indices)
        if scores[best] > INDEX_SCORE and all(share < SAME_INDEX_OVERLAP for share in overlaps):
            indices.append(_Candidate(outlines[best], float(scores[best]), Kind.FACE, np.log(read.cards[best] + 1e-6)))
    return indices


def _is_index_of(index: _Candidate, card: _Candidate) -> bool:
    """Whether it stands upright in one of the card's corners."""
    middle, across, down = shapes.axes(card.corners)
    spot, _, upright = shapes.axes(index.corners)
    x, y = np.linalg.lstsq(np.stack([across, down], 1), spot - middle, rcond=None)[0]
    along = -np.sign(y) * upright @ down / np.linalg.norm(upright) / np.linalg.norm(down)
    in_corner = INDEX_ACROSS[0] < abs(x) < INDEX_ACROSS[1] and INDEX_DOWN[0] < abs(y) < INDEX_DOWN[1]
    return bool(in_corner and along > INDEX_UPRIGHT)


def _card_around(index: Array, whole: list[_Candidate]) -> Array:
    """A guess at the outline of a card from its top left index, sized like the nearest whole card."""
    spot, across, down = shapes.axes(index)
    tall = 2 * float(np.linalg.norm(down))
    nearest = min(whole, key=lambda card: float(np.linalg.norm(card.corners.mean(0) - spot)), default=None)
    least, usual, most = (heights * tall for heights in CARD_WIDTHS)
    wide = float(np.clip(shapes.width(nearest.corners), least, most)) if nearest else usual
    across, down = across / np.linalg.norm(across), down / np.linalg.norm(down)
    middle = spot + across * (wide / 2 - INDEX_TO_SIDE * tall) + down * (wide * CARD_HEIGHT / 2 - INDEX_TO_TOP * tall)
    return shapes.outline(middle, across * wide / 2, down * wide * CARD_HEIGHT / 2)


def _card_between(indices: list[Array]) -> Array | None:
    """The outline of a card that shows an index in two opposite corners."""
    for first, second in combinations(indices, 2):
        (spot, across, down), (other, _, other_down) = shapes.axes(first), shapes.axes(second)
        tall, along = 2 * np.linalg.norm(down), (down - other_down) / np.linalg.norm(down - other_down)
        sideways = across - (across @ along) * along
        sideways /= np.linalg.norm(sideways)
        wide = abs((other - spot) @ sideways) + 2 * INDEX_TO_SIDE * tall
        high = (other - spot) @ along + 2 * INDEX_TO_TOP * tall
        if down @ other_down < OPPOSITE * tall**2 and CARD_SHAPES[0] * wide < high < CARD_SHAPES[1] * wide:
            return shapes.outline((spot + other) / 2, sideways * wide / 2, along * high / 2)
    return None


def _same_card(a: _Candidate, b: _Candidate) -> bool:
    """Whether they read alike and lie close. A twin from a second deck would lie further off."""
    apart = np.linalg.norm(a.corners.mean(0) - b.corners.mean(0))
    close = apart < TWO_CORNERS_APART * shapes.width(b.corners)
    return bool(b.kind == Kind.FACE and a.chances @ b.chances > READ_ALIKE and close)
