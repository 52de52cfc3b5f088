"""Decides who speaks when: the calls first, then the greeting, the coach, hints and advice."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from referee.base.players import player_named, seat_of
from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.live.host import greeting, handicap
from referee.live.host.aiming import Advise, advise_aloud
from referee.live.host.coach import KIND as COACHING
from referee.live.host.coach import Coach
from referee.live.host.explanations import explanation
from referee.live.host.hints import Hinter
from referee.live.host.room import Room, Scene, Script, Voice
from referee.rules.endings import Pair
from referee.speech.lines import Line, to
from referee.speech.phrases import Say, Teach
from referee.speech.spoken import Narrator, is_aloud

FAREWELL = "farewell"  # the coach's last words, which the page shows after the round's result

# All in seconds.
HINT_AFTER = 2.5
A_RULING_TAKES = 2.0
AN_EXPLANATION_TAKES = 5.0
AFTER_READY = 0.5
TABLEAUS_READ_WITHIN = 2.0
ADVICE_AFTER = 4.0  # with no table in view
ADVICE_AFTER_DEALING = 45.0  # likewise when the players have been told to deal


@dataclass(frozen=True)
class Wishes:
    """What the family has asked of the host."""

    mode: str = "normal"
    coach: bool = False
    hints: str | None = None  # the name of the player who gets them


@dataclass(frozen=True)
class Agreed:
    """What has been settled at the table, for the settings to follow."""

    players: tuple[str, str] | None = None
    first_deal: Pair | None = None
    coached: bool = False  # the coached round is over


class Host:
    def __init__(self, voice: Voice, advise: Advise) -> None:
        self._room, self._advise = Room(voice), advise
        self._agreed: list[Agreed] = []  # since the session was last told
        self._narrator, self._hinter, self._form = Narrator(), Hinter(self._room), handicap.Form()
        self._wishes = Wishes()
        self._coach: Coach | None = None
        self._has_coached = False
        self._explained: set[tuple[str, ...]] = set()
        self._deals = 0
        self._talk, self._advice = _Slot(), _Slot()

    @property
    def holds_count(self) -> bool:
        room = self._room
        opening = room.state.phase == "dealt" and not self._talk.finished
        heard = room.voice.audible or self._coach is not None  # who may be reading the screen
        return heard and (opening or room.voice.speaking or bool(self._coach and self._coach.holds_count))

    @property
    def patience(self) -> float:
        """The seconds that a call takes to say, which do not count against the player who must put a card back."""
        learning = self._has_coached or seat_of(self._wishes.hints, self._room.state.players) is not None
        return A_RULING_TAKES * self._room.voice.audible + AN_EXPLANATION_TAKES * learning

    def follow(self, wishes: Wishes) -> None:
        if wishes.coach != self._wishes.coach:
            self._coach = Coach(self._room, self._hinter) if wishes.coach else None
            self._has_coached |= wishes.coach
            self._explained = set() if wishes.coach else self._explained
        self._wishes = wishes

    def announce(self, news: Sequence[Event], state: State) -> list[Agreed]:
        """Speaks of events that were decided together. `state` is that after them all."""
        mode = "normal" if self._coach and self._wishes.mode == "quiet" else self._wishes.mode
        summing_up, said = any(isinstance(event, events.RoundEnd) for event in news), False
        for event in news:
            self._note(event, state)
            for line in self._lines_for(event, state, mode):
                aloud = is_aloud(event, mode)
                line = replace(line, urgent=not said) if summing_up else line  # which must not cut itself off
                self._room.voice.say(line, event.type, state.players, aloud)
                said |= aloud
        if self._coach and summing_up and state.phase != "over":
            self._room.voice.say(Line((Teach.AIM, Teach.DONE)), FAREWELL, state.players)
        if self._coach and summing_up:
            self._agreed.append(Agreed(coached=True))
        return self._take_agreed()

    def watch(self, scene: Scene) -> list[Agreed]:
        """Call it for each frame of a live camera."""
        room, state, coach = self._room, scene.state, self._coach
        room.scene = scene
        if state.paused:
            return []
        hinted = [seat for seat in (0, 1) if seat == seat_of(self._wishes.hints, state.players)]
        self._hinter.look((0, 1) if coach else hinted)
        self._give_advice(scene)
        if state.phase == "dealt":
            self._talk.choose((self._deals, frozenset(state.players), coach), self._open_the_round)
        elif coach and state.phase != "claiming":
            self._talk.choose((state.in_round, coach), coach.teach_play if state.in_round else coach.teach_the_deal)
        else:
            self._talk.choose(None, None)
        if not scene.busy and not state.break_reason:
            self._talk.advance()
            for player in hinted:
                self._hinter.give_if_due(player, HINT_AFTER)
        return self._take_agreed()

    def _take_agreed(self) -> list[Agreed]:
        agreed, self._agreed = self._agreed, []
        return agreed

    def _note(self, event: Event, state: State) -> None:
        match event:
            case events.Deal():
                self._deals += 1
            case events.MatchEnd():
                self._form.note_match(state, match=self._deals)

    def _lines_for(self, event: Event, state: State, mode: str) -> list[Line]:
        lines = self._narrator.lines(event, state, mode)
        gives_hints = self._coach is not None or seat_of(self._wishes.hints, state.players) is not None
        if (isinstance(event, events.Deal) and state.live) or (isinstance(event, events.Offer) and gives_hints):
            return []  # the greeting follows, or a hint
        if isinstance(event, events.MatchEnd) and lines and self._form.underdog:
            return [lines[0].then(*to(player_named(self._form.underdog, state.players), Say.MAY_HAVE_HEAD_START))]
        if self._coach:
            lines = self._coach.hear(event, lines)
        call = state.fouls[0] if isinstance(event, events.Ruling) and state.fouls else event
        player, why = events.player_of(call), explanation(call, state.rules)
        is_learning = self._has_coached or (player is not None and player == seat_of(self._wishes.hints, state.players))
        if lines and why and is_learning and why not in self._explained and event.type != "foul":
            self._explained.add(why)
            return [lines[0].then(*why), *lines[1:]]
        return lines

    def _give_advice(self, scene: Scene) -> None:
        state = scene.state
        setting_up = scene.busy and not state.begun
        dealing = not state.in_round and not setting_up and (state.begun or self._coach is not None)
        if setting_up or state.break_reason or not state.in_round:
            after = ADVICE_AFTER_DEALING if dealing else ADVICE_AFTER
            self._advice.choose(after, lambda: advise_aloud(self._room, self._advise, after))
        else:
            self._advice.choose(None, None)
        self._advice.advance()

    def _open_the_round(self) -> Script[None]:
        room, coach = self._room, self._coach
        yield from room.until(lambda: room.voice.has_names)
        if coach:
            yield from coach.check_the_deal()
        if not room.state.rounds and room.voice.audible:
            yield from self._settle_who_plays()
        yield from room.until(lambda: not room.state.checking)
        if coach:
            yield from room.say(COACHING, Teach.SPIT)
        if room.state.counted_at is None and not room.state.rounds:
            yield from room.say(greeting.KIND, 0, Say.AND, 1, ",", Say.READY)
            yield from room.wait(AFTER_READY)

    def _settle_who_plays(self) -> Script[None]:
        room = self._room
        yield from room.until(lambda: all(room.state.tableaus), TABLEAUS_READ_WITHIN)
        if (yield from greeting.check_seats(room)):
            first, second = room.state.players
            self._agreed.append(Agreed(players=(second, first)))
            yield from room.until(lambda: room.state.players == (second, first), greeting.ANSWER_WITHIN)
            yield from room.say(greeting.KIND, *greeting.whose_card(room.state, 1) or (Say.YOU_ARE, 1, "."))
        yield from handicap.remind_of_uneven_deal(room)
        if (underdog := self._form.seat_of_underdog(room.state.players)) is not None:
            yield from greeting.until_hands_leave(room)
            if first_deal := (yield from handicap.offer_head_start(room, underdog)):
                self._agreed.append(Agreed(first_deal=first_deal))
                self._form = handicap.Form()
                yield from handicap.hand_over(room, underdog)


class _Slot:
    """Runs one script at a time, and begins afresh whenever the occasion changes."""

    def __init__(self) -> None:
        self._occasion: Hashable = None
        self._script: Script[None] | None = None

    @property
    def finished(self) -> bool:
        return self._script is None

    def choose(self, occasion: Hashable, script: Callable[[], Script[None]] | None) -> None:
        if occasion != self._occasion:
            self._occasion, self._script = occasion, script() if script else None

    def advance(self) -> None:
        if self._script and next(self._script, StopIteration) is StopIteration:
            self._script = None
