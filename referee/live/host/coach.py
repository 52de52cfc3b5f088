"""Walks two beginners through one round. Each step is taught when the table calls for it, and checked there."""

from collections.abc import Callable
from dataclasses import replace

from referee.judge import events
from referee.judge.countdown import SPIT_TOGETHER
from referee.judge.events import Event
from referee.live.host.hints import Hint, Hinter, Move
from referee.live.host.room import Room, Script
from referee.rules.endings import Claim, Pair
from referee.rules.house import Rules
from referee.rules.landings import FACE_DOWN
from referee.rules.position import PLACES
from referee.speech.lines import Line, Words, to
from referee.speech.phrases import Say, Teach

KIND = "coach"
ALL_PILES = 2 * PLACES
NEARLY_OUT = 4  # cards left on a tableau
REMINDERS = 3  # of one step
# All in seconds.
STILL = 3.0  # for which the cards must stay as they are, for a step to be taken as finished
TIME_TO_DEAL = 20.0
TIME_FOR_A_STEP = 6.0
WORTH_TEACHING = 0.8  # for which a move must have been open, as a card in a hand can look like a gap
BREATH = 3.0  # between anything said and a hint
HINT_AFTER = 5.0
TIME_TO_THINK = 4.0  # before a count, since it last spoke or a card last moved


class Coach:
    def __init__(self, room: Room, hinter: Hinter) -> None:
        self._room, self._hinter = room, hinter
        self._taught: set[str] = set()
        self._awaited: Hint | None = None  # the move that was last taught, until it has been made
        self._praise_due = False
        self._active_at = self._spoke_at = room.now

    @property
    def holds_count(self) -> bool:
        return self._room.state.phase == "playing" and self._room.now - self._active_at < TIME_TO_THINK

    def teach_the_deal(self) -> Script[None]:
        """It is left off wherever it has got to, once the table has been found."""
        room, state = self._room, self._room.state
        share = _share_out(state.rules.first_deal) if not state.rounds or state.phase == "over" else ()
        yield from room.say(KIND, Teach.WELCOME, *share)
        yield from room.wait(TIME_FOR_A_STEP * bool(share))
        yield from room.say(KIND, Teach.DEAL, Teach.STOCK)
        yield from self._until_ten(lambda: room.scene.face_up + room.scene.face_down, TIME_TO_DEAL, Teach.TOO_FEW_PILES)
        yield from room.say(KIND, Teach.TURN_UP_ALL)
        yield from self._until_ten(lambda: room.scene.face_up, TIME_FOR_A_STEP, Teach.TOO_FEW_FACES)

    def check_the_deal(self) -> Script[None]:
        room = self._room
        for _ in range(REMINDERS):
            if (yield from room.until(self._all_face_up, TIME_FOR_A_STEP)):
                break
            yield from room.say(KIND, Teach.STILL_DOWN)
        yield from room.until(lambda: self._all_face_up() and not room.state.checking, TIME_TO_DEAL)
        if self._all_face_up() and not room.state.checking:
            yield from room.say(KIND, Teach.WELL_DEALT)

    def teach_play(self) -> Script[None]:
        """From the first spit until the round is decided."""
        room, rules = self._room, self._room.state.rules
        yield from self._check_the_spit()
        yield from room.say(KIND, Teach.RACE, Teach.FIT, *[Teach.ACE] * rules.wrap)
        while True:
            if room.voice.speaking:
                self._active_at = self._spoke_at = room.now
            elif not room.state.outstanding:
                self._teach_what_is_due()
            yield

    def hear(self, event: Event, lines: list[Line]) -> list[Line]:
        """Returns what to say of an event, in place of `lines`."""
        if isinstance(event, events.Landing | events.TableauMove | events.TakeBack | events.Tableau):
            self._active_at = self._room.now
        if self._awaited and _is_made_by(self._awaited, event):
            self._awaited, self._praise_due = None, True
        match event:
            case events.Foul() | events.TableauFoul():
                self._praise_due = False  # it would seem to be for this
            case events.Count(reason="jam") if lines and self._is_new("stuck"):
                why = Teach.STUCK if event.alone is None else Teach.STOCK_GONE
                return [replace(lines[0], parts=(why, *lines[0].parts))]
            case events.Claimed(claim=Claim.SLAP, cleared=int()):
                return [Line((Teach.SLAP_NOW,), urgent=True)]
        return lines

    def _until_ten(self, count: Callable[[], int], seconds: float, too_few: Teach) -> Script[None]:
        room, reminders = self._room, REMINDERS
        remind_at, before = room.now + seconds, 0
        while (seen := (yield from room.usual(count, STILL))) < ALL_PILES:
            has_stopped, before = seen == before, seen
            if has_stopped and seen > 1 and reminders and room.now > remind_at:
                yield from room.say(KIND, Teach.I_SEE, str(seen), too_few)
                remind_at, reminders = room.now + seconds, reminders - 1

    def _all_face_up(self) -> bool:
        tableaus = self._room.state.tableaus
        return all(tableaus) and not any(FACE_DOWN in tableau for tableau in tableaus)

    def _check_the_spit(self) -> Script[None]:
        room = self._room

        def yet_to_spit() -> list[int]:
            state = room.state
            spat = {lying.player for lying in state.centre_cards}
            return [] if all(state.landings) else [n for n in (0, 1) if n not in spat and state.counts().stocks[n]]

        for reminders in range(REMINDERS):
            if (yield from room.until(lambda: not yet_to_spit(), TIME_FOR_A_STEP if reminders else SPIT_TOGETHER)):
                return
            yield from room.say(KIND, *to(yet_to_spit()[0], Teach.SPIT_TOO))
            self._active_at = room.now

    def _teach_what_is_due(self) -> None:
        room, state = self._room, self._room.state
        lessons: dict[Move, tuple[Teach, ...]] = {"play": (), "turn_up": (Teach.UNCOVER,), "gap": (Teach.GAP,)}
        untaught = [hint for hint in self._hinter.open_for(WORTH_TEACHING) if hint.move not in self._taught]
        nearly_out = min(state.counts().tableaus) <= NEARLY_OUT and all(state.landings)
        if self._praise_due:
            self._praise_due = False
            room.voice.say(Line((Teach.GOOD,)), KIND, state.players)
        elif nearly_out and self._is_new("slap"):
            room.voice.say(Line((Teach.SLAP if state.rules.claim == "slap" else Teach.PICK,)), KIND, state.players)
        elif untaught and self._is_new(untaught[0].move):
            self._awaited = untaught[0]
            self._hinter.give(untaught[0], *lessons[untaught[0].move], kind=KIND)
        elif room.now - self._spoke_at > BREATH and (own_moves := _own_moves(state.rules)) and self._is_new("build"):
            room.voice.say(Line(own_moves), KIND, state.players)
        elif room.now - self._spoke_at > BREATH:
            for player in (0, 1):
                self._hinter.give_if_due(player, HINT_AFTER)

    def _is_new(self, lesson: str) -> bool:
        """True only the first time."""
        new = lesson not in self._taught
        self._taught.add(lesson)
        return new


def _own_moves(rules: Rules) -> Words:
    return (*[Teach.BUILD] * rules.build_down, *[Teach.PAIR] * rules.stack_pairs)


def _share_out(held: Pair) -> Words:
    if held[0] == held[1]:
        return (Teach.SHARE,)
    return tuple(word for player in (0, 1) for word in (player, Say.STARTS_WITH, str(held[player]), Say.CARDS))


def _is_made_by(hint: Hint, event: Event) -> bool:
    match hint.move, event:
        case ("play", events.Play(doubted=False)) | ("gap", events.TableauMove(on=None)):
            return events.player_of(event) == hint.player
        case "turn_up", events.Tableau(player=player, piles=piles):
            return player == hint.player and FACE_DOWN not in piles
    return False
