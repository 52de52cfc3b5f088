"""Scores boxes as object detectors are scored: mean average precision, by pycocotools."""

import io
from contextlib import redirect_stdout
from typing import Any

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes
from referee.vision.photos import FoundCard

MOST_BOXES = 300  # in one photo, as Ultralytics has it
ON_THE_CARD = 0.5  # the share of the smaller of a label and a card that lies in the other
# A label's area, as a share of its card's: the least, the most for a corner index, and the most of all.
SPECK, CORNER, LOOSE = 0.002, 0.25, 4.0


def lies_on(label: Array, card: Array) -> bool:
    """Whether a label's box marks this card, or one of its corner indices."""
    hull = cv2.convexHull(label.astype(np.float32)).reshape(-1, 2)
    return SPECK < _area(hull) / max(_area(card), 1) < LOOSE and shapes.overlap(hull, card) >= ON_THE_CARD


def marks_corners(labels: list[Array], cards: list[FoundCard]) -> bool:
    shares = [_area(label) / _area(card.corners) for label in labels for card in cards if lies_on(label, card.corners)]
    return bool(shares) and float(np.median(shares)) < CORNER


class BoxScore:
    def __init__(self) -> None:
        self._photos = 0
        self._classes: dict[str, int] = {}
        self._labels: list[dict[str, Any]] = []
        self._found: list[dict[str, Any]] = []

    def add(self, labels: list[tuple[str, Array]], found: list[tuple[str, Array, float]]) -> None:
        """Of one photo, each with its card and its corners in pixels, and those that were found with their scores."""
        self._photos += 1
        for card, corners in labels:
            self._labels.append(self._box(card, corners) | {"id": len(self._labels) + 1, "iscrowd": 0})
        self._found += [self._box(card, corners) | {"score": score} for card, corners, score in found]

    def summary(self) -> dict[str, float | None]:
        if not self._labels or not self._found:
            return dict.fromkeys(("map50", "map50_95"), 0.0 if self._labels else None)
        from pycocotools.coco import COCO
        from pycocotools.cocoeval import COCOeval

        with redirect_stdout(io.StringIO()):  # it reports each step
            truth = COCO()
            truth.dataset = {
                "info": {},
                "images": [{"id": number + 1} for number in range(self._photos)],
                "categories": [{"id": number} for number in self._classes.values()],
                "annotations": self._labels,
            }
            truth.createIndex()
            scorer = COCOeval(truth, truth.loadRes(self._found), "bbox")
            scorer.params.maxDets, scorer.params.areaRng = [MOST_BOXES], [[0, np.inf]]
            scorer.evaluate()
            scorer.accumulate()
        precision = np.ma.masked_less(scorer.eval["precision"], 0)  # by overlap first; -1 for a class with no label
        return {"map50": float(precision[0].mean()), "map50_95": float(precision.mean())}

    def _box(self, card: str, corners: Array) -> dict[str, Any]:
        (left, top), (width, height) = corners.min(0).tolist(), np.ptp(corners, axis=0).tolist()
        number = self._classes.setdefault(card, len(self._classes) + 1)
        return {
            "image_id": self._photos,
            "category_id": number,
            "bbox": [left, top, width, height],
            "area": width * height,
        }


def _area(corners: Array) -> float:
    return float(cv2.contourArea(corners.astype(np.float32)))
