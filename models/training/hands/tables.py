"""Tables with cards and no people, many of them chosen to look like skin or a sleeve."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.training.hands.cutouts import LARGE, LARGE_CARD, SIDE
from referee.base.arrays import Picture
from referee.evaluation.labels import read_set
from referee.media.photo import read_photo
from simulation.chance import pick
from simulation.drawing.looks import skin_colour
from simulation.scenes import Props, scene
from simulation.surfaces import checked, flowered, surface, wood

BOX_SIDE = 1.5  # the square root of the area of the box round a card at any turn, in card widths


def without_people(rng: Generator, props: Props) -> Props:
    """The same props with no arms, and with more backs of pink, tan and yellow."""
    return replace(props, arms=(), backs=[*props.backs, *(_warm(rng, back) for back in props.backs)])


def rendered_table(rng: Generator, props: Props) -> Picture:
    """Channel 3 is its label, which says that nobody is there."""
    cloth = _any_cloth(rng, props)
    if rng.random() < 0.2:  # the table's edge, a mat or a runner
        y, x = np.indices(cloth.shape[:2]) - SIDE
        turn, start = rng.uniform(0, 7), rng.uniform(-SIDE / 2, SIDE)
        across = x * np.cos(turn) + y * np.sin(turn) - start
        beyond = (across > 0) & (across < rng.choice([rng.uniform(4, 120), LARGE]))
        cloth[beyond] = _any_cloth(rng, props)[beyond]
    picture = scene(rng, props, LARGE, LARGE_CARD * rng.uniform(0.85, 1.35), rng.random() < 0.12, cloth).picture
    return np.pad(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA), ((0, 0), (0, 0), (0, 1)))


def photographed_tables(folder: Path) -> Iterator[tuple[Picture, float]]:
    """Each photo of a YOLO set of cards, and how many pixels wide its cards are."""
    for path, labels in read_set(folder, "train", or_any=True).photos.items():
        boxes = [np.ptp(label.points, axis=0) for label in labels if label.points is not None]
        if boxes:
            photo = read_photo(path)
            yield photo, float(np.sqrt(np.prod(boxes, axis=1).max() * photo[..., 0].size) / BOX_SIDE)


def _any_cloth(rng: Generator, props: Props) -> Picture:
    size, kind = (LARGE, LARGE), rng.random()
    if kind < 0.55:
        return surface(rng, size, props.photos)
    if kind < 0.67:  # black
        return cv2.convertScaleAbs(surface(rng, size), alpha=rng.uniform(0, 0.15))
    if kind < 0.85:  # the colour of skin
        grain = pick(rng, [wood, surface])(rng, size)
        grain = cv2.cvtColor(grain, cv2.COLOR_BGR2GRAY)[..., None] / (grain.mean() + 1)
        return np.asarray(np.clip(grain * skin_colour(rng, rng.random()), 0, 255), np.uint8)
    return pick(rng, [checked, flowered])(rng, size)


def _warm(rng: Generator, back: Picture) -> Picture:
    """From afar, a back's fine red print on white is a plain patch, much like skin."""
    colour = skin_colour(rng, rng.uniform(0.4, 1)) * (rng.uniform(0.5, 1.1), rng.uniform(0.8, 1.1), 1.05)
    grey = cv2.cvtColor(back, cv2.COLOR_BGR2GRAY)[..., None]
    warm = np.clip(colour * (1 + (grey / (grey.mean() + 1) - 1) * rng.uniform(0.05, 0.6)), 0, 255).astype(np.uint8)
    border = int(rng.integers(4, 18))
    return np.pad(warm[border:-border, border:-border], ((border,), (border,), (0,)), constant_values=245)
