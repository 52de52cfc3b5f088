"""The one place where evidence becomes a probability. `python -m models.training.landings` fits its weights.

A claim, such as "that was a foul", holds only if each of its conditions does: the card was let go, it was read rightly,
and so on. Each condition is a logistic regression on a few named signs, and their chances are multiplied.
For a foul, a last regression turns that product into how often such a call has been right.
No weight is negative, so a sign that speaks against its condition is given with a minus.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from referee.base.folders import SHIPPED
from referee.rules.cards import Card
from referee.table.moves import CentreFault, TableauFault

WEIGHTS = "odds.json"
IN_ALL = "in all"  # names the regression that turns the product into the chance
MOST_ODDS = 8.0  # log odds, beyond which the landing model is no surer than this
LONGEST = 4.0  # seconds, beyond which no longer time is told apart

SpitQuestion = Literal["spit", "spit_in_centre_alone", "spit_in_speed"]
Question = Literal["landed", "unseen_beneath", "unseen_on_top"] | SpitQuestion | CentreFault | TableauFault
Signs = dict[str, float]
Conditions = dict[str, Signs]


class Claim(NamedTuple):
    question: Question
    card: Card
    pile: int | None
    player: int | None
    t: float
    other: Card | None = None  # the card that a misfit is claimed to lie on, or an unseen card under


class Answer(NamedTuple):
    chance: float
    conditions: dict[str, float]  # the chance of each


@cache
def _weights(path: Path) -> dict[str, Conditions]:
    return dict(json.loads(path.read_text("utf-8")))


class Odds:
    def __init__(self, folder: Path = SHIPPED) -> None:
        self._weights = _weights(folder / WEIGHTS)
        self.asked: list[tuple[Claim, Conditions, Answer]] = []  # in the latest frame

    def of(self, claim: Claim, conditions: Conditions, given: dict[str, float] | None = None) -> Answer:
        """`given` has any further conditions, whose chances are known already."""
        weights = self._weights.get(claim.question, {})
        chances = {name: chance_by(signs, weights.get(name, {})) for name, signs in conditions.items()}
        chance = math.prod(chances.values())
        if IN_ALL in weights:
            chance = chance_by({"product": as_log_odds(chance)}, weights[IN_ALL])
        answer = Answer(chance * math.prod((given or {}).values()), chances | (given or {}))
        self.asked.append((claim, conditions, answer))
        return answer


def chance_by(signs: Signs, weights: Signs) -> float:
    return as_chance(weights.get("bias", 0) + sum(weights.get(name, 0) * value for name, value in signs.items()))


def as_chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def as_log_odds(chance: float) -> float:
    least = math.exp(-MOST_ODDS)
    return math.log((chance + least) / (1 - chance + least))


def sign_of_odds(log_odds: float) -> float:
    """From -2 to 2."""
    return 2 * min(max(log_odds / MOST_ODDS, -1), 1)


def sign_of_chance(chance: float) -> float:
    return sign_of_odds(as_log_odds(chance))


def sign_of_seconds(seconds: float) -> float:
    """From 0 to about 2, with short times told apart best."""
    return math.log1p(5 * min(max(seconds, 0), LONGEST)) / 1.5
