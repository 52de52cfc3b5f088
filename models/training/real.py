"""Adds labelled photos to the training of the readers and the finders, including cards that they now miss.

A box does not say how its card is turned. Each way that fits is tried, and the reader says which shows the label best.
"""

from pathlib import Path

import cv2
import numpy as np

from models.training import dataset
from referee.base.arrays import Array, Picture
from referee.evaluation.boxes import marks_corners
from referee.evaluation.labelled import Label
from referee.evaluation.labels import read_set
from referee.media.photo import read_photo
from referee.rules.cards import NUMBERS, RANKS
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.vision.formats import Kind
from referee.vision.networks import Networks, ReaderOutput
from referee.vision.photos import FoundCard, all_cards
from simulation.scenes import Scene, Truth

WIDEST = {"cards": 130, "indices": 24}  # pixels, to which a close-up is shrunk
SHAPE = {"cards": CARD_HEIGHT, "indices": 1.9}  # height over width
TURNS = np.radians(np.arange(0, 360, 7.5))
SAME_BOX = 0.25  # of an outline's width, by which its box may differ from a label's
CORNER_BOX = 0.02  # of the photo's area, below which a box on no card that was found is taken for an index's


def add_photos(folder: Path, sets: list[Path]) -> None:
    """Into a folder for whole cards, and one for corner indices."""
    if not sets or any(folder.glob("*/*.npz")):
        return
    networks, labels_given = Networks(), 0
    scenes: dict[str, list[Scene]] = {"cards": [], "indices": []}
    for labelled in sets:
        for path, labels in read_set(labelled, "train", or_any=True).photos.items():
            photo, labels_given = read_photo(path), labels_given + len(labels)
            what, truths = _truths_in(networks, photo, [label for label in labels if label.card in NUMBERS])
            scenes[what] += [_close_up(photo, truth, truths, what) for truth in truths]
    cards, indices = len(scenes["cards"]), len(scenes["indices"])
    print(f"Of {labels_given} labels, {cards} whole cards and {indices} corner indices are used.")
    if unused := labels_given - cards - indices:
        print(f"Warning: {unused} are left out. A label needs a rank and a suit, and a box unless it is read already.")
    for what, made in scenes.items():
        if made:
            dataset.write_shard(folder / what, 0, made, np.full(len(made), WIDEST["cards"]))


def _truths_in(networks: Networks, photo: Picture, labels: list[Label]) -> tuple[str, list[Truth]]:
    found = all_cards(networks, photo)
    boxes = [(NUMBERS[label.card], label.points * photo.shape[1::-1]) for label in labels if label.points is not None]
    if not boxes:  # a label with no box can only confirm a reading
        named = {label.card for label in labels}
        return "cards", [Truth(NUMBERS[c.card], c.corners, 1, 0) for c in found if c.card in named and c.card and c.top]
    areas = [np.prod(np.ptp(box, axis=0)) / np.prod(photo.shape[:2]) for _, box in boxes]
    if marks_corners([box for _, box in boxes], found) or (not found and np.median(areas) < CORNER_BOX):
        return "indices", [Truth(number, _index_in(networks, photo, box, number), 1, 0) for number, box in boxes]
    outlines = np.array([_card_in(networks, photo, box, number, found) for number, box in boxes])
    uppermost = networks.read_cards(photo, outlines).kinds[:, Kind.FACE]
    covered = [
        max((shapes.overlap(outline, other) for other in outlines[uppermost > own]), default=0)
        for outline, own in zip(outlines, uppermost, strict=True)
    ]
    return "cards", [Truth(n, o, 1 - under, under) for (n, _), o, under in zip(boxes, outlines, covered, strict=True)]


def _card_in(networks: Networks, photo: Picture, box: Array, number: int, found: list[FoundCard]) -> Array:
    if known := next((card for card in found if card.top and _has_the_box(card.corners, box)), None):
        return known.corners
    rough = _outlines_in(box, SHAPE["cards"])
    fitted = [outline for outline in networks.fit_cards(photo, rough) if _has_the_box(outline, box)]
    outlines = np.array(fitted) if fitted else rough
    return np.asarray(outlines[_likeness(networks.read_cards(photo, outlines), number).argmax()])


def _index_in(networks: Networks, photo: Picture, box: Array, number: int) -> Array:
    outlines = _outlines_in(box, SHAPE["indices"])
    return np.asarray(outlines[_likeness(networks.read_indices(photo, outlines), number).argmax()])


def _outlines_in(box: Array, shape: float) -> Array:
    """Outlines of this shape, at each turn at which one nearly fills the box."""
    down = np.column_stack([-np.sin(TURNS), np.cos(TURNS)])
    across = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
    widths = np.ptp(box, axis=0) / (abs(across) + shape * abs(down))  # by the box's width, and by its height
    misfit, width = abs(np.log(widths[:, 0] / widths[:, 1])), widths.mean(1, keepdims=True)
    middles = np.tile((box.min(0) + box.max(0)) / 2, (len(TURNS), 1))
    return np.asarray(
        shapes.outline(middles, across * width / 2, down * width * shape / 2)[misfit < misfit.min() + SAME_BOX]
    )


def _likeness(read: ReaderOutput, number: int) -> Array:
    """A card that the reader gets wrong may still be seen as a face, and have its rank read."""
    ranks = read.cards.reshape(len(read.cards), -1, len(RANKS)).sum(1)[:, number % len(RANKS)]
    return np.asarray(read.kinds[:, Kind.FACE] * (read.cards[:, number] + ranks + 1 / len(NUMBERS)))


def _has_the_box(outline: Array, box: Array) -> bool:
    miss = np.hstack([box.min(0) - outline.min(0), box.max(0) - outline.max(0)])
    return bool(abs(miss).max() < SAME_BOX * shapes.width(outline))


def _close_up(photo: Picture, middle: Truth, truths: list[Truth], what: str) -> Scene:
    """With every label that it shows, or a finder would learn that the others are nothing."""
    scale = min(1, WIDEST[what] / max(float(shapes.width(middle.corners)), 1))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    shift = (dataset.SIDE / 2 - middle.corners.mean(0) * scale).round()
    picture = cv2.warpAffine(small, np.column_stack([np.eye(2), shift]), (dataset.SIDE,) * 2, borderValue=(114,) * 3)
    moved = [Truth(each.number, each.corners * scale + shift, each.seen, each.under_cards) for each in truths]
    shown = [each for each in moved if (abs(each.corners.mean(0) - dataset.SIDE / 2) < dataset.SIDE / 2).all()]
    return Scene(picture, shown, []) if what == "cards" else Scene(picture, [], shown)
