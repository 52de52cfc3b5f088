"""Turns a video's decoded images into upright pictures with square pixels and a steady size."""

from math import isclose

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
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
Size = tuple[int, int]


class Pictures:
    def __init__(self, track: av.VideoStream) -> None:
        self._track, self._converter = track, VideoReformatter()
        self._opening_size = (track.width, track.height)
        self._opening_aspect = track.sample_aspect_ratio
        self._size: Size | None = None

    def of(self, image: av.VideoFrame) -> Picture:
        size = self._shown_size(image)
        if self._size is None or not _can_be_scaled(size, self._size):
            self._size = size
        width, height = self._size
        # Bilinear stretching would blur the indices.
        method = "AREA" if height < image.height else None if self._size == (image.width, image.height) else "LANCZOS"
        picture = self._converter.reformat(image, width, height, "bgr24", interpolation=method, threads=1).to_ndarray()
        picture = hdr.ordinary(picture, image.color_trc)
        turns = round(image.rotation / 90) % 4
        return cv2.rotate(picture, _TURNS[turns]) if turns else np.ascontiguousarray(picture)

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
