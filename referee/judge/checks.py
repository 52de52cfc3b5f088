"""Things that are no foul but should not be: a joker, a card twice, the wrong number of piles, a second hand."""

import math

from referee.judge.events import Check, Checked, Note
from referee.judge.fields import CheckReason
from referee.judge.log import Log
from referee.judge.state import State
from referee.rules.position import FULL_TABLEAU, PLACES
from referee.table.update import Update

LASTS = 2.0  # seconds for which something must look wrong, which a misread seldom does
BOTH_HANDS = 0.25  # seconds for which a player's two hands must be in play
DEAL_SETTLES = 1.0  # seconds in which no card has moved, before the piles are counted


class Checks:
    """Waits for what it sees to last before it says anything."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._reason: CheckReason | None = None
        self._since = log.now  # when that reason, or its absence, was first seen
        self._one_hand_at = [log.now, log.now]  # when each player last had no more than one hand in play

    def see(self, update: Update) -> None:
        log, reason = self._log, _what_looks_wrong(self._log.state, update)
        if reason != self._reason:
            self._reason, self._since = reason, log.now
        elif log.now - self._since > LASTS and bool(reason) != log.state.checking:
            log.write(Check(t=self._since, reason=reason) if reason else Checked())
        if log.state.rules.one_hand and log.state.phase == "playing":
            for player in (0, 1):
                self._watch_hands(player, update.both_hands[player])

    def _watch_hands(self, player: int, both: bool) -> None:
        if not both:
            self._one_hand_at[player] = self._log.now
        elif self._log.now - self._one_hand_at[player] > BOTH_HANDS:
            self._log.write(Note(t=self._one_hand_at[player], reason="both_hands", player=player))
            self._one_hand_at[player] = math.inf  # once is enough, until that hand has gone


def _what_looks_wrong(state: State, update: Update) -> CheckReason | None:
    signs: dict[CheckReason, bool] = {
        "joker": update.joker,
        "duplicate": update.duplicate,
        "piles": _is_misdealt(state, update),
    }
    return next((reason for reason, seen in signs.items() if seen and reason not in state.passed_checks), None)


def _is_misdealt(state: State, update: Update) -> bool:
    if state.phase != "dealt" or not any(update.tableaus) or update.t - update.moved_at <= DEAL_SETTLES:
        return False
    for held, tableau in zip(state.held, update.tableaus, strict=True):
        too_few = len(tableau) < PLACES and held - state.count_uncertainty >= FULL_TABLEAU
        if too_few or sum(map(bool, tableau)) > PLACES:
            return True
    return False
