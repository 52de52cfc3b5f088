"""Sees a round out: the last card, the slap, the counts and the winner."""

from dataclasses import replace

from referee.judge.log import Log
from referee.judge.slap import Slap, first_slap
from referee.rules.endings import Claim, Ending, ending, holdings, match_ending
from referee.rules.house import Rules
from referee.tracking.tracker import Tracker

JAMMED = 1.5  # seconds of stillness before a jam ends the round
SLAP_WAIT = 9.0


class Rounds:
    def __init__(self, rules: Rules, log: Log) -> None:
        self._rules, self._log = rules, log
        self._ending: Ending | None = None
        self._since = 0.0  # slaps before this are void
        self._too_close: Slap | None = None

    def tick(self, tracker: Tracker, owing: list[int]) -> None:
        """`owing` are the players with a late or foul card still to take back: nobody goes out on one."""
        log = self._log
        cleared = [player for player in (0, 1) if tracker.cleared(player) and player not in owing]
        if log.state.phase == "playing":
            self._watch_for_the_end(tracker, cleared)
        if log.state.phase != "claiming" or self._ending is None:
            return
        if (out := self._ending.cleared) is not None and not all(p.empty for p in tracker.tableaus[out].places):
            log.write("resume")
        elif self._ending.claim in (Claim.TAKE, Claim.MATCH):
            if log.now - self._since > 1.5:  # long enough for a card that was missed to show itself
                self.close()
        elif slap := first_slap(tracker.visits.all, self._since, log.now):
            if slap.player is None and self._too_close is None:
                self._too_close, self._since = slap, log.now
                log.write("too_close", slap.t, pile=slap.pile)
            else:
                self.close(slap)
        elif log.now - self._since > SLAP_WAIT:
            self.close()

    def close(self, slap: Slap | None = None) -> None:
        """Ends the round with what is known."""
        log = self._log
        end = self._ending if log.state.phase == "claiming" else None
        cleared = end.cleared if end else None
        counts = log.state.counts(cleared)
        smaller = counts.centre.index(min(counts.centre))
        exact = log.state.exact and end is not None and counts.centre == log.state.counts().centre
        slap = slap or self._too_close
        if slap:
            picked = {"picked": True} if end and end.claim == Claim.PICK else {}
            log.write("slap", slap.t, player=slap.player, pile=slap.pile, contested=slap.contested, **picked)
        if end and end.claim in (Claim.TAKE, Claim.MATCH):
            cards = holdings(counts, end.player or 0, 1 - smaller if end.claim == Claim.TAKE else smaller)
        elif slap and slap.player is not None:
            cards = holdings(counts, slap.player, slap.pile)
        else:
            cards, exact = holdings(counts, cleared or 0, smaller), False
            if not slap:
                log.write("doubt", reason="no_slap_seen" if end else "round_unfinished")
        log.write("round_end", player=cleared, cards=list(cards), exact=exact)
        final = end if end and end.claim == Claim.MATCH else match_ending(self._rules, cards, log.state.rounds)
        if final:
            log.write("match_end", player=final.player)
        self._ending = self._too_close = None

    def _watch_for_the_end(self, tracker: Tracker, cleared: list[int]) -> None:
        log = self._log
        landings = [event for pile in log.state.centre for event in pile]
        last = [max((e["t"] for e in landings if e.get("player") == player), default=0.0) for player in (0, 1)]
        out = min(cleared, key=lambda player: last[player], default=None)
        # Stocks cannot be seen, so only counts with no gaps in them may say that both are empty.
        jammed = log.state.exact and tracker.stuck and not tracker.busy and log.now - tracker.touched > JAMMED
        counts = log.state.counts(out)
        if out is not None and not log.state.exact and counts.stocks[out] == 0 and 0 not in counts.centre:
            counts = replace(counts, stocks=(1, 1))  # nobody wins outright on a guess
        self._ending = ending(self._rules, counts, jammed)
        if self._ending:
            self._since = log.now if out is None else last[out] + 0.1
            log.write("claim", self._since, cleared=out, claim=self._ending.claim.value, player=self._ending.player)
