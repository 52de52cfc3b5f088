"""Saves what was read in photos as a YOLO data set, to be corrected in a labelling tool."""

from pathlib import Path

import numpy as np

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.base.safe_writes import named_after, next_free_path
from referee.evaluation.yolo import CLASSES
from referee.media.marking import as_jpeg
from referee.rules.cards import DECK, NUMBERS
from referee.storage.files import save
from referee.vision.photos import FoundCard

JPEG_QUALITY = 95
_CLASSES = "".join(f"{card}\n" for card in DECK).encode()


def save_labels(folder: Path, photo: Path, picture: Picture, cards: list[FoundCard]) -> None:
    """The photo is saved upright, as the boxes have it. Nothing is replaced, since it may have been corrected."""
    classes = folder / "labels" / CLASSES
    if not classes.exists():
        save(classes, _CLASSES)
    elif classes.read_bytes().split() != _CLASSES.split():
        raise InputError(f"{folder} holds labels with other classes: give --save-labels a new folder.")
    image = next_free_path(folder / "images" / named_after(photo, ".jpg"))
    lines = []
    for card in (card for card in cards if card.card in NUMBERS):
        shares = np.clip(card.corners / picture.shape[1::-1], 0, 1)
        box = (*(shares.min(0) + shares.max(0)) / 2, *np.ptp(shares, axis=0))
        lines.append(" ".join([str(NUMBERS[str(card.card)]), *(f"{share:.6f}" for share in box)]) + "\n")
    save(image, as_jpeg(picture, JPEG_QUALITY))
    save(classes.with_name(f"{image.stem}.txt"), "".join(lines).encode())
