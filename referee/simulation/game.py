"""Plays a seeded game of Spit between two simulated players, and keeps its true events."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, zip_longest

import numpy as np

from referee.judge.events import Event
from referee.rules.cards import DECK, Card
from referee.rules.endings import Claim, Ending, match_ending
from referee.rules.house import PRESETS, Rules
from referee.rules.moves import Spit
from referee.rules.play import force, gather, round_ending
from referee.rules.position import Position, deal
from referee.simulation.players import Player
from referee.simulation.stage import TICK, Habits, Moment, Script, Stage, facing, pile_point, rest_point, stock_point


@dataclass(frozen=True)
class Game:
    moments: list[Moment]
    events: list[Event]


def play_game(seed: int, rules: Rules = PRESETS["family"], habits: Habits | None = None, rounds: int = 1) -> Game:
    stage = Stage(np.random.default_rng(seed), rules, habits or Habits())
    moments = []
    for tick, _ in enumerate(_Director(stage).match(rounds)):
        moments.append(stage.moment())
        stage.t = (tick + 1) * TICK
    return Game(moments, stage.events)


def together(*scripts: Script) -> Script:
    for _ in zip_longest(*scripts):
        yield


class _Director:
    """All that the players do together: dealing, spitting and slapping."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._landings: dict[Card, tuple[float, str]] = {}

    @property
    def _position(self) -> Position:
        assert self._stage.position is not None
        return self._stage.position

    def match(self, rounds: int) -> Script:
        stage = self._stage
        cards, split = self._shuffled(DECK), stage.rules.first_deal[0]
        held = (cards[:split], cards[split:])
        for number in count(1):
            stage.position = deal(*map(self._shuffled, held))
            while (end := round_ending(stage.rules, self._position)) is None:
                yield from self._spit()
                yield from self._play_until_stuck()
            player, pile = self._claimant(end)
            if end.claim in (Claim.SLAP, Claim.PICK):
                yield from self._slap(player, pile, end.claim == Claim.SLAP)
            held = gather(self._position, player, pile)
            stage.note("round_end", player=end.cleared, cards=[len(cards) for cards in held])
            final = end if end.claim == Claim.MATCH else match_ending(stage.rules, (len(held[0]), len(held[1])), number)
            if final:
                stage.note("match_end", player=final.player)
            yield from stage.wait(2.5)
            if final or number == rounds:
                return
            stage.position = None
            yield from stage.wait(3)

    def _shuffled(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(cards[n] for n in self._stage.rng.permutation(len(cards)))

    def _spit(self) -> Script:
        stage = self._stage
        piles = (1, 0) if stage.habits.crossed else (0, 1)
        spitters = [player for player in (0, 1) if self._position.sides[player].stock]

        def turn_one(player: int) -> Script:
            card = self._position.sides[player].stock[-1]
            yield from stage.reach(player, stock_point(player))
            stage.hands[player].holds = (card,)
            yield from stage.wait(stage.rng.uniform(0.05, 0.15))
            yield from stage.reach(player, stage.grip(player, card, pile_point(piles[player]), stage.habits.mess))
            stage.note("spit", player=player, card=card, pile=piles[player])
            self._landings[card] = (stage.t, "spit")

        yield from stage.wait(stage.habits.count_takes - 1.5)
        yield from together(*map(turn_one, spitters))
        stage.position = force(self._position, Spit(piles))
        for hand in stage.hands:
            hand.holds = ()
        yield from stage.wait(0.1)
        yield from together(*(stage.reach(player, rest_point(player)) for player in spitters))

    def _play_until_stuck(self) -> Script:
        stage, idle = self._stage, [False, False]

        def turns(number: int) -> Iterator[None]:
            player = Player(stage, number, self._landings)
            while not all(idle):
                action = player.choose()
                idle[number] = action is None
                if action:
                    yield from stage.wait(stage.rng.uniform(*stage.habits.thinking))
                    yield from player.choose() or ()
                    idle[1 - number] = False
                yield

        yield from together(turns(0), turns(1))

    def _claimant(self, end: Ending) -> tuple[int, int]:
        """Who takes which pile."""
        sizes = [len(pile) for pile in self._position.centre]
        smaller = sizes.index(min(sizes))
        if end.claim == Claim.SLAP:
            quicker = end.cleared if end.cleared is not None and self._stage.rng.random() < 0.7 else None
            return int(self._stage.rng.integers(2)) if quicker is None else quicker, smaller
        return end.player or 0, 1 - smaller if end.claim == Claim.TAKE else smaller

    def _slap(self, first: int, pile: int, both: bool) -> Script:
        stage = self._stage
        contested = both and bool(stage.rng.random() < 0.6)

        def slap(player: int, at: int, delay: float) -> Script:
            yield from stage.wait(delay)
            stage.hands[player].flat = True
            yield from stage.reach(player, pile_point(at) - (0, 0.8 * facing(player)), 20)
            if player == first:
                stage.note("slap", player=player, pile=at, contested=contested)
            yield from stage.wait(1)
            yield from stage.reach(player, rest_point(player))
            stage.hands[player].flat = False

        behind = stage.rng.uniform(0.2, 0.4) if both else 1.0
        yield from together(slap(first, pile, 0.1), slap(1 - first, pile if contested else 1 - pile, 0.1 + behind))
