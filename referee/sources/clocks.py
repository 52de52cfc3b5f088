"""When a frame was taken, on this computer's clock. Wi-Fi delivers frames in bursts, so arrival is a poor guide."""

from collections import deque

REMEMBERED_FRAMES = 150  # few enough that two clocks do not drift apart over them
LONGEST_DELAY = 1.0  # seconds; a frame that seems older means that the sender's clock has jumped


class SenderClock:
    """For frames that carry their own times. The one that came quickest shows how the two clocks differ."""

    def __init__(self) -> None:
        self._differences: deque[float] = deque(maxlen=REMEMBERED_FRAMES)

    def time_of(self, sent: float, arrived: float) -> float:
        difference = arrived - sent
        if difference - min(self._differences, default=difference) > LONGEST_DELAY:
            self._differences.clear()
        self._differences.append(difference)
        return sent + min(self._differences)
