"""The log as it would be had the referee been right: corrections are applied, and all that follows is ruled again.

An added event has the id of the correction that adds it, and so does anything that has to follow from it.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from referee.judge import events
from referee.judge.additions import added_event
from referee.judge.amendments import Amendments
from referee.judge.changes import Changes
from referee.judge.events import Event
from referee.judge.rejudging_cards import CardRejudge, rejudged_shift
from referee.judge.results import next_deal_holdings, round_end, round_result, speed_result, what_follows
from referee.judge.rulings import PLAYERS_ARE_SURE, call_fields
from referee.judge.state import State
from referee.judge.state_changes import apply_event
from referee.rules.endings import Claim, ending

_BETWEEN_MATCHES = (
    events.Correction | events.End | events.SettingsChanged | events.Break | events.BreakOver
    | events.RecordingSwitched | events.TableLayout | events.Unreadable
)  # fmt: skip
_OF_AN_ENDING = events.Claimed | events.Resume | events.SlapCall | events.EarlySlap | events.RoundEnd


class Rejudged(NamedTuple):
    events: list[Event]
    state: State  # after the last of them
    conflicts: list[str]  # a sentence for each way in which the corrections make the game impossible


def rejudged(lines: Sequence[Event]) -> Rejudged:
    return _Rejudge(lines).run()


class _Rejudge:
    def __init__(self, lines: Sequence[Event]) -> None:
        self._amendments = Amendments(lines)
        self._events: list[Event] = []
        self._state = State()
        self._conflicts: list[str] = []
        self._cards = CardRejudge(self._conflicts)
        self._round_just_ended = False
        self._to_come = deque(self._amendments.timeline())

    def run(self) -> Rejudged:
        diverged = False
        while self._to_come:
            line = self._to_come.popleft()
            diverged = diverged or self._amendments.latest_correction_id(line) >= 0
            if not diverged:
                self._keep(line, line)
            elif isinstance(line, events.Correction) and line.id in self._amendments.additions:
                self._add(line)
            else:
                self._rule_on(line, self._amendments.changes(line))
        for player in (0, 1) if self._state.phase == "playing" else ():
            self._cards.check_the_row(self._state, player, self._state.centre_cards)
        return Rejudged(self._events, self._state, list(dict.fromkeys(self._conflicts)))

    def _keep(self, event: Event, line: Event, corrected: bool = False) -> None:
        """Adds an event that stands for a line, or follows from it."""
        if event is not line:
            t = line.t if event.t == events.UNSTAMPED else event.t
            event = event.changed(t=t, decided=line.decided, id=line.id, corrected=corrected or event.corrected)
        self._events.append(event)
        self._state = apply_event(self._state, event)
        if isinstance(event, events.RoundEnd | events.NextDeal | events.MatchEnd):
            self._round_just_ended = isinstance(event, events.RoundEnd)

    def _add(self, line: events.Correction) -> None:
        before = next(event for event in reversed(self._events) if not isinstance(event, events.Correction))
        t = max(before.t, *(lying.t for lying in self._state.centre_cards), 0)
        t = t if line.changes.at is None else line.changes.at
        event = added_event(self._state, line.changes, t).changed(decided=before.decided, id=line.id, corrected=True)
        changes = self._amendments.changes(line)
        if isinstance(event, events.RoundEnd | events.MatchEnd):
            as_added = Changes(player=line.changes.player, cards=line.changes.cards, draw=line.changes.draw)
            changes = as_added.then(changes)
        self._rule_on(event, changes)
        if isinstance(event, events.Slap) and self._state.slap:
            self._end_round_unless_logged(event)
        elif self._round_just_ended and isinstance(event, events.RoundEnd):
            self._keep(what_follows(self._state), event)

    def _rule_on(self, line: Event, changes: Changes) -> None:
        if self._is_void(line):
            self._keep(events.Void(), line)
            return
        if isinstance(line, events.CentreCard) and self._state.phase == "waiting" and self._state.rounds:
            self._keep(self._next_deal(), line)  # the players ended a round that the referee had let run on
        if isinstance(line, events.Deal) and line.round > 1 and self._state.phase in ("playing", "claiming"):
            self._end_round(line)  # they removed its end
        changed = bool(changes.given - {"overruled"} or changes.overruled)
        event = self._amended(line, changes)
        self._keep(event, line, corrected=line.corrected or (changed and event != line))
        if isinstance(event, events.Tableau):
            self._cards.check_the_row(self._state, event.player, self._state.centre_cards)
        if isinstance(event, events.Claimed) and (slap := self._slap_ruled_fair()):
            self._keep(_as_winning_slap(slap), slap, corrected=True)
            self._end_round_unless_logged(line)

    def _amended(self, line: Event, changes: Changes) -> Event:
        state, latest_correction_id = self._state, self._amendments.latest_correction_id(line)
        match line:
            case events.Found() | events.Spit() | events.Play() | events.Late() | events.Foul():
                return self._cards.centre_card(state, line, changes, latest_correction_id)
            case events.TakeBack():
                return self._cards.take_back(state, line, changes, latest_correction_id)
            case _ if changes.removed:
                return events.Resume() if isinstance(line, events.RoundEnd | events.MatchEnd) else events.Void()
            case events.TableauMove() | events.TableauFoul() | events.Doubt() if changes.given:
                return rejudged_shift(state, line, changes)
            case events.FalseStart() | events.EarlySlap() | events.Check():
                moved = {name: getattr(changes, name) for name in changes.given & {"player", "pile"}}
                return line.changed(waived=bool(changes.overruled), **moved)
            case events.Claimed() if self._slap_ruled_fair():
                return line.changed(claim=Claim.SLAP, player=None)
            case events.Slap():
                return _amended_slap(line, changes)
            case events.RoundEnd():
                return self._round_end(line, changes)
            case events.MatchEnd() if changes.player is not None or changes.draw:
                return line.changed(player=None if changes.draw else changes.player, sure=True)
            case events.NextDeal() if self._round_just_ended and isinstance(what_follows(state), events.MatchEnd):
                return self._amended(what_follows(state), changes) if changes.given else what_follows(state)
            case events.MatchEnd() if state.rules.game == "speed":
                return speed_result(state)
            case events.NextDeal() | events.MatchEnd():
                return what_follows(state) if self._round_just_ended else events.Void()
            case events.Deal():
                deal = self._next_deal() if state.rounds and state.phase != "over" else line
                return deal.changed(cards=changes.cards, certainty="known") if changes.cards else deal
        return line

    def _is_void(self, line: Event) -> bool:
        """Whether what a line follows from is no longer so."""
        state = self._state
        if state.phase == "over":
            is_new_match = isinstance(line, events.Deal) and line.round == 1
            if isinstance(line, events.CentreCard):
                self._conflicts.append("The match now ends earlier, so the cards laid after its end count for nothing.")
            return not is_new_match and not isinstance(line, _BETWEEN_MATCHES)
        match line:
            case events.Reweighed() | events.PlayOn() | events.Stands() | events.Reminder():
                return not isinstance(self._event(line.target), events.Misplaced)
            case events.Ruling():
                return not state.fouls
            case events.Doubt(reason="may_not_fit"):
                target = self._event(line.target)
                return not (isinstance(target, events.Landing) and target.doubted)
            case events.Doubt(reason="no_slap_seen" | "round_unfinished"):
                return state.slap is not None or not state.in_round
            case events.Learned():
                target = self._event(line.target)
                return not (isinstance(target, events.Landing) and target.card == line.read_as)
            case events.DealConfirmed():
                deals = (event for event in reversed(self._events) if isinstance(event, events.Deal))
                return any(
                    self._amendments.latest_correction_id(deal) > line.id and deal.corrected
                    for deal in islice(deals, 1)
                )
            case events.SlapCall() if state.slap:
                return True
        return isinstance(line, _OF_AN_ENDING) and state.phase == "waiting" and state.rounds > 0

    def _event(self, number: int | None) -> Event | None:
        return next((event for event in reversed(self._events) if event.id == number), None)

    def _next_deal(self) -> events.Deal:
        return events.Deal(round=self._state.rounds + 1, cards=next_deal_holdings(self._state))

    def _slap_ruled_fair(self) -> events.EarlySlap | None:
        """A slap at the finish that was called early, and overruled. It was the first, so it wins."""
        slaps = (slap for slap in self._state.early_slaps if slap.waived and not slap.void)
        return None if self._state.slap else next(slaps, None)

    def _round_end(self, line: events.RoundEnd, changes: Changes) -> Event:
        state = self._state
        out = changes.player
        end = None if out is None else ending(state.rules, state.counts(out), stuck=False)
        if end and (state.claim is None or state.claim.cleared != out):
            state = self._state = apply_event(state, events.Claimed(cleared=out, claim=end.claim, player=end.player))
        if state.rules.game == "speed":
            return speed_result(state)
        result = round_result(state)
        if changes.cards is None:
            return result
        counts_given = self._amendments.latest_correction_id(line)
        if state.slap and self._amendments.latest_correction_id(state.slap) > counts_given:
            self._conflicts.append(
                f"The counts stay {changes.cards[0]} and {changes.cards[1]}, because you gave them yourselves: "
                "undo that correction to let them follow the slap."
            )
        return round_end(result.player, changes.cards, 0).changed(counted=True)

    def _end_round(self, line: Event) -> None:
        self._keep(round_result(self._state), line)
        self._keep(what_follows(self._state), line)

    def _end_round_unless_logged(self, line: Event) -> None:
        rest_of_round = takewhile(lambda later: not isinstance(later, events.Deal), self._to_come)
        if not any(map(self._ends_a_round, rest_of_round)):
            self._end_round(line)

    def _ends_a_round(self, line: Event) -> bool:
        if isinstance(line, events.Correction):
            return line.id in self._amendments.additions and line.changes.add == "round_end"
        return isinstance(line, events.RoundEnd)


def _amended_slap(slap: events.Slap, changes: Changes) -> events.Slap:
    player = slap.player if changes.player is None else changes.player
    # Where they went for different piles, each keeps the one that they touched, whoever was first.
    other_pile = player != slap.player and slap.player is not None and not slap.contested and not slap.picked
    pile = changes.pile if changes.pile is not None else 1 - slap.pile if other_pile else slap.pile
    if (player, pile) == (slap.player, slap.pile):
        return slap
    return slap.changed(player=player, pile=pile, why="The players settled this slap.", confidence=PLAYERS_ARE_SURE)


def _as_winning_slap(early: events.EarlySlap) -> events.Slap:
    grounds = call_fields(PLAYERS_ARE_SURE, early.frames[:1], "The players say that this slap was in time.")
    slap = events.Slap(
        player=early.player, pile=early.pile, contested=True, margin=None, underneath=None, picked=False, **grounds
    )
    return slap.changed(outline=early.outline)
