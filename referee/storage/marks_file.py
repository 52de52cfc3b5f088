"""The cards that were read in each frame of a review, kept so that the annotated video can be drawn again."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from referee.base.safe_writes import writing
from referee.media.frame import Frame
from referee.media.marking import Mark

NAME = "marks.jsonl.gz"


class MarksFile:
    """A line is `[t, [[card, corners], ...]]`, with corners as shares of the picture. It holds until the next line."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / NAME
        self._latest: list[object] = []
        with writing(self._path):
            self._file = gzip.open(self._path, "wt", encoding="utf-8")  # noqa: SIM115

    def add(self, frame: Frame, marks: list[Mark]) -> None:
        cards: list[object] = [[mark.card, np.divide(mark.corners, frame.size).round(3).tolist()] for mark in marks]
        if cards != self._latest:
            self._latest = cards
            with writing(self._path):
                self._file.write(json.dumps([round(frame.t, 3), cards]) + "\n")

    def close(self) -> None:
        with writing(self._path):
            self._file.close()


def read_marks(folder: Path) -> Iterator[tuple[float, list[Mark]]]:
    """As many lines as can be read, since the calls are worth drawing without them."""
    with suppress(OSError, EOFError, zlib.error, ValueError, TypeError), gzip.open(folder / NAME) as file:
        for t, cards in map(json.loads, file):
            yield float(t), [Mark(np.array(corners, float).reshape(4, 2), card) for card, corners in cards]
