"""Sees a round out: the last card, the slap, the counts and the winner."""

from dataclasses import replace

from referee.judge.events import evidence
from referee.judge.log import Log
from referee.judge.results import round_result, what_follows
from referee.judge.slap import Slap, first_slap, is_slap
from referee.rules.endings import Claim, Ending, ending
from referee.rules.house import Rules
from referee.rules.speed import CARDS_TO_LAY
from referee.tracking.update import Update
from referee.tracking.visits import FLAT, Visit, Visits

JAMMED = 1.2  # seconds of stillness before a jam ends the round
SQUARING = 0.15  # card widths; a hand that slides so far on a pile is tidying it
PLAY_STOPPED = 2.0  # likewise before a full tally ends a game of Speed
SLAP_WAIT = 9.0


class Rounds:
    def __init__(self, rules: Rules, log: Log) -> None:
        self._rules, self._log = rules, log
        self._ending: Ending | None = None
        self._since = 0.0  # slaps before this are void
        self._too_close: Slap | None = None

    def tick(self, update: Update, visits: Visits, owing: list[int]) -> None:
        """`owing` are the players with a late or foul card still to take back: nobody goes out on one."""
        log = self._log
        if not any(update.tableaus):
            self._watch_the_tally(update, owing)
            return
        cleared = [player for player in (0, 1) if update.cleared[player] and player not in owing]
        if log.state.phase == "playing":
            self._watch_for_the_end(update, visits, cleared)
        if log.state.phase != "claiming":
            return
        if self._ending is None:  # the rules were changed at this very moment
            self.close()
            return
        out = self._ending.cleared
        landed_since = any(event["t"] > self._since for pile in log.state.centre for event in pile)
        if landed_since if out is None else any(update.tableaus[out]):
            log.write("resume")
        elif self._ending.claim in (Claim.TAKE, Claim.MATCH):
            if log.now - self._since > 1.5:  # long enough for a card that was missed to show itself
                self.close()
        elif slap := first_slap(visits, self._since, log.now, only=self._ending.player):
            if self._covered_unseen(update, visits, slap):
                self.close()
            elif slap.player is None and self._too_close is None:
                self._too_close, self._since = slap, log.now
                log.write("too_close", slap.t, **slap.fields())
            else:
                self.close(slap)
        elif log.now - self._since > SLAP_WAIT:
            self.close()

    def close(self, slap: Slap | None = None) -> None:
        """Ends the round with what is known."""
        log = self._log
        if self._rules.game == "speed":
            self._close_speed()
            return
        claim = log.state.claim["claim"] if log.state.claim else None
        if slap := slap or self._too_close:
            log.write("slap", slap.t, **slap.fields(), picked=claim == Claim.PICK)
        elif claim not in (Claim.TAKE, Claim.MATCH) and log.state.slap is None:
            log.write("doubt", reason="no_slap_seen" if claim else "round_unfinished")
        log.write("round_end", **round_result(log.state))
        kind, fields = what_follows(log.state)
        log.write(kind, **fields)
        self._ending = self._too_close = None

    def _close_speed(self) -> None:
        """A game that ends short of the tally went partly unseen, so whoever was ahead is named, but not for sure."""
        state = self._log.state
        first, second = state.tally
        winner = state.claim["player"] if state.claim else None if first == second else int(second > first)
        self._log.write(
            "match_end", player=winner, sure=state.exact and max(first, second) == CARDS_TO_LAY, laid=[first, second]
        )

    def _watch_the_tally(self, update: Update, owing: list[int]) -> None:
        """Speed is won by whoever has laid all their cards. With the centre alone, Spit's end cannot be seen."""
        state = self._log.state
        out = [player for player in (0, 1) if state.tally[player] >= CARDS_TO_LAY and player not in owing]
        # A tally can be out by a card or two, so play must also have stopped.
        stopped = not update.busy and self._log.now - update.moved_at > PLAY_STOPPED
        if out and stopped and self._rules.game == "speed":
            out.sort(key=lambda player: -state.tally[player])
            self._log.write("claim", cleared=out[0], claim=Claim.MATCH.value, player=out[0])
            self.close()

    def _covered_unseen(self, update: Update, visits: Visits, slap: Slap) -> bool:
        """The other pile went out of sight first, so a hand that could not be made out may have won."""
        read = update.piles_read_at[1 - slap.pile]
        visited = any(visit.ended > read for visit in visits.at(1 - slap.pile, None))
        return self._since < read < slap.t - 0.1 and not visited and not slap.contested

    def _watch_for_the_end(self, update: Update, visits: Visits, cleared: list[int]) -> None:
        log = self._log
        flat = [visit for visit in visits.all if visit.reach > FLAT and is_slap(visit)]
        # Stocks cannot be seen, so only counts with no gaps in them may say that both are empty.
        jammed = log.state.exact and log.now - update.moved_at > JAMMED and not update.busy and update.stuck
        if not cleared and not jammed and not flat:
            return
        landings = [event for pile in log.state.centre for event in pile]
        last = [max((e["t"] for e in landings if e.get("owner", e.get("player")) == p), default=0.0) for p in (0, 1)]
        last = [max(t, lost) for t, lost in zip(last, log.state.lost_at, strict=True)]
        out = min(cleared, key=lambda player: last[player], default=None)
        counts = log.state.counts(out)
        if out is not None and not log.state.exact and counts.stocks[out] == 0 and 0 not in counts.centre:
            counts = replace(counts, stocks=(1, 1))  # nobody wins outright on a guess
        if out is None and flat and update.stuck and max(counts.stocks) <= log.state.slack:
            # The players know that their stocks are empty, and have begun to slap.
            counts, jammed = replace(counts, stocks=(0, 0)), True
        self._ending = ending(self._rules, counts, jammed)
        if self._ending is None:
            for visit in flat:
                if log.now - visit.ended > 3 and not update.busy and visit.rivalled < 0.15 and visit.slid < SQUARING:
                    self._early(visit, void=True)
            return
        self._since = max(last) + 0.3 if out is None else last[out] + 0.1
        early = [v for v in flat if v.pressed and v.player != out and v.pressed[0] < self._since - 0.45 < v.pressed[1]]
        if early and out is not None and self._ending.claim == Claim.SLAP:
            self._early(early[0], void=False)
            self._ending = Ending(out, Claim.PICK, out)
        log.write("claim", self._since, cleared=out, claim=self._ending.claim.value, player=self._ending.player)

    def _early(self, visit: Visit, void: bool) -> None:
        visit.explained = True
        why = "The round was not over." if void else "The hand was on the pile before the last card landed."
        grounds = evidence(visit.share, visit.pressed or (), why)
        self._log.write("early_slap", visit.arrived, player=visit.player, pile=visit.pile, void=void, **grounds)
