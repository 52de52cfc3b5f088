"""A layout that is kept. Its points are shares of the picture's width and height, so it suits any resolution."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.typed_files import read_settings
from referee.base.validation import KEYS_IN_ANY_CASE, described_as, of_format, refusing_misspelt_keys, validated
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.centre_row import CentreRow, find_centre_row
from referee.table.layout import Layout, between_rows
from referee.table.rows import ROW_GAP

FORMAT = 1
MOST_BYTES = 100_000
SQUARE = shapes.upright(0j, 2, 2)  # four card widths across
NEAR = 0.75  # card widths from its place, within which a pile is taken to lie there
CENTRE_REACH = (4.0, 1.0)  # card widths across and along the table, within which a card lies in the centre row
WIDEST_REACH = 12  # card widths from the middle of the table to either side
FEWEST_PILES = 3  # of both players together, from which the rows' direction can be told
Size = tuple[int, int]

_Share = Annotated[float, Field(gt=-1.5, lt=2.5)]  # a point may lie somewhat outside the picture
_Point = tuple[_Share, _Share]
_Row = Annotated[list[_Point], Field(max_length=PLACES)]
_SHARES = "as shares of the picture's width and height, like [0.25, 0.8]"


class _Points(BaseModel, extra="forbid"):
    square: Annotated[tuple[_Point, _Point, _Point, _Point], described_as(f"four points, {_SHARES}")]
    piles: Annotated[tuple[_Row, _Row], described_as(f"two rows of up to {PLACES} points, {_SHARES}")]


_StoredPoints = Annotated[
    _Points,
    refusing_misspelt_keys(_Points.model_fields),
    of_format(FORMAT, "run `referee calibrate` again"),
    KEYS_IN_ANY_CASE,
]


@dataclass(frozen=True, eq=False)
class Calibration:
    square: Array  # the corners of SQUARE, which give the plane, the scale and any mirroring
    piles: tuple[Array, Array]  # both empty for a table that has no tableaus

    @property
    def centre_alone(self) -> bool:
        return not len(self.piles[0]) + len(self.piles[1])

    @classmethod
    def of(cls, layout: Layout, size: Size) -> "Calibration":
        square, near, far = (shapes.moved(points, layout.to_picture) / size for points in (SQUARE, *layout.places))
        return cls(square, (near, far))

    @classmethod
    def parse(cls, settings: object) -> "Calibration":
        """From what `as_settings` gives, or an InputError. A calibration is returned as it is."""
        if isinstance(settings, Calibration):
            return settings
        points: _Points = validated(_StoredPoints, settings)
        near, far = (np.array(row, float).reshape(-1, 2) for row in points.piles)
        calibration = cls(np.array(points.square), (near, far))
        calibration._check_shape()
        return calibration

    def _check_shape(self) -> None:
        near, far = map(len, self.piles)
        has_rows = near > 0 and far > 0 and near + far >= FEWEST_PILES
        if not cv2.isContourConvex(self.square.astype(np.float32)) or not (has_rows or self.centre_alone):
            raise InputError("the points do not make a table: run `referee calibrate` again.")
        layout = self.layout((1, 1))
        if not ROW_GAP[0] < 2 * layout.row < ROW_GAP[1] or layout.reach[0] > WIDEST_REACH:
            raise InputError("the piles do not face each other: put them in two rows, 3 to 10 card widths apart.")

    def as_settings(self) -> dict[str, Any]:
        piles = [row.round(4).tolist() for row in self.piles]
        return {"format": FORMAT, "square": self.square.round(4).tolist(), "piles": piles}

    def as_text(self) -> str:
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in self.as_settings().items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def layout(self, size: Size) -> Layout:
        flat = cv2.getPerspectiveTransform((self.square * size).astype(np.float32), SQUARE.astype(np.float32))
        if self.centre_alone:
            return Layout(flat, self.piles)
        return between_rows(flat, *(row * size for row in self.piles))

    def dealt(self, size: Size, middles: Array) -> Layout | None:
        """The layout with its places moved onto the cards at `middles`, or None if they were dealt elsewhere."""
        if self.centre_alone or not len(middles):
            return None
        layout, rows = self.layout(size), []
        cards = shapes.moved(middles, layout.to_table)
        for places in layout.places:
            apart = np.linalg.norm(places[:, None] - cards, axis=2)
            rows.append(cards[list(dict.fromkeys(apart.argmin(1)[apart.min(1) < NEAR]))])
        fewer, more = sorted(map(len, rows))
        return Layout(layout.to_table, (rows[0], rows[1])) if fewer >= 1 and more >= 3 else None

    def centre_row(self, size: Size, outlines: Array, face_up: Array) -> CentreRow | None:
        """The row of piles in the middle of this table, whatever other cards lie about."""
        middles = shapes.moved(outlines.mean(1), self.layout(size).to_table)
        inside = np.flatnonzero((abs(middles) < CENTRE_REACH).all(1))
        row = find_centre_row(outlines[inside], face_up[inside])
        return row and row._replace(piles=(int(inside[row.piles[0]]), int(inside[row.piles[1]])))


# The type of any model's field that holds a calibration. It takes a mapping or a `Calibration`.
StoredCalibration = Annotated[Calibration, PlainValidator(Calibration.parse), PlainSerializer(Calibration.as_settings)]


def overhead(size: Size, card_width: float) -> Calibration:
    """A first guess, for the players to drag into place."""
    to_picture = np.array([[card_width, 0, size[0] / 2], [0, card_width, size[1] / 2], [0, 0, 1]])
    near, far = (np.array([(1.3 * (place - 2), y) for place in range(PLACES)]) for y in (2.3, -2.3))
    return Calibration.of(Layout(np.linalg.inv(to_picture), (near, far)), size)


def load_calibration(path: Path) -> Calibration:
    calibration: Calibration = validated(StoredCalibration, read_settings(path, MOST_BYTES, json.loads), path)
    return calibration
