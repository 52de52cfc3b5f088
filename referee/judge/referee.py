"""Referees a match from sightings. It has no pixels, threads or clocks, so a match replays in moments."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from referee.judge.calls import Calls
from referee.judge.corrections import correction
from referee.judge.countdown import Countdown, Room
from referee.judge.events import FORMAT, Event, card_of
from referee.judge.log import Log
from referee.judge.oddities import Oddities
from referee.judge.results import what_follows
from referee.judge.rounds import Rounds
from referee.judge.state import UNKNOWN_DEPTH
from referee.rules.house import Rules
from referee.rules.position import Pile
from referee.rules.speed import CARDS_TO_LAY
from referee.table.layout import Layout
from referee.tracking.reporting import SURE
from referee.tracking.tracker import Tracker
from referee.tracking.update import FACE_DOWN, UNREAD, Update
from referee.vision.sighting import Sighting

BLIND_AFTER = 2.0  # seconds with no card in sight
AFTER_THE_END = 0.3  # seconds; longer than any camera takes over a frame
TABLEAU_SETTLES = 0.3  # seconds in which no card has moved, before the tableaus are logged


class Referee:
    def __init__(
        self, rules: Rules, players: tuple[str, str], history: Sequence[Event] = (), sure: float = SURE
    ) -> None:
        """Given the `history` of a match, it takes that match up again, with the rules and players it had.

        `sure` is the confidence at which a foul is called.
        """
        self._sure = sure
        self.log, self.room = Log(history), Room()
        self._watching: tuple[Layout, Tracker] | None = None
        self._last_card = 0.0
        self._update: Update | None = None  # the tracker's latest
        if not history:
            self.log.write("start", format=FORMAT, rules=asdict(rules), players=list(players))
        self._new_round()
        if history:
            if self.log.state.phase == "claiming":
                self._rounds.close()
            elif history[-1]["type"] == "round_end":
                kind, fields = what_follows(self.log.state)
                self.log.write(kind, **fields)
            self.log.write("restart")

    @property
    def needs_table(self) -> bool:
        return not self.log.state.in_round or self.log.state.blind is not None

    @property
    def between_rounds(self) -> bool:
        return not self.log.state.in_round and self.log.state.rounds > 0

    @property
    def tracker(self) -> Tracker | None:
        return self._watching[1] if self._watching else None

    @property
    def slap_near(self) -> bool:
        """Whether the next card could end the round."""
        if self.needs_table or self._update is None or not any(self._update.tableaus):
            return False
        left = min(sum(map(bool, tableau)) for tableau in self._update.tableaus)
        return left <= 1 or self.log.state.phase == "claiming"

    @property
    def _owing(self) -> list[int]:
        """The players who have a late or foul card still to take back."""
        return [event["player"] for event in self._calls.outstanding]

    def table_found(self, t: float, layout: Layout, in_play: bool) -> None:
        """`in_play` says that cards lie in the centre, so this is no fresh deal."""
        log = self.log
        log.now = self._last_card = t
        if log.state.phase in ("playing", "claiming") and not in_play:
            self._rounds.close()
            if log.story[-1]["type"] == "match_end":
                return  # the deal is a new match's, and will be found again
        if not log.state.in_round:
            self._new_round()
            rematch = log.state.phase == "over"
            held = log.state.rules.first_deal if rematch else log.state.held
            held = (CARDS_TO_LAY, CARDS_TO_LAY) if log.state.rules.game == "speed" else held
            log.write("deal", round=1 if rematch else log.state.rounds + 1, cards=list(held))
            if layout.centre_alone and log.state.rules.game == "spit":
                log.write("note", reason="centre_alone")
        elif log.state.blind:
            log.write("sighted", after=log.state.blind, unchanged=False)
            self._calls.outstanding.clear()
        state = log.state
        uncertainty = state.slack + (UNKNOWN_DEPTH if in_play and not any(state.centre) else 0)
        tracker = Tracker(state.rules, layout, t, in_play, state.counts().stocks, uncertainty, self._sure)
        self._watching, self._update = (layout, tracker), None

    def takes_up(self, sighting: Sighting) -> bool:
        """Blind, it sees that nothing has moved, and goes on knowing all that it knew."""
        unchanged = self.tracker is not None and self.tracker.recognises(sighting)
        if unchanged:
            self._last_card = sighting.t
            self.log.write("sighted", after=self.log.state.blind, unchanged=True)
        return unchanged

    def see(self, sighting: Sighting) -> None:
        log = self.log
        log.now = sighting.t
        if self._watching is None or not log.state.in_round or not self._can_see(sighting):
            return
        layout, tracker = self._watching
        update = self._judge(tracker.update(sighting))
        self._oddities.tick(sighting, update, layout.row)
        self._calls.tick(update)
        self._rounds.tick(update, tracker.visits, self._owing)
        if log.state.phase in ("dealt", "playing") and not self._calls.outstanding and not log.state.checking:
            self._countdown.tick(update)

    def count(self) -> None:
        """The players have asked for a count."""
        self._countdown.count("asked")

    def correct(self, target: int, wish: Mapping[str, Any]) -> None:
        log = self.log
        fields = correction(log.story, target, wish)
        before = log.story[fields["target"]]
        log.write("correction", **fields)
        self._calls.outstanding = [e for e in self._calls.outstanding if log.story[e["id"]]["type"] == e["type"]]
        lying = any(event["id"] == target for pile in log.state.centre for event in pile)
        if "card" in fields["changes"] and self.tracker and lying:
            self.tracker.rename(before["pile"], card_of(before["card"]), card_of(fields["changes"]["card"]))
        if before["type"] == "check":
            self._oddities.passed.add(before["reason"])
        if before["type"] == "early_slap" and not before["void"] and log.state.phase == "claiming":
            log.write("resume")  # the round is claimed again, this time without the penalty

    def change(self, rules: Rules, players: tuple[str, str]) -> None:
        log = self.log
        new_rules = rules != log.state.rules
        if new_rules or players != log.state.players:
            log.write("settings", rules=asdict(rules), players=list(players))
        if new_rules:
            self._new_round()
            if self._watching and not self.needs_table:
                self.table_found(log.now, self._watching[0], in_play=True)

    def finish(self, reason: str = "finished", settle: bool = True) -> None:
        """There are no more frames. With `settle`, moves that were still being weighed go by the best explanation."""
        if settle and self.tracker and not self.needs_table:
            update = self.tracker.finish()
            if update.moves:  # decided by there being no more frames, and so after the last
                self.log.now += AFTER_THE_END
                self._rounds.tick(self._judge(update), self.tracker.visits, self._owing)
        if self.log.state.phase == "claiming":
            self._rounds.close()
        self.log.write("end", reason=reason)

    def _judge(self, update: Update) -> Update:
        log, self._update = self.log, update
        for move in update.moves:
            self._calls.judge(move)
            self._countdown.card_moved(move)
        for player, tableau in enumerate(update.tableaus):
            piles = tuple(map(_shown, tableau))
            if piles != log.state.tableaus[player] and log.now - update.moved_at >= TABLEAU_SETTLES:
                log.write("tableau", player=player, piles=[list(pile) for pile in piles])
        return update

    def _new_round(self) -> None:
        rules = self.log.state.rules
        self._calls = Calls(rules, self.log, self._sure)
        self._rounds = Rounds(rules, self.log)
        self._countdown = Countdown(self.log, self.room)
        self._oddities = Oddities(rules, self.log)

    def _can_see(self, sighting: Sighting) -> bool:
        """Blind, it rules nothing; afterwards it starts again from the table as it lies."""
        assert self._watching is not None
        layout, state = self._watching[0], self.log.state
        faces = [layout.owner(card.middle) for card in sighting.cards if card.score > 0.6 and card.chances is not None]
        if layout.centre_alone:
            faces = [owner for owner in faces if owner is None]
        if state.blind:
            # With the centre bare they are dealing afresh, and the table must be looked for.
            if len(faces) >= (2 if layout.centre_alone else 3) and (None in faces or state.phase == "dealt"):
                self.table_found(sighting.t, layout, in_play=True)
        elif faces or state.phase == "claiming" or (layout.centre_alone and state.phase == "dealt" and sighting.cards):
            self._last_card = sighting.t
        elif sighting.t - self._last_card > BLIND_AFTER:
            self.log.write("blind", self._last_card)
        # An empty picture must not be taken for empty tableaus.
        return not self.log.state.blind and self._last_card == sighting.t


def _shown(pile: Pile) -> tuple[str, ...]:
    """What shows at a place, from the bottom up."""
    return {FACE_DOWN: ("back",), UNREAD: ("unknown",)}.get(pile, tuple(map(str, pile.up)))
