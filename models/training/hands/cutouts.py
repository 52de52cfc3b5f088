"""Cut-outs of rendered people, with the cards that they hold and the shadows that they cast.

A cut-out is a square at the arm finder's scale. Its six channels run from 0 to 255: blue, green and red
(already multiplied by the cover), how much of the table is covered, how much by a person, and how much is in shadow.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from referee.rules.cards import DECK
from referee.vision.formats import ARM_CARD_WIDTH
from simulation.arms import reaching
from simulation.chance import pick
from simulation.drawing.looks import Look, any_look
from simulation.drawing.meshes import arm_mesh, body_meshes, card_meshes, mug_mesh
from simulation.drawing.renderer import PERSON, Mesh, any_lamp, renderer
from simulation.moment import BodyPose, CardPose, Grip, HandPose
from simulation.scenes import Props
from simulation.viewpoint import Viewpoint

SIDE = 176  # pixels of a cut-out or a table
LARGE, LARGE_CARD = 2 * SIDE, 2 * ARM_CARD_WIDTH  # both are drawn at twice the size, then shrunk
COVER, PEOPLE, SHADOW = 3, 4, 5  # channels
ANY_SIZE, CHILD_SIZES = (0.6, 1.0, 1.25), (0.55, 0.8)  # where an adult is 1
CHILDREN = 0.27  # a share that is set aside for them, because thin arms are the hardest to learn


@dataclass(frozen=True)
class Who:
    """What is left as None is drawn by lot."""

    tone: float | None = None
    sleeved: bool | None = None
    size: float | None = None
    with_body: bool | None = None


def rendered_cutout(rng: Generator, props: Props, who: Who) -> Picture:
    """One person reaching to about the middle, as the referee sees them once it has straightened the table."""
    look = any_look(rng, who.tone, who.sleeved)
    size = who.size or (rng.uniform(*CHILD_SIZES) if rng.random() < CHILDREN else rng.triangular(*ANY_SIZE))
    heading = rng.uniform(0, 2 * np.pi)
    fingers = (rng.normal(np.sin(heading), 0.7), rng.normal(-np.cos(heading), 0.7), rng.exponential(0.6))
    hand = reaching(rng, fingers, heading, size, pick(rng, list(Grip)), right=rng.random() < 0.5)
    meshes = _arm_and_cards(rng, props, hand, look, size)
    if rng.random() < 0.35:  # the other hand, near enough to share a fan
        turn = (1 if hand.right else -1) * rng.uniform(0.2, 1.6)
        apart = (-1 if hand.right else 1) * rng.uniform(0.3, 2.5)
        beside = (fingers[0] + apart * np.cos(heading), fingers[1] + apart * np.sin(heading), fingers[2])
        other = reaching(rng, beside, heading + turn, size, pick(rng, list(Grip)), not hand.right)
        meshes += _arm_and_cards(rng, props, other, look, size)
    if rng.random() < 0.2 if who.with_body is None else who.with_body:
        meshes += body_meshes(_leaning_in(rng, heading, size), look)
    if rng.random() < 0.06:
        meshes.append(mug_mesh(rng.uniform(-3, 3), rng.uniform(-3, 3), rng.uniform(30, 250, 3)))
    lens = Viewpoint(62 * rng.random() ** 2, rng.uniform(0, 360), rng.uniform(13, 24)).lens
    zoom, lamp = LARGE_CARD * rng.uniform(0.88, 1.15), any_lamp(rng)
    to_picture = np.array([[zoom, 0, SIDE], [0, zoom, SIDE], [0, 0, 1]])
    layer = renderer().draw(meshes, to_picture, lens, lamp, (LARGE, LARGE))
    shadow = renderer().shadows(meshes, to_picture, lamp, (LARGE, LARGE))
    return shrunk(layer, (layer[..., 3] == PERSON).astype(np.uint8) * 255, shadow)


def shrunk(layer: Picture, people: Array, shadow: Array) -> Picture:
    """A cut-out, from larger pictures of its parts."""
    return np.dstack([cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for part in (layer, people, shadow)])


def _arm_and_cards(rng: Generator, props: Props, hand: HandPose, look: Look, size: float) -> list[Mesh]:
    shape = look.grips[hand.grip].towards(look.grips[pick(rng, list(Grip))], rng.uniform(0, 0.45)).varied(rng, 9)
    if hand.grip is Grip.RELAXED and rng.random() < 0.4:  # a fist, or an open palm
        shape = replace(shape, droop=shape.droop * rng.uniform(0.3, 2.6), roll=rng.uniform(0, 180))
    meshes = [arm_mesh(hand, look, size, shape)]
    if hand.grip in (Grip.RELAXED, Grip.FLAT) or rng.random() < 0.15:
        return meshes
    x, y, height = hand.fingers
    turn = np.arctan2(x - hand.wrist[0], hand.wrist[1] - y) + rng.normal(0, 0.5)
    if hand.grip is Grip.SIDE:
        turn += (-1 if hand.right else 1) * rng.uniform(0, 1.4)
    count = int(rng.integers(1, 9)) if shape.thumb_on_top > 0.5 else 1
    opening, offset = rng.choice([0.02, 0.2, 0.3]), rng.uniform(0.1, 0.6)
    roll = rng.choice([0, np.pi]) + (rng.normal(0, 0.5) if count == 1 else 0)
    deck, back = pick(rng, props.decks), pick(rng, props.backs)
    for n in range(count):
        lean = turn - opening * (n - count / 2)
        card = CardPose(DECK[0], x + offset * np.sin(lean), y - offset * np.cos(lean), lean, height - 0.01 * n, roll)
        meshes += card_meshes(card, pick(rng, deck.faces), back)
    return meshes


def _leaning_in(rng: Generator, heading: float, size: float) -> BodyPose:
    seat = heading + rng.normal(0, 0.7)
    x, y = -np.sin(seat), np.cos(seat)
    head, chest = rng.uniform(1.5, 4.5), rng.uniform(3.8, 5.5)
    return BodyPose(0, size, (x * head, y * head, rng.uniform(4, 6.5) * size), (x * chest, y * chest, 2.5 * size))
