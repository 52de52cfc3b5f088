"""Decides when to count "one, two, three, spit", and holds the players to the word."""

from dataclasses import dataclass, replace

from referee.judge.events import evidence
from referee.judge.log import Log
from referee.tracking.moves import Landed, Move, Shifted
from referee.tracking.tracker import Tracker

BEAT = 0.6  # seconds between the words
EARLY = 0.3  # before the word; the sound is always heard later than this reckons, so that too favours the player
HANDS_OFF = 1.0
STILLNESS = 8.0
REPEATS = 2  # for players who let a count go by; after that they have probably left


@dataclass
class Room:
    """What a live referee knows of the people it speaks to."""

    heard: bool = False  # they can hear the count, and so can start before it; in a recording they could not
    busy: bool = False  # with the set-up or a replay, and not to be counted at
    beat: float = BEAT


class Countdown:
    def __init__(self, log: Log, room: Room) -> None:
        self._log, self._room = log, room
        self._counted: float | None = None
        self._times = 0
        self._offered = False
        self._could_play = -9.0  # when a still table last showed a play
        self._spat = -9.0

    def count(self, reason: str) -> None:
        state = self._log.state
        stocks = (state if state.in_round else replace(state, centre=((), ()))).counts().stocks
        known = state.exact and state.phase != "over"
        alone = stocks.index(max(stocks)) if min(stocks) == 0 < max(stocks) and known else None
        self._log.write("count", reason=reason, alone=alone)
        self._counted, self._times = self._log.now, self._times + 1

    def card_moved(self, move: Move) -> None:
        if not isinstance(move, Landed | Shifted):
            return
        log, counted, spat = self._log, self._counted, isinstance(move, Landed) and move.from_stock
        beat, seen_and_heard = self._room.beat, bool(move.frames) and self._room.heard
        if counted is not None and spat and seen_and_heard and counted + beat < move.t < counted + 3 * beat - EARLY:
            why = f"The card landed {counted + 3 * beat - move.t:.1f} s before the word."
            log.write("false_start", move.t, player=move.player, **evidence(move.confidence, move.frames, why))
        elif counted is not None and not spat and counted - 0.5 < move.t and log.now < counted + 3 * beat:
            log.write("count_dropped")
        elif spat and move.t - self._spat < 1 and move.t - self._could_play < 2.5:
            log.write("note", move.t, reason="mutual_pass")
        self._spat = move.t if spat else self._spat
        self._could_play = self._could_play if spat else -9.0
        self._counted, self._times, self._offered = None, 0, False

    def tick(self, tracker: Tracker) -> None:
        quiet, state = self._log.now - tracker.touched, self._log.state
        if self._room.busy or tracker.busy or quiet < HANDS_OFF / 2:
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
