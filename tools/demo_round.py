"""The demo's round, move by move. Many tests lean on its cards and times.

In a minute it has lost races, a foul that is taken back, a jam and a contested slap.
"""

from collections.abc import Iterable

import numpy as np

from referee.rules.cards import Card
from referee.rules.house import PRESETS
from referee.rules.play import gather
from referee.rules.position import deal
from simulation.actions import Actions, Delivery
from simulation.dealing import dealt, lay_out
from simulation.game import Director, Game
from simulation.habits import Habits, Manner
from simulation.motion import Script, together, wait
from simulation.stage import Stage

# Each holding is the five piles from the bottom up, then the stock.
HOLDINGS = (
    "2S  5D QH  KS AS KH  3C 4S AD 4C  KD 3H JD 10D 9H  8D 7H JH 3D 4H 8H 6C QD 8C QS JC",
    "AC  3S 6D  2H 9D 5H  9S 6S 7C 2D  AH 5S 10C 5C 7S  6H JS QC 8S 2C KC 10S 4D 10H 9C 7D",
)
PEOPLE = (
    Manner(speed=14, retreat=0.6, by_side=0.5, mess=0.1, askew=0.16, fan=0.2, pulls_out=0),
    Manner(size=0.85, speed=14, retreat=0.6, by_side=0.3, lingers=0.15, mess=0.12, askew=0.22, fan=0.2, pulls_out=0),
)
ROUND_ENDS, FILM_ENDS = 57.2, 60.2  # seconds
Cue = tuple[float, Script]  # the second at which a hand sets out, and what it does


class Actor:
    """A player who is told which card to move, and turns up whatever that uncovers."""

    def __init__(self, stage: Stage, player: int) -> None:
        self._stage, self._player = stage, player
        self.do = Actions(stage, stage.people[player].main_hand)

    def play(self, card: str, pile: int, delivery: Delivery = Delivery.LAID, dither: float = 0.0) -> Script:
        place = self._place_of(card)
        yield from self.do.play(place, pile, delivery=delivery, dither=dither)
        yield from self._turn_up(place)

    def play_and_take_back(self, card: str, pile: int, after: float) -> Script:
        place = self._place_of(card)
        yield from self.do.play(place, pile)
        yield from wait(after)
        yield from self.do.take_back(place, pile)

    def shift(self, card: str, onto: int) -> Script:
        place = self._place_of(card)
        yield from self.do.shift(place, onto)
        yield from self._turn_up(place)

    def slap(self, pile: int, first: bool) -> Script:
        yield from self.do.slap(pile)
        if first:
            self._stage.note("slap", player=self._player, pile=pile, contested=True)
        yield from self.do.lift_hand()

    def _place_of(self, card: str) -> int:
        tableau = self._stage.position.sides[self._player].tableau
        return next(place for place, pile in enumerate(tableau) if Card.parse(card) in pile.up)

    def _turn_up(self, place: int) -> Script:
        pile = self._stage.position.sides[self._player].tableau[place]
        if pile.down and not pile.up:
            yield from self.do.turn_up(place)


def demo_round() -> Game:
    first, second = ([Card.parse(name) for name in holding.split()] for holding in HOLDINGS)
    position = deal(first, second)
    stage = Stage(np.random.default_rng(0), PRESETS["family"], Habits(PEOPLE), position)
    lay_out(stage)
    layout, director = dealt(stage), Director(stage)
    both = [(2.2, director.spit(word_in=1.0)), (46.0, director.spit(word_in=1.0)), (ROUND_ENDS, _end_round(stage))]
    parts = (_on_cue(stage, cues) for cues in (_blue(Actor(stage, 0)), _red(Actor(stage, 1)), both))
    moments = [stage.tick() for _ in together(*parts, wait(FILM_ENDS))]
    return Game(moments, stage.truth.events, [layout], [position])


def _blue(blue: Actor) -> list[Cue]:
    return [
        (4.7, blue.play("QH", 0)),
        (8.0, blue.play("5D", 1)),
        (9.6, blue.play("KH", 0)),
        (12.3, blue.play("4C", 1)),
        (14.1, blue.shift("AS", 1)),
        (18.1, blue.play_and_take_back("2S", 0, after=0.4)),
        (21.6, blue.play("2S", 0, Delivery.SLID)),
        (23.1, blue.play("AD", 0)),
        (24.8, blue.play("KS", 0)),
        (26.6, blue.play("4S", 1, dither=0.7)),
        (30.2, blue.play("AS", 0, Delivery.TOSSED)),
        (31.6, blue.play("3C", 1)),
        (33.4, blue.shift("9H", 0)),
        (35.8, blue.shift("10D", 1)),
        (38.5, blue.shift("JD", 2)),
        (41.5, blue.play("3H", 0)),
        (48.3, blue.play("10D", 1)),
        (50.6, blue.play("JD", 1)),
        (51.9, blue.play("KD", 0)),
        (53.7, blue.play("9H", 1)),
        (55.1, blue.slap(1, first=True)),
    ]


def _red(red: Actor) -> list[Cue]:
    return [
        (4.9, red.play("6D", 1)),
        (8.4, red.play_and_take_back("5H", 1, after=0.5)),
        (11.5, red.play("AC", 0)),
        (13.2, red.play_and_take_back("7S", 0, after=2.1)),
        (17.8, red.play("2D", 0)),
        (20.0, red.play("3S", 0)),
        (21.1, red.play("5H", 1)),
        (25.1, red.shift("7C", 0)),
        (26.7, red.shift("9D", 1)),
        (29.1, red.shift("7S", 0)),
        (33.0, red.play("2H", 0)),
        (35.0, red.shift("5C", 2)),
        (37.5, red.do.hover(2, 1, 0.6)),
        (48.5, red.play_and_take_back("10C", 1, after=0.5)),
        (52.1, red.play("10C", 1)),
        (55.3, red.slap(1, first=False)),
    ]


def _on_cue(stage: Stage, cues: Iterable[Cue]) -> Script:
    for second, script in cues:
        yield from wait(second - stage.t)
        yield from script


def _end_round(stage: Stage) -> Script:
    stage.note("round_end", player=0, cards=[len(holding) for holding in gather(stage.position, player=0, pile=1)])
    yield
