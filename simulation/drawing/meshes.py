"""Turns the poses of a moment into meshes."""

from functools import cache

import numpy as np

from referee.base.arrays import Array, Picture
from simulation.drawing.anatomy import UP, posed, unit
from simulation.drawing.grips import Shape
from simulation.drawing.looks import Look
from simulation.drawing.renderer import THING, Mesh
from simulation.moment import HEAD_RADIUS, BodyPose, CardPose, HandPose

CARD_LENGTH, CORNER_RADIUS = 1.42, 0.05  # card widths
TORSO, NECK = (1.7, 3.2, 4.0), (0.9, 0.9, 2.0)  # half of an adult's depth, width and height


def arm_mesh(hand: HandPose, look: Look, size: float, shape: Shape) -> Mesh:
    points, normals, triangles = posed(hand, shape, size, look.points)
    return Mesh(points, normals, look.uv, triangles, look.arms[hand.right], look.tints, look.gloss)


def body_meshes(body: BodyPose, look: Look) -> list[Mesh]:
    """A head, a neck and a torso, facing the middle of the table."""
    head, chest = np.array(body.head), np.array(body.chest)
    facing = unit(-chest * (1, 1, 0))
    spine = unit(unit(head - chest) + UP)
    head_radii = HEAD_RADIUS * np.sqrt(body.size) * np.array([1.05, 0.86, 1.12])  # a child's head is big for its size
    torso_radii = body.size * np.array(TORSO)
    return [
        _ellipsoid(head, head_radii, facing, unit(UP + 0.5 * facing), look.head, gloss=0.08),
        _ellipsoid(0.65 * head + 0.35 * chest, body.size * np.array(NECK), facing, unit(head - chest), look.neck),
        _ellipsoid(chest - spine * torso_radii[2] * 0.55, torso_radii, facing, spine, look.shirt, squareness=0.35),
    ]


def card_meshes(card: CardPose, face: Picture, back: Picture) -> list[Mesh]:
    """Both sides of a card that is off the table."""
    outline = _card_outline()
    lengthwise = np.array([-np.sin(card.turn), np.cos(card.turn), 0])
    across = np.array([np.cos(card.turn), np.sin(card.turn), 0]) * np.cos(card.roll) + UP * np.sin(card.roll)
    points = (card.x, card.y, card.height) + outline[:, :1] * across + outline[:, 1:] * lengthwise
    normals = np.tile(np.cross(across, lengthwise), (len(points), 1))
    uv = outline / (1, CARD_LENGTH) + 0.5
    fan = np.array([(0, n, n + 1) for n in range(1, len(points) - 1)])
    return [
        Mesh(points, normals, uv, fan, face, alpha=THING),
        Mesh(points, -normals, uv * (-1, 1) + (1, 0), fan[:, ::-1], back, alpha=THING),
    ]


def mug_mesh(x: float, y: float, colour: Array) -> Mesh:
    """A mug of something dark, standing on the table."""
    # From the middle of the drink, up the inside, over the rim and down the outside.
    radii, heights = np.array([0, 0.58, 0.58, 0.66, 0.66, 0.62]), np.array([1.2, 1.2, 1.6, 1.6, 1.5, 0])
    outward, upward = np.array([0, 0, -0.5, 0.5, 1, 1]), np.array([1, 1, 1, 1, 0.2, 0])
    points, uv, triangles = _revolved(radii, heights)
    texture = np.full((16, 2, 3), colour, np.uint8)
    texture[:4] = (24, 44, 76)
    return Mesh(points + np.array([x, y, 0]), _revolved(outward, upward)[0], uv, triangles, texture, 1, 0.15, THING)


def _ellipsoid(
    middle: Array, radii: Array, facing: Array, up: Array, texture: Picture, squareness: float = 0, gloss: float = 0
) -> Mesh:
    sphere, uv, triangles = _sphere()
    side = unit(np.cross(up, facing))
    axes = np.array([np.cross(side, up), side, up])
    points = np.sign(sphere) * abs(sphere) ** (1 - squareness)
    points = np.maximum(middle + points * radii @ axes, (-np.inf, -np.inf, 0))  # nothing shows through the table
    return Mesh(points, sphere / radii @ axes, uv, triangles, texture, gloss=gloss)


@cache
def _sphere() -> tuple[Array, Array, Array]:
    from_top = np.linspace(0, np.pi, 15)
    return _revolved(np.sin(from_top), np.cos(from_top))


def _revolved(radii: Array, heights: Array, sides: int = 24) -> tuple[Array, Array, Array]:
    """The points, texture places and triangles made by spinning a profile, given from its top, about the z axis."""
    u, v = np.meshgrid(np.linspace(0, 1, sides + 1), np.linspace(0, 1, len(radii)))
    turn = (u - 0.5) * 2 * np.pi
    points = np.stack([radii[:, None] * np.cos(turn), radii[:, None] * np.sin(turn), heights[:, None] + 0 * u], -1)
    corner = np.arange(u.size).reshape(u.shape)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corner + np.array([0, sides + 1, 1]), corner + np.array([1, sides + 1, sides + 2])])
    return points.reshape(-1, 3), np.column_stack([u.ravel(), v.ravel()]), triangles


@cache
def _card_outline() -> Array:
    turns = np.radians([quarter + step for quarter in (0, 90, 180, 270) for step in (1, 45, 89)])
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    return np.asarray(np.sign(ring) * (np.array([0.5, CARD_LENGTH / 2]) - CORNER_RADIUS) + ring * CORNER_RADIUS)
