"""Scores the referee on the last seconds of simulated rounds, which it joins in mid-play.

python -m tools.score_slaps --rounds 300 --seed 90000
"""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.judge.plain_events import PlainEvent
from referee.rules.house import PRESETS
from referee.table.layout import Layout
from referee.table.looks import FoundTable
from referee.table.sighting import Sighting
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


def refereed(finish: Finish) -> list[PlainEvent]:
    referee = Referee(RULES, SEATS)
    referee.judge.advance(finish.seen[0].t)
    referee.use_table(FoundTable(finish.layout, in_play=True))
    return whole_log(referee, finish.seen)


def outcome(true: PlainEvent, log: list[PlainEvent]) -> str:
    """A slap is right if each player is given the pile that they really took."""
    if any(event["type"] == "early_slap" and not event["void"] for event in log):
        return "wrong"
    said = next((event for event in log if event["type"] == "slap" and event["player"] is not None), None)
    if said is None:
        return "not called" if any(event["type"] == "claim" for event in log) else "end not seen"
    return "right" if (said["player"] == said["pile"]) == (true["player"] == true["pile"]) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_slaps", description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--fps", type=float, default=30)
    args = parser.parse_args()
    finishes = filter(None, (any_finish(seed, args.fps) for seed in count(args.seed)))
    print(dict(Counter(outcome(finish.slap, refereed(finish)) for finish in islice(finishes, args.rounds))))


if __name__ == "__main__":
    main()
