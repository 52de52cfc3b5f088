"""Runs an ordinary Ultralytics detector that has a class for each card."""

import ast
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.rules.cards import NUMBERS, RANKS
from referee.rules.names import standard_name
from referee.table import shapes
from referee.vision.photos import FoundCard
from referee.vision.runtime import Network

# Ultralytics' own defaults.
LEAST_SCORE, MOST_BOXES = 0.25, 300
LEAST_SCORED, MOST_SCORED, SAME_BOX_OVERLAP = 0.001, 30_000, 0.7  # when it scores a detector


class Detector:
    """Its boxes may be whole cards or corner indices, upright or oriented, with or without built-in suppression."""

    def __init__(self, path: Path, threads: int) -> None:
        self._network = Network(path, threads)
        about = self._network.about
        try:
            classes, (self._height, self._width) = ast.literal_eval(about["names"]), ast.literal_eval(about["imgsz"])
            self._names = [standard_name(str(classes[number])) for number in range(len(classes))]
            self._oriented = {"detect": False, "obb": True}[about["task"]]
            self.boxes(np.zeros((32, 32, 3), np.uint8))
        except Exception:  # a stranger's file can be wrong in any way
            cure = "export a detect or obb model with `yolo export format=onnx`"
            raise InputError(f"{path} is not an Ultralytics detector that can be run: {cure}.") from None
        if not any(name in NUMBERS for name in self._names):
            raise InputError(
                f"None of the classes of {path} is a card: it needs names like 10h, TH or 'ten of hearts'."
            )

    def boxes(self, picture: Picture) -> list[FoundCard]:
        """Best first."""
        output, to_picture = self._look(picture)
        found: list[FoundCard] = []
        for box in self._named(self._rows(output, LEAST_SCORE)[:MOST_BOXES], to_picture):
            if box.card not in RANKS and not any(_same_box(box.corners, other.corners) for other in found):
                found.append(box)
        return found

    def candidates(self, picture: Picture) -> list[FoundCard]:
        """The boxes that `yolo val` would score: even faint ones, and one for each class that a place may be."""
        output, to_picture = self._look(picture)
        rows = self._rows(output, LEAST_SCORED)
        if self._is_raw(output):
            boxes = np.column_stack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]]).tolist()
            kept = cv2.dnn.NMSBoxesBatched(
                boxes, rows[:, 4].tolist(), rows[:, 5].astype(int).tolist(), 0, SAME_BOX_OVERLAP
            )
            rows = rows[np.array(kept, int)]
        found, size = self._named(rows[:MOST_BOXES], to_picture), picture.shape[1::-1]
        return [replace(box, corners=box.corners.clip(0, size)) for box in found]

    def cards(self, picture: Picture) -> list[FoundCard]:
        """One entry a card, though two or four of its corners were boxed. It cannot tell which is on top."""
        cards: list[FoundCard] = []
        for box in self.boxes(picture):
            if box.card == "back" or all(box.card != card.card for card in cards):
                cards.append(box)
        return cards

    def chances(self, picture: Picture, outlines: Array) -> Array:
        """For each outline, the summed scores of the boxes whose middles lie in it."""
        scores = np.zeros((len(outlines), 52), np.float32)
        for box in self.boxes(picture) if len(outlines) else []:
            for row, outline in zip(scores, outlines.astype(np.float32), strict=True):
                if box.card in NUMBERS and cv2.pointPolygonTest(outline, box.corners.mean(0).tolist(), False) > 0:
                    row[NUMBERS[box.card]] += box.confidence
        return scores

    def _look(self, picture: Picture) -> tuple[Array, Callable[[Array], Array]]:
        """The network's output, and what takes its points back to the picture."""
        scale = min(self._width / picture.shape[1], self._height / picture.shape[0])
        size = np.maximum(np.round(np.array(picture.shape[1::-1]) * scale), 1).astype(int)
        left, top = (np.array([self._width, self._height]) - size) // 2
        boxed = np.full((self._height, self._width, 3), 114, np.uint8)
        boxed[top : top + size[1], left : left + size[0]] = cv2.resize(picture, size.tolist())
        return self._network([boxed])[0], lambda points: (points - (left, top)) / scale

    def _named(self, rows: Array, to_picture: Callable[[Array], Array]) -> list[FoundCard]:
        found = []
        for x, y, w, h, score, number, turn in rows.tolist():
            corners = to_picture(cv2.boxPoints(((x, y), (w, h), np.degrees(turn))))
            if name := self._names[int(number)]:
                found.append(FoundCard(name, score, True, np.roll(corners, -int(corners.sum(1).argmin()), 0)))
        return found

    def _is_raw(self, output: Array) -> bool:
        """Whether it has every class's score at every place, and not a list of boxes."""
        return bool(len(output) == 4 + len(self._names) + self._oriented and output.shape[1] > 7)

    def _rows(self, output: Array, least: float) -> Array:
        """Middle, size, score, class and turn of each box, the best first."""
        if self._is_raw(output):
            numbers, places = np.nonzero(output[4 : 4 + len(self._names)] > least)
            turns = output[-1, places] * self._oriented
            rows = np.column_stack([output[:4, places].T, output[4 + numbers, places], numbers, turns])
        elif self._oriented:
            rows = output
        else:
            low, high = output[:, :2], output[:, 2:4]
            rows = np.column_stack([(low + high) / 2, high - low, output[:, 4:6], np.zeros(len(output))])
        rows = rows[rows[:, 4] > least]
        return np.asarray(rows[np.argsort(-rows[:, 4], kind="stable")[:MOST_SCORED]])


def _same_box(a: Array, b: Array) -> bool:
    areas = sorted(cv2.contourArea(corners.astype(np.float32)) for corners in (a, b))
    return shapes.overlap(a, b) * areas[0] > 0.6 * areas[1]
