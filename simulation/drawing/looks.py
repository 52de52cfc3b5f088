"""What a person looks like: skin, nails, sleeves, a watch and hair."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.drawing.anatomy import PALM, resting_arm
from simulation.drawing.grips import SHAPES, Shape
from simulation.moment import Grip
from simulation.surfaces import clouds, surface

# Blue, green and red of skin in good light, from the darkest to the palest.
SKIN = np.array([[30, 40, 62], [46, 68, 108], [78, 112, 162], [122, 156, 204], [160, 184, 228], [200, 212, 244]])
HAIR = np.array([[18, 18, 22], [26, 36, 56], [40, 66, 104], [36, 74, 160], [104, 164, 204], [186, 186, 190]])
ARM_TEXTURE = (384, 64)  # pixels along the arm and across it
FINGERTIPS, SHOULDER = -3.2, 9.0  # where that texture starts and ends, in card widths up the arm from the wrist
LONG_SLEEVE, ROLLED_SLEEVE, SHORT_SLEEVE = (-0.3, 0.7), (1.5, 3.5), (5.2, 7.5)  # where each may end, likewise


@dataclass(frozen=True)
class Look:
    arms: tuple[Picture, Picture]  # the textures of the left and right
    points: Array  # the resting arm's, with this person's build and sleeve
    uv: Array
    tints: Array
    gloss: float
    shirt: Picture
    neck: Picture
    head: Picture
    grips: dict[Grip, Shape]


def any_look(rng: Generator, tone: float | None = None, sleeved: bool | None = None) -> Look:
    """`tone` runs from 0, the darkest skin, to 1. `sleeved` covers the forearms. What is left out is drawn by lot."""
    tone = rng.random() if tone is None else tone
    sleeved = rng.random() < 0.45 if sleeved is None else sleeved
    cuff = rng.uniform(*(LONG_SLEEVE if sleeved else ROLLED_SLEEVE if rng.random() < 0.3 else SHORT_SLEEVE))
    skin, shirt = skin_colour(rng, tone), fabric(rng, (ARM_TEXTURE[0],) * 2)
    left, right = (_arm_texture(rng, skin, shirt, cuff, watch=rng.random() < chance) for chance in (0.35, 0.12))
    arm = resting_arm()
    uv = np.column_stack([(arm.along - FINGERTIPS) / (SHOULDER - FINGERTIPS), 0.5 + _across() / 3])
    clothed = np.clip((arm.along - cuff) / 0.2 + 1, 0, 1)
    folds = np.sin(arm.points @ rng.normal(0, 3, (3, 4)) + rng.uniform(0, 7, 4)).mean(1) * clothed
    build = rng.uniform(0.005, 0.04) + rng.uniform(-0.02, 0.12) * np.clip(arm.along / 2, 0, 1)
    build += rng.uniform(0.03, 0.1) * np.exp(-((arm.along - 0.4) ** 2))  # the mesh has a very slender wrist
    swelling = build + clothed * rng.uniform(0.04, 0.25) + folds * rng.uniform(0.03, 0.16)
    points = (arm.points + arm.normals * swelling[:, None]).astype(np.float32)
    tints = _skin_tints(rng, tone, skin) ** (1 - clothed[:, None]) * (1 + 0.25 * folds[:, None])
    grips = {grip: shape.varied(rng, 5) for grip, shape in SHAPES.items()}
    neck, head = np.full((2, 2, 3), 0.8 * skin, np.uint8), _head_texture(rng, skin)
    return Look((left, right), points, uv, tints, rng.uniform(0.01, 0.12), shirt, neck, head, grips)


def skin_colour(rng: Generator, tone: float) -> Array:
    colour = np.array([np.interp(tone, np.linspace(0, 1, len(SKIN)), channel) for channel in SKIN.T])
    return np.asarray(colour * np.exp(rng.normal(0, (0.06, 0.03, 0.02))))


def fabric(rng: Generator, size: tuple[int, int]) -> Picture:
    """Cloth for a shirt: plain, striped, checked or printed, with creases."""
    colours = rng.uniform(0, 255, (2, 3)) * rng.uniform(0.3, 1, (2, 1))
    if rng.random() < 0.35:  # black, grey and white are the commonest
        colours[0] = rng.choice([22, 45, 120, 225]) * rng.uniform(0.9, 1.1, 3)
    cloth: Picture = np.empty((size[1], size[0], 3), np.uint8)
    cloth[:] = colours[0]
    kind = rng.random()
    if kind < 0.25:
        step = int(rng.integers(6, 30))
        for lines in (cloth.swapaxes(0, 1), cloth)[: rng.integers(1, 3)]:
            stripes = np.arange(len(lines)) % step < step * rng.uniform(0.2, 0.5)
            lines[stripes] = lines[stripes] * 0.3 + colours[1] * 0.7
    elif kind < 0.4:
        cloth = cv2.resize(surface(rng, (160, 160)), size)
    creases = 1 + clouds(rng, size, int(rng.integers(10, 60)), int(rng.integers(6, 24))) * rng.uniform(0.02, 0.13)
    return cv2.multiply(cloth, cv2.merge([creases] * 3), dtype=cv2.CV_8U)


def _across() -> Array:
    """How far each point lies to the thumb's side of the arm's middle."""
    arm = resting_arm()
    shoulder, elbow = arm.bones[0]
    joints = np.cumsum([0, np.linalg.norm(elbow), np.linalg.norm(shoulder - elbow)])
    return np.asarray(arm.points[:, 1] - np.interp(arm.along, joints, [0, elbow[1], shoulder[1]]))


def _arm_texture(rng: Generator, skin: Array, shirt: Picture, cuff: float, watch: bool) -> Picture:
    along = np.linspace(FINGERTIPS, SHOULDER, ARM_TEXTURE[0])
    blotches = clouds(rng, ARM_TEXTURE, 24, 7)[..., None] * np.array([1.3, 1.2, 0.8]) * rng.uniform(0.01, 0.05)
    tendons = clouds(rng, ARM_TEXTURE, 16, 28) * rng.uniform(0, 0.04)
    pores = clouds(rng, ARM_TEXTURE, 190, 32) * rng.uniform(0, 0.035)
    tan = np.clip(along / 3, 0, 1) * rng.normal(0, 0.1)
    paint = skin * (1 + blotches + (tendons + pores + tan)[..., None])
    if watch:
        middle, width = rng.uniform(0.3, 0.7), rng.uniform(0.06, 0.2)
        paint[:, abs(along - middle) < width] = rng.uniform(0, 255, 3) * rng.choice([0.15, 0.9])
        paint[26:38, abs(along - middle) < 1.6 * width] = rng.choice([20, 200])
    paint[:, along > cuff] = shirt[: ARM_TEXTURE[1], along > cuff]
    return np.asarray(np.clip(paint, 0, 255), np.uint8)


def _skin_tints(rng: Generator, tone: float, skin: Array) -> Array:
    """Paler palms, darker knuckles, shade between the fingers, and nails."""
    arm = resting_arm()
    on_hand = arm.weights[:, PALM:].sum(1)
    palm = np.clip(-2 * arm.normals[:, 2], 0, 1) * on_hand
    palm_colour = skin_colour(rng, 0.5 + 0.45 * tone) * (0.97, 0.94, 1)
    tints = 1 + palm[:, None] * (palm_colour / skin - 1)
    to_joint = np.linalg.norm(arm.points[:, None] - arm.bones[PALM + 1 :, 0], axis=2).min(1)
    tints *= 1 - np.exp(-((to_joint[:, None] / 0.22) ** 2)) * np.array([1, 1.1, 0.5]) * rng.uniform(0.05, 0.3)
    on_fingers = arm.weights[:, PALM + 4 :].sum(1)
    tints *= 1 - (on_fingers * arm.normals[:, 1] ** 2)[:, None] * np.array([1, 1, 0.75]) * rng.uniform(0.1, 0.4)
    varnished = rng.random() < 0.15
    tints[arm.nails] = (rng.uniform(10, 230, 3) if varnished else palm_colour * 1.06) / skin
    return np.asarray(tints)


def _head_texture(rng: Generator, skin: Array) -> Picture:
    """Rows run from the crown to the chin, and columns round the head with the face in the middle."""
    size = (128, 64)
    strands = clouds(rng, size, 90, 5) * rng.uniform(0.05, 0.2) + clouds(rng, size, 40, 30) * rng.uniform(0, 0.15)
    paint = HAIR[rng.integers(len(HAIR))] * rng.uniform(0.8, 1.2) * (1 + strands[..., None])
    hairline = rng.uniform(18, 26) if rng.random() < 0.92 else -20  # some are bald
    rows, columns = np.indices(size[::-1])
    paint[rows > hairline + ((columns - 64) / rng.uniform(4, 9)) ** 2] = skin
    return np.asarray(np.clip(paint, 0, 255), np.uint8)
