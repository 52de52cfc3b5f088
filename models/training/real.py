"""Adds labelled photos to the readers' training. Their labels name the cards; the shipped finders outline them."""

from pathlib import Path

import cv2
import numpy as np

from models.training import dataset
from referee.base.arrays import Array, Picture
from referee.evaluation.labelled import Label
from referee.evaluation.labels import read_set
from referee.media.photo import read_photo
from referee.rules.cards import NUMBERS
from referee.table import shapes
from referee.vision.networks import Networks
from referee.vision.photos import uncovered_cards
from simulation.scenes import Scene, Truth

CARD_WIDTH = 130  # at most


def add_photos(folder: Path, sets: list[Path]) -> None:
    if not sets or dataset.rendered(folder, 1):
        return
    networks, scenes = Networks(), []
    for labelled in sets:
        for path, labels in read_set(labelled, ("train",)).photos.items():
            photo = read_photo(path)
            for card in uncovered_cards(networks, photo):
                if (name := _label_of(card.corners, card.card, labels, photo)) in NUMBERS:
                    scenes.append(_close_up(photo, card.corners, NUMBERS[name]))
    print(f"{len(scenes)} cards from labelled photos")
    if scenes:
        dataset.write_shard(folder, 0, scenes, np.full(len(scenes), CARD_WIDTH))


def _label_of(corners: Array, read_as: str | None, labels: list[Label], photo: Picture) -> str | None:
    """The label whose box is this card's. A label with no box can only confirm a reading."""
    for label in labels:
        if label.points is None:
            if label.card == read_as:
                return label.card
            continue
        points = label.points * photo.shape[1::-1]
        miss = np.hstack([points.min(0) - corners.min(0), points.max(0) - corners.max(0)])
        if abs(miss).max() < 0.25 * shapes.width(corners):
            return label.card
    return None


def _close_up(photo: Picture, corners: Array, number: int) -> Scene:
    scale = min(1, CARD_WIDTH / float(shapes.width(corners)))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    shift = (dataset.SIDE / 2 - corners.mean(0) * scale).round()
    picture = cv2.warpAffine(small, np.column_stack([np.eye(2), shift]), (dataset.SIDE,) * 2, borderValue=(114,) * 3)
    return Scene(picture, [Truth(number, corners * scale + shift, 1, 0)], [])
