"""The spoken wording of each event. Most pass in silence, and none gives away a move or the size of a pile."""

import math
from collections.abc import Sequence

from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.rules.endings import Claim
from referee.rules.position import FULL_TABLEAU
from referee.speech.lines import Line, Words, to
from referee.speech.phrases import COUNT, GO, RESTART, Say, on_a, rank_of

A_STOP_TAKES = 3.0  # seconds to say
NEARLY_SURE = 3  # cards by which the counts may be out, for a score that is not clear to be called close
_HUSHED = "foul false_start early_slap reminder play_on stands offer deal check correction".split()


def is_aloud(event: Event, mode: str) -> bool:
    """A quiet referee shows its calls on the page, and says only what the game cannot go on without."""
    return mode != "quiet" or event.type not in _HUSHED


def announced_calls(log: Sequence[Event]) -> list[Event]:
    """Those that the players were told of, and so may dispute. An overruled one is still among them."""
    reminded = {event.target for event in log if isinstance(event, events.Reminder)}
    always = events.Foul | events.TableauFoul | events.FalseStart | events.SlapCall | events.Check

    def was_announced(event: Event) -> bool:
        if isinstance(event, events.EarlySlap):
            return not event.void
        return isinstance(event, always) or event.waived or event.id in reminded

    return list(filter(was_announced, log))


class Narrator:
    """Remembers what it has said, so as not to repeat itself."""

    def __init__(self) -> None:
        self._alone: int | None = None  # who has been told, in this round, to spit alone
        self._claim_was_called = False
        self._stopped_at = -math.inf  # when a foul was last called
        self._short_deal_explained = False  # to players who may be short, in this match

    def line(self, event: Event, state: State, mode: str = "normal") -> Line | None:
        """`state` is that after everything which was decided together with the event."""
        if event.waived:
            return None
        return (
            self._about_the_count(event)
            or self._about_a_foul(event, state, mode)
            or self._about_the_slap(event, state, mode)
            or self._about_the_result(event, state)
            or _about_the_table(event, state, mode)
        )

    def _about_the_count(self, event: Event) -> Line | None:
        match event:
            case events.Deal():
                self._alone = None
                self._short_deal_explained &= event.round > 1
                return Line((Say.SEE_THE_TABLE,))
            case events.Offer():
                return Line((Say.OFFER,))
            case events.Count():
                told, self._alone = self._alone, event.alone
                alone = () if event.alone is None or event.alone == told else (event.alone, Say.ALONE)
                return Line(alone, urgent=True, count=COUNT)
            case events.CountDropped():
                return Line((Say.PLAY_ON,), urgent=True)
            case events.FalseStart(player=int(player)):
                return Line(to(player, Say.FALSE_START), urgent=True, count=(*COUNT[:3], GO))
        return None

    def _about_a_foul(self, event: Event, state: State, mode: str) -> Line | None:
        still_stopped = state.in_round and any(not isinstance(card, events.Late) for card in state.outstanding)
        match event:
            case events.Foul(player=int(player)) | events.TableauFoul(player=player):
                follows_a_stop = 0 <= event.decided - self._stopped_at < A_STOP_TAKES
                self._stopped_at = event.decided
                # Each player must hear their own call to its end.
                return Line((Say.STOP, *to(player, *_fault(event)), Say.TAKE_BACK), urgent=not follows_a_stop)
            case events.Stands() if not state.in_round:
                return Line((Say.STANDS,))
            case events.Stands(last_card=True):
                return Line((Say.LAST_CARD,))
            case events.Stands() if not still_stopped:
                return Line((Say.STANDS, Say.PLAY_ON))
            case events.PlayOn() if not still_stopped:
                return Line((), urgent=True, count=RESTART) if mode == "strict" else Line((Say.PLAY_ON,))
            case events.Reminder(player=int(player)):
                return Line(to(player, Say.LATE, Say.TAKE_BACK))
            case events.Correction(changes=changes) if changes.overruled and state.in_round:
                return Line((Say.OVERRULED,) if still_stopped else (Say.OVERRULED, Say.PLAY_ON), urgent=True)
            case events.Correction(changes=changes):
                return Line((Say.CORRECTED, *(score(state) if changes.cards and not state.in_round else ())), True)
        return None

    def _about_the_slap(self, event: Event, state: State, mode: str) -> Line | None:
        match event:
            case events.EarlySlap() if mode == "strict" or not event.void:
                return Line(to(event.player, Say.EARLY_SLAP))
            case events.Claimed():
                line = _claim(event)
                self._claim_was_called = line is not None
                return line
            case events.Resume() if self._claim_was_called:
                return Line((Say.NOT_OVER, Say.PLAY_ON), urgent=True)
            case events.TooClose():
                return Line((Say.TOO_CLOSE,), urgent=True)
            case events.Slap(player=None) if not state.in_round:
                return Line((Say.STILL_TOO_CLOSE,))
            case events.Slap(player=int(player)):
                first = () if event.picked else (player, Say.FIRST)
                if state.in_round or not state.slap or state.slap.id != event.id:
                    return Line(first, urgent=True) if first else None
                own = () if event.picked else (Say.TAKE_LEFT if event.pile == player else Say.TAKE_RIGHT,)
                return Line((*first, *own, *to(1 - player, Say.TAKE_OTHER)), urgent=not event.picked)
            case events.Doubt(reason="no_slap_seen") if not state.in_round:
                return Line((Say.NO_SLAP, Say.ONE_EACH))
        return None

    def _about_the_result(self, event: Event, state: State) -> Line | None:
        match event:
            case events.MatchEnd():
                result = (Say.DRAW,) if event.player is None else (event.player, Say.WINS)
                farewell = () if state.in_round else (Say.WELL_PLAYED, Say.REMATCH)
                return Line((*result, *[Say.NOT_SURE] * (not event.sure), *farewell))
            case _ if state.in_round:  # the round's end went unseen, and they have dealt the next
                return None
            case events.RoundEnd():
                already_said = state.claim is not None and state.claim.claim in (Claim.PICK, Claim.TAKE)
                words = (*_went_out(None if already_said else event.player), *score(state))
                return Line(words) if words else None
            case events.NextDeal():
                line = Line((Say.SHUFFLE if event.shuffle else Say.NO_SHUFFLE,))
                if event.confirm:
                    explained, self._short_deal_explained = self._short_deal_explained, True
                    return line if explained else line.then(Say.IF_SHORT)
                fewest = min(state.held)
                return line.then(*to(state.held.index(fewest), Say.DEAL_ALL)) if fewest <= FULL_TABLEAU else line
        return None


def _about_the_table(event: Event, state: State, mode: str) -> Line | None:
    match event:
        case events.Note(reason="both_hands", player=int(player)) if mode == "strict":
            return Line(to(player, Say.BOTH_HANDS))
        case events.Note(reason="wrong_pile") if mode == "strict":
            return Line((Say.WRONG_PILE,))
        case events.Note(reason="small_cards" | "strange_deck") if not state.rounds:
            return Line((Say[event.reason.upper()],))
        case events.Check():
            return Line((Say[event.reason.upper()], Say.IF_ALL_RIGHT))
        case events.Checked():
            return Line((Say.THANKS,))
        case events.Break(type="restart", paused=True):
            return Line((Say.PAUSE,), urgent=True)
        case events.Break(type="camera_lost" | "pause" | "restart") | events.BreakOver(type="camera_back"):
            return Line((Say[event.type.upper()],), urgent=True)
        case events.BreakOver(type="unpause"):
            return Line((Say.PLAY_ON,), urgent=True)
        case events.Break(type="blind"):
            return Line((Say.BLIND,))
        case events.Sighted(after="blind"):
            return Line((Say.SIGHTED,))
    return None


def _fault(foul: events.Foul | events.TableauFoul) -> Words:
    if foul.reason != "rank":
        return (Say[foul.reason.upper()],)
    return (rank_of(foul.card), on_a(rank_of(foul.on))) if foul.on else (Say.TABLEAU,)


def _claim(claim: events.Claimed) -> Line | None:
    if claim.claim in (Claim.PICK, Claim.TAKE) and claim.player is not None:
        return Line((*_went_out(claim.cleared), claim.player, Say.PICKS if claim.claim == Claim.PICK else Say.TAKES))
    return Line((Say.JAM,), urgent=True) if claim.claim == Claim.SLAP and claim.cleared is None else None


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
