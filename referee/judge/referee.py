"""Referees a match from sightings. It has no pixels, threads or clocks, so a match replays in moments."""

from dataclasses import asdict

from referee.judge.calls import Calls
from referee.judge.countdown import Countdown
from referee.judge.events import FORMAT
from referee.judge.log import Log
from referee.judge.oddities import Oddities
from referee.judge.rounds import Rounds
from referee.judge.spits import Spits
from referee.rules.house import Rules
from referee.table.layout import Layout
from referee.tracking.tableau import Tableau
from referee.tracking.tracker import Tracker
from referee.vision.sighting import Sighting

BLIND_AFTER = 2.0  # seconds with no card in sight


class Referee:
    def __init__(self, rules: Rules, players: tuple[str, str]) -> None:
        self.log = Log()
        self.log.write("start", format=FORMAT, rules=asdict(rules), players=list(players))
        self.heard = False  # whether the players can hear the count, and so can start before it
        self._rules = rules
        self._watching: tuple[Layout, Tracker] | None = None
        self._last_card = 0.0
        self._new_round()

    @property
    def needs_table(self) -> bool:
        return not self.log.state.in_round or self.log.state.blind

    @property
    def between_rounds(self) -> bool:
        return not self.log.state.in_round and self.log.state.rounds > 0

    def table_found(self, t: float, layout: Layout, in_play: bool) -> None:
        """`in_play` says that cards lie in the centre, so this is no fresh deal."""
        log = self.log
        log.now = self._last_card = t
        if log.state.phase in ("playing", "claiming") and not in_play:
            self._rounds.close()
        if not log.state.in_round:
            self._new_round()
            rematch = log.state.phase == "over"
            held = self._rules.first_deal if rematch else log.state.held
            log.write("deal", round=1 if rematch else log.state.rounds + 1, cards=list(held))
        elif log.state.blind:
            log.write("sighted")
        self._watching = (layout, Tracker(self._rules, layout, t))

    def see(self, sighting: Sighting) -> None:
        log = self.log
        log.now = sighting.t
        if self._watching is None or not log.state.in_round or not self._can_see(sighting):
            return
        tracker = self._watching[1]
        for move, alone in self._spits.release(tracker.update(sighting), tracker.visits):
            self._calls.judge(move, alone)
            self._countdown.card_moved(move, self.heard)
        for tableau in tracker.tableaus:
            if (piles := _piles(tableau)) != log.state.tableaus[tableau.player]:
                log.write("tableau", player=tableau.player, piles=[list(pile) for pile in piles])
        self._oddities.tick(sighting, tracker, self._watching[0].row)
        if self._spits.waiting:
            return
        self._calls.tick()
        self._rounds.tick(tracker, [event["player"] for event in self._calls.outstanding])
        if log.state.phase in ("dealt", "playing") and not self._calls.outstanding and not log.state.checking:
            self._countdown.tick(tracker)

    def count(self) -> None:
        """The players have asked for a count."""
        self._countdown.count("asked")

    def finish(self) -> None:
        """There are no more frames."""
        if self.log.state.phase == "claiming":
            self._rounds.close()
        self.log.write("end")

    def _new_round(self) -> None:
        self._calls = Calls(self._rules, self.log)
        self._rounds = Rounds(self._rules, self.log)
        self._countdown = Countdown(self.log)
        self._spits = Spits(self._rules, self.log)
        self._oddities = Oddities(self._rules, self.log)

    def _can_see(self, sighting: Sighting) -> bool:
        """Blind, it rules nothing; afterwards it starts again from the table as it lies."""
        assert self._watching is not None
        faces = sum(card.score > 0.6 and card.chances is not None for card in sighting.cards)
        if self.log.state.blind:
            if faces >= 3:
                self.table_found(sighting.t, self._watching[0], in_play=True)
        elif faces or self.log.state.phase == "claiming":
            self._last_card = sighting.t
        elif sighting.t - self._last_card > BLIND_AFTER:
            self.log.write("blind", self._last_card)
        # An empty picture must not be taken for empty tableaus.
        return not self.log.state.blind and self._last_card == sighting.t


def _piles(tableau: Tableau) -> tuple[tuple[str, ...], ...]:
    """What shows at each place, from the bottom up."""
    hidden = {"back": ("back",), "unknown": ("unknown",), "nothing": ()}
    return tuple(tuple(str(card.card) for card in place.cards) or hidden[place.beneath] for place in tableau.places)
