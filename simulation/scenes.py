"""Still scenes of cards in heaps, fans and runs, with what is true of each card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.arms import arm_placement
from simulation.canvas import card_sprite, lay, placement
from simulation.chance import pick
from simulation.decks import Deck
from simulation.lens import photographed, tilted
from simulation.surfaces import clutter, surface

BACK, JOKER = 52, 53
STEEPEST_TILTS, TILT_SHARES = (0, 0.75, 1.05), (0.4, 0.4, 0.2)  # radians: overhead, held over the table, from a seat
CASCADES = 0.2  # the share of fanned scenes
UNIT = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
Pose = tuple[float, float, float]  # x and y in card widths, and the turn


@dataclass(frozen=True)
class Props:
    decks: Sequence[Deck]
    backs: Sequence[Picture]
    arms: Sequence[Picture]
    jokers: Sequence[Picture] = ()
    photos: Sequence[Picture] = ()


@dataclass(frozen=True)
class Truth:
    """A card, or one index of a card."""

    number: int  # a place in DECK, BACK or JOKER
    corners: Array  # clockwise from its own top left
    seen: float  # the share of it in view
    under_cards: float  # the share of it that other cards cover


@dataclass(frozen=True)
class Scene:
    picture: Picture
    cards: list[Truth]
    indices: list[Truth]


def scene(
    rng: Generator, props: Props, side: int, card_width: float, fanned: bool = False, table: Picture | None = None
) -> Scene:
    """A `fanned` scene is all long, tight runs and fans, where little but the indices shows."""
    picture = surface(rng, (side, side), props.photos) if table is None else table.copy()
    tilt = rng.uniform(0, rng.choice(STEEPEST_TILTS, p=TILT_SHARES))
    view = tilted(tilt, rng.uniform(0, 2 * np.pi), side / card_width * 2.5)
    view = np.array([[card_width, 0, side / 2], [0, card_width, side / 2], [0, 0, 1]]) @ view
    reach = side / card_width / 2
    deck, back = pick(rng, props.decks), pick(rng, props.backs)
    paper, edge = rng.uniform(0.86, 1) * (1 - rng.random() ** 3 * np.array([0.2, 0.07, 0])), rng.uniform(0.6, 1)
    height, dx, dy = rng.triangular(1.3, 1.42, 1.85), *rng.normal(0, card_width / 90, 2)
    shadow = (dx, dy, rng.uniform(0.05, 0.45))

    if rng.random() < 0.16:  # white on white, where only the print and a hairline show a card
        grain = picture / (picture.mean((0, 1)) + 1) - 1
        picture = np.clip(paper * rng.uniform(225, 260) * (1 + grain * rng.uniform(0, 0.2)), 0, 255).astype(np.uint8)
        shadow = (dx, dy, rng.uniform(0.03, 0.25))

    def anything() -> tuple[Picture, Array]:
        x, y = rng.uniform(-reach, reach, 2)
        return clutter(rng, props.photos), view @ placement(x, y, rng.uniform(0, 7), *rng.uniform(0.6, 2.2, 2))

    for _ in range(rng.poisson(0.9)):
        lay(picture, *anything(), shadow)
    owner = np.zeros((side, side), np.uint8)  # which card shows at each pixel, from 1
    laid: list[tuple[int, Array]] = []
    numbers = iter(np.tile(rng.permutation(52), 4))
    middles = _apart(rng, reach) if rng.random() > 0.04 else []
    lay_out = (_cascade if rng.random() < CASCADES else _spread) if fanned else _group
    for middle in middles:
        poses = list(lay_out(rng, *middle))
        face_down = rng.choice([0, int(rng.integers(len(poses))), len(poses)], p=[0.6, 0.27, 0.13])
        for depth, (x, y, turn) in enumerate(poses):
            number = BACK if depth < face_down and not fanned else int(next(numbers))
            face = back if number == BACK else deck.faces[number]
            if props.jokers and rng.random() < 0.012:
                number, face = JOKER, pick(rng, props.jokers)
            where = view @ placement(x, y, turn, 1, height)
            window, hides = lay(picture, card_sprite(face, paper * rng.uniform(0.97, 1), edge), where, shadow)
            laid.append((number, where))
            owner[window][hides] = len(laid)
    hidden = np.zeros((side, side), bool)
    for x, y in middles:
        if props.arms and rng.random() < (0.1 if fanned else 0.3):
            near = rng.normal((x, y), 0.45)
            where = view @ arm_placement(near[0], near[1], rng.uniform(0, 7), rng.uniform(0.72, 1.2))
            sx, sy = rng.normal(0, card_width / 14, 2)
            mx, my = rng.normal(0, card_width / (3.5 if rng.random() < 0.3 else 14), 2)
            arm = pick(rng, props.arms)
            window, hides = lay(picture, arm, where, (sx, sy, rng.uniform(0.1, 0.45)), (mx, my))
            hidden[window] |= hides
    if rng.random() < 0.15:
        window, hides = lay(picture, *anything(), shadow)
        hidden[window] |= hides
    cards, indices = [], []
    for mark, (number, where) in enumerate(laid, 1):
        cards.append(_truth(number, where, mark, owner, hidden))
        if number < BACK:
            indices += [_truth(number, where @ box, mark, owner, hidden) for box in _index_boxes(deck, height)]
    return Scene(photographed(rng, picture, card_width), cards, [i for i in indices if i.seen > 0.3])


def _apart(rng: Generator, reach: float) -> list[tuple[float, float]]:
    middles: list[tuple[float, float]] = []
    gap = rng.uniform(1.35, 2.3)
    for x, y in rng.uniform(-reach * 0.85, reach * 0.85, (int(rng.integers(3, 14)), 2)):
        if all(np.hypot(x - a, y - b) > gap for a, b in middles):
            middles.append((x, y))
    return middles[:8]


def _group(rng: Generator, x: float, y: float) -> Iterator[Pose]:
    """The cards of one pile, from the bottom up."""
    turn, kind = rng.uniform(0, 2 * np.pi), rng.random()
    c, s = np.cos(turn), np.sin(turn)
    if kind < 0.24:
        yield x, y, turn
    elif kind < 0.66:  # from a squared stack to a sprawling heap
        mess = rng.choice([0.03, 0.08, 0.16, 0.3, 0.36])
        for _ in range(rng.integers(2, 7 if mess < 0.3 else 12)):
            yield x + rng.normal(0, mess), y + rng.normal(0, mess), turn + rng.normal(0, mess * 1.8)
    elif kind < 0.88:  # a run down the table, or a spread across it
        across, down = (0, rng.uniform(0.1, 0.5)) if rng.random() < 0.55 else (rng.uniform(0.17, 0.6), 0)
        for step in range(-int(rng.integers(1, 6)), 1):
            a, d = np.array([across, down]) * step + rng.normal(0, 0.025, 2)
            yield x + a * c - d * s, y + a * s + d * c, turn + rng.normal(0, 0.05)
    else:  # a fan
        radius = rng.uniform(0.5, 1.6)
        opening = rng.uniform(0.17, 0.32) / (radius + 0.55)
        for step in range(-int(rng.integers(2, 10)), 1):
            lean = turn + step * opening + rng.normal(0, 0.015)
            yield x + radius * (np.sin(lean) - s), y - radius * (np.cos(lean) - c), lean


def _spread(rng: Generator, x: float, y: float) -> Iterator[Pose]:
    """A hand of cards opened unevenly, in an arc or a line, with its indices passing through a point."""
    turn, bend = rng.uniform(0, 2 * np.pi), rng.uniform(0, 0.8) * (rng.random() < 0.75)
    gaps = rng.uniform(0.12, 0.28) * np.exp(rng.normal(0, 0.22, rng.integers(5, 13)))
    leans = turn + bend * (gaps.cumsum() - gaps.sum() / 2)
    corners = (gaps * np.exp(1j * (leans + rng.normal(0, 0.2) + rng.normal(0, 0.15, len(gaps))))).cumsum()
    for corner, lean in zip(corners - corners.mean(), leans + rng.normal(0, 0.025, len(gaps)), strict=True):
        middle = complex(x, y) + corner + (0.4 + 0.5j) * np.exp(1j * lean)
        yield middle.real, middle.imag, lean


def _cascade(rng: Generator, x: float, y: float) -> Iterator[Pose]:
    """A long run down the table, as in patience, that shows from half an index to half of each card."""
    turn = rng.uniform(0, 2 * np.pi)
    steps = rng.uniform(0.2, 0.65) * np.exp(rng.normal(0, 0.2, rng.integers(3, 10)))
    for down in steps.cumsum() - steps.sum() / 2:
        middle = complex(x, y) + complex(rng.normal(0, 0.03), down) * np.exp(1j * turn)
        yield middle.real, middle.imag, turn + rng.normal(0, 0.03)


def _index_boxes(deck: Deck, height: float) -> Iterator[Array]:
    """Each index on the unit card, as a box half as wide as it is tall."""
    x, top, bottom = deck.index
    if bottom > top:
        for middle in (x, 1 - x)[: 1 + deck.four_indices]:
            box = placement(middle, (top + bottom) / 2, 0, (bottom - top) * height / 2, bottom - top)
            yield box
            yield placement(0.5, 0.5, np.pi, 1, 1) @ box


_GRID = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 9)] * 2), -1).reshape(-1, 2)


def _truth(number: int, where: Array, mark: int, owner: Array, hidden: Array) -> Truth:
    points = cv2.perspectiveTransform(np.vstack([UNIT, _GRID])[None], where)[0]
    x, y = points[4:][((points[4:] >= 0) & (points[4:] < len(owner))).all(1)].astype(int).T
    seen, covered = (owner[y, x] <= mark) & ~hidden[y, x], owner[y, x] > mark
    return Truth(number, points[:4], seen.sum() / len(_GRID), covered.sum() / len(_GRID))
