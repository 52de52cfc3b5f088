"""What the report says of each match in a log: its result, its rounds, and each player's advice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from referee.judge.events import Event
from referee.judge.state import State
from referee.judge.state_changes import state_after
from referee.review.advice.chances import Skill
from referee.review.advice.piles import Stakes, stakes_of
from referee.review.advice.skills import Share, shares_of, what_to_practise
from referee.review.advice.turning_points import TurningPoint, turning_points
from referee.review.report.figures import Figures
from referee.review.report.timeline import Round, matches_shown, result, rounds


@dataclass(frozen=True)
class Lesson:
    """For one player."""

    practice: str
    points: list[TurningPoint]
    skills: dict[Skill, Share]
    by_round: dict[int, dict[Skill, Share]]


class Game:
    def __init__(self, log: Sequence[Event]) -> None:
        self._log = log
        self.state: State = state_after(log)
        self.result, self.figures = result(self.state), Figures(log)
        self.rounds: list[Round] = rounds(log)
        self.stakes: dict[int, Stakes] = {stakes.round: stakes for stakes in stakes_of(log)}

    @cached_property
    def lessons(self) -> list[Lesson]:
        """There are none unless the tableaus were seen."""
        chances = self.figures.chances
        numbers = sorted({chance.round for chance in chances})
        return [
            Lesson(
                what_to_practise(chances, player),
                turning_points(self._log, chances, player),
                shares_of(chances, player),
                {number: shares_of(chances, player, number) for number in numbers},
            )
            for player in ((0, 1) if any(self.state.turned_up) or chances else ())
        ]


def games_in(log: Sequence[Event]) -> list[Game]:
    return [Game(events) for events in matches_shown(log)]
