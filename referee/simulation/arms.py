"""Draws a hand and forearm as seen from above."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Picture
from referee.simulation.canvas import placement
from referee.simulation.surfaces import clouds

SIZE = (200, 900)  # a card is 80 of these pixels wide
GRIP = (100, 45)  # where the fingers meet a card


def arm_sprite(seed: int, spread: float) -> Picture:
    """One person's arm, pointing up. `spread` runs from 0, pinching a card, to 1, a flat hand."""
    rng = np.random.default_rng(seed)
    shape = np.zeros(SIZE[::-1], np.uint8)
    creases = np.zeros_like(shape)
    palm, wrist = rng.uniform(42, 54), rng.uniform(28, 36)
    knuckles = 25 + rng.uniform(45, 65) + 45 * spread
    cuff = int(knuckles + 115)
    side = [(palm * 0.9, knuckles), (palm, knuckles + 50), (wrist, cuff), (wrist * 1.5, 520), (wrist * 1.65, 899)]
    outline = [(100 + x, y) for x, y in side] + [(100 - x, y) for x, y in reversed(side)]
    cv2.fillPoly(shape, [np.array(outline, np.int32)], 255)
    thick, tips = int(palm * 0.47), []
    for across, short in ((-0.72, 10), (-0.24, 0), (0.24, 8), (0.72, 28)):
        root = (int(100 + across * palm), int(knuckles + 5))
        tip = (int(100 + across * palm * (0.8 + 0.9 * spread)), int(22 + short + rng.uniform(0, 16)))
        cv2.line(shape, root, tip, 255, thick)
        cv2.line(creases, (root[0] + thick // 2, root[1] - 8), (tip[0] + thick // 2, tip[1]), 255, 2)
        tips.append(tip)
    thumb = (int(100 - palm * (1.1 + 0.5 * spread)), int(knuckles - rng.uniform(-10, 20)))
    cv2.line(shape, (int(100 - palm * 0.5), int(knuckles + 80)), thumb, 255, thick + 4)
    tone = rng.uniform(0, 1)
    skin = (np.array([38, 52, 84]) * (1 - tone) + np.array([180, 195, 240]) * tone) * rng.uniform(0.9, 1.1, 3)
    colours = np.full((*shape.shape, 3), skin, np.float32)
    for tip in tips:
        cv2.circle(colours, tip, thick // 3, (skin * 1.15 + 10).tolist(), -1)
    if rng.random() < 0.55:
        cuff += int(rng.uniform(0, 160))
        shape[cuff:] = cv2.dilate(shape[cuff:], np.ones((1, 15), np.uint8))
        cloth = rng.permutation([rng.uniform(0, 90), rng.uniform(0, 255), rng.uniform(20, 255)])
        cloth = cloth if rng.random() < 0.7 else np.full(3, rng.uniform(15, 250))
        folds = clouds(rng, SIZE, int(rng.integers(2, 12)), int(rng.integers(15, 80)))
        colours[cuff:] = cloth * (1 + rng.uniform(0.02, 0.25) * folds[cuff:, :, None])
    depth = cv2.distanceTransform(shape, cv2.DIST_L2, 3)
    light = 0.68 + 0.32 * np.sqrt(np.minimum(depth / 24, 1)) + 0.04 * clouds(rng, SIZE, 12, 40)
    light *= 1 - cv2.blur(creases, (4, 4)) / 255 * 0.5
    sprite = np.dstack([np.clip(colours * light[..., None], 0, 255).astype(np.uint8), cv2.blur(shape, (2, 2))])
    return np.ascontiguousarray(sprite[:, :: rng.choice([-1, 1])])


def random_arm(rng: Generator) -> Picture:
    return arm_sprite(int(rng.integers(2**31)), float(rng.random() ** 2))


def weathered(rng: Generator, arm: Picture) -> Picture:
    """The same arm bent, blotched and lit from one side: real ones are never as neat as drawn."""
    arm = cv2.resize(arm, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    size = (arm.shape[1], arm.shape[0])
    y, x = np.indices(arm.shape[:2], np.float32)
    arm = cv2.remap(arm, x + clouds(rng, size, 3, 16) * 2.5, y + clouds(rng, size, 5, 12) * 5, cv2.INTER_LINEAR)
    light = 1 + (x / size[0] - 0.5) * rng.normal(0, 0.4) + clouds(rng, size, 7, 26) * rng.uniform(0, 0.12)
    light += clouds(rng, size, 30, 90) * rng.uniform(0, 0.05)
    # A drawn arm darkens at its rim; under flat light a real one does not.
    rim = 1 - cv2.blur(arm[..., 3], (13, 13)) / np.float32(255)
    arm[..., :3] = np.clip(arm[..., :3] * (light + rim * rng.uniform(0, 0.6))[..., None], 0, 255)
    return arm


def camouflaged(rng: Generator, arm: Picture, table: Array) -> Picture:
    """The same arm as bright as the table, and perhaps of its hue too, like bare skin on wood."""
    skin = arm[: len(arm) // 4]
    gain = (table + 5) / (skin[skin[..., 3] > 200][:, :3].mean(0) + 5)
    gain = gain.mean() * (gain / gain.mean()) ** rng.random() * np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.05, 3))
    return np.dstack([np.clip(arm[..., :3] * gain, 0, 255).astype(np.uint8), arm[..., 3]])


def arm_placement(x: float, y: float, angle: float, card_width: float) -> Picture:
    """Puts the fingers at (x, y), with the arm pointing `angle` clockwise from up."""
    scale = card_width / 80
    behind = (SIZE[1] / 2 - GRIP[1]) * scale
    return placement(x - np.sin(angle) * behind, y + np.cos(angle) * behind, angle, SIZE[0] * scale, SIZE[1] * scale)
