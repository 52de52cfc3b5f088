"""Where a simulated camera stands, and so where things that have height appear to be."""

from dataclasses import dataclass

import numpy as np

from referee.base.arrays import Array


@dataclass(frozen=True)
class Viewpoint:
    tilt: float = 12.0  # degrees from overhead
    bearing: float = 0.0  # degrees round the table: 0 is behind player 0, and 90 on their right
    distance: float = 14.0  # card widths from the middle of the table

    @property
    def lens(self) -> Array:
        """Its x, y and height."""
        tilt, bearing = np.radians([self.tilt, self.bearing])
        direction = [np.sin(tilt) * np.sin(bearing), np.sin(tilt) * np.cos(bearing), np.cos(tilt)]
        return np.asarray(self.distance * np.array(direction))

    def behind(self, points: Array) -> Array:
        """The x and y of the spots on the table that these points hide."""
        lens = self.lens
        below_lens = np.maximum(lens[2] - points[..., 2:], 0.1 * lens[2])
        return np.asarray(lens[:2] + (points[..., :2] - lens[:2]) * lens[2] / below_lens)
