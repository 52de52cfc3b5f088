"""When a frame was taken, on this computer's clock. Wi-Fi delivers frames in bursts, so arrival is a poor guide."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

from referee.base.arrays import Picture
from referee.media.frame import Frame

REMEMBERED_FRAMES = 150  # few enough that two clocks do not drift apart over them
LONGEST_DELAY = 1.0  # seconds; a frame that seems older means that the sender's clock has jumped
LATE_GAP, BURST_GAP = 1.5, 0.5  # in frame periods: before the first frame of a burst, and between its frames
FEWEST_ARRIVALS = 10  # to know the period from
LONGEST_BURST = 12  # frames
BUNCH_GAP, LONGEST_BUNCH_GAP = 0.25, 0.008  # between the stamps of a file's bunch: in frame periods, and in seconds
LONGEST_BUNCH = 30  # frames
MOST_STRETCHED = 1.25  # periods between frames that are spread out; a longer gap is a real one
ROOM_ENOUGH = 0.75  # the share of its usual time that a bunch must find free before it

T = TypeVar("T")


class SenderClock:
    """For frames that carry their own times. The one that came quickest shows how the two clocks differ."""

    def __init__(self) -> None:
        self._differences: deque[float] = deque(maxlen=REMEMBERED_FRAMES)
        self._last_sent = -math.inf

    def time_of(self, sent: float, arrived: float) -> float:
        difference = arrived - sent
        delay = difference - min(self._differences, default=difference)
        if delay > LONGEST_DELAY or sent <= self._last_sent:
            self._differences.clear()
        self._last_sent = sent
        self._differences.append(difference)
        return sent + min(self._differences)


class BurstSpreader:
    """For a stream, which may carry no times, or those at which its frames were passed on.

    Frames that come together are spread back over the gap before them.
    A late frame is held until the next one shows whether a burst follows it, or frames were lost.
    """

    def __init__(self) -> None:
        self._arrivals: deque[float] = deque(maxlen=REMEMBERED_FRAMES)
        self._held: list[Picture] = []
        self._gap_began = 0.0

    def frames_ready(self, picture: Picture, arrived: float) -> list[Frame]:
        if len(self._arrivals) < FEWEST_ARRIVALS:
            self._arrivals.append(arrived)
            return [Frame(arrived, picture)]
        previous = self._arrivals[-1]
        period = (previous - self._arrivals[0]) / (len(self._arrivals) - 1)
        self._arrivals.append(arrived)
        if 0 < len(self._held) < LONGEST_BURST and arrived - previous < BURST_GAP * period:
            self._held.append(picture)
            return []
        ready = self._released(previous, period)
        if arrived - previous > LATE_GAP * period:
            self._held, self._gap_began = [picture], previous
            return ready
        return [*ready, Frame(arrived, picture)]

    def _released(self, last_arrival: float, period: float) -> list[Frame]:
        held, self._held = self._held, []
        if not held:
            return []
        spacing = min(period, (last_arrival - self._gap_began) / len(held))
        first = last_arrival - spacing * (len(held) - 1)
        return [Frame(first + n * spacing, picture) for n, picture in enumerate(held)]


def evened(timed: Iterable[tuple[float, T]], period: float) -> Iterator[tuple[float, T]]:
    """For a file whose frames were stamped as they arrived, in bunches. `period` is the mean time between frames."""
    bunch: list[tuple[float, T]] = []
    given = -math.inf  # the last time
    for t, image in chain(timed, [(math.inf, None)]):
        if bunch and (
            not 0 <= t - bunch[-1][0] < min(BUNCH_GAP * period, LONGEST_BUNCH_GAP) or len(bunch) > LONGEST_BUNCH
        ):
            first, last = bunch[0][0], bunch[-1][0]
            times = _spread(first, last, len(bunch), given, t, period) if len(bunch) > 1 else [first]
            yield from zip(times, (held for _, held in bunch), strict=True)
            bunch, given = [], times[-1]
        if image is not None:
            bunch.append((t, image))


def _spread(first: float, last: float, frames: int, before: float, after: float, period: float) -> list[float]:
    """Frames that were held up fill the gap before them. If there is none, they bear the time of the first."""
    if math.isfinite(before) and last - before > frames * period * ROOM_ENOUGH:
        spacing = min(MOST_STRETCHED * period, (last - before) / frames)
        return [last - spacing * n for n in reversed(range(frames))]
    spacing = min(MOST_STRETCHED * period, (after - first) / frames) if last < after < math.inf else period
    return [first + spacing * n for n in range(frames)]
