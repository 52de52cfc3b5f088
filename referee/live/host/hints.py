"""What a player could do next, for those who are to be told."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from referee.judge.events import Foul, Late
from referee.judge.state import State
from referee.live.host.room import Room
from referee.rules.fitting import fits
from referee.rules.landings import FACE_DOWN, UNKNOWN
from referee.speech.lines import Line, Words, to
from referee.speech.phrases import Teach, on_a, rank_of, try_your

KIND = "hint"
AGAIN_AFTER = 10.0  # seconds
MOST_TIMES = 2  # that one hint is given

Move = Literal["play", "turn_up", "gap"]


class Hint(NamedTuple):
    player: int
    move: Move
    words: Words


def hints_for(state: State, player: int) -> Iterator[Hint]:
    """The most useful first. There are none while a card has to go back, or the table is in doubt."""
    if state.phase != "playing" or state.outstanding or state.break_reason or state.checking or state.reads_poorly:
        return
    tableau, played = state.tableaus[player], {lying.card for lying in state.centre_cards}
    own = [pile.up[-1] for pile in tableau if pile.up and pile.up[-1] not in (UNKNOWN, *played)]
    tops = [top for pile in (0, 1) if (top := state.top(pile)) and not isinstance(top, Late | Foul)]
    for card in own:
        for top in tops:
            if top.card != UNKNOWN and fits(state.rules, card, top.card):
                yield Hint(player, "play", to(player, try_your(rank_of(card)), on_a(rank_of(top.card))))
    if FACE_DOWN in tableau:
        yield Hint(player, "turn_up", to(player, Teach.HINT_TURN_UP))
    elif not all(tableau) and state.counts().tableaus[player] > sum(map(len, tableau)):  # some are still covered
        yield Hint(player, "gap", to(player, Teach.HINT_GAP))


class Hinter:
    """Gives a hint once it has been open to its player for a while."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._since: dict[Hint, float] = {}  # when each came open, or was last given
        self._times_given: dict[Hint, int] = {}

    def open_for(self, seconds: float) -> list[Hint]:
        return [hint for hint, since in self._since.items() if self._room.now - since > seconds]

    def look(self, players: Collection[int]) -> None:
        hints = [hint for player in players for hint in hints_for(self._room.state, player)]
        self._since = {hint: self._since.get(hint, self._room.now) for hint in hints}
        self._times_given = {hint: self._times_given.get(hint, 0) for hint in hints}

    def give_if_due(self, player: int, after: float) -> None:
        """Only the player's best hint is given, so that they are not sent two ways at once."""
        best = next((hint for hint in self._since if hint.player == player), None)
        times = self._times_given[best] if best else MOST_TIMES
        if best and times < MOST_TIMES and best in self.open_for(AGAIN_AFTER if times else after):
            self.give(best)

    def give(self, hint: Hint, *preface: str, kind: str = KIND) -> None:
        if not self._room.voice.speaking:
            self._room.voice.say(Line((*preface, *hint.words)), kind, self._room.state.players)
            self._since[hint] = self._room.now
            self._times_given[hint] += 1
