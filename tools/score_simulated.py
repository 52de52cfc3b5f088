"""Referees the project's own simulated games and scores them.

After each round it prints that round's score and the totals so far, so a run that is cut short still counts.

python -m tools.score_simulated sightings --plays 10000 --seed 70000
python -m tools.score_simulated rendered --plays 1000 --seed 80000 --decks atlasnye tigullio
"""

import argparse
import json
from collections import Counter

import cv2
import numpy as np

from referee.engine.pipeline import Pipeline
from referee.evaluation.games import compare, comparisons
from referee.judge.plain_events import PlainEvent
from referee.rules.house import PRESETS, Rules
from referee.vision.networks import Networks
from simulation.decks import from_sheet
from simulation.film import Film, any_shot, compressed
from simulation.game import Game, play_game
from simulation.habits import any_habits
from simulation.refereeing import refereed
from simulation.sightings import sightings

LEVELS = (0.8, 0.9, 0.95, 0.99)  # of confidence
SPIT = [PRESETS[name] for name in ("family", "solitaire", "pairs")]


def any_game(seed: int, presets: list[Rules] = SPIT) -> tuple[Game, Rules]:
    """One round, between players with habits of their own."""
    rules = presets[seed % len(presets)]
    return play_game(seed, rules, any_habits(np.random.default_rng(seed))), rules


def calls_by_confidence(truth: list[PlainEvent], log: list[PlainEvent]) -> Counter[str]:
    """How many calls were made at each level of confidence or above, and how many of those were right."""
    final = {event["target"]: event["confidence"] for event in log if event["type"] == "reweighed"}
    tally: Counter[str] = Counter()
    for measure, _, said, right in comparisons(truth, log):
        if measure == "fouls" and said:
            called: float = said["confidence"]
            for when, confidence in {"called": called, "final": final.get(said["id"], called)}.items():
                for level in (level for level in LEVELS if confidence >= level):
                    tally.update({f"{when}_{level}": 1, f"{when}_{level}_right": int(right)})
    return tally


def rendered_log(game: Game, rules: Rules, seed: int, deck: str) -> list[PlainEvent]:
    """The real networks watch the game through a webcam."""
    film = Film(from_sheet(deck), any_shot(np.random.default_rng(seed)), seed)
    return list(Pipeline(rules, ("Blue", "Red"), Networks()).run(compressed(film.frames(game.moments))))


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_simulated", description=__doc__)
    parser.add_argument("kind", choices=["sightings", "rendered"])
    parser.add_argument("--plays", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--decks", nargs="+", default=["atlasnye"], help="sheets of gnome-cards-data, used in turn")
    parser.add_argument("--speed", action="store_true", help="play Speed, not Spit")
    args = parser.parse_args()
    cv2.setNumThreads(0)
    total: Counter[str] = Counter()
    seed = args.seed
    while total["landings"] < args.plays:
        game, rules = any_game(seed, [PRESETS["speed"]] if args.speed else SPIT)
        if args.kind == "rendered":
            log = rendered_log(game, rules, seed, args.decks[seed % len(args.decks)])
        else:
            log = refereed(sightings(game, seed), rules)
        score = compare(game.events, log)
        print(json.dumps({"seed": seed} | score))
        total.update(score)
        total.update(calls_by_confidence(game.events, log))
        print(json.dumps({"seeds": [args.seed, seed]} | dict(sorted(total.items()))), flush=True)
        seed += 1


if __name__ == "__main__":
    main()
