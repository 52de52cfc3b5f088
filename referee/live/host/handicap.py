"""Suggests a head start after a lopsided match. The rows are the same either way, so it only moves stock cards."""

from dataclasses import dataclass, field

from referee.base.players import name_key, seat_of
from referee.judge.state import State
from referee.live.host.greeting import KIND, ask_for_a_hand
from referee.live.host.room import Room, Script
from referee.rules.endings import Pair
from referee.speech.lines import to
from referee.speech.phrases import Say

HEAD_START = 4  # cards, each time that one is taken
FEWEST_CARDS = 18  # which still leaves a stock to spit from
FEWEST_ROUNDS = 2  # for winning every round to mean anything
WINS_RUNNING = 3
TIME_TO_HAND_OVER = 4.0  # seconds


@dataclass
class Form:
    """How the evening's matches have gone."""

    results: dict[int, tuple[str, str] | None] = field(default_factory=dict)  # the winner's name and the loser's
    underdog: str | None = None  # who is to be offered a head start

    def note_match(self, state: State, match: int) -> None:
        """A corrected result has the same `match` number as the one that it replaces."""
        winner, self.underdog = state.winner, None
        self.results[match] = (
            None if winner is None else (name_key(state.players[winner]), name_key(state.players[1 - winner]))
        )
        if winner is None or state.rules.game != "spit":
            return
        won_every_round = len(state.went_out) >= FEWEST_ROUNDS and set(state.went_out) == {winner}
        keeps_winning = [*self.results.values()][-WINS_RUNNING:] == [self.results[match]] * WINS_RUNNING
        if (won_every_round or keeps_winning) and state.rules.first_deal[1 - winner] - HEAD_START >= FEWEST_CARDS:
            self.underdog = state.players[1 - winner]

    def seat_of_underdog(self, players: tuple[str, str]) -> int | None:
        """None unless the last match's two are playing again."""
        last = next(reversed(self.results.values()), None)
        return seat_of(self.underdog, players) if last and set(last) == set(map(name_key, players)) else None


def offer_head_start(room: Room, underdog: int) -> Script[Pair | None]:
    """Returns the new first deal, if they take it."""
    if (yield from ask_for_a_hand(room, *to(underdog, Say.HAND_FOR_HEAD_START))) != underdog:
        return None
    first, second = room.state.rules.first_deal
    return (first + HEAD_START, second - HEAD_START) if underdog else (first - HEAD_START, second + HEAD_START)


def hand_over(room: Room, underdog: int) -> Script[None]:
    yield from room.say(KIND, *to(underdog, Say.GIVE, 1 - underdog, str(HEAD_START), Say.FROM_STOCK))
    yield from room.wait(TIME_TO_HAND_OVER)


def remind_of_uneven_deal(room: Room) -> Script[None]:
    """A handicap is remembered from match to match, and the counts are wrong unless it is really dealt."""
    held = room.state.rules.first_deal
    if held[0] != held[1]:
        fewer = held.index(min(held))
        yield from room.say(KIND, fewer, Say.STARTS_WITH, str(held[fewer]), Say.CARDS)
        yield from room.wait(TIME_TO_HAND_OVER)
