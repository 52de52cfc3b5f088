"""Lays cut-outs over a table, and spoils the picture as rooms and cameras do."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from models.training.hands.cutouts import COVER, PEOPLE, SHADOW
from models.training.hands.decoys import with_glow, with_thing
from models.training.hands.photos import UNKNOWN
from referee.base.arrays import Array, Picture
from referee.vision.exposure import gain_for
from simulation.canvas import smeared
from simulation.surfaces import clouds

DECOYS = 0.18  # the share of tables that get each kind
BRIGHTEST = 215  # levels; a camera's own exposure keeps the mean of each colour below this
_GREY = np.tile([0.114, 0.587, 0.299], (3, 1))


def any_part(rng: Generator, square: Picture, side: int) -> Picture:
    """A smaller square from anywhere in it, at any of the eight turns and mirrorings."""
    y, x = rng.integers(len(square) - side + 1, size=2)
    part = square[y : y + side, x : x + side]
    part = cv2.transpose(part) if rng.random() < 0.5 else part
    return cv2.flip(part, int(rng.integers(-1, 2))) if rng.random() < 0.75 else part


def composed(rng: Generator, table: Picture, cutouts: Sequence[Picture]) -> tuple[Picture, Array, Array]:
    """The picture, the share of each pixel that is a person, and how far that share is known."""
    picture = cv2.cvtColor(table, cv2.COLOR_BGRA2BGR)
    people, known = (table[..., 3] == 255).astype(np.float32), (table[..., 3] != UNKNOWN).astype(np.float32)
    for decoy in (with_thing, with_glow):
        if rng.random() < DECOYS and not people.any():
            picture = decoy(rng, picture)
    for cutout in cutouts:
        layer, person = np.ascontiguousarray(cutout[..., : COVER + 1]), np.ascontiguousarray(cutout[..., PEOPLE])
        shadow = cv2.blur(np.ascontiguousarray(cutout[..., SHADOW]), (int(rng.integers(1, 12)),) * 2)
        if rng.random() < 0.35:
            smear = rng.normal(0, rng.choice([2, 6]), 2).clip(-12, 12)
            layer, person = smeared(layer, *smear), smeared(person, *smear)
        if rng.random() < 0.07:  # the shadow of somebody out of view
            layer, person = np.zeros_like(layer), np.zeros_like(person)
        clear = 1 - layer[..., COVER] / np.float32(255)
        lit = clear * (1 - shadow * np.float32(rng.uniform(0, 0.65) / 255))
        colours = _relit(rng, layer, person, picture)
        picture = cv2.add(cv2.multiply(picture, cv2.merge([lit] * 3), dtype=cv2.CV_8U), colours)
        people, known = people * clear + person / np.float32(255), known * clear + 1 - clear
    return _spoiled(rng, picture), people, known


def run_out_of_view(rng: Generator, picture: Picture, known: Array) -> None:
    """Streaks one side of the picture, as the referee does where the table goes on past what the camera sees."""
    turns, depth = int(rng.integers(4)), int(rng.integers(2, len(picture) // 4))
    picture, known = np.rot90(picture, turns), np.rot90(known, turns)
    picture[:depth], known[:depth] = picture[depth], 0


def _relit(rng: Generator, layer: Picture, person: Array, table: Picture) -> Picture:
    """A hand is nearer the lamp than the table is, and may be in another's shadow."""
    gain = np.exp(rng.normal(0, 0.22) + rng.normal(0, 0.045, 3))
    if rng.random() < 0.15 and person.any():  # as bright as the table, and perhaps of its hue too
        match = (np.array(cv2.mean(table)[:3]) + 10) / (np.array(cv2.mean(layer, person)[:3]) + 10)
        gain = np.clip(match.mean() * (match / match.mean()) ** rng.random(), 0.45, 1.8) * np.sqrt(gain)
    uneven = np.exp(clouds(rng, person.shape[::-1], 7, 7) * np.float32(rng.uniform(0, 0.22)))
    light = cv2.merge([uneven * np.float32(channel) for channel in gain])
    return cv2.multiply(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), light, dtype=cv2.CV_8U)


def _spoiled(rng: Generator, picture: Picture) -> Picture:
    """Any exposure, white balance, saturation and contrast, and some blur, noise and compression."""
    warmth = rng.laplace(0, 0.1)
    gain = np.exp(rng.normal(0, 0.18) + np.array([-warmth, -0.2 * warmth, 0.6 * warmth]) + rng.normal(0, 0.04, 3))
    saturation = 0 if rng.random() < 0.03 else np.exp(rng.normal(0, 0.3))
    gain /= max(gain.mean() * max(cv2.mean(picture)) / BRIGHTEST, 1)
    picture = cv2.transform(picture, np.diag(gain) @ (_GREY + saturation * (np.eye(3) - _GREY)))
    black = rng.normal(0, 0.05)  # above zero the shadows are crushed, and below it they are veiled
    curve = np.clip((np.linspace(0, 1, 256) - black) / (1 - black), 0, 1) ** np.exp(rng.normal(0, 0.2))
    picture = cv2.LUT(picture, (255 * curve).astype(np.uint8))
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.3, 1.1))
    elif rng.random() < 0.1:
        picture = smeared(picture, *rng.normal(0, 2.5, 2))
    if rng.random() < 0.4:
        grain = rng.integers(0, rng.integers(2, 14), picture.shape, np.uint8)
        picture = cv2.add(picture, grain)
    if rng.random() < 0.25:
        packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))])[1]
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    # The referee brightens a dim picture before the network sees it.
    return cv2.convertScaleAbs(picture, alpha=gain_for(picture) ** rng.uniform(0.5, 1))
