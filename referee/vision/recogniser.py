"""The networks as the user has chosen them: other weights, a detector of their own, a learned deck."""

from pathlib import Path

import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.base.folders import SHIPPED
from referee.vision.foreign import Detector
from referee.vision.learned import Likeness, load_deck
from referee.vision.networks import NAMES, Networks, ReaderOutput
from referee.vision.photos import FoundCard, all_cards, corner_indices

FEWEST_LEARNED_CARDS = 8  # cards that a learned deck needs before comparing them means anything
UNNAMED_SCORE = 0.0005  # for each card that a detector does not name, so that none is impossible


class Recogniser(Networks):
    def __init__(self, models: Path | None = None, deck: str | None = None, threads: int = 1) -> None:
        files = [] if models is None else [models] if models.is_file() else sorted(models.glob("*.onnx"))
        foreign = [path for path in files if path.stem not in NAMES]
        if models and not files:
            raise InputError(f"{models} holds no .onnx file: export the weights with `yolo export format=onnx`.")
        if len(foreign) > 1:
            raise InputError(f"{models} holds several detectors: name the one to use, like --models {foreign[0]}")
        if foreign and deck:
            raise InputError("A learned deck works only with the referee's own readers: leave out --deck or --models.")
        super().__init__(files[0].parent if files else SHIPPED, threads)
        self._detector = Detector(foreign[0], threads) if foreign else None
        self.paths |= {"detector": foreign[0]} if foreign else {}
        learned = load_deck(deck) if deck else {}
        self._likeness = {
            reader: Likeness.fit(self, reader, samples)
            for reader, samples in learned.items()
            if len(set(samples.numbers)) >= FEWEST_LEARNED_CARDS
        }

    def cards_in(self, photo: Picture) -> list[FoundCard]:
        """From left to right."""
        cards = self._detector.cards(photo) if self._detector else all_cards(self, photo)
        return sorted(cards, key=lambda card: card.corners[:, 0].mean())

    def boxes_in(self, photo: Picture, cards: list[FoundCard], corners: bool) -> list[FoundCard]:
        """What to score against labelled boxes, which may be of `corners`. `cards` are those in the photo."""
        if self._detector:
            return self._detector.candidates(photo)
        return corner_indices(self, photo) if corners else cards

    def read_crops(self, reader: str, crops: list[Picture]) -> ReaderOutput:
        read = super().read_crops(reader, crops)
        return self._likeness[reader].improved(read) if reader in self._likeness else read

    def read_cards(self, picture: Picture, outlines: Array) -> ReaderOutput:
        """In a game, a detector names the cards; the shipped networks still find them and tell faces from backs."""
        read = super().read_cards(picture, outlines)
        if self._detector is None:
            return read
        scores = self._detector.chances(picture, outlines) + UNNAMED_SCORE
        return ReaderOutput(scores / np.sum(scores, 1, keepdims=True), read.kinds, read.features)
