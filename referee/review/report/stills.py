"""Takes the shots that the evidence asks for, and has the card networks choose the frames that are easiest to read."""

import tempfile
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.safe_writes import writing
from referee.media.frame import Frame
from referee.media.marking import as_jpeg, captioned, shrunk
from referee.media.recording import Recording
from referee.review.report.evidence import AROUND_THE_PLAY, Cut, Shot
from referee.review.report.footage import Footage, with_ring
from referee.rules.cards import NUMBERS
from referee.table import shapes
from referee.table.framing import OUTLINE
from referee.vision.formats import FINDER_CARD_WIDTH
from referee.vision.networks import Networks

MOST_TRIED = 10  # frames for one shot
LEAST_SCORE, READABLE = 0.2, 0.5  # of a card that is found, and the chance that it is the one wanted
ON_THE_PLACE = 1.0  # card widths from an exact place's middle
CARDS_ACROSS = 15  # a picture of a whole table, where the log does not say
LONGEST_SIDE, JPEG_QUALITY = 480, 80
SURROUND = 40  # the grey that stands for whatever is not the table
NEAREST = 0.2  # seconds to either side, in which a frame stands for a time
REMEMBERED = 600  # stills, of about 20 kB, so that a report is quick to make again after a correction


class Still(NamedTuple):
    t: float
    jpeg: bytes
    legible: bool  # the shot's card was read in it


class _Reading(NamedTuple):
    clarity: float
    corners: Array


@lru_cache(REMEMBERED)
def still(footage: Footage, shot: Shot) -> Still | None:
    """None if nothing was filmed then, or the log does not say where the table was."""
    best = _clearest(footage, shot) if shot.card else None
    if not (best or shot.place or shot.table):
        return None
    near = footage.frames(shot.t - NEAREST, shot.t + NEAREST)
    frame = best[0] if best else min(near, key=lambda frame: abs(frame.t - shot.t), default=None)
    if frame is None:
        return None
    picture = _framed(frame, shot, best[1].corners if best else None)
    if max(picture.shape[:2]) <= LONGEST_SIDE / 2:  # a browser would enlarge it less sharply
        picture = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_LANCZOS4)
    if shot.card and not best:
        picture = captioned(picture, "Hard to read in this video", alarm=False)
    return Still(frame.t, as_jpeg(picture, JPEG_QUALITY), legible=best is not None)


@lru_cache(REMEMBERED // 10)
def short_clip(footage: Footage, film: tuple[Cut, ...]) -> bytes:
    """An MP4 that is small enough to go inside the report."""
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
        with closing(Recording(Path(folder, "clip.mp4"), compact=True)) as clip:
            begins = 0.0
            for cut in (cut for cut in film if cut.view.place or cut.view.table):
                for frame in footage.frames(cut.since, cut.until):
                    picture = _framed(frame, cut.view, None)
                    clip.add(
                        begins + frame.t - cut.since, captioned(picture, cut.caption, False) if cut.caption else picture
                    )
                begins += cut.until - cut.since
            clip.finish()
        return clip.path.read_bytes() if clip.path.exists() else b""


def _clearest(footage: Footage, shot: Shot) -> tuple[Frame, _Reading] | None:
    best, due = None, shot.since
    for frame in footage.frames(shot.since, shot.until):
        if frame.t >= due:
            due = frame.t + (shot.until - shot.since) / MOST_TRIED
            if (reading := _read(frame, shot)) and (best is None or reading.clarity > best[1].clarity):
                best = frame, reading
    return best


def _read(frame: Frame, shot: Shot) -> _Reading | None:
    """The finder's score falls as a card is covered, and the fine detail as it blurs or a hand lies over it."""
    assert shot.card
    middle, width = _place_in(frame, shot)
    left, top, right, bottom = _box(frame, middle, AROUND_THE_PLAY * width if shot.place else max(frame.size), 1)
    scale = FINDER_CARD_WIDTH / width
    part = cv2.resize(frame.picture[top:bottom, left:right], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    outlines, scores = _networks().find_cards(part, LEAST_SCORE)
    outlines = (outlines / scale + (left, top)).astype(np.float32)
    if shot.ringed:
        there = np.linalg.norm(outlines.mean(1) - middle, axis=1) < ON_THE_PLACE * width
        outlines, scores = outlines[there], scores[there]
    outlines = _networks().fit_cards(frame.picture, outlines)
    chances = _networks().read_cards(frame.picture, outlines).cards[:, NUMBERS[shot.card]]
    if chances.max(initial=0) < READABLE:
        return None
    best = int(chances.argmax())
    face = shapes.straightened(frame.picture, outlines[best], (48, 68), 0.9).min(2)
    detail = float(cv2.Laplacian(face, cv2.CV_32F).std())
    return _Reading(float(scores[best] * chances[best]) * detail, outlines[best])


def _framed(frame: Frame, shot: Shot, card: Array | None) -> Picture:
    """Closed in on the place, with a ring around it. `card` is the corners of the shot's card, if it was found."""
    picture, (middle, width) = frame.picture, _place_in(frame, shot)
    if shot.place and shot.ringed:
        picture = with_ring(picture, np.array(shot.place) * frame.size)
    elif card is not None:
        middle = card.mean(0)
        picture = with_ring(picture, middle + (card - middle) * 1.25)
    if shot.table:
        picture = _only_inside(picture, np.array(shot.table) * frame.size)
    if shot.place or card is not None:
        left, top, right, bottom = _box(frame, middle, shot.reach * width, shot.shape)
    else:
        corners = np.clip(shot.table or 0, 0, 1) * frame.size
        left, top, right, bottom = np.concatenate([corners.min(0), corners.max(0)]).astype(int).tolist()
    return shrunk(picture[top:bottom, left:right], LONGEST_SIDE)


def _only_inside(picture: Picture, corners: Array) -> Picture:
    """A slanting camera sees the room, and faces, beside the table."""
    inside = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), corners.astype(np.int32), (1,))
    return cv2.copyTo(picture, inside, np.full_like(picture, SURROUND))


def _place_in(frame: Frame, shot: Shot) -> tuple[Array, float]:
    """Its middle, and the width of a card there, in pixels."""
    size = np.array(frame.size)
    if shot.place is None:
        return size / 2, max(frame.size) / CARDS_ACROSS
    corners = np.array(shot.place) * size
    width = float(shapes.width(corners)) / (2 * OUTLINE[0])
    return corners.mean(0), float(np.clip(width, FINDER_CARD_WIDTH / 2, size.max()))


def _box(frame: Frame, middle: Array, half_height: float, shape: float) -> tuple[int, int, int, int]:
    """Its left, top, right and bottom, moved or cut to lie inside the picture."""
    size = np.array(frame.size)
    half = np.minimum(half_height * np.array([shape, 1]), size / 2)
    middle = np.clip(middle, half, size - half)
    left, top, right, bottom = np.concatenate([middle - half, middle + half]).astype(int).tolist()
    return left, top, right, bottom


@cache
def _networks() -> Networks:
    return Networks()
