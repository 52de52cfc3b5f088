"""The people in a film, and the cards that are off the table."""

import math
from collections.abc import Sequence
from dataclasses import replace

from numpy.random import Generator

from referee.base.arrays import Picture
from simulation.drawing.grips import Shape
from simulation.drawing.looks import any_look
from simulation.drawing.meshes import arm_mesh, body_meshes, card_meshes
from simulation.drawing.renderer import Mesh
from simulation.moment import ONLOOKER, TICK, BodyPose, CardPose, HandPose, Moment

GRIP_EASING = 0.55  # the share of an old grip that is left after a tick
THICKEST_PACKET, PACKET_REACH = 0.35, 0.9  # card widths above the fingers, and from them to a card's middle
COVERED_WITHIN = 0.03  # card widths and radians; so near to the next card up, a card hardly shows


class Cast:
    def __init__(self, rng: Generator, faces: Sequence[Picture], back: Picture) -> None:
        self._looks = [any_look(rng) for _ in range(ONLOOKER + 1)]
        self._faces, self._back = faces, back
        self._shapes: dict[tuple[int, bool], tuple[float, Shape]] = {}  # each hand's, and when it was drawn
        self._bodies: dict[int, tuple[BodyPose, list[Mesh]]] = {}

    def meshes(self, moment: Moment, raised: Sequence[CardPose]) -> list[Mesh]:
        meshes = [mesh for body in moment.bodies for mesh in self._body(body)]
        sizes = {body.person: body.size for body in moment.bodies}
        for hand in moment.hands:
            look, size = self._looks[hand.person], sizes.get(hand.person, 1.0)
            meshes.append(arm_mesh(_over_its_cards(hand, raised), look, size, self._shape(hand, moment.t)))
        for card in _showing(raised):
            meshes += card_meshes(card, self._faces[card.card.number], self._back)
        return meshes

    def _body(self, body: BodyPose) -> list[Mesh]:
        if body.person not in self._bodies or self._bodies[body.person][0] != body:
            self._bodies[body.person] = (body, body_meshes(body, self._looks[body.person]))
        return self._bodies[body.person][1]

    def _shape(self, hand: HandPose, t: float) -> Shape:
        """Fingers take a few ticks to change their grip."""
        wanted = self._looks[hand.person].grips[hand.grip]
        drawn_at, before = self._shapes.get((hand.person, hand.right), (t, wanted))
        shape = wanted.towards(before, GRIP_EASING ** ((t - drawn_at) / TICK)) if t > drawn_at else wanted
        self._shapes[hand.person, hand.right] = (t, shape)
        return shape


def _over_its_cards(hand: HandPose, raised: Sequence[CardPose]) -> HandPose:
    """A pose gives the height of the bottom of a packet, but the thumb lies on its top."""
    x, y, height = hand.fingers
    held = [card.height for card in raised if math.hypot(card.x - x, card.y - y) < PACKET_REACH]
    top = max([height] + [level for level in held if level < height + THICKEST_PACKET])
    return replace(hand, fingers=(x, y, top))


def _showing(raised: Sequence[CardPose]) -> list[CardPose]:
    """Leaves out the cards inside a packet, which would take time to draw and not be seen."""
    showing: list[CardPose] = []
    for card in reversed(raised):
        above = showing[-1] if showing else None
        if above is None or math.dist(_lie(card), _lie(above)) > COVERED_WITHIN:
            showing.append(card)
    return showing


def _lie(card: CardPose) -> tuple[float, ...]:
    return card.x, card.y, card.turn, card.roll, card.height / 2
