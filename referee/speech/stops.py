"""What is said from the whistle until play goes on. Each line is dropped if the table has made it untrue."""

import math
from collections.abc import Callable

from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.judge.stops import DEEPEST
from referee.speech.lines import WHISTLE, Line, Words, to
from referee.speech.phrases import RESTART, Say, on_a, rank_of, take_back_your, your

WHISTLE_CARRIES = 3.0  # seconds, within which another foul needs no whistle of its own

AnyFoul = events.Foul | events.TableauFoul


class StopNarrator:
    def __init__(self) -> None:
        self._whistled_at = -math.inf
        self._stopped = False  # the players have been stopped, and not yet told to go on
        self._unnamed: list[AnyFoul] = []  # fouls whose players have not yet been told what was wrong

    def lines(self, event: Event, state: State, mode: str) -> list[Line]:
        match event:
            case events.Foul(player=int()) | events.TableauFoul():
                return self._whistle(event, state)
            case events.Ruling() if state.fouls:
                return self._ruling(state)
            case events.Stands(last_card=True):
                return [Line((*self._faults(), Say.LAST_CARD), holds=lambda now: now.last_card_asked is not None)]
            case events.Stands() | events.PlayOn() if not state.fouls:
                return self._restart(event, state, mode)
            case events.Reminder(player=int(player)):
                return [Line(to(player, Say.LATE, Say.TAKE_BACK), holds=_is_awaited(event.target))]
            case events.Correction(changes=changes) if changes.overruled and state.in_round:
                self._unnamed = [foul for foul in self._unnamed if foul.id != event.target]
                self._stopped = bool(state.fouls)
                return [Line((Say.OVERRULED,) if state.fouls else (Say.OVERRULED, Say.PLAY_ON), urgent=True)]
        return []

    def passed_over(self) -> Words:
        """The round's fouls that were too deeply buried to stop the game for."""
        faults = self._faults()
        return (Say.WAS_A_FOUL, *faults) if faults else ()

    def forget(self) -> None:
        self._stopped, self._unnamed = False, []

    def _whistle(self, foul: AnyFoul, state: State) -> list[Line]:
        self._unnamed.append(foul)
        if all(other.id != foul.id for other in state.fouls) or len(state.on_top_of(foul)) > DEEPEST:
            return []
        if self._stopped and 0 <= foul.decided - self._whistled_at < WHISTLE_CARRIES:
            return []
        self._stopped, self._whistled_at = True, foul.decided
        return [Line((WHISTLE, Say.STOP), urgent=True)]

    def _ruling(self, state: State) -> list[Line]:
        faults, cards = self._faults(), state.going_back
        self._stopped = True
        if faults and len(cards) == 1:
            return [Line((*faults, Say.TAKE_BACK), holds=_is_awaited(cards[0].id))]
        lines = [Line(faults)] if faults else []
        for card in cards:
            words = (take_back_your if card is cards[0] else your)(rank_of(card.card))
            said = (Say.TOP_CARD_BACK,) if card.player is None else to(card.player, words)
            lines.append(Line(said, holds=_is_awaited(card.id)))
        return lines

    def _restart(self, event: events.Stands | events.PlayOn, state: State, mode: str) -> list[Line]:
        stands, was_stopped, self._stopped = isinstance(event, events.Stands), self._stopped, False
        if not was_stopped and (stands or not self._unnamed):
            return []
        faults = self._faults()
        if not state.in_round:
            return [Line((*faults, Say.STANDS))] if stands else []
        if mode == "strict" and not stands:
            return [Line(faults, urgent=True, count=RESTART)]
        return [Line((*faults, *[Say.STANDS] * stands, Say.PLAY_ON), urgent=True)]

    def _faults(self) -> Words:
        """Each is named once."""
        fouls, self._unnamed = self._unnamed, []
        return tuple(word for foul in fouls if foul.player is not None for word in to(foul.player, *_fault(foul)))


def _is_awaited(number: int) -> Callable[[State], bool]:
    return lambda state: any(card.id == number for card in (*state.going_back, *state.outstanding))


def _fault(foul: AnyFoul) -> Words:
    if foul.reason != "rank":
        return (Say[foul.reason.upper()],)
    return (rank_of(foul.card), on_a(rank_of(foul.on))) if foul.on else (Say.TABLEAU,)
