"""Arms for still scenes, posed at random where a game would pose them by its play."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.canvas import placement
from simulation.chance import pick
from simulation.drawing.looks import any_look
from simulation.drawing.meshes import arm_mesh
from simulation.drawing.renderer import any_lamp, renderer
from simulation.moment import FOREARM, HAND_LENGTH, UPPER_ARM, Grip, HandPose, Point

SIZE = (320, 720)  # pixels of a sprite
CARD_WIDTH = 80  # pixels of a sprite
FINGERS = (160, 70)  # where in a sprite the fingers meet a card


def reaching(rng: Generator, fingers: Point, heading: float, size: float, grip: Grip, right: bool) -> HandPose:
    """An arm whose hand points `heading` radians clockwise from up, bent as a seated person's may be."""
    inwards = -1 if right else 1
    forearm = heading + rng.normal(0, 0.25)
    upper_arm = forearm - inwards * rng.uniform(0, 1.2)
    hand_slope = rng.uniform(0.03, 0.15) if grip is Grip.FLAT else rng.uniform(0, 0.6)
    wrist = _back_from(fingers, heading, hand_slope, 0.8 * HAND_LENGTH * size)
    elbow = _back_from(wrist, forearm, rng.uniform(-0.1, 0.4), FOREARM * size)
    shoulder = _back_from(elbow, upper_arm, rng.uniform(0.3, 0.9), UPPER_ARM * size)
    return HandPose(0, right, shoulder, elbow, wrist, fingers, grip)


def random_arm(rng: Generator) -> Picture:
    """Anybody's arm in any grip, seen from above and pointing up, as a sprite."""
    look, grip = any_look(rng), pick(rng, list(Grip))
    hand = reaching(rng, (0, 0, 0.1), 0, 1, grip, right=rng.random() < 0.5)
    mesh = arm_mesh(hand, look, 1, look.grips[grip].varied(rng, 8))
    to_sprite = np.array([[CARD_WIDTH, 0, FINGERS[0]], [0, CARD_WIDTH, FINGERS[1]], [0, 0, 1]])
    sprite = renderer().draw([mesh], to_sprite, np.array([0, 0, 60.0]), any_lamp(rng), SIZE)
    # Colour spread past the outline keeps the edge from darkening when the sprite is warped.
    clear = sprite[..., 3] == 0
    sprite[clear, :3] = cv2.dilate(sprite, np.ones((5, 5), np.uint8))[clear, :3]
    return sprite


def arm_placement(x: float, y: float, angle: float, card_width: float) -> Array:
    """Puts a sprite's fingers at (x, y), with the arm pointing `angle` clockwise from up."""
    scale = card_width / CARD_WIDTH
    behind = (SIZE[1] / 2 - FINGERS[1]) * scale
    return placement(x - np.sin(angle) * behind, y + np.cos(angle) * behind, angle, SIZE[0] * scale, SIZE[1] * scale)


def _back_from(joint: Point, heading: float, slope: float, length: float) -> Point:
    """The next joint up the arm. `slope` is how steeply the bone rises to it, in radians."""
    level = length * np.cos(slope)
    return joint[0] - level * np.sin(heading), joint[1] + level * np.cos(heading), joint[2] + length * np.sin(slope)
