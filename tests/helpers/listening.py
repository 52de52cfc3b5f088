"""Simulated players who do what they hear, with a referee and its host watching their sightings."""

from dataclasses import replace

import numpy as np

import simulation.hosted
from referee.judge.state_changes import state_after
from referee.live.host.room import Scene
from referee.rules.cards import DECK
from referee.rules.moves import Shift, TurnUp
from referee.rules.position import Pile, Position, deal
from referee.speech.phrases import Say, Teach
from simulation.actions import Actions
from simulation.dealing import dealt, lay_out
from simulation.game import Director, Game
from simulation.habits import Habits
from simulation.moment import TICK
from simulation.motion import after, together, wait
from simulation.players import Race
from simulation.sightings import sightings
from simulation.stage import FACE_DOWN, Stage
from simulation.viewpoint import Viewpoint

NAMES = ("Ann", "Bo")
BEGINNERS = replace(Habits(), stops_at_call=True).for_both(thinking=0.7, speed=8, wrong_rank=0.15, rare_fouls=0.08)


class Hosted(simulation.hosted.Hosted):
    def stay(self, state, seconds, **scene):
        """For so long, the table is as this state has it."""
        for _ in range(round(10 * seconds)):
            self.now += 0.1
            self.watch(Scene(self.now, state, **scene))
        return self

    def texts(self, *kinds):
        return [line.text for line in self.said() if not kinds or line.kind in kinds]

    def transcript(self):
        return "\n".join(
            f"{n.began:6.1f} {n.ended - n.began:4.1f}{' *'[n in self.cut_off]} {n.text}" for n in self.said()
        )


class Table:
    """Two people at a dealt table. A script moves them a tick at a time, and can wait for what the referee says."""

    def __init__(self, hosted, seed=0, habits=BEGINNERS, mistakes=1.0):
        rng = np.random.default_rng(seed)
        cards = [DECK[n] for n in rng.permutation(len(DECK))]
        rules, split = hosted.settings.rules, hosted.settings.rules.first_deal[0]
        self.hosted, self.stage = hosted, Stage(rng, rules, habits, deal(cards[:split], cards[split:]))
        lay_out(self.stage)
        self.hands = [Actions(self.stage, person.main_hand) for person in self.stage.people]
        self._game = Game([], [], [dealt(self.stage)])
        self._seen = sightings(self._game, seed, Viewpoint(tilt=20, bearing=0), 1 / TICK, mistakes)

    def run(self, script, seconds=600):
        for _ in script:
            assert self.stage.t < seconds, self.hosted.transcript()
            self._game.moments.append(self.stage.tick())
            self.hosted.see(next(self._seen))

    def has_heard(self, *phrases, since=0.0):
        lines = [line for line in self.hosted.heard if since <= line.ended <= self.stage.t]
        return any(phrase in line.text for line in lines for phrase in phrases)

    def hearing(self, *phrases):
        since = self.stage.t
        while not self.has_heard(*phrases, since=since):
            yield

    def hand_in(self, player):
        yield from self.hands[player].slap(self.stage.seating.own_pile(player))
        yield from wait(0.5)
        yield from self.hands[player].lift_hand()

    def spit(self, player):
        if self.stage.position.sides[player].stock:
            yield from self.hands[player].spit(self.stage.seating.own_pile(player))


class Players(Table):
    """They know the game, and wait for the count."""

    def match(self, rounds):
        table = self

        class Listening(Director):
            def _count_and_spit(self):
                since = table.stage.t
                while not table.has_heard("spit!", Say.OFFER, since=since):
                    yield
                yield from self.spit()

        yield from Listening(self.stage).match(rounds)
        yield from wait(12)


class Beginners(Table):
    """They know only what they have been told, and get every step wrong the first time."""

    def learn(self):
        yield from self._deal()
        yield from self._turn_up()
        yield from self.hearing(Say.HAND_IN)
        yield from self.hand_in(1)  # Ann sits where the referee thought that Bo did
        yield from self.hearing("spit!")
        yield from self.spit(0)
        yield from self.hearing(Teach.SPIT_TOO)
        yield from self.spit(1)
        yield from self.hearing(Teach.FIT)
        while not self.stage.round_over:
            since = self.stage.t
            yield from _RaceAsTaught(self).run()
            yield
            if self.has_heard("spit!", since=since) and not self.stage.round_over:
                yield from together(self.spit(0), after(0.4, self.spit(1)))
        while not self.has_heard(Teach.SLAP_NOW, Say.JAM):
            yield
        yield from together(self.hand_in(0), after(0.6, self.hand_in(1)))
        yield from self.hearing(Teach.DONE)

    def _deal(self):
        """Bo stops at three piles."""
        stage = self.stage
        lies = {card: stage.lie_of(card) for side in stage.position.sides for card in side.on_table}
        sides = [replace(s, tableau=tuple(Pile(p.down + p.up) for p in s.tableau)) for s in stage.position.sides]
        stage.position = Position(tuple(sides))
        for card in lies:
            stage.remove(card)

        def make(player, places):
            for card in (card for place in places for card in sides[player].tableau[place].down):
                stage.put(card, lies[card], FACE_DOWN)
                yield from wait(0.7)

        yield from self.hearing(Teach.DEAL)
        yield from together(make(0, range(5)), make(1, range(3)))
        yield from self.hearing(Teach.TOO_FEW_PILES)
        yield from make(1, (3, 4))

    def _turn_up(self):
        """Ann leaves one face down."""

        def turn(player, places):
            for place in places:
                yield from self.hands[player].turn_up(place)

        yield from self.hearing(Teach.TURN_UP_ALL)
        yield from together(turn(0, range(5)), turn(1, range(4)))
        yield from self.hearing(Teach.STILL_DOWN, Teach.TOO_FEW_FACES)
        yield from turn(1, [4])


class _RaceAsTaught(Race):
    def __init__(self, table):
        super().__init__(table.stage)
        self._table = table

    def options(self, player):
        moves, tableau = super().options(player), self.stage.position.sides[player].tableau
        turns_up, fills_gaps = self._table.has_heard(Teach.UNCOVER), self._table.has_heard(Teach.GAP)
        moves = [move for move in moves if turns_up or not isinstance(move, TurnUp)]
        return [move for move in moves if not isinstance(move, Shift) or (fills_gaps and not tableau[move.onto])]


def told(written, hosted=None):
    """What is said of a log. Lines that were decided on one frame are heard together, and each is said in full."""
    hosted, lines = hosted or Hosted(), written.log.lines
    for moment in sorted({line.decided for line in lines}):
        hosted.now += 60
        state = state_after(n for n in lines if n.decided <= moment)
        hosted.host.announce([n for n in lines if n.decided == moment], state)
        hosted.listen(state)
        while hosted.announcer.speaking:
            hosted.now += 0.5
            hosted.listen(state)
    assert not hosted.cut_off
    return " ".join(hosted.texts())
