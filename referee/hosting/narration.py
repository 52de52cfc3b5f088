"""The words for an event in its place in the match, for players who are not looking at the screen."""

import math
from dataclasses import replace

from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.rules.endings import Claim
from referee.rules.position import FULL_TABLEAU
from referee.voice.lines import Line, Words, line_for, to
from referee.voice.phrases import Say

A_STOP_TAKES = 3.0  # seconds to say
NEARLY_SURE = 3  # cards by which the counts may be out, for a score that is not clear to be called close


class Narrator:
    def __init__(self) -> None:
        self._alone: int | None = None  # who has been told, in this round, to spit alone
        self._claim_was_called = False
        self._stopped_at = -math.inf  # when a foul was last called
        self._short_deal_explained = False  # to players who may be short, in this match

    def line(self, event: Event, state: State, mode: str) -> Line | None:
        """`state` is that after everything which was decided together with the event."""
        line = line_for(event, mode)
        match event:
            case events.Deal():
                self._alone = None
                self._short_deal_explained &= event.round > 1
            case events.NextDeal(confirm=True) if not state.in_round:
                explained, self._short_deal_explained = self._short_deal_explained, True
                return line_for(event.changed(confirm=not explained))
            case events.Count() if line:
                told, self._alone = self._alone, event.alone
                return replace(line, parts=()) if told == event.alone else line
            case events.Foul() | events.TableauFoul() if line:
                follows_a_stop = 0 <= event.decided - self._stopped_at < A_STOP_TAKES
                self._stopped_at = event.decided
                line = replace(line, urgent=not follows_a_stop)  # each player must hear their own call to its end
            case events.Claimed():
                self._claim_was_called = line is not None
                return line and replace(line, parts=(*_went_out(event.cleared), *line.parts))
            case events.Resume() if self._claim_was_called:
                return Line((Say.NOT_OVER, Say.PLAY_ON), urgent=True)
        return _in_a_round(event, state, line) if state.in_round else _between_rounds(event, state, line)


def _in_a_round(event: Event, state: State, line: Line | None) -> Line | None:
    still_stopped = any(not isinstance(card, events.Late) for card in state.outstanding)
    match event:
        case events.PlayOn() | events.Stands(last_card=False) if still_stopped:
            return None  # "Play on" waits until no foul is outstanding
        case events.Correction(changes=changes) if changes.overruled and still_stopped:
            return Line((Say.OVERRULED,), urgent=True)
        case events.Check() if line:
            return line.then(Say.IF_ALL_RIGHT)
        case events.Checked():
            return Line((Say.THANKS,))
        case events.Note(reason="small_cards" | "strange_deck") if not state.rounds:
            return Line((Say[event.reason.upper()],))
        case events.RoundEnd() | events.NextDeal() | events.Doubt():
            return None  # the round's end went unseen, and they have dealt the next
    return line


def _between_rounds(event: Event, state: State, line: Line | None) -> Line | None:
    match event:
        case events.Stands():
            return Line((Say.STANDS,))
        case events.Slap(player=None):
            return Line((Say.STILL_TOO_CLOSE,))
        case events.Slap(player=int(player)) if state.slap and state.slap.id == event.id:
            own = () if event.picked else (Say.TAKE_LEFT if event.pile == player else Say.TAKE_RIGHT,)
            return (line or Line(())).then(*own, *to(1 - player, Say.TAKE_OTHER))
        case events.Doubt(reason="no_slap_seen") if line:
            return line.then(Say.ONE_EACH)
        case events.RoundEnd():
            already_said = state.claim is not None and state.claim.claim in (Claim.PICK, Claim.TAKE)
            words = (*_went_out(None if already_said else event.player), *score(state))
            return Line(words) if words else None
        case events.Correction(changes=changes) if line and changes.cards:
            return line.then(*score(state))
        case events.Correction(changes=changes) if changes.overruled:
            return Line((Say.CORRECTED,), urgent=True)
        case events.NextDeal(confirm=False) if line and min(state.held) <= FULL_TABLEAU:
            return line.then(*to(state.held.index(min(state.held)), Say.DEAL_ALL))
        case events.MatchEnd() if line:
            return line.then(Say.WELL_PLAYED, Say.REMATCH)
    return line


def _went_out(player: int | None) -> Words:
    return () if player is None else (player, Say.WENT_OUT)


def score(state: State) -> Words:
    """As sure as the counts are. There is none once the match is won."""
    fewer, more = sorted(state.held)
    if state.phase == "over":
        return ()
    if more - fewer <= 2 * state.count_uncertainty:
        return (Say.LEVEL if state.exact else Say.CLOSE if state.count_uncertainty <= NEARLY_SURE else Say.LOST_COUNT,)
    about = () if state.exact else (Say.ABOUT,)
    cards_to = Say.CARD_TO if fewer == 1 else Say.CARDS_TO
    return (state.held.index(fewer), Say.LEADS_WITH, *about, str(fewer), cards_to, str(more), ".")
