"""Simulated players with ears. They wait for the count, stop at the whistle, and take back the cards that are named."""

from collections.abc import Callable
from typing import NamedTuple

from referee.rules.cards import Card
from referee.speech.phrases import Say, rank_of, take_back_your, your
from simulation.actions import Actions
from simulation.game import Director
from simulation.motion import Script, wait
from simulation.players import Race
from simulation.stage import Stage

# All in seconds.
REACTIONS = (0.3, 1.5)
GIVES_UP_AFTER = 12.0  # of silence in a stop, or of waiting for a count
LAST_WORD = 0.5  # of a count, at whose start they spit


class Heard(NamedTuple):
    began: float
    ended: float
    kind: str
    text: str


class HearingDirector(Director):
    """`heard` gives all that has been said so far. They never put a foul right of their own accord."""

    def __init__(self, stage: Stage, heard: Callable[[], list[Heard]]) -> None:
        super().__init__(stage)
        self.heard, self.reactions = heard, [stage.rng.uniform(*REACTIONS) for _ in (0, 1)]
        self.gave_up = 0  # times that they went on without the referee
        self._stop_ended = 0.0
        stage.takes_orders = True

    def has_heard(self, *phrases: str, since: float, by: float = 0.0) -> bool:
        """Whether a line that had one of these ended after `since`, and `by` so long ago."""
        lines = (line for line in self.heard() if since < line.ended <= self._stage.t - by)
        return any(phrase in line.text for line in lines for phrase in phrases)

    def is_stopped(self, player: int) -> bool:
        began = self._whistled_at()
        return began is not None and self._stage.t - began > self.reactions[player]

    def race(self) -> Script:
        stage = self._stage
        while True:
            yield from _StoppableRace(stage, self).run()
            if stage.round_over and any(
                stage.truth.landed_as[pile[-1]] == "foul" for pile in stage.position.centre if pile
            ):
                yield from wait(max(self.reactions))  # a child looks up to see whether it has been noticed
            if self._whistled_at() is None:
                return
            yield from self._obey_the_ruling()

    def _count_and_spit(self) -> Script:
        stage = self._stage
        since = stage.t
        while not self.has_heard("spit!", Say.OFFER, since=since, by=-LAST_WORD):
            if self._whistled_at() is not None:
                yield from self.race()
                since = stage.t
            if stage.round_over:
                return
            if stage.t - since > GIVES_UP_AFTER:
                self.gave_up += 1
                break
            yield
        yield from self.spit()

    def _whistled_at(self) -> float | None:
        stops = (line.began for line in self.heard() if Say.STOP in line.text and line.began > self._stop_ended)
        return next(stops, None)

    def _obey_the_ruling(self) -> Script:
        stage, began = self._stage, self._whistled_at() or 0.0
        obeyed: set[Heard] = set()
        last_heard = stage.t
        while not self.has_heard(Say.PLAY_ON, "go!", since=began):
            orders = (line for line in self.heard() if line.kind == "ruling" and began < line.ended <= stage.t)
            if order := next((line for line in orders if line not in obeyed), None):
                obeyed.add(order)
                yield from self._take_back_as_told(order)
                last_heard = stage.t
            if stage.t - last_heard > GIVES_UP_AFTER:
                self.gave_up += 1
                break
            yield
        self._stop_ended = stage.t

    def _take_back_as_told(self, order: Heard) -> Script:
        """Any cards that the referee has not named are lifted off too, since they are in the way."""
        stage = self._stage
        for pile, cards in enumerate(stage.position.centre):
            named = next((card for card in reversed(cards) if _is_named(card, order, stage)), None)
            while named in stage.position.centre[pile]:
                player, place = stage.came_from[stage.position.centre[pile][-1]]
                yield from wait(order.ended + self.reactions[player] - stage.t)
                yield from Actions(stage, stage.people[player].main_hand).take_back(place, pile)
            if named:
                return


def _is_named(card: Card, order: Heard, stage: Stage) -> bool:
    rank, pile = rank_of(card), next(pile for pile in stage.position.centre if card in pile)
    if any(stage.truth.landed_as[lying] == "spit" for lying in pile[pile.index(card) :]):
        return False
    if Say.TAKE_BACK in order.text:
        return f", {rank} on" in order.text and stage.truth.landed_as[card] == "foul"
    is_in_the_way = any(stage.truth.landed_as[lying] == "foul" for lying in pile[: pile.index(card) + 1])
    return is_in_the_way and order.text.endswith((take_back_your(rank), your(rank)))


class _StoppableRace(Race):
    def __init__(self, stage: Stage, director: HearingDirector) -> None:
        super().__init__(stage)
        self._director = director

    def is_stopped(self, player: int) -> bool:
        return self._director.is_stopped(player)
