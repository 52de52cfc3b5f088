"""Takes a match from sightings to events. Frames, stored sightings and simulated ones all go through here.

It has no pixels, threads or clocks, so a match replays in moments.
"""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime

from referee.engine.legibility import Legibility
from referee.engine.table_view import TableView
from referee.judge.changes import Changes
from referee.judge.events import Event
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, FirstDeal
from referee.judge.judge import Judge
from referee.judge.state import State, as_laid, is_from_stock
from referee.judge.state_changes import UNKNOWN_DEPTH
from referee.rules.endings import Pair
from referee.rules.house import Rules
from referee.table.layout import Layout
from referee.table.looks import FoundTable, Look, LookWanted
from referee.table.moves import Found
from referee.table.sighting import Sighting
from referee.table.update import Update
from referee.tracking.log_sync import Logged, LoggedTable
from referee.tracking.tracker import Tracker

BLIND_AFTER = 2.0  # seconds with no card in sight
AFTER_THE_END = 0.3  # seconds; longer than any camera takes over a frame
LAYOUT_CHECKED_EVERY = 1.0  # seconds; it is logged again if it has changed


class Referee:
    """The tracker and the judge. What the players ask goes straight to `judge`, unless the tracker must know too."""

    def __init__(
        self,
        rules: Rules,
        players: tuple[str, str],
        history: Sequence[Event] = (),
        when: datetime | None = None,
        first_deal: FirstDeal = ASSUMED_FIRST,
        weights: str | None = None,
    ) -> None:
        """Given the `history` of a match, it takes that match up again, with the rules and players it had.

        `when` is the date and time of a restart.
        """
        self.judge = Judge(history)
        if history:
            self.judge.restart(when)
        else:
            self.judge.start(rules, players, first_deal, weights)
        self.view = TableView.logged(self.state.layout) if self.state.layout else None
        self.tracker: Tracker | None = None
        self.sighting: Sighting | None = None  # the latest
        self.update: Update | None = None  # likewise
        self._legibility = Legibility()
        self._card_seen_at = 0.0
        self._layout_checked_at = -math.inf

    @property
    def state(self) -> State:
        return self.judge.state

    @property
    def watching(self) -> bool:
        """Whether it is following a round."""
        return self.state.in_round and self.state.break_reason is None and self.tracker is not None

    @property
    def slap_near(self) -> bool:
        """Whether the next card could end the round."""
        return self.watching and self.tracker is not None and (self.tracker.nearly_out or self.state.claim is not None)

    @property
    def wanted(self) -> LookWanted:
        """What vision is to do with the next frame."""
        state, watching = self.state, self.watching
        return LookWanted(
            state.rules,
            known=self.view.layout if self.view else None,
            sighting=state.in_round and not state.paused,
            search=not watching and not state.paused,
            fresh_deal=not state.in_round and state.rounds > 0,
            second_look=watching and state.phase == "playing" and state.rules.game == "spit",
            left_over=state.tableau_tops if state.phase == "waiting" else None,
        )

    def step(self, look: Look) -> None:
        self.judge.advance(look.t)
        self.sighting = None
        if self.judge.audience.setting_up and self.watching:
            self.judge.lose_sight("set_up")
        if self.state.paused or self.judge.audience.setting_up:
            return
        if self.view and self.state.in_round:
            self.sighting = look.sighting
            self.view = TableView(look.moved_layout, self.view.size) if look.moved_layout else self.view
        if not self.watching:
            self._take_up_a_table(look)
        if self.watching and self.tracker and self.sighting and self._sees_cards(self.sighting):
            self._follow(self.tracker, self.sighting)
        if look.better and self.watching and self.state.phase == "playing":
            self.use_table(look.better)

    def use_table(self, table: FoundTable) -> None:
        """Follows play on this table from now on."""
        if not table.in_play:
            was_over = self.state.phase == "over"
            self.judge.see_bare_centre()
            if self.state.phase == "over" and not was_over:
                return  # the deal is a new match's, and will be found again
        had_tableaus = self.view is None or not self.view.layout.centre_alone
        if self.state.in_round and had_tableaus and table.layout.centre_alone:
            self.judge.see_centre_alone()
        self.view = TableView(table.layout, table.size)
        if not self.state.in_round:
            self.judge.see_deal(table.layout.centre_alone, table.in_play)
        elif self.state.break_reason:
            self.judge.regain_sight(unchanged=False)
        if self.view.cards_too_small:
            self.judge.see_poorly("small_cards")
        self._start_tracker(table.layout, table.in_play)
        self._log_layout()

    def forget_table(self) -> None:
        """The picture has changed, so the table must be found again."""
        if self.state.in_round and not self.state.break_reason:
            self.judge.lose_sight("reframed")
        self.view = self.tracker = None

    def correct(self, target: int, changes: Changes, when: datetime, reason: str | None = None) -> list[str]:
        """As `Judge.correct`, and tells the tracker."""
        before = self.state
        conflicts = self.judge.correct(target, changes, when, reason)
        state = self.state
        if state.in_round and not before.in_round:  # the round goes on after all, and the table has gone unwatched
            self.tracker = None
        self._sync_tracker(before, {pile for pile in (0, 1) if state.landings[pile] != before.landings[pile]})
        return conflicts

    def confirm_deal(self, cards: Pair) -> None:
        before = self.state
        self.judge.confirm_deal(cards)
        self._sync_tracker(before)

    def change(self, rules: Rules, players: tuple[str, str]) -> None:
        before = self.state.rules
        self.judge.change(rules, players)
        if self.state.rules != before and self.tracker and (view := self._view_as_played()):
            self._start_tracker(view.layout, in_play=any(self.state.landings))

    def finish(self, reason: EndReason = "finished", settle: bool = True) -> None:
        """There are no more frames. With `settle`, moves that were still being weighed are reported as they stand."""
        if settle and self.watching and self.view and self.tracker:
            if (update := self.tracker.finish()).moves:
                self.judge.advance(self.judge.now + AFTER_THE_END)  # they are decided by there being no more frames
            self.judge.see_last(update, self.view)
        self.judge.finish(reason)

    def _follow(self, tracker: Tracker, sighting: Sighting) -> None:
        self._legibility.see(sighting)
        if self._legibility.is_poor:
            self.judge.see_poorly("strange_deck")
        before, update = self.state, tracker.update(sighting)
        self.update = update
        assert self.view
        piles_to_reset = self.judge.see(update, self.view)
        # A pile that is as the log left it shows that little happened in the break, so the tableaus may be too.
        as_before = any(isinstance(move, Found) and move.pile in piles_to_reset for move in update.moves)
        self._sync_tracker(before, piles_to_reset, with_tableaus=as_before)
        if self.watching and sighting.t - self._layout_checked_at >= LAYOUT_CHECKED_EVERY:
            self._log_layout()

    def _take_up_a_table(self, look: Look) -> None:
        state, view, sighting = self.state, self._view_as_played(), self.sighting
        if sighting and self.tracker and self.tracker.recognises(sighting):
            self.judge.regain_sight(unchanged=True)
            self._card_seen_at = look.t
            return
        same_table = view.still_in_play(sighting, state) if view and sighting else None
        unmoved = bool(same_table and view and sighting and view.lines_up_with(sighting))
        if table := same_table if unmoved else look.found or same_table:
            self.use_table(table)
            self.sighting = (table.sighting or sighting) if self.watching else None

    def _sees_cards(self, sighting: Sighting) -> bool:
        """An empty picture must not be taken for empty tableaus."""
        assert self.view
        if self.state.phase == "claiming" or self.view.shows_cards(sighting, self.state):
            self._card_seen_at = sighting.t
        elif sighting.t - self._card_seen_at > BLIND_AFTER:
            self.judge.lose_sight("blind", since=self._card_seen_at)
        return self._card_seen_at == sighting.t

    def _start_tracker(self, layout: Layout, in_play: bool) -> None:
        state, now = self.state, self.judge.now
        uncertainty = state.count_uncertainty + (UNKNOWN_DEPTH if in_play and not any(state.landings) else 0)
        self.tracker = Tracker(state.rules, layout, now, in_play, state.counts().stocks, uncertainty)
        self._legibility, self._card_seen_at = Legibility(), now

    def _sync_tracker(self, before: State, piles: Iterable[int] = (), with_tableaus: bool = False) -> None:
        """Has the tracker take these centre piles from the log, and whatever else the log knows better."""
        if self.tracker is None:
            return
        state = self.state
        counts_changed = state.in_round and state.dealt != before.dealt
        logged = LoggedTable(
            state.misreadings,
            {pile: [Logged(as_laid(card), is_from_stock(card)) for card in state.landings[pile]] for pile in piles},
            stocks=(state.counts().stocks, state.count_uncertainty) if counts_changed else None,
            tableaus=state.tableaus_before_break if with_tableaus else None,
        )
        self.tracker.follow_log(logged)

    def _log_layout(self) -> None:
        view, logged = self._view_as_played(), self.state.layout
        self._layout_checked_at = self.judge.now
        if view and (logged is None or view.differs_from(logged)):
            self.judge.see_layout(view.as_event())

    def _view_as_played(self) -> TableView | None:
        """With the places where the piles have crept to."""
        return self.view.with_places(self.tracker.places()) if self.view and self.tracker else self.view
