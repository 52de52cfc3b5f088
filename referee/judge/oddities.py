"""Things that are no foul but should not be: a joker, a card twice, the wrong number of piles, a second hand."""

from collections import Counter

from referee.judge.log import Log
from referee.rules.house import Rules
from referee.rules.position import FULL_TABLEAU, PLACES
from referee.tracking.update import Update
from referee.vision.sighting import Sighting

LASTS = 2.0  # seconds, which a misread seldom does
BOTH_HANDS = 0.25
DEAL_SETTLES = 1.0  # seconds


class Oddities:
    def __init__(self, rules: Rules, log: Log) -> None:
        self._rules, self._log = rules, log
        self.passed: set[str] = set()  # by the players, for the rest of the round
        self._odd: tuple[str | None, float] = (None, 0.0)
        self._one_hand = [0.0, 0.0]  # when each player last had no more than one hand in play

    def tick(self, sighting: Sighting, update: Update, row: float) -> None:
        log = self._log
        if (reason := self._reason(sighting, update)) != self._odd[0]:
            self._odd = (reason, log.now)
        elif log.now - self._odd[1] > LASTS and bool(reason) != log.state.checking:
            log.write("check", self._odd[1], reason=reason) if reason else log.write("checked")
        if self._rules.one_hand and log.state.phase == "playing":
            for player in (0, 1):
                if sighting.arms_across(player, row - 0.5) < 2:
                    self._one_hand[player] = log.now
                elif log.now - self._one_hand[player] > BOTH_HANDS:
                    log.write("note", self._one_hand[player], reason="both_hands", player=player)
                    self._one_hand[player] = float("inf")

    def _reason(self, sighting: Sighting, update: Update) -> str | None:
        state = self._log.state
        plain = (card.chances for card in sighting.cards if card.score > 0.7 and card.chances is not None)
        names = Counter(int(chances.argmax()) for chances in plain if chances.max() > 0.98)
        if sighting.joker and "joker" not in self.passed:
            return "joker"
        if max(names.values(), default=0) > 1 and "duplicate" not in self.passed:
            return "duplicate"
        dealt = state.phase == "dealt" and any(update.tableaus) and self._log.now - update.moved_at > DEAL_SETTLES
        if dealt and "piles" not in self.passed:
            for held, tableau in zip(state.held, update.tableaus, strict=True):
                too_few = len(tableau) < PLACES and held - state.slack >= FULL_TABLEAU
                if too_few or sum(map(bool, tableau)) > PLACES:
                    return "piles"
        return None
