"""The spoken wording of each event. Most pass in silence, and none gives away a move or the size of a pile."""

from collections.abc import Sequence

from referee.judge import events
from referee.judge.events import Event
from referee.judge.slaps import AS_TAKEN_WHY
from referee.judge.state import State
from referee.rules.endings import Claim, Pair
from referee.speech.lines import Line, Words, to
from referee.speech.phrases import COUNT, GO, Say
from referee.speech.stops import StopNarrator
from referee.speech.summing_up import between_rounds, cheer, how_to_deal, score

_HUSHED = "foul ruling false_start early_slap reminder play_on stands offer deal check correction".split()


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
        self._short_deal_explained = False  # to players who may be short, in this match
        self._dealt: Pair | None = None  # the holdings at this round's deal
        self._stops = StopNarrator()

    def lines(self, event: Event, state: State, mode: str = "normal") -> list[Line]:
        """`state` is that after everything which was decided together with the event."""
        if event.waived:
            return []
        if lines := self._stops.lines(event, state, mode) or self._about_the_result(event, state, mode):
            return lines
        line = self._about_the_count(event) or self._about_the_slap(event, state, mode)
        line = line or _about_the_table(event, state, mode)
        return [line] if line else []

    def _about_the_count(self, event: Event) -> Line | None:
        match event:
            case events.Deal():
                self._alone, self._dealt = None, event.cards
                self._stops.forget()
                self._short_deal_explained &= event.round > 1
                return Line((Say.SEE_THE_TABLE,))
            case events.Offer():
                return Line((Say.OFFER,))
            case events.Note(reason="own_count"):
                return Line((Say.OWN_COUNT,), urgent=True)
            case events.Count():
                told, self._alone = self._alone, event.alone
                alone = () if event.alone is None or event.alone == told else (event.alone, Say.ALONE)
                return Line(alone, urgent=True, count=COUNT)
            case events.CountDropped():
                return Line((Say.PLAY_ON,), urgent=True)
            case events.FalseStart(player=int(player)):
                return Line(to(player, Say.FALSE_START), urgent=True, count=(*COUNT[:3], GO))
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
                needs_telling = event.contested and not event.picked and event.why != AS_TAKEN_WHY
                own = (Say.TAKE_LEFT if event.pile == player else Say.TAKE_RIGHT,) if needs_telling else ()
                return Line((*first, *own), urgent=True) if first else None
            case events.Doubt(reason="no_slap_seen") if not state.in_round:
                return Line((Say.NO_SLAP, Say.ONE_EACH))
        return None

    def _about_the_result(self, event: Event, state: State, mode: str) -> list[Line]:
        parts: list[Words] = []
        match event:
            case events.MatchEnd():
                result = (Say.DRAW,) if event.player is None else (event.player, Say.WINS)
                return [Line((*result, *[Say.NOT_SURE] * (not event.sure), *[Say.REMATCH] * (not state.in_round)))]
            case _ if state.in_round:  # the round's end went unseen, and they have dealt the next
                return []
            case events.RoundEnd():
                missed = self._stops.passed_over()
                parts = [score(state), cheer(state, self._dealt), missed if mode != "quiet" else ()]
            case events.NextDeal():
                parts = [how_to_deal(event, state, self._short_deal_explained)]
                self._short_deal_explained |= event.confirm
        return [between_rounds(*words) for words in parts if words]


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
        case events.Correction(changes=changes):
            return Line((Say.CORRECTED, *(score(state) if changes.cards and not state.in_round else ())), urgent=True)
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


def _claim(claim: events.Claimed) -> Line | None:
    if claim.claim in (Claim.PICK, Claim.TAKE) and claim.player is not None:
        return Line((*_went_out(claim.cleared), claim.player, Say.PICKS if claim.claim == Claim.PICK else Say.TAKES))
    return Line((Say.JAM,), urgent=True) if claim.claim == Claim.SLAP and claim.cleared is None else None


def _went_out(player: int | None) -> Words:
    return () if player is None else (player, Say.WENT_OUT)
