"""Makes the calls. The tracker has applied the rules to each move, and the judge decides whether to accuse anyone.

It alone writes the log, and knows only what is in it.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from referee.base.errors import InputError
from referee.judge import calls, countdown, events, rounds, stops
from referee.judge.changes import Changes
from referee.judge.checks import Checks
from referee.judge.corrections import correction
from referee.judge.countdown import Audience
from referee.judge.events import Event
from referee.judge.fields import EndReason
from referee.judge.holdings import FirstDeal, whole_deck
from referee.judge.log import Log
from referee.judge.results import next_deal_holdings, round_result, what_follows
from referee.judge.spit_piles import note_wrong_pile
from referee.judge.state import State
from referee.rules.endings import Pair
from referee.rules.house import Rules
from referee.table.framing import Framing
from referee.table.moves import pile_of
from referee.table.update import Update

TABLEAU_SETTLES = 0.3  # seconds in which no card has moved, before the tableaus are logged


class Judge:
    def __init__(self, history: Sequence[Event] = ()) -> None:
        """Given the `history` of a match, it knows all that it knew then."""
        self.audience = Audience()
        self._log = Log(history)
        self._checks = Checks(self._log)

    @property
    def state(self) -> State:
        return self._log.state

    @property
    def lines(self) -> Sequence[Event]:
        """The log as it is written, before its corrections are applied."""
        return self._log.lines

    @property
    def corrected_events(self) -> Sequence[Event]:
        return self._log.corrected_events

    @property
    def now(self) -> float:
        """Seconds on the log's clock."""
        return self._log.now

    def advance(self, t: float) -> None:
        self._log.now = t

    def collect(self) -> list[Event]:
        """The lines that have been written since it was last asked."""
        return self._log.collect()

    # The match

    def start(self, rules: Rules, players: tuple[str, str], first_deal: FirstDeal, weights: str | None = None) -> None:
        start = events.Start(format=events.FORMAT, rules=rules, players=players, **first_deal._asdict())
        self._log.write(start.changed(weights=weights))

    def go_live(self, when: datetime) -> None:
        self._log.write(events.Live(when=when))

    def restart(self, when: datetime | None = None) -> None:
        """Takes the match up again, first writing any line that was cut off from the one before it."""
        log = self._log
        match log.lines[-1]:
            case events.Slap() | events.Doubt(reason="no_slap_seen" | "round_unfinished"):
                log.write(round_result(log.state))
                log.write(what_follows(log.state))
            case events.RoundEnd():
                log.write(what_follows(log.state))
        log.write(events.Break(type="restart", paused=log.state.paused, when=when))

    def change(self, rules: Rules, players: tuple[str, str]) -> None:
        """A match that is finished keeps the names and the rules that it was played with."""
        state = self.state
        if state.phase != "over" and not state.ended and (rules, players) != (state.rules, state.players):
            self._log.write(events.SettingsChanged(rules=rules, players=players))

    def switch_recording(self, on: bool) -> None:
        if on != self.state.recording:
            self._log.write(events.RecordingSwitched(on=on))

    def finish(self, reason: EndReason) -> None:
        """A match that is only stopped may be taken up again, so its round is left open."""
        if reason != "stopped":
            rounds.accept_last_card(self._log)
            if self.state.phase == "claiming":
                rounds.close_round(self._log)
        self._log.write(events.End(reason=reason))

    # The view

    def see_layout(self, layout: events.TableLayout) -> None:
        self._log.write(layout)

    def see_bare_centre(self) -> None:
        """The cards have been dealt afresh, so any round that was being played is over."""
        if self.state.phase in ("playing", "claiming"):
            rounds.accept_last_card(self._log)
            rounds.close_round(self._log)

    def see_deal(self, centre_alone: bool, in_play: bool) -> None:
        """With `in_play`, the round had begun before it was seen."""
        state = self.state
        number = 1 if state.phase == "over" else state.rounds + 1
        deal = events.Deal(round=number, cards=next_deal_holdings(state))
        is_first_seen = state.phase == "waiting" and not state.rounds
        if is_first_seen and state.certainty != "known" and state.rules.game == "spit":
            deal = deal.changed(certainty="unknown" if in_play else state.certainty)
        self._log.write(deal)
        self._checks = Checks(self._log)
        if centre_alone:
            self.see_centre_alone()

    def see_centre_alone(self) -> None:
        if self.state.rules.game == "spit":
            self._log.write(events.Note(reason="centre_alone"))

    def see_poorly(self, why: Literal["small_cards", "strange_deck"]) -> None:
        """The cards cannot be read well enough to accuse anyone in this round."""
        if not self.state.reads_poorly:
            self._log.write(events.Note(reason=why))

    def lose_sight(self, why: Literal["blind", "reframed", "set_up"], since: float | None = None) -> None:
        self._log.write(events.Break(type=why, t=self.now if since is None else since))

    def miss_frames(self, until: float) -> None:
        self._log.write(events.Break(type="gap", until=round(until, 3)))

    def lose_camera(self, lost: bool) -> None:
        if lost != self.state.camera_lost:
            self._log.write(events.Break(type="camera_lost") if lost else events.BreakOver(type="camera_back"))

    def regain_sight(self, unchanged: bool) -> None:
        self._log.write(events.Sighted(after=self.state.break_reason, unchanged=unchanged))
        self._checks = Checks(self._log)

    # Play

    def see(self, update: Update, framing: Framing) -> set[int]:
        """Rules on one frame. Returns the centre piles that the tracker must read again from the log."""
        log, piles_to_reset = self._log, self._call_moves(update, framing)
        self._checks.see(update)
        stops.follow_up(log, update, self.audience.patience)
        rounds.watch_round(log, update, framing)
        state = log.state
        if state.phase in ("dealt", "playing") and not state.outstanding and not state.checking:
            countdown.count_if_due(log, update, self.audience)
        return piles_to_reset

    def see_last(self, update: Update, framing: Framing) -> None:
        """Rules on the moves that were still being weighed when the frames ran out."""
        self._call_moves(update, framing)
        rounds.watch_round(self._log, update, framing)

    # The players

    def count(self) -> None:
        if self.state.paused:
            raise InputError("The game is paused: press Play on, and then ask for a count.")
        countdown.count(self._log, "asked")

    def confirm_deal(self, cards: Pair) -> None:
        """The players say what each held when this round was dealt."""
        if not self.state.in_round:
            raise InputError("No round is being played: give the counts once the cards are dealt.")
        self._log.write(events.DealConfirmed(cards=whole_deck(cards)))

    def pause(self, paused: bool) -> None:
        if paused != self.state.paused:
            self._log.write(events.Break(type="pause") if paused else events.BreakOver(type="unpause"))

    def correct(self, target: int, changes: Changes, when: datetime, reason: str | None = None) -> list[str]:
        """Returns a sentence for each conflict that this makes. Raises InputError if it makes no sense at all."""
        log, before = self._log, self._log.conflicts
        log.write(
            correction(log.lines, log.corrected_events, target, changes, log.now).changed(when=when, reason=reason)
        )
        return [conflict for conflict in log.conflicts if conflict not in before]

    def _call_moves(self, update: Update, framing: Framing) -> set[int]:
        log, piles_to_reset = self._log, set()
        for move in update.moves:
            before = log.state
            if calls.call_move(log, move, framing) and (pile := pile_of(move)) is not None:
                piles_to_reset.add(pile)
            stops.let_stand(log, _spat_on(before, log.state))
            countdown.rule_on_timing(log, before, move, update, self.audience)
            note_wrong_pile(log, before)
        for player, piles in enumerate(update.tableaus):
            if piles != log.state.tableaus[player] and log.now - update.moved_at >= TABLEAU_SETTLES:
                log.write(events.Tableau(player=player, piles=piles))
        return piles_to_reset


def _spat_on(before: State, after: State) -> list[events.Misplaced]:
    """The misplaced cards that a spit has covered. They are still in the centre, but the fold no longer awaits them."""
    in_centre, awaited = ({card.id for card in cards} for cards in (after.centre_cards, after.outstanding))
    return [card for card in before.outstanding if card.id in in_centre - awaited]
