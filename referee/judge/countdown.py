"""Decides when to count "one, two, three, spit"."""

from referee.judge.log import Log
from referee.tracking.tracker import Tracker

BEAT = 0.6  # seconds between the words
HANDS_OFF = 1.0
STILLNESS = 8.0
REPEATS = 2  # for players who let a count go by; after that they have probably left


class Countdown:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._counted: float | None = None
        self._times = 0
        self._offered = False

    def count(self, reason: str) -> None:
        stocks = self._log.state.counts().stocks
        alone = stocks.index(max(stocks)) if min(stocks) == 0 < max(stocks) and self._log.state.exact else None
        self._log.write("count", reason=reason, alone=alone)
        self._counted, self._times = self._log.now, self._times + 1

    def card_moved(self, t: float, spat: bool) -> None:
        if self._counted is not None and not spat and self._counted - 0.5 < t and self._log.now < self._counted + 3 * BEAT:
            self._log.write("count_dropped")
        self._counted, self._times, self._offered = None, 0, False

    def tick(self, tracker: Tracker) -> None:
        quiet = self._log.now - tracker.touched
        if tracker.busy or quiet < HANDS_OFF:
            return
        if not tracker.stuck:
            if quiet > STILLNESS and not self._offered:
                self._offered = True
                self._log.write("offer")
        elif self._log.state.exact and self._log.state.counts().stocks == (0, 0):
            return  # nothing is left to spit, so the round is about to end
        elif self._counted is None or (self._log.now - self._counted > STILLNESS and self._times <= REPEATS):
            self.count("ready" if self._log.state.phase == "dealt" else "jam")
