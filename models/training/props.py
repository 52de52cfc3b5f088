"""Gathers the art, fonts and backgrounds that training scenes are made from."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Picture
from referee.evaluation.labels import read_set
from referee.media.photo import read_photo
from simulation import decks, printing
from simulation.arms import random_arm
from simulation.backs import back
from simulation.chance import pick
from simulation.dark_decks import dark_back, dark_deck
from simulation.scenes import Props

# tigullio and atlasnye are kept out, for the fixtures and the demo.
SHEETS = (
    "anglo anglo_modern anglo_poker bellot gnomangelo neoclassical paris dondorf "
    "plastic simplistic anglo_modern_4_color neoclassical_4_color"
).split()
CONTINENTAL = "lattmann rheinland ancient_french orell".split()  # their courts fill the card; berlin is kept out
LENDERS = 8  # the first sheets have figures and pips like those of printed decks
DARK = 0.15  # decks, for each white one
OTHER_LETTERS, OTHER_LETTERS_WITH_FULL_FIGURES = 0.3, 0.65  # shares of the printed decks, and of those
FONT_FAMILIES = "dejavu freefont liberation roboto urw-base35 fonts-oldstandard league-spartan linux-libertine".split()
NOT_FOR_INDICES = "italic oblique symbol d050 z003 math thin light _i. _k. ri. bi. zi. _mo mi.".split()


def gather(scans: list[Path], photo_sets: list[Path], printed: int) -> Props:
    rng = np.random.default_rng(0)
    sheets = [decks.from_sheet(name) for name in SHEETS]
    scanned = [decks.from_scans(folder) for folder in scans]
    art = sheets[:LENDERS] + scanned * 3
    fonts = _fonts()
    photos = _wallpapers() + [patch for folder in photo_sets for patch in _bare_patches(folder)]
    continental = [decks.from_sheet(name) for name in CONTINENTAL]
    white = [printing.printed(rng, fonts, art, _any_custom(rng, continental), printing.WIDE) for _ in range(printed)]
    white += (sheets + continental + scanned * 4) * (1 + printed // 90)
    backs = [back(rng, photos) for _ in range(printed * 2)]
    return Props(
        decks=white + [dark_deck(rng, pick(rng, white)) for _ in range(round(DARK * len(white)))],
        backs=backs + [dark_back(rng, pick(rng, backs)) for _ in range(round(DARK * len(backs)))],
        arms=[random_arm(rng) for _ in range(printed)],
        jokers=[joker for deck in sheets for joker in deck.jokers],
        photos=photos,
    )


def _any_custom(rng: Generator, continental: list[decks.Deck]) -> printing.Custom:
    ranks = pick(rng, (printing.GERMAN_RANKS, printing.GERMAN_RANKS, printing.FRENCH_RANKS))
    if rng.random() < OTHER_LETTERS:
        return printing.Custom(ranks, continental if rng.random() < OTHER_LETTERS_WITH_FULL_FIGURES else ())
    return printing.ENGLISH


def _fonts() -> list[Path]:
    found = [path for family in FONT_FAMILIES for path in Path("/usr/share/fonts").glob(f"*/{family}/**/*.[ot]tf")]
    return sorted(path for path in found if not any(word in path.name.lower() for word in NOT_FOR_INDICES))


def _wallpapers() -> list[Picture]:
    folders = sorted(Path("/usr/share/wallpapers").glob("*/contents/images"))
    pictures = [cv2.imread(str(min(folder.iterdir()))) for folder in folders]
    return [cv2.resize(p, (1100, 700), interpolation=cv2.INTER_AREA) for p in pictures if p is not None] * 4


def _bare_patches(folder: Path) -> list[Picture]:
    """The biggest strip with no card on it from each photo of a YOLO set, mirrored out to a square."""
    patches = []
    for path, labels in read_set(folder, "train", or_any=True).photos.items():
        outlines = [label.points for label in labels if label.points is not None]
        if not outlines:
            continue
        photo = read_photo(path)
        points = np.vstack(outlines) * photo.shape[1::-1]
        (x0, y0), (x1, y1) = np.maximum(points.min(0) - 8, 0).astype(int), (points.max(0) + 8).astype(int)
        strip = max(photo[:y0], photo[y1:], photo[:, :x0], photo[:, x1:], key=lambda part: min(part.shape[:2]))
        h, w = strip.shape[:2]
        if min(h, w) >= 90:
            patches.append(cv2.copyMakeBorder(strip, 0, max(w - h, 0), 0, max(h - w, 0), cv2.BORDER_REFLECT))
    return patches
