"""Whether anyone is at the referee's page."""

import math
from collections.abc import Callable

LASTS = 1.5  # seconds for which a page that has stopped asking is taken to be there


class Presence:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._seen_at = self._busy_at = self._setting_up_at = -math.inf

    @property
    def page_is_open(self) -> bool:
        return self._clock() - self._seen_at < LASTS

    @property
    def busy(self) -> bool:
        """A page shows the set-up, a replay or a correction, so nobody is waiting for a count."""
        return self._clock() - self._busy_at < LASTS

    @property
    def setting_up(self) -> bool:
        return self._clock() - self._setting_up_at < LASTS

    def see_page(self, busy: bool, setting_up: bool) -> None:
        self._seen_at = self._clock()
        self._busy_at = self._seen_at if busy else self._busy_at
        self._setting_up_at = self._seen_at if setting_up else self._setting_up_at

    def expect_set_up(self, seconds: float) -> None:
        """Holds the count while the browser opens."""
        self._busy_at = self._clock() + seconds
