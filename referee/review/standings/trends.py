"""A player's figures from match to match, laid out for an SVG."""

import math
from collections.abc import Callable
from datetime import datetime
from functools import partial
from statistics import fmean
from typing import NamedTuple

from referee.review.advice.chances import Skill
from referee.review.standings.table import Appearance, Player

WIDTH, HEIGHT = 360, 150
LEFT, RIGHT, TOP, BOTTOM = 44, 12, 12, 26
MOST_POINTS = 60  # beyond this, each point is the mean of several matches


class Trend(NamedTuple):
    title: str
    points: list[tuple[float, float]]  # in the picture
    low: int
    high: int
    first: datetime
    last: datetime
    latest: float
    matches_a_point: int


def trends_of(player: Player) -> list[Trend]:
    trends = (
        _trend("Rating", player, lambda each: each.rating if each.result.finished else None, from_zero=False),
        _trend("Cards a minute", player, lambda each: each.pace),
        _trend("Fouls for each 100 cards", player, lambda each: each.foul_rate),
        _trend("Usual reaction, in milliseconds", player, lambda each: each.reaction),
        *(_trend(f"{skill}, % of chances", player, partial(Appearance.taken, skill=skill)) for skill in Skill),
    )
    return list(filter(None, trends))


def _trend(
    title: str, player: Player, value_of: Callable[[Appearance], float | None], from_zero: bool = True
) -> Trend | None:
    dated = [(each.result.played, value) for each in player.appearances if (value := value_of(each)) is not None]
    if not dated:
        return None
    step = math.ceil(len(dated) / MOST_POINTS)
    values = [fmean(value for _, value in dated[start : start + step]) for start in range(0, len(dated), step)]
    low = 0 if from_zero else math.floor(min(values))
    high = max(math.ceil(max(values)), low + 1)
    across, up = (WIDTH - LEFT - RIGHT) / max(len(values) - 1, 1), (HEIGHT - TOP - BOTTOM) / (high - low)
    points = [(round(LEFT + n * across, 1), round(TOP + (high - value) * up, 1)) for n, value in enumerate(values)]
    return Trend(title, points, low, high, dated[0][0], dated[-1][0], dated[-1][1], step)
