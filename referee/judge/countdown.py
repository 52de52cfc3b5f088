"""Decides when to count "one, two, three, spit", and holds the players to the word."""

from dataclasses import dataclass, replace

from referee.judge.events import evidence
from referee.judge.log import Log
from referee.rules.landings import Verdict
from referee.tracking.moves import Landed, Move, Shifted
from referee.tracking.update import Update

BEAT = 0.6  # seconds between the words
EARLY = 0.3  # before the word; the sound is always heard later than this reckons, so that too favours the player
# Seconds in which no card has moved, before a count.
READY = 1.0
READY_WHILE_THINKING = 3.0  # a tableau move would uncover a card
READY_IN_CENTRE_ALONE = 4.0  # nobody can be seen to be stuck
STILLNESS = 8.0  # a play is there, so a count is only offered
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
        known = state.exact and state.phase != "over" and state.rules.game == "spit"
        alone = stocks.index(max(stocks)) if min(stocks) == 0 < max(stocks) and known else None
        self._log.write("count", reason=reason, alone=alone)
        self._counted, self._times = self._log.now, self._times + 1

    def card_moved(self, move: Move) -> None:
        if not isinstance(move, Landed | Shifted):
            return
        log, counted, spat = self._log, self._counted, isinstance(move, Landed) and move.verdict == Verdict.SPIT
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

    def tick(self, update: Update) -> None:
        quiet, state = self._log.now - update.moved_at, self._log.state
        if self._room.busy or update.busy:
            return
        if not any(update.tableaus):
            if quiet > (READY if state.phase == "dealt" else READY_IN_CENTRE_ALONE):
                self._count_if_due()
        elif not update.stuck:
            self._could_play = self._log.now if update.playable and quiet > READY / 2 else self._could_play
            if quiet > STILLNESS and not self._offered:
                self._offered = True
                self._log.write("offer")
        elif state.exact and state.counts().stocks == (0, 0):
            return  # with nothing left to spit, the round is about to end
        elif quiet > (READY_WHILE_THINKING if update.thinking and state.phase != "dealt" else READY):
            self._count_if_due()

    def _count_if_due(self) -> None:
        if self._counted is None or (self._log.now - self._counted > STILLNESS and self._times <= REPEATS):
            self.count("ready" if self._log.state.phase == "dealt" else "jam")
