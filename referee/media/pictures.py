"""Turns a video's decoded images into upright pictures with square pixels and a steady size."""

from math import isclose
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from referee.base.arrays import Picture
from referee.media import hdr

LONGEST_SIDE = 1920  # more pixels than this read no better
# A video that changes its size by up to this factor, as from 720p to 480p, is scaled to the size it had. Beyond it the
# table is found afresh, because scaling would throw detail away, or hide that the cards are now too small to read.
MOST_RESCALING = 1.55
_SAME_SHAPE = 0.02  # the share by which two ratios of width to height may differ
Size = tuple[int, int]


class Orientation(NamedTuple):
    """One of the eight ways in which a picture may have to be turned or mirrored to be shown."""

    transposed: bool = False
    mirrored: bool = False  # from left to right, after that
    flipped: bool = False  # from top to bottom

    def applied_to(self, picture: Picture) -> Picture:
        picture = cv2.transpose(picture) if self.transposed else picture
        picture = cv2.flip(picture, 1) if self.mirrored else picture
        return cv2.flip(picture, 0) if self.flipped else np.ascontiguousarray(picture)


def _orientation_of(image: av.VideoFrame) -> Orientation:
    """The display matrix shows the pixel at (x, y) at (ax + cy, bx + dy). PyAV's `rotation` misses any mirroring."""
    matrix = image.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


class Pictures:
    def __init__(self, track: av.VideoStream) -> None:
        self._track, self._converter = track, VideoReformatter()
        self._opening_size = (track.codec_context.width, track.codec_context.height)
        self._opening_aspect = track.sample_aspect_ratio
        self._size: Size | None = None
        self._rotation: float | None = None
        self._orientation = Orientation()

    def of(self, image: av.VideoFrame) -> Picture:
        size = self._shown_size(image)
        if self._size is None or not _can_be_scaled(size, self._size):
            self._size = size
        width, height = self._size
        # Bilinear stretching would blur the indices.
        method = "AREA" if height < image.height else None if self._size == (image.width, image.height) else "LANCZOS"
        picture = self._converter.reformat(image, width, height, "bgr24", interpolation=method, threads=1).to_ndarray()
        picture = hdr.ordinary(picture, image.color_trc)
        if image.rotation != self._rotation:  # reading the whole matrix for each frame would be slow
            self._rotation, self._orientation = image.rotation, _orientation_of(image)
        return self._orientation.applied_to(picture)

    def _shown_size(self, image: av.VideoFrame) -> Size:
        """Pixels that are not square are stretched and never squeezed, so that no detail is lost."""
        # The container describes only the opening pictures; the decoder knows the shape of later ones' pixels.
        as_it_opened = (image.width, image.height) == self._opening_size
        aspect = float((self._opening_aspect if as_it_opened else self._track.codec_context.sample_aspect_ratio) or 1)
        width, height = image.width * max(aspect, 1), image.height / min(aspect, 1)
        scale = min(1, LONGEST_SIDE / max(width, height))
        return max(round(width * scale), 1), max(round(height * scale), 1)


def _can_be_scaled(size: Size, to: Size) -> bool:
    same_shape = isclose(size[0] / size[1], to[0] / to[1], rel_tol=_SAME_SHAPE)
    return same_shape and 1 / MOST_RESCALING <= size[0] / to[0] <= MOST_RESCALING
