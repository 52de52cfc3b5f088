"""Checks the advice on simulated players with known weaknesses, through the tracker and the judge.

python -m tools.score_advice --matches 10 --seed 0
"""

import argparse
from collections import Counter
from dataclasses import replace
from multiprocessing import Pool
from typing import Any

import numpy as np

from referee.judge.events import Event
from referee.judge.plain_events import from_plain
from referee.review.advice.chances import Skill, chances_in
from referee.review.advice.skills import weakness
from referee.rules.house import PRESETS
from simulation.game import play_game
from simulation.habits import any_habits
from simulation.refereeing import refereed
from simulation.sightings import sightings

WEAKNESSES: dict[Skill | None, dict[str, Any]] = {
    None: {},
    Skill.SEEING: {"overlooks": 0.4},
    Skill.UNCOVERING: {"leaves_face_down": 0.6},
    Skill.GAPS: {"leaves_gaps": 1.0},
    Skill.PILES: {"misjudges": 0.9},
}
ROUNDS = 6


def weaknesses_of(seed: int) -> list[Skill | None]:
    kinds = list(WEAKNESSES)
    return [kinds[seed % len(kinds)], kinds[(seed + 1 + seed // len(kinds)) % len(kinds)]]


def log_of(seed: int, rounds: int = ROUNDS) -> list[Event]:
    habits = replace(any_habits(np.random.default_rng(seed)).legal(), drags_home=False).for_both(misjudges=0.0)
    first, second = (
        replace(manner, **WEAKNESSES[weak]) for manner, weak in zip(habits.players, weaknesses_of(seed), strict=True)
    )
    game = play_game(seed, PRESETS["family"], replace(habits, players=(first, second)), rounds)
    return [from_plain(line) for line in refereed(sightings(game, seed, fps=20), PRESETS["family"])]


def _named(seed: int) -> list[tuple[Skill | None, Skill | None]]:
    chances = chances_in(log_of(seed))
    return [(true, weakness(chances, player)) for player, true in enumerate(weaknesses_of(seed))]


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_advice", description=__doc__)
    parser.add_argument("--matches", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first")
    args = parser.parse_args()
    with Pool(2) as pool:
        named = Counter(
            pair for pairs in pool.map(_named, range(args.seed, args.seed + args.matches), 1) for pair in pairs
        )
    for (true, said), players in sorted(named.items(), key=str):
        print(f"{true or 'No weakness':26} named as {said or 'none':26} {players}")


if __name__ == "__main__":
    main()
