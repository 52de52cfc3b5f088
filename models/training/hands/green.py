"""Cut-outs of real hands that were photographed on green, with the wrist at the right of the picture."""

import cv2
import numpy as np
from numpy.random import Generator

from models.training.hands.cutouts import LARGE, LARGE_CARD, SIDE, shrunk
from referee.base.arrays import Array, Picture
from simulation.canvas import card_sprite, lay, placement
from simulation.chance import pick
from simulation.drawing.looks import fabric, skin_colour
from simulation.moment import HAND_WIDTH
from simulation.scenes import Props
from simulation.surfaces import clouds

FOREARM_PIXELS = 320  # long enough to leave a cut-out


def keyed(photo: Picture) -> Picture:
    """The hand with an alpha channel, at the size at which cut-outs are drawn."""
    green_to_red = cv2.cvtColor(photo, cv2.COLOR_BGR2LAB)[..., 1]
    mask = cv2.threshold(green_to_red, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    mask = cv2.erode(cv2.fillPoly(np.zeros_like(mask), [outline], 255), np.ones((3, 3), np.uint8))
    hand = np.dstack([photo, mask])
    hand[..., 1] = np.minimum(photo[..., 1], photo[..., ::2].max(2) * 0.92)  # takes out the green that spills on skin
    x, _, width, _ = cv2.boundingRect(mask)
    scale = HAND_WIDTH * LARGE_CARD / (2 * cv2.distanceTransform(mask, cv2.DIST_L2, 3).max())
    return cv2.resize(hand[:, x : x + width - 2], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def green_cutout(rng: Generator, props: Props, hand: Picture) -> Picture:
    """A keyed hand in any skin tone, with a forearm or a sleeve added."""
    arm = _with_forearm(rng, recoloured_skin(rng, hand))
    return placed_cutout(rng, props, arm, fingers=(10, len(arm) / 2))


def recoloured_skin(rng: Generator, hand: Picture) -> Picture:
    skin = np.median(hand[hand[..., 3] > 200][:, :3], axis=0) + 1
    shading = (hand[..., :3] / skin) ** rng.uniform(0.6, 1.3)
    return np.dstack([np.clip(shading * skin_colour(rng, rng.random()), 0, 255).astype(np.uint8), hand[..., 3]])


def placed_cutout(rng: Generator, props: Props, sprite: Picture, fingers: tuple[float, float]) -> Picture:
    """A sprite at any turn and size, with its `fingers` near the middle, and perhaps cards in them."""
    at = rng.normal(SIDE, 0.8 * LARGE_CARD, 2)
    warp = cv2.getRotationMatrix2D(fingers, rng.uniform(0, 360), rng.triangular(0.6, 1, 1.4))
    warp[:, 2] = warp[:, 2] + at - fingers
    layer = cv2.warpAffine(sprite, warp, (LARGE, LARGE))
    people = layer[..., 3].copy()
    picture, cover = np.ascontiguousarray(layer[..., :3]), people.copy()
    if rng.random() < 0.4:
        deck, back, face_down = pick(rng, props.decks), pick(rng, props.backs), rng.random() < 0.5
        turn, paper = rng.uniform(0, 7), np.full(3, rng.uniform(0.6, 1))
        for n in range(rng.choice([1, 1, 3, 6])):
            lean = turn + 0.25 * n
            x, y = at + 0.4 * LARGE_CARD * np.array([np.sin(lean), -np.cos(lean)])
            card = card_sprite(back if face_down else pick(rng, deck.faces), paper)
            window, hides = lay(picture, card, placement(x, y, lean, LARGE_CARD, 1.42 * LARGE_CARD))
            people[window][hides], cover[window][hides] = 0, 255
    picture = cv2.multiply(picture, cv2.merge([cover] * 3), scale=1 / 255)
    shadow = cv2.warpAffine(cover, np.column_stack([np.eye(2), rng.normal(0, 0.4 * LARGE_CARD, 2)]), (LARGE, LARGE))
    return shrunk(np.dstack([picture, cover]), people, shadow)


def _with_forearm(rng: Generator, hand: Picture) -> Picture:
    """Draws the wrist out into a forearm, which widens towards the elbow."""
    hand = np.pad(hand, ((30, 30), (0, 0), (0, 0)))
    wrist = hand.shape[1] - 1
    inside = np.flatnonzero(hand[:, wrist, 3] > 127)
    middle = inside.mean() if len(inside) else len(hand) / 2
    size = (wrist + FOREARM_PIXELS, len(hand))
    y, x = np.indices(size[::-1], np.float32)
    past: Array = np.maximum(x - wrist, 0)
    sleeve = past > (rng.uniform(0, 90) if rng.random() < 0.5 else FOREARM_PIXELS)
    girth = 1 + np.minimum(past / 150, 1) * rng.uniform(0.1, 0.5) + sleeve * rng.uniform(0.05, 0.3)
    rows = (middle + (y - middle) / girth).astype(np.float32)
    arm = cv2.remap(hand, np.minimum(x, wrist), rows, cv2.INTER_LINEAR)
    rounded = 0.6 + 0.4 * cv2.blur(arm[..., 3], (1, 25)) / 255
    arm[sleeve, :3] = (fabric(rng, size) * rounded[..., None])[sleeve]
    arm[..., :3] = np.clip(arm[..., :3] * (1 + 0.05 * clouds(rng, size, 20, 10) * (past > 0))[..., None], 0, 255)
    return arm
