"""Decides when to count "one, two, three, spit", and holds the players to the word."""

from referee.judge.events import evidence
from referee.judge.log import Log
from referee.tracking.moves import Landed, Move, Shifted
from referee.tracking.tracker import Tracker

BEAT = 0.6  # seconds between the words
EARLY = 0.3  # before the word; the sound is always heard later than this reckons, so that too favours the player
HANDS_OFF = 1.0
STILLNESS = 8.0
REPEATS = 2  # for players who let a count go by; after that they have probably left


class Countdown:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._counted: float | None = None
        self._times = 0
        self._offered = False
        self._could_play = -9.0  # when a still table last showed a play
        self._spat = -9.0

    def count(self, reason: str) -> None:
        stocks = self._log.state.counts().stocks
        alone = stocks.index(max(stocks)) if min(stocks) == 0 < max(stocks) and self._log.state.exact else None
        self._log.write("count", reason=reason, alone=alone)
        self._counted, self._times = self._log.now, self._times + 1

    def card_moved(self, move: Move, heard: bool) -> None:
        """`heard` says that the players can hear our count; in a recording they could not."""
        if not isinstance(move, Landed | Shifted):
            return
        log, counted, spat = self._log, self._counted, isinstance(move, Landed) and move.from_stock
        if (
            counted is not None
            and spat
            and heard
            and move.frames
            and counted + BEAT < move.t < counted + 3 * BEAT - EARLY
        ):
            why = f"The card landed {counted + 3 * BEAT - move.t:.1f} s before the word."
            log.write("false_start", move.t, player=move.player, **evidence(move.confidence, move.frames, why))
        elif counted is not None and not spat and counted - 0.5 < move.t and log.now < counted + 3 * BEAT:
            log.write("count_dropped")
        elif spat and move.t - self._spat < 1 and move.t - self._could_play < 2.5:
            log.write("note", move.t, reason="mutual_pass")
        self._spat = move.t if spat else self._spat
        self._could_play = self._could_play if spat else -9.0
        self._counted, self._times, self._offered = None, 0, False

    def tick(self, tracker: Tracker) -> None:
        quiet, state = self._log.now - tracker.touched, self._log.state
        if tracker.busy or quiet < HANDS_OFF / 2:
            return
        if tracker.playable:
            self._could_play = self._log.now
        if not tracker.stuck:
            if quiet > STILLNESS and not self._offered:
                self._offered = True
                self._log.write("offer")
        elif quiet < HANDS_OFF or (state.exact and state.counts().stocks == (0, 0)):
            return  # with nothing left to spit, the round is about to end
        elif self._counted is None or (self._log.now - self._counted > STILLNESS and self._times <= REPEATS):
            self.count("ready" if state.phase == "dealt" else "jam")
