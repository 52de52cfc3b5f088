"""The last seconds of simulated rounds, which a referee joins in mid-play."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.judge.plain_events import PlainEvent
from referee.rules.house import PRESETS
from referee.table.layout import Layout
from referee.table.looks import FoundTable
from referee.table.sighting import Sighting
from referee.table.update import Reach
from simulation.game import Game, play_game
from simulation.habits import Manner, any_habits
from simulation.refereeing import whole_log
from simulation.sightings import layout_of, sightings
from simulation.viewpoint import Viewpoint

RULES = PRESETS["family"]
JOINS_BEFORE = 7.0  # seconds before the slap
MOST_TILT = 65.0  # degrees
BESIDE_THE_TABLE = 15.0  # degrees either way from where a camera sees past both players


class Finish(NamedTuple):
    layout: Layout
    seen: list[Sighting]
    slap: PlainEvent
    tilt: float


def any_finish(seed: int, fps: float = 30) -> Finish | None:
    """None if the round ends with no race for the piles."""
    rng = np.random.default_rng(seed)
    habits = any_habits(rng).legal()
    first, second = (_slapping_anyhow(manner, rng) for manner in habits.players)
    game = play_game(seed, RULES, replace(habits, players=(first, second)))
    ends = {event["type"]: event for event in game.events}
    if "slap" not in ends or ends["round_end"]["player"] is None:
        return None
    bearing = rng.choice([90, 270]) + rng.uniform(-BESIDE_THE_TABLE, BESIDE_THE_TABLE)
    viewpoint = Viewpoint(rng.uniform(0, MOST_TILT), bearing, rng.uniform(13, 20))
    moments = [moment for moment in game.moments if moment.t > ends["slap"]["t"] - JOINS_BEFORE]
    seen = list(sightings(Game(moments, game.events, game.layouts), seed, viewpoint, fps))
    return Finish(layout_of(game), seen, ends["slap"], viewpoint.tilt)


def _slapping_anyhow(manner: Manner, rng: np.random.Generator) -> Manner:
    return replace(
        manner, slap_takes=rng.uniform(0.15, 0.35), slap_reach=rng.uniform(0, 0.45), slap_aside=rng.normal(0, 0.2)
    )


def refereed(finish: Finish) -> tuple[list[PlainEvent], tuple[Reach, ...]]:
    """The log, and the reaches that the referee had seen when the round ended."""
    referee = Referee(RULES, SEATS)
    referee.judge.advance(finish.seen[0].t)
    referee.use_table(FoundTable(finish.layout, in_play=True))
    log = whole_log(referee, finish.seen)
    return log, referee.update.reaches if referee.update else ()
