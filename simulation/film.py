"""Films a simulated game in three dimensions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from referee.media.frame import Frame
from referee.table import shapes
from simulation.backs import back
from simulation.canvas import card_sprite
from simulation.decks import WIDTH, Deck
from simulation.drawing.blur import motions, smear_round
from simulation.drawing.cast import Cast
from simulation.drawing.meshes import mug_mesh
from simulation.drawing.renderer import SHADOW_SHRINK, Mesh, any_lamp, renderer
from simulation.drawing.scenery import Scenery
from simulation.lens import barrel_map, tilted
from simulation.moment import TICK, CardPose, Moment
from simulation.viewpoint import Viewpoint

SHUTTER = 0.5  # the share of a frame's time for which it is open
PAPER = np.array([0.93, 0.96, 0.97])  # the share of blue, green and red that a card gives back
HALF_PLAY = (4.2, 3.9)  # half the width and depth of the part of the table that is played on, in card widths
CARD_WIDTHS = (60, 85)  # pixels, in a shot drawn by lot
STEEPEST, OVERHEAD = 40, 12  # degrees of tilt; past OVERHEAD a camera behind a player would see only their head
LOWEST, BESIDE = 65, 25  # likewise for a propped camera, which past BESIDE stands at an end or a corner of the table
FIELDS_OF_VIEW = (55, 95)  # degrees across the picture, from a webcam's to a wide lens's
MOST_BARREL, MOST_SHAKE = 0.12, 8  # as in a Shot
SHAKE_RATES = np.array([[0.31, 1.3, 4.1], [0.23, 1.7, 5.3], [0.19, 0.9, 3.7]])  # hertz: sideways, up and down, turning
SHAKE_SHARES = np.array([1, 0.35, 0.08])  # of the shake, at each of those rates
SHAKE_TURN = 0.08  # degrees for each pixel of shake
BUMP_TAKES, BUMP_TURN, BUMP_SHIFT = 0.2, 2.5, (20, 35)  # seconds, degrees and pixels
DIMMED = 0.55  # the share of the light that is left when a lamp goes out
BAND = 12  # rows of pixels that a flickering lamp lights alike
SPARE_NOISE = 64  # rows; each frame takes its noise from a different height


@dataclass(frozen=True)
class Shot:
    """The camera and the room. Player 0 is at the bottom when bearing and roll add up to 0, and at the left at 90."""

    size: tuple[int, int] = (1280, 720)
    card_width: float = 80  # pixels, in the middle of the table
    viewpoint: Viewpoint = field(default_factory=Viewpoint)
    roll: float = 0  # degrees by which the picture is turned clockwise
    light: float = 0.93
    flicker: float = 0.0  # the depth of the bands that a lamp rolls down the picture
    dimmed_at: float | None = None  # the second at which a lamp goes out
    bumped_at: float | None = None
    drops: float = 0.0  # the share of frames that are lost
    any_table: bool = False  # or else wood
    mug: bool = False
    noise: float = 0.0  # levels out of 255
    shake: float = 0.0  # pixels by which a hand-held picture sways
    barrel: float = 0.0  # the share by which a wide lens shrinks the picture's corners towards its middle

    @property
    def to_picture(self) -> Array:
        """The homography from the table to pixels, before any bump."""
        (width, height), scale, view = self.size, self.card_width, self.viewpoint
        facing = tilted(0, np.radians(view.bearing), view.distance)
        lean = tilted(np.radians(view.tilt), np.radians(self.roll), view.distance)
        return np.asarray(np.array([[scale, 0, width / 2], [0, scale, height / 2], [0, 0, 1]]) @ lean @ facing)


def any_shot(rng: Generator) -> Shot:
    """A home's camera that has all the play in view, with player 0 at the bottom or at the left."""
    room = Shot(
        light=rng.uniform(0.5, 1),
        flicker=rng.choice([0, 0.06], p=[0.7, 0.3]),
        dimmed_at=rng.uniform(8, 30) if rng.random() < 0.3 else None,
        bumped_at=rng.uniform(8, 30) if rng.random() < 0.3 else None,
        drops=rng.choice([0, 0.1], p=[0.7, 0.3]),
        any_table=True,
        mug=rng.random() < 0.5,
        noise=rng.uniform(0, 4),
    )
    while True:
        tilt = rng.uniform(0, STEEPEST)
        bearing = rng.uniform(0, 360) if tilt < OVERHEAD else rng.choice([90, 270]) + rng.uniform(-25, 25)
        roll = rng.choice([0, 90]) - bearing + rng.normal(0, 4)
        viewpoint = Viewpoint(tilt, bearing, rng.uniform(15, 21))
        shot = replace(room, card_width=rng.uniform(*CARD_WIDTHS), viewpoint=viewpoint, roll=roll)
        if _shows_all_play(shot):
            return shot


def propped_shot(rng: Generator, tilt: float | None = None) -> Shot:
    """An upright phone or laptop near the table, with all the play in view. `tilt` is in degrees from overhead."""
    room = any_shot(rng)
    tilt = rng.uniform(0, LOWEST) if tilt is None else tilt
    bearing = rng.uniform(0, 360) if tilt < BESIDE else rng.choice([90, 270]) + rng.uniform(-35, 35)
    focal_length = room.size[0] / 2 / np.tan(np.radians(rng.uniform(*FIELDS_OF_VIEW)) / 2)
    shot = replace(
        room,
        roll=rng.normal(0, 3),
        shake=rng.choice([0, rng.uniform(0, MOST_SHAKE)], p=[0.7, 0.3]),
        barrel=rng.choice([0, rng.uniform(0, MOST_BARREL)], p=[0.7, 0.3]),
    )
    distance = 1.5 * HALF_PLAY[0]
    while True:  # it is moved back until everything shows
        shot = replace(shot, card_width=focal_length / distance, viewpoint=Viewpoint(tilt, bearing, distance))
        if _shows_all_play(shot):
            return shot
        distance *= rng.uniform(1, 1.15)


def _shows_all_play(shot: Shot) -> bool:
    play = shapes.moved(shapes.upright(0j, *HALF_PLAY), shot.to_picture)
    return bool((play > 0).all() and (play < shot.size).all())


class Film:
    """`to_picture` takes the table to the pixels of the latest picture, bumps and shake included, but not barrel."""

    def __init__(self, deck: Deck, shot: Shot, seed: int = 0) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._shot, self._lamp, self._bumped = shot, any_lamp(rng), 0.0
        self.to_picture = self._aim = shot.to_picture  # the aim is without the shake
        self._barrel = barrel_map(shot.size, shot.barrel) if shot.barrel else None
        self._scenery = Scenery(rng, shot.size, shot.any_table)
        self._scenery.aim(self.to_picture)
        # Shrunk once, to a little more than the size at which they are seen.
        shrink = min(1.4 * shot.card_width / WIDTH, 1)
        sprites = [card_sprite(face, PAPER) for face in [*deck.faces, back(rng)]]
        self._sprites = [cv2.resize(s, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) for s in sprites]
        *faces, reverse = (cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR) for sprite in self._sprites)
        self._cast = Cast(rng, faces, reverse)
        mug = mug_mesh(rng.choice([-1, 1]) * (HALF_PLAY[0] + 1.4), rng.uniform(-3, 3), rng.uniform(150, 245, 3))
        self._things = [mug] if shot.mug else []
        grain = rng.standard_normal((shot.size[1] + SPARE_NOISE, shot.size[0], 1), np.float32) * shot.noise
        self._noise = np.repeat(np.clip(grain + 128.5, 0, 255).astype(np.uint8), 3, axis=2)

    def frames(self, moments: Iterable[Moment]) -> Iterator[Frame]:
        return (Frame(moment.t, self.picture(moment)) for moment in moments if self._rng.random() >= self._shot.drops)

    def picture(self, moment: Moment) -> Picture:
        self._bump(moment.t)
        lying = [card for card in moment.cards if card.height <= 0]
        raised = [card for card in moment.cards if card.height > 0]
        sprites = [self._sprites[card.card.number if np.cos(card.roll) > 0 else -1] for card in lying]
        picture = self._scenery.picture(lying, sprites, SHUTTER)
        if meshes := self._cast.meshes(moment, raised) + self._things:
            picture = self._under(picture, meshes, moment, raised)
        return self._through_the_lens(self._shaken(picture, moment.t), moment.t)

    def _bump(self, t: float) -> None:
        at = self._shot.bumped_at
        done = 0.0 if at is None else float(np.clip((t - at) / BUMP_TAKES, 0, 1))
        if done != self._bumped:
            knock = np.vstack([cv2.getRotationMatrix2D((0, 0), BUMP_TURN * done, 1), (0, 0, 1)])
            knock[:2, 2] = np.multiply(BUMP_SHIFT, done)
            self._bumped, self._aim = done, knock @ self._shot.to_picture
            self._scenery.aim(self._aim)
        self.to_picture = self._aim

    def _shaken(self, picture: Picture, t: float) -> Picture:
        shot = self._shot
        if not shot.shake:
            return picture
        x, y, turn = shot.shake * np.sin(2 * np.pi * SHAKE_RATES * t) @ SHAKE_SHARES
        sway = cv2.getRotationMatrix2D((shot.size[0] / 2, shot.size[1] / 2), SHAKE_TURN * turn, 1)
        sway[:, 2] += (x, y)
        self.to_picture = np.vstack([sway, (0, 0, 1)]) @ self._aim
        return cv2.warpAffine(picture, sway, shot.size, borderMode=cv2.BORDER_REPLICATE)

    def _under(self, table: Picture, meshes: list[Mesh], moment: Moment, raised: Sequence[CardPose]) -> Picture:
        """The table under these meshes and their shadows."""
        shot, lamp = self._shot, self._lamp
        layer = renderer().draw(meshes, self.to_picture, shot.viewpoint.lens, lamp, shot.size)
        for middle, moved, reach in motions(moment.hands, raised):
            path = shot.viewpoint.behind(np.array([middle, middle + np.append(moved, 0)]))
            start, end = shapes.moved(path, self.to_picture)
            smear_round(layer, start, reach * shot.card_width, (end - start) * SHUTTER)
        shadows = renderer().shadows(meshes, self.to_picture, lamp, shot.size)
        edge = 3 + 2 * int(lamp.softness * shot.card_width / SHADOW_SHRINK / 2)
        light = cv2.resize(
            cv2.convertScaleAbs(cv2.blur(shadows, (edge, edge)), alpha=-lamp.shadow, beta=255), shot.size
        )
        clear = cv2.bitwise_not(cv2.extractChannel(layer, 3))
        kept = cv2.cvtColor(cv2.multiply(light, clear, scale=1 / 255), cv2.COLOR_GRAY2BGR)
        return cv2.add(cv2.multiply(table, kept, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))

    def _through_the_lens(self, picture: Picture, t: float) -> Picture:
        """A new picture, with the lens's softness, the room's light and the sensor's noise."""
        shot = self._shot
        if self._barrel:
            picture = cv2.remap(picture, *self._barrel, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (3, 3), 0.6)
        light = shot.light * (DIMMED if shot.dimmed_at is not None and t > shot.dimmed_at else 1)
        noise = self._noise[self._rng.integers(SPARE_NOISE) :][: len(picture)]
        for top in range(0, len(picture), BAND):
            band, flicker = picture[top : top + BAND], shot.flicker * np.sin(top / 40 + 63 * t)
            cv2.addWeighted(band, light * (1 + flicker), noise[top : top + BAND], 1, -128, band)
        return picture


def compressed(frames: Iterable[Frame], quality: int = 75) -> Iterator[Frame]:
    """As a webcam sends them: each a JPEG."""
    for frame in frames:
        jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        yield Frame(frame.t, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)))


def write_video(frames: Iterable[Frame], path: Path, size: tuple[int, int], quality: int = 26) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", round(1 / TICK), {"crf": str(quality), "preset": "fast"})
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.picture, format="bgr24")))
        container.mux(stream.encode())
