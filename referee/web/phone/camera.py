"""The JPEGs that the phone posts, as a live camera."""

import io
import math

import cv2
import numpy as np
from PIL import JpegImagePlugin

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.media.clocks import SenderClock
from referee.media.devices import Device
from referee.media.feed import Feed

LONGEST_SIDE, SHORTEST_SIDE = 1920, 120  # pixels
MOST_A_SECOND = 60  # frames; the page sends 30, which Wi-Fi may deliver in a burst


class PhoneCamera(Feed):
    """A phone that looks straight down cannot tell which way is up, and flips its picture with its screen.

    While `hold_orientation` is set, such flips are undone.
    """

    def __init__(self) -> None:
        super().__init__(Device("Phone", "phone"))
        self.hold_orientation = False
        self._upright_angle: int | None = None  # the screen's angle at which the picture is left as it is
        self._quarter_turns = 0  # anticlockwise, given to the last frame
        self._page, self._clock, self._newest = "", SenderClock(), -math.inf
        self._allowance, self._allowance_at = float(MOST_A_SECOND), self.now

    def has_room(self) -> bool:
        """Counts one frame against the limit on their rate."""
        now = self.now
        self._allowance = min(self._allowance + (now - self._allowance_at) * MOST_A_SECOND, MOST_A_SECOND)
        self._allowance_at = now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True

    def receive(self, jpeg: bytes, page: str, captured: float, screen_angle: int) -> None:
        """`captured` is in seconds on the clock of that `page`, which starts again when it is reloaded."""
        arrived = self.now
        picture = _decoded(jpeg)
        if page != self._page:
            self._page, self._clock, self._newest = page, SenderClock(), -math.inf
        if captured <= self._newest:  # overtaken on the way
            return
        self._newest = captured
        if self._upright_angle is None or not self.hold_orientation:
            self._upright_angle = screen_angle
        self._quarter_turns = (self._upright_angle - screen_angle) // 90 % 4
        upright = np.ascontiguousarray(np.rot90(picture, self._quarter_turns))
        self.deliver(self._clock.time_of(captured, arrived), upright)

    def on_the_screen(self, points: Array) -> Array:
        """Where points of a frame lie in the phone's own picture. Both are in shares of the width and height."""
        for _ in range(self._quarter_turns):
            points = np.column_stack([1 - points[:, 1], points[:, 0]])
        return points


def _decoded(jpeg: bytes) -> Picture:
    """The size is read first, because a small file can claim a vast picture."""
    not_a_jpeg = InputError("That frame is not a JPEG: reload the page.")
    try:
        size = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError):
        raise not_a_jpeg from None
    if max(size) > LONGEST_SIDE or min(size) < SHORTEST_SIDE:
        raise InputError(f"A frame's sides must be from {SHORTEST_SIDE} to {LONGEST_SIDE} pixels: reload the page.")
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise not_a_jpeg
    return picture
