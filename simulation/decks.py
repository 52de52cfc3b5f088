"""Card art: decks from SVG sheets and from folders of scans."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.rules.cards import DECK

WIDTH, HEIGHT = 200, 280
SHEETS = Path("/usr/share/aisleriot/cards")  # where Debian's gnome-cards-data puts them


@dataclass(frozen=True)
class Deck:
    faces: list[Picture]  # in the order of DECK
    jokers: list[Picture]
    index: tuple[float, float, float]  # the top left index: middle x, top y, bottom y, as shares of the card
    four_indices: bool


def from_sheet(name: str) -> Deck:
    """One of Aisleriot's decks: 13 columns, a row a suit, and jokers in the fifth row."""
    size = ["-w", str(13 * WIDTH), "-h", str(5 * HEIGHT)]
    png = subprocess.run(
        ["rsvg-convert", "-b", "white", *size, str(SHEETS / f"{name}.svgz")], capture_output=True, check=True
    ).stdout
    sheet = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
    cells = [sheet[r * HEIGHT :][:HEIGHT, c * WIDTH :][:, :WIDTH] for r in range(5) for c in range(13)]
    # The drawn outline is no part of a real card.
    cells = [cv2.copyMakeBorder(cell[3:-3, 3:-3], 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=(255,) * 3) for cell in cells]
    return _measured(cells[:52], cells[52:54])


def from_scans(folder: Path) -> Deck:
    """52 upright scans named like 10H.jpg."""
    scans = [np.asarray(cv2.imdecode(np.fromfile(folder / f"{card}.jpg", np.uint8), cv2.IMREAD_COLOR)) for card in DECK]
    return _measured([cv2.resize(scan, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for scan in scans], [])


def ink(picture: Picture) -> Array:
    """How much of each pixel is ink and not paper, from 0 to 1."""
    darkest = picture.min(axis=2).astype(np.float32)
    paper, full = np.percentile(darkest, [85, 1])
    return np.asarray(np.clip((0.9 * paper - darkest) / max(0.8 * paper - full, 40), 0, 1), np.float32)


def _measured(faces: list[Picture], jokers: list[Picture]) -> Deck:
    """Finds the index on the aces, where nothing else is printed near it."""
    boxes, right = [], []
    for ace in (faces[0], faces[13], faces[26]):
        marks = ink(ace) > 0.5
        ys, xs = np.nonzero(marks[8:100, 7:50])
        boxes.append(((xs.mean() + 7) / WIDTH, (ys.min() + 8) / HEIGHT, (ys.max() + 9) / HEIGHT))
        right.append(marks[12:60, -40:-8].mean() > 0.04)
    middle, top, bottom = np.median(boxes, axis=0)
    return Deck(faces, jokers, (middle, top, bottom), sum(right) >= 2)
