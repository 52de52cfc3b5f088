"""Plays a seeded game of Spit between two simulated players, and keeps its true events."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from referee.judge.events import Event
from referee.rules.cards import DECK
from referee.rules.endings import Claim, Ending, match_ending
from referee.rules.house import PRESETS, Rules
from referee.rules.play import gather, round_ending
from referee.rules.position import Cards, deal
from referee.simulation.actions import Actions
from referee.simulation.habits import Habits
from referee.simulation.players import Player
from referee.simulation.stage import ONLOOKER, TICK, Moment, Script, Stage, pile_point, together


@dataclass(frozen=True)
class Game:
    moments: list[Moment]
    events: list[Event]


def play_game(seed: int, rules: Rules = PRESETS["family"], habits: Habits | None = None, rounds: int = 1) -> Game:
    stage = Stage(np.random.default_rng(seed), rules, habits or Habits())
    director, moments = Director(stage), []
    for tick, _ in enumerate(zip(director.match(rounds), director.onlooker(), strict=False)):
        moments.append(stage.moment())
        stage.t = (tick + 1) * TICK
    return Game(moments, stage.events)


class Director:
    """All that the players do together: dealing, spitting and slapping."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    def match(self, rounds: int) -> Script:
        stage = self._stage
        cards, split = self._shuffled(DECK), stage.rules.first_deal[0]
        held = (cards[:split], cards[split:])
        for number in count(1):
            stage.position = deal(self._shuffled(held[0]), self._shuffled(held[1]))
            yield from stage.wait(0.6)
            if stage.habits.tidies:
                yield from self._play_until_stuck()
            while (end := round_ending(stage.rules, stage.dealt)) is None:
                yield from stage.wait(stage.habits.count_takes - 1.5)
                cheat = all(stage.dealt.centre) and stage.rng.random() < 2 * stage.habits.mischief
                yield from self.spit(int(stage.rng.integers(2)) if cheat else None)
                yield from self._play_until_stuck()
            player, pile = self._claimant(end)
            if end.claim in (Claim.SLAP, Claim.PICK):
                yield from stage.wait(0 if end.cleared is not None else 2.5)
                yield from self._slap(player, pile, end.claim == Claim.SLAP)
            held = gather(stage.dealt, player, pile)
            stage.note("round_end", player=end.cleared, cards=[len(cards) for cards in held])
            final = end if end.claim == Claim.MATCH else match_ending(stage.rules, (len(held[0]), len(held[1])), number)
            if final:
                stage.note("match_end", player=final.player)
            yield from stage.wait(3)
            if final or number == rounds:
                return
            stage.position = None
            yield from stage.wait(3)

    def onlooker(self) -> Script:
        """Never ends."""
        stage = self._stage
        while True:
            yield from stage.wait(stage.rng.uniform(8, 25) if stage.habits.onlooker else 60)
            if stage.habits.onlooker:
                yield from stage.reach(ONLOOKER, np.array([stage.rng.uniform(0.5, 4), stage.rng.uniform(-1, 1)]), 6)
                yield from stage.wait(stage.rng.uniform(0.2, 1))
                yield from stage.reach(ONLOOKER, stage.hands[ONLOOKER].home, 6)

    def spit(self, alone: int | None = None) -> Script:
        """`alone` does not wait for the other, which is a foul if the other has a stock."""
        stage = self._stage
        spitters = [player for player in (0, 1) if stage.dealt.sides[player].stock]
        foul = alone is not None and min(len(side.stock) for side in stage.dealt.sides) > 2

        def turn_one(player: int) -> Script:
            side, pile = stage.dealt.sides[player], player ^ int(stage.habits.crossed)
            yield from stage.reach(player, stage.stocks[player])
            stage.hands[player].holds = side.stock[-1:]
            yield from stage.wait(stage.rng.uniform(0.05, 0.15))
            yield from stage.carry(player, pile_point(pile), stage.habits.mess)
            stage.note_landing(
                "foul" if foul else "spit", player, side.stock[-1], pile, **{"reason": "lone_spit"} if foul else {}
            )
            sides, centre = list(stage.dealt.sides), list(stage.dealt.centre)
            sides[player], centre[pile] = replace(side, stock=side.stock[:-1]), centre[pile] + side.stock[-1:]
            stage.position = replace(stage.dealt, sides=(sides[0], sides[1]), centre=(centre[0], centre[1]))
            stage.hands[player].holds = ()
            yield from stage.withdraw(player)

        yield from together(*(turn_one(player) for player in spitters if not foul or player == alone))
        yield from stage.wait(2.5 * foul)  # the other is taken aback

    def _shuffled(self, cards: Cards) -> Cards:
        return tuple(cards[n] for n in self._stage.rng.permutation(len(cards)))

    def _play_until_stuck(self) -> Script:
        stage, players, acting = self._stage, [Player(self._stage, n) for n in (0, 1)], [False, False]

        def turns(number: int) -> Script:
            while any(acting) or players[0].options() or players[1].options():
                acting[number] = bool(players[number].options())
                if acting[number]:
                    yield from stage.wait(stage.rng.uniform(*stage.habits.thinking))
                    while stage.hands[number].kept_waiting:
                        yield
                    yield from players[number].act()
                acting[number] = False
                yield

        yield from together(turns(0), turns(1))

    def _claimant(self, end: Ending) -> tuple[int, int]:
        """Who takes which pile."""
        sizes = [len(pile) for pile in self._stage.dealt.centre]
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
            yield from Actions(stage, player).slap(at)
            if player == first:
                stage.note("slap", player=player, pile=at, contested=contested)
            yield from Actions(stage, player).lift_hand()

        behind = stage.rng.uniform(0.17, 0.4) if both else 1.0
        yield from together(slap(first, pile, 0.1), slap(1 - first, pile if contested else 1 - pile, 0.1 + behind))
