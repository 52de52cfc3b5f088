"""Poses the MakeHuman arm. `tools/extract_arm.py` makes the file that holds it.

At rest it is an adult's right arm with the wrist at the origin, measured in card widths.
Its x runs towards the fingers, y towards the thumb, and z out of the back of the hand.
"""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from referee.base.arrays import Array
from simulation.drawing.grips import Shape
from simulation.moment import HandPose

ARM_FILE = Path(__file__).with_name("arm.npz")
UPPER, FORE, PALM = 0, 1, 2  # the first bones; three for the thumb and three for each finger follow
FORWARD, UP = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])
FINGER_RADIUS = 0.14  # card widths


@dataclass(frozen=True)
class RestingArm:
    points: Array
    normals: Array
    triangles: Array
    weights: Array  # how much each bone pulls each point
    bones: Array  # where each starts and ends
    nails: Array  # true for the points of a nail
    along: Array  # how far each point is up the arm from the wrist; negative on the hand
    straighteners: Array  # for each bone of a finger, the rotation that points it along x


@cache
def resting_arm() -> RestingArm:
    with np.load(ARM_FILE) as stored:
        points, weights, bones, nails = (stored[name] for name in ("points", "weights", "bones", "nails"))
        triangles = stored["triangles"].astype(np.int32)
    a, b, c = points[triangles.T]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-9
    shoulder, elbow = bones[UPPER]
    up_upper_arm = np.linalg.norm(elbow) + (points - elbow) @ unit(shoulder - elbow)
    along = points @ unit(elbow) * (1 - weights[:, UPPER]) + up_upper_arm * weights[:, UPPER]
    straighteners = np.array([_turning(end - start, FORWARD) for start, end in bones[PALM + 1 :]])
    return RestingArm(points, normals, triangles, weights, bones, nails, along, straighteners.reshape(5, 3, 3, 3))


def posed(hand: HandPose, shape: Shape, size: float, points: Array) -> tuple[Array, Array, Array]:
    """The points, normals and triangles of an arm. `points` are the resting arm's, perhaps swollen by a sleeve.

    The fingertips go exactly where the pose says. The wrist gives way, because each grip has its own reach.
    """
    arm = resting_arm()
    turns, starts, tips = _fingers(shape)
    fingers, elbow, shoulder = np.array(hand.fingers), np.array(hand.elbow), np.array(hand.shoulder)
    contact = (tips[1] + tips[2]) / 2 * (1 - shape.thumb_on_top) + tips[0] * shape.thumb_on_top
    roll = np.radians(shape.roll)
    skyward = np.array([0, np.sin(roll), np.cos(roll)])
    palm = _axes(fingers - hand.wrist, UP) * (1, -1 if hand.right else 1, 1) @ _axes(contact, skyward).T
    wrist = fingers + size * (FINGER_RADIUS * UP - palm @ contact)

    # Each bone of the arm turns as little as it can from the one before, so that the skin is not wrung.
    rest_fore, rest_upper = -arm.bones[FORE, 0], arm.bones[UPPER, 1] - arm.bones[UPPER, 0]
    fore = _turning(palm @ rest_fore, wrist - elbow) @ palm
    upper = _turning(fore @ rest_upper, elbow - shoulder) @ fore
    limbs = [upper @ _stretch(rest_upper, elbow - shoulder, size), fore @ _stretch(rest_fore, wrist - elbow, size)]
    linear = np.concatenate([limbs, [size * palm], size * palm @ turns])
    origins = np.vstack([shoulder, elbow, wrist, wrist + size * starts @ palm.T])
    shifts = origins - np.einsum("bij,bj->bi", linear, arm.bones[:, 0])

    blended = (arm.weights @ linear.reshape(-1, 9).astype(np.float32)).reshape(-1, 3, 3)
    skin = np.einsum("pij,pj->pi", blended, points) + arm.weights @ shifts.astype(np.float32)
    if shape.thumb_on_top > 0.5:  # fingers under a card must not poke through it
        under = arm.weights[:, PALM + 4 :].sum(1) > 0.6
        skin[under, 2] -= 0.97 * np.maximum(skin[under, 2] - (fingers[2] - 0.12), 0)
    triangles = arm.triangles[:, ::-1] if hand.right else arm.triangles  # mirroring turns them inside out
    return skin, np.einsum("pij,pj->pi", blended, arm.normals), triangles


def unit(vector: Array) -> Array:
    return np.asarray(vector / (math.hypot(*vector.tolist()) + 1e-9))


def _fingers(shape: Shape) -> tuple[Array, Array, Array]:
    """Each finger bone's rotation and start, and the five tips, in the resting hand's axes."""
    arm = resting_arm()
    spread, droop = np.radians(shape.spread), np.radians(shape.droop)
    forward = np.stack([np.cos(spread) * np.cos(droop), np.sin(spread) * np.cos(droop), -np.sin(droop)], -1)
    side = np.stack([-np.sin(spread), np.cos(spread), np.zeros_like(spread)], -1)
    turns = np.stack([forward, side, np.cross(forward, side)], -1) @ arm.straighteners
    bones = arm.bones[PALM + 1 :].reshape(5, 3, 2, 3)
    steps = forward * np.linalg.norm(bones[:, :, 1] - bones[:, :, 0], axis=-1, keepdims=True)
    ends = bones[:, :1, 0] + steps.cumsum(1)
    return turns.reshape(-1, 3, 3), (ends - steps).reshape(-1, 3), ends[:, -1]


def _axes(forward: Array, up: Array) -> Array:
    """Three columns at right angles: the first along `forward`, and the last as near to `up` as it can be."""
    side = unit(_crossing(up) @ forward)
    return np.column_stack([unit(forward), side, _crossing(unit(forward)) @ side])


def _turning(start: Array, end: Array) -> Array:
    """The smallest rotation that takes one direction to another."""
    start, end = unit(start), unit(end)
    cross = np.outer(end, start) - np.outer(start, end)
    return np.asarray(np.eye(3) + cross + cross @ cross / max(1 + start @ end, 1e-3))


def _stretch(bone: Array, wanted: Array, girth: float) -> Array:
    """Scales a bone to the length of `wanted`, and by `girth` across."""
    lengthwise = np.outer(unit(bone), unit(bone))
    return np.asarray(girth * (np.eye(3) - lengthwise) + np.sqrt((wanted @ wanted) / (bone @ bone)) * lengthwise)


def _crossing(vector: Array) -> Array:
    """The matrix that takes a cross product with `vector`. On one pair it is far quicker than np.cross."""
    x, y, z = vector
    return np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
