"""Renders a simulated game as video."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.random import Generator

from referee.arrays import Array, Picture
from referee.simulation.arms import arm_placement, arm_sprite
from referee.simulation.canvas import card_sprite, lay, placement
from referee.simulation.decks import Deck
from referee.simulation.lens import tilted
from referee.simulation.printing import back
from referee.simulation.stage import TICK, Lying, Moment
from referee.simulation.surfaces import clouds, surface, wood
from referee.sources.frame import Frame

SHUTTER = 0.5  # the share of a frame's time for which it is open


@dataclass(frozen=True)
class Shot:
    """Where the camera is. Angles are in degrees; a roll of 90 seats the players left and right."""

    size: tuple[int, int] = (1280, 720)
    card_width: float = 80
    tilt: float = 12
    roll: float = 0
    light: float = 0.93
    flicker: float = 0.0  # the depth of the bands that a lamp rolls down the picture
    dimmed_at: float | None = None  # the second at which a lamp goes out
    bumped_at: float | None = None
    drops: float = 0.0  # the share of frames that are lost
    any_table: bool = False  # or else wood
    mug: bool = False


def any_shot(rng: Generator) -> Shot:
    dimmed, bumped = (rng.uniform(8, 30) if rng.random() < 0.3 else None for _ in range(2))
    tilt, roll = rng.uniform(0, 35), rng.choice([0, 90], p=[0.7, 0.3]) + rng.normal(0, 4)
    flicker, drops = rng.choice([0, 0.06], p=[0.7, 0.3]), rng.choice([0, 0.1], p=[0.7, 0.3])
    return Shot(
        (1280, 720), rng.uniform(70, 80), tilt, roll, rng.uniform(0.5, 1), flicker, dimmed, bumped, drops, True, True
    )


class Film:
    def __init__(self, deck: Deck, shot: Shot, seed: int = 0) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._shot = shot
        (w, h), scale = shot.size, shot.card_width
        lean = tilted(np.radians(shot.tilt), 0, 14) @ tilted(0, np.radians(shot.roll), 14)
        self.to_picture: Array = np.array([[scale, 0, w / 2], [0, scale, h / 2], [0, 0, 1]]) @ lean
        self._scale = scale
        self._table = (surface if shot.any_table else wood)(rng, shot.size)
        if shot.mug:
            lay(
                self._table,
                _mug(),
                self.to_picture @ placement(rng.choice([-3.6, 3.6]), -0.3, 0, 1.4, 1.4),
                (6, 6, 0.4),
            )
        self._light = cv2.merge([shot.light * (1 + 0.03 * clouds(rng, shot.size, 3, 2))] * 3)
        paper = np.array([0.93, 0.96, 0.97])
        self._faces = [card_sprite(face, paper) for face in deck.faces]
        self._back = card_sprite(back(rng), paper)
        people = rng.integers(2**31, size=3)
        self._arms = [[arm_sprite(int(person), spread) for spread in (0.0, 0.8)] for person in people]
        self._dealt: tuple[tuple[Lying, ...], Picture] = ((), self._table)

    def frames(self, moments: Iterable[Moment]) -> Iterator[Frame]:
        return (Frame(moment.t, self.picture(moment)) for moment in moments if self._rng.random() >= self._shot.drops)

    def picture(self, moment: Moment) -> Picture:
        if moment.cards != self._dealt[0]:
            self._dealt = (moment.cards, self._table.copy())
            for card in moment.cards:
                self._lay_card(self._dealt[1], card, (0, 0))
        picture = self._dealt[1].copy()
        for arm in moment.arms:
            path = np.array([[arm.fingers, np.add(arm.fingers, arm.moved)]])
            start, end = cv2.perspectiveTransform(path, self.to_picture)[0]
            smear = tuple((end - start) * SHUTTER)
            for card in arm.holds:
                self._lay_card(picture, card, smear)
            where = self.to_picture @ arm_placement(*arm.fingers, arm.turn, 0.9)
            lay(picture, self._arms[arm.person][arm.flat], where, (self._scale / 12, self._scale / 12, 0.3), smear)
        return self._through_the_lens(picture, moment.t)

    def _through_the_lens(self, picture: Picture, t: float) -> Picture:
        shot = self._shot
        lamp = 0.55 if shot.dimmed_at is not None and t > shot.dimmed_at else 1
        picture = cv2.multiply(cv2.GaussianBlur(picture, (3, 3), 0.6), self._light, scale=lamp, dtype=cv2.CV_8U)
        if shot.flicker:
            for band in range(0, len(picture), 12):
                picture[band : band + 12] = cv2.convertScaleAbs(
                    picture[band : band + 12], alpha=1 + shot.flicker * np.sin(band / 40 + 63 * t)
                )
        if shot.bumped_at is not None and t > shot.bumped_at:
            done = min((t - shot.bumped_at) / 0.2, 1)
            knock = cv2.getRotationMatrix2D((0, 0), 2.5 * done, 1)
            knock[:, 2] = 20 * done, 35 * done
            picture = cv2.warpAffine(picture, knock, shot.size, borderMode=cv2.BORDER_REPLICATE)
        return picture

    def _lay_card(self, picture: Picture, card: Lying, smear: tuple[float, float]) -> None:
        sprite = self._back if card.card is None else self._faces[card.card.number]
        lay(picture, sprite, self.to_picture @ placement(card.x, card.y, card.turn, 1, 1.42), smear=smear)


def _mug() -> Picture:
    mug = np.zeros((100, 100, 4), np.uint8)
    cv2.rectangle(mug, (75, 44), (99, 56), (225, 228, 230, 255), -1)
    cv2.circle(mug, (44, 50), 42, (235, 238, 240, 255), -1)
    cv2.circle(mug, (44, 50), 35, (30, 55, 90, 255), -1)
    return mug


def write_video(frames: Iterable[Frame], path: Path, size: tuple[int, int], quality: int = 26) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", round(1 / TICK), {"crf": str(quality), "preset": "fast"})
        assert isinstance(stream, av.VideoStream)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.picture, format="bgr24")))
        container.mux(stream.encode())
