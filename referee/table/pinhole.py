"""Where the camera stands, worked out from how it sees the table."""

import math
from typing import NamedTuple

import numpy as np

from referee.base.arrays import Array

CARD_WIDTH_CM = 6.0
FIELDS_OF_VIEW = np.radians(np.arange(30, 125))  # across the picture's longer side, that are tried
USUAL_FIELD = math.radians(70)
UNUSUAL_FIELD = 0.08  # the misfit that counts as much as a field of view one radian from the usual


class Pinhole(NamedTuple):
    """In card widths, in the table's coordinates."""

    foot: complex  # the point of the table's plane beneath the lens
    height: float

    @property
    def tilt(self) -> float:
        """Degrees from overhead, as seen from the middle of the table."""
        return math.degrees(math.atan2(abs(self.foot), self.height))

    def rise_for(self, tilt: float) -> float:
        """Centimetres by which it must go straight up to look down from so many degrees."""
        return (abs(self.foot) / math.tan(math.radians(tilt)) - self.height) * CARD_WIDTH_CM


def camera_of(to_picture: Array, size: tuple[int, int]) -> Pinhole:
    """The lens is taken to be the one through which the table's two axes are most nearly square and equal.

    From straight overhead any lens will do, so the usual one is preferred.
    """
    centred = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, 1]]) @ to_picture
    # The columns of a pose are the table's x, y and middle, as the camera has them.
    poses = np.tile(centred, (len(FIELDS_OF_VIEW), 1, 1))
    poses[:, 2] *= (max(size) / 2 / np.tan(FIELDS_OF_VIEW / 2))[:, None]
    longer, shorter = np.linalg.svd(poses[:, :, :2], compute_uv=False).T
    best = np.hypot(np.log(longer / shorter), UNUSUAL_FIELD * (FIELDS_OF_VIEW - USUAL_FIELD)).argmin()
    across, along, middle = poses[best].T / np.sqrt(longer[best] * shorter[best])
    x, y, height = np.linalg.solve(np.column_stack([across, along, np.cross(across, along)]), -middle)
    return Pinhole(complex(x, y), abs(float(height)))
