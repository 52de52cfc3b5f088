"""Compares the cards read in photos with their labels."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from referee.base.arrays import Array
from referee.evaluation.boxes import lies_on
from referee.evaluation.labelled import Label, LabelledSet
from referee.rules.cards import RANKS
from referee.vision.photos import FoundCard

NOT_SCORED = ("back", "JOKER", None)
BANDS = ((0.99, 1.0), (0.9, 0.99), (0.0, 0.9))


@dataclass(frozen=True)
class Miss:
    """A labelled card that was not read, a card read that was not labelled, or one taken for the other."""

    photo: Path
    label: str | None
    read: str | None
    corners: Array | None  # None when nothing says where it is

    @property
    def caption(self) -> str:
        return f"{self.label or 'nothing'} as {self.read}" if self.read else f"{self.label} missed"


@dataclass
class Score:
    photos: int = 0
    cards: int = 0
    readings: list[tuple[float, bool]] = field(default_factory=list)  # each one's confidence, and whether it was right
    misses: list[Miss] = field(default_factory=list)
    labelled: Counter[str] = field(default_factory=Counter)  # how often each card is

    def add(self, labelled: LabelledSet, photo: Path, size: tuple[int, int], found: list[FoundCard]) -> None:
        named = labelled.named

        def is_where(card: FoundCard, label: Label) -> bool:
            """A card may have a box on each of its corners."""
            twins = [label] if label.card in RANKS else [o for o in labelled.photos[photo] if o.card == label.card]
            return any(other.points is None or lies_on(other.points * size, card.corners) for other in twins)

        labels = [label for label in _one_a_card(labelled.photos[photo]) if label.card not in NOT_SCORED]
        self.photos, self.cards = self.photos + 1, self.cards + len(labels)
        self.labelled.update(named(label.card) for label in labels)
        extra = []
        for card in sorted(found, key=lambda card: -card.confidence):
            if card.card not in NOT_SCORED and (card.top or not labelled.tops_only):
                alike = (label for label in labels if named(label.card) == named(card.card))
                label = next((label for label in alike if is_where(card, label)), None)
                self.readings.append((card.confidence, label is not None))
                labels = [other for other in labels if other is not label]
                extra += [card] * (label is None)
        for label in labels:
            where = None if label.points is None else label.points * size
            # With no boxes, one miss and one stray reading can only be each other.
            alone = len(labels) == len(extra) == 1
            taken_for = next((c for c in extra if (alone if where is None else _covers(c.corners, where))), None)
            extra = [card for card in extra if card is not taken_for]
            read, where = (named(taken_for.card), taken_for.corners) if taken_for else (None, where)
            self.misses.append(Miss(photo, named(label.card), read, where))
        self.misses += [Miss(photo, None, named(card.card), card.corners) for card in extra]

    def summary(self) -> dict[str, Any]:
        right = sum(good for _, good in self.readings)
        confusions = Counter((miss.label, miss.read) for miss in self.misses).most_common(10)
        missed, misread = Counter(miss.label for miss in self.misses), Counter(miss.read for miss in self.misses)
        banded = [[good for sure, good in self.readings if low < sure <= high] for low, high in BANDS]
        return {
            "photos": self.photos,
            "cards": self.cards,
            "right": right,
            "wrong": len(self.readings) - right,
            "precision": right / len(self.readings) if self.readings else None,
            "recall": right / self.cards if self.cards else None,
            "confusions": [{"label": label, "read": read, "times": times} for (label, read), times in confusions],
            "misses": [{"photo": str(miss.photo), "label": miss.label, "read": miss.read} for miss in self.misses],
            "by_card": {
                card: {
                    "cards": self.labelled[card],
                    "right": self.labelled[card] - missed[card],
                    "wrong": misread[card],
                }
                for card in sorted(filter(None, {*self.labelled, *misread}))
            },
            "confidence": [
                {"from": low, "to": high, "read": len(band), "right": sum(band)}
                for (low, high), band in zip(BANDS, banded, strict=True)
            ],
        }


def _one_a_card(labels: list[Label]) -> list[Label]:
    """Many YOLO sets box each corner of a card. A deck has each card once, so boxes of one name are one card."""
    boxed = {label.card: label for label in reversed(labels) if label.points is not None and label.card not in RANKS}
    return [label for label in labels if boxed.get(label.card, label) is label]


def _covers(corners: Array, points: Array) -> bool:
    return bool(np.all((corners.min(0) <= points.mean(0)) & (points.mean(0) <= corners.max(0))))
