"""Holds back a spit that has no partner, until it is clear whether the other player is only slow."""

from referee.judge.log import Log
from referee.rules.house import Rules
from referee.tracking.moves import Landed, Move
from referee.tracking.tracker import Tracker

PARTNER = 2.0  # seconds within which the other player's card makes it one spit


class Spits:
    def __init__(self, rules: Rules, log: Log) -> None:
        self._rules, self._log = rules, log
        self._held: list[Move] = []
        self._last = [-9.0, -9.0]  # each player's latest spit
        self._muddled = False  # both cards of a spit were put down to one player, so the stocks are not known

    @property
    def waiting(self) -> bool:
        return bool(self._held)

    def release(self, moves: list[Move], tracker: Tracker) -> list[tuple[Move, bool]]:
        """The moves that can be judged now, in order, each with whether it is a spit wrongly made alone."""
        self._held += moves
        for move in moves:
            if isinstance(move, Landed) and move.from_stock and move.player is not None:
                self._muddled |= abs(move.t - self._last[move.player]) < 1
                self._last[move.player] = move.t
        released = []
        while self._held:
            move = self._held[0]
            alone = isinstance(move, Landed) and self._alone(move, tracker)
            if alone and self._log.now - move.t < PARTNER:
                break
            released.append((self._held.pop(0), alone))
        return released

    def _alone(self, move: Landed, tracker: Tracker) -> bool:
        state = self._log.state
        if self._muddled or not move.from_stock or move.player is None or state.phase != "playing":
            return False
        other = 1 - move.player
        tried = move.t - self._last[other] < 2 * PARTNER
        tried |= bool(tracker.visits.unexplained(move.t - PARTNER, self._log.now, player=other))
        if self._rules.spit_to_tableau:  # their card may have gone on one of their own piles
            tried |= any(place.reached[other] > move.t - PARTNER / 2 for place in tracker.tableaus[other].places)
        # A stock cannot be seen. One that has been spat from, and is far from its end, is known not to be empty.
        return not tried and self._last[other] > 0 and state.counts().stocks[other] > 1 + state.slack
