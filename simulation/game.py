"""Plays a seeded game of Spit or Speed between two simulated players, and keeps its true events."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.random import Generator

from referee.judge.plain_events import PlainEvent
from referee.rules.cards import DECK
from referee.rules.endings import Claim, Ending, match_ending
from referee.rules.house import PRESETS, Rules
from referee.rules.play import gather, round_ending
from referee.rules.position import Cards, Position, deal
from referee.rules.speed import deal_speed
from simulation.actions import Actions
from simulation.bodies import Hand, Person
from simulation.dealing import Dealt, deal_again, dealt, lay_out, turn_over_middle
from simulation.fidgets import start_fidgets
from simulation.habits import Habits
from simulation.mistakes import Mistakes
from simulation.moment import Moment
from simulation.motion import Script, after, together, wait
from simulation.players import Race
from simulation.stage import Stage

REACH_FOR_STOCK = 1.0  # seconds before the word
BEFORE_DRAGGING = (0.4, 1.0)  # seconds, at least and at most
LONE_SPITS = 1.5  # at a jam, as a multiple of a player's chance of a rare foul at a play
MOST_IDLE_SPITS = 60  # in a row, after which a game of Speed is given up as a draw


@dataclass(frozen=True)
class Game:
    moments: list[Moment]
    events: list[PlainEvent]
    layouts: list[Dealt] = field(default_factory=list)  # one for each round
    deals: list[Position] = field(default_factory=list)  # likewise, with every card known


def play_game(seed: int, rules: Rules = PRESETS["family"], habits: Habits | None = None, rounds: int = 1) -> Game:
    """It stops after so many rounds, or sooner if the match is won. A game of Speed is one round."""
    rng = np.random.default_rng(seed)
    cards, split = _shuffled(rng, DECK), rules.first_deal[0]
    position = deal_speed(cards) if rules.game == "speed" else deal(cards[:split], cards[split:])
    stage = Stage(rng, rules, habits or Habits(), position)
    lay_out(stage)
    start_fidgets(stage)
    director = Director(stage)
    script = director.speed() if rules.game == "speed" else director.match(rounds)
    moments = [stage.tick() for _ in script]
    return Game(moments, stage.truth.events, director.layouts, director.deals)


def _shuffled(rng: Generator, cards: Cards) -> Cards:
    return tuple(cards[n] for n in rng.permutation(len(cards)))


def _spitting_hand(stage: Stage, person: Person) -> Hand:
    """One who plays with both hands spits with the one beside their stock."""
    return person.off_hand if person.manner.both_hands and not stage.seating.speed else person.main_hand


class Director:
    """All that the players do together: dealing, spitting and slapping."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._players = [Actions(stage, person.main_hand) for person in stage.people[:2]]
        self._spitters = [Actions(stage, _spitting_hand(stage, person)) for person in stage.people[:2]]
        self.layouts: list[Dealt] = []
        self.deals: list[Position] = []

    def match(self, rounds: int) -> Script:
        stage = self._stage
        for number in count(1):
            yield from self._look_at_deal()
            if stage.habits.tidies:
                yield from self.race()
            while (end := round_ending(stage.rules, stage.position)) is None:
                yield from self._count_and_spit()
                yield from self.race()
            player, pile = self._claimant(end)
            if end.claim in (Claim.SLAP, Claim.PICK):
                yield from wait(0 if end.cleared is not None else stage.habits.count_takes)
                yield from self._slap(player, pile, both=end.claim == Claim.SLAP)
            first, second = gather(stage.position, player, pile)
            stage.note("round_end", player=end.cleared, cards=[len(first), len(second)])
            final = end if end.claim == Claim.MATCH else match_ending(stage.rules, (len(first), len(second)), number)
            if final:
                stage.note("match_end", player=final.player)
            yield from wait(3)
            if final or number == rounds:
                return
            yield from deal_again(stage, deal(_shuffled(stage.rng, first), _shuffled(stage.rng, second)))

    def speed(self) -> Script:
        stage, idle_spits = self._stage, 0
        yield from self._look_at_deal()
        while (end := round_ending(stage.rules, stage.position)) is None and idle_spits < MOST_IDLE_SPITS:
            if not all(side.reserve for side in stage.position.sides):
                yield from turn_over_middle(stage)
            yield from self._count_and_spit()
            before = stage.position.sides
            yield from Race(stage).run()
            idle_spits = idle_spits + 1 if stage.position.sides == before else 0
        stage.note("match_end", player=end.player if end else None)
        yield from wait(3)

    def race(self) -> Script:
        yield from Race(self._stage).run()

    def spit(self, alone: int | None = None, word_in: float = 0.0) -> Script:
        """Whoever has a stock spits. `alone` does not wait for the other, which is a foul if the other has one."""
        stage = self._stage
        able = [n for n, side in enumerate(stage.position.sides) if stage.seating.speed or side.stock]
        spits = [
            self._spitters[player].spit(
                stage.seating.own_pile(player),
                word_in,
                shown=word_in > 0 and stage.chance(stage.habits.players[player].shows_early),
                foul=alone is not None and len(able) == 2,
            )
            for player in able
            if alone in (None, player)
        ]
        yield from together(*spits)

    def _look_at_deal(self) -> Script:
        self.layouts.append(dealt(self._stage))
        self.deals.append(self._stage.position)
        yield from wait(0.6)

    def _count_and_spit(self) -> Script:
        stage = self._stage
        yield from wait(stage.habits.count_takes * stage.rng.uniform(0.8, 1.2) - REACH_FOR_STOCK)
        hasty = int(stage.rng.integers(2))
        could_cheat = all(stage.position.centre) and all(len(side.stock) > 2 for side in stage.position.sides)
        if (
            could_cheat
            and not stage.seating.speed
            and stage.chance(LONE_SPITS * stage.habits.players[hasty].rare_fouls)
        ):
            card = stage.position.sides[hasty].stock[-1]
            yield from self.spit(alone=hasty)
            yield from Mistakes(stage, hasty, self._players[hasty]).put_right(card, None, stage.seating.own_pile(hasty))
            yield from wait(1.5)  # the other is taken aback
        else:
            yield from self.spit(word_in=REACH_FOR_STOCK)

    def _claimant(self, end: Ending) -> tuple[int, int]:
        """Who takes which pile."""
        stage = self._stage
        sizes = [len(pile) for pile in stage.position.centre]
        smaller = sizes.index(min(sizes))
        if end.claim == Claim.TAKE:
            return end.player or 0, 1 - smaller
        dice = 0.0 if 0 in sizes else stage.rng.random()
        player = end.player or 0
        if end.claim == Claim.SLAP:
            finisher_first = end.cleared is not None and stage.chance(0.5)
            player = (end.cleared or 0) if finisher_first else int(stage.rng.integers(2))
        return player, smaller if dice < 1 - stage.habits.players[player].misjudges else 1 - smaller

    def _slap(self, first: int, pile: int, both: bool) -> Script:
        """After a pick, the other player only reaches for the pile that is left."""
        stage = self._stage
        # Two players who judge the piles differently do not go for the same one.
        alike = stage.habits.players[0].misjudges == stage.habits.players[1].misjudges
        contested = both and stage.chance(0.6) and alike

        def slap(player: int, at: int) -> Script:
            yield from self._players[player].slap(at)
            if player == first:
                stage.note("slap", player=player, pile=at, contested=contested)
            own = pile if player == first else 1 - pile
            if stage.habits.drags_home and stage.position.centre[own]:
                yield from wait(stage.rng.uniform(*BEFORE_DRAGGING))
                yield from self._players[player].drag_home(own)
            else:
                yield from self._players[player].lift_hand()

        behind = stage.rng.uniform(0.1, 0.4) if both else 1.0
        yield from together(slap(first, pile), after(behind, slap(1 - first, pile if contested else 1 - pile)))
