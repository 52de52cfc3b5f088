"""Works out which card is which in photos of a deck laid out face up, knowing that each exists once."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.vision.formats import Kind
from referee.vision.learned import KEPT, Samples
from referee.vision.networks import Networks
from referee.vision.photos import card_outlines

SKIP = -1
SURE_MARGIN = np.log(30)  # how much likelier than any other naming of the deck a guess must be
ALIKE, SAME = 0.8, 0.9  # correlations between two pictures of a card
SURELY_A_BACK = 0.95  # its chance, as the mean of two readings
MAY_BE_TWINS = 0.1  # the chance that two readings are of one card, above which their pictures are compared
# Chances given to what the reader did not say: that it is no card of the deck; any rank of the suit read; any card.
NO_CARD, ANY_RANK, ANY_CARD = 1e-5, 0.003, 2e-5
PICTURES_KEPT = 4  # of each card, and of its indices
INDEX_SCALE, INDEX_SCORE = 0.7, 0.3  # at which the index finder is shown a card, and the least score that counts
CORNER = (0.2, 0.18)  # shares of a card's picture, across and down from its middle, beyond which an index lies
_NEVER = 1e6


@dataclass(eq=False)
class Specimen:
    """One physical card, perhaps from several photos."""

    chances: Array
    photos: set[int]
    pictures: list[Picture]
    indices: list[Picture] = field(default_factory=list)
    answer: int | None = None  # a place in DECK or SKIP, once the user has said


class Survey:
    def __init__(self, networks: Networks) -> None:
        self.specimens: list[Specimen] = []
        self._networks, self._photos = networks, 0

    def add(self, photo: Picture) -> int:
        """Returns how many cards the photo shows."""
        outlines = _in_reading_order(card_outlines(self._networks, photo))
        upright, turned = (self._networks.read_cards(photo, np.roll(outlines, turn, axis=1)) for turn in (0, 2))
        faces = (upright.kinds + turned.kinds)[:, Kind.BACK] / 2 < SURELY_A_BACK
        self._photos += 1
        pictures = [shapes.straightened(photo, outline, *KEPT["card-reader"]) for outline in outlines[faces]]
        cards = list(zip(pictures, (upright.cards + turned.cards)[faces] / 2, strict=True))
        # Among cards that are mostly new, a loose likeness is more likely a club that looks like a spade.
        again = 2 * sum(self._twin(*card, ALIKE) is not None for card in cards) >= len(cards)
        for picture, chances in cards:
            specimen = self._twin(picture, chances, ALIKE if again else SAME)
            if specimen is None:
                self.specimens.append(specimen := Specimen(chances, set(), []))
            specimen.photos.add(self._photos)
            specimen.pictures.append(picture)
            specimen.indices += self._indices(picture)
        return int(faces.sum())

    def guesses(self) -> list[tuple[int, float]]:
        """For each specimen, its place in DECK or SKIP, and how much likelier that is than the next best."""
        count = len(self.specimens)
        # A column for each card, and one for each specimen that is none of them: a joker, or a second picture.
        costs = np.full((count, 52 + count), -np.log(NO_CARD))
        for row, specimen in zip(costs, self.specimens, strict=True):
            by_suit = specimen.chances.reshape(4, 13).sum(1).repeat(13)  # strange letters still have plain suits
            row[:52] = -np.log(specimen.chances + ANY_RANK * by_suit + ANY_CARD)
            if specimen.answer is not None:
                row[:] = _NEVER
                row[slice(52, None) if specimen.answer == SKIP else specimen.answer] = 0
        rows, columns = linear_sum_assignment(costs)
        guesses = []
        for row, column in zip(rows, columns, strict=True):
            without = costs.copy()
            without[row, slice(52, None) if column >= 52 else column] = _NEVER
            margin = without[linear_sum_assignment(without)].sum() - costs[rows, columns].sum()
            guesses.append((int(column) if column < 52 else SKIP, float(margin)))
        return guesses

    def answer(self, specimen: Specimen, number: int) -> None:
        for other in self.specimens:
            if other.answer == number != SKIP:  # the later answer stands
                other.answer = None
        specimen.answer = number

    def deck(self, numbers: list[int]) -> dict[str, Samples]:
        """`numbers` names each specimen."""
        named = [(number, s) for number, s in zip(numbers, self.specimens, strict=True) if number != SKIP]
        cards = [(number, picture) for number, specimen in named for picture in specimen.pictures[:PICTURES_KEPT]]
        indices = [(number, picture) for number, specimen in named for picture in specimen.indices[:PICTURES_KEPT]]
        return {
            reader: Samples(np.array([n for n, _ in pairs], int), np.array([p for _, p in pairs], np.uint8))
            for reader, pairs in (("card-reader", cards), ("index-reader", indices))
        }

    def _twin(self, picture: Picture, chances: Array, least: float) -> Specimen | None:
        """The same card in an earlier photo."""
        earlier = (s for s in self.specimens if self._photos not in s.photos and s.chances @ chances > MAY_BE_TWINS)
        return next((s for s in earlier if _likeness(s.pictures[0], picture) > least), None)

    def _indices(self, card: Picture) -> list[Picture]:
        outlines, _ = self._networks.find_indices(
            cv2.resize(card, None, fx=INDEX_SCALE, fy=INDEX_SCALE, interpolation=cv2.INTER_AREA), INDEX_SCORE
        )
        outlines = outlines / INDEX_SCALE
        in_corner = (abs(outlines.mean(1) / card.shape[1::-1] - 0.5) > CORNER).all(1)
        return [shapes.straightened(card, outline, *KEPT["index-reader"]) for outline in outlines[in_corner][:2]]


def _in_reading_order(outlines: Array) -> Array:
    outlines = outlines[outlines[..., 1].mean(1).argsort()]
    x, y = outlines.mean(1).T
    rows = np.cumsum(np.diff(y, prepend=0) > shapes.width(outlines) / 2)
    return np.asarray(outlines[np.lexsort((x, rows))])


def _likeness(a: Picture, b: Picture) -> float:
    a, b = (cv2.resize(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY), (42, 58), interpolation=cv2.INTER_AREA) for p in (a, b))
    face = a[9:-9, 7:-7]
    return float(max(cv2.matchTemplate(side, face, cv2.TM_CCOEFF_NORMED).max() for side in (b, cv2.flip(b, -1))))
