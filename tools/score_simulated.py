"""Referees the project's own simulated games and scores them.

After each round it prints that round's score and the totals so far, so a run that is cut short still counts.

python -m tools.score_simulated sightings --plays 10000 --seed 70000 --sure 0.9 0.99
python -m tools.score_simulated rendered --plays 1000 --seed 80000 --decks atlasnye tigullio
"""

import argparse
import json
from collections import Counter

import cv2
import numpy as np

from referee.evaluation.games import compare
from referee.judge.plain_events import PlainEvent
from referee.pipeline import Pipeline
from referee.rules.house import PRESETS, Rules
from referee.simulation.decks import from_sheet
from referee.simulation.film import Film, any_shot, compressed
from referee.simulation.game import Game, play_game
from referee.simulation.habits import any_habits
from referee.simulation.refereeing import refereed
from referee.simulation.sightings import sightings
from referee.tracking.foul_confidence import SURE
from referee.vision.networks import Networks

SPIT = [PRESETS[name] for name in ("family", "solitaire", "pairs")]


def any_game(seed: int, presets: list[Rules] = SPIT) -> tuple[Game, Rules]:
    """One round, between players with habits of their own."""
    rules = presets[seed % len(presets)]
    return play_game(seed, rules, any_habits(np.random.default_rng(seed))), rules


def logs_by_threshold(game: Game, rules: Rules, seed: int, thresholds: list[float]) -> dict[float, list[PlainEvent]]:
    """The log from the game's simulated sightings, for each confidence at which fouls might be called."""
    seen = list(sightings(game, seed))
    lowest = refereed(seen, rules, sure=min(thresholds))
    least_sure = min((event["confidence"] for event in lowest if event["type"] == "foul"), default=1.0)
    # Where every call already had a higher confidence, a referee that needed it would have made the same ones.
    return {
        sure: lowest if sure == min(thresholds) or sure < least_sure else refereed(seen, rules, sure=sure)
        for sure in thresholds
    }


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
    parser.add_argument("--sure", type=float, nargs="+", default=[SURE], help="for sightings: thresholds to compare")
    args = parser.parse_args()
    cv2.setNumThreads(0)
    totals: dict[float, Counter[str]] = {sure: Counter() for sure in args.sure}
    seed = args.seed
    while totals[args.sure[0]]["landings"] < args.plays:
        game, rules = any_game(seed, [PRESETS["speed"]] if args.speed else SPIT)
        if args.kind == "rendered":
            logs = {args.sure[0]: rendered_log(game, rules, seed, args.decks[seed % len(args.decks)])}
        else:
            logs = logs_by_threshold(game, rules, seed, args.sure)
        for sure, log in logs.items():
            score = compare(game.events, log)
            print(json.dumps({"seed": seed, "sure": sure} | score))
            totals[sure].update(score | Counter(games=1))
            print(
                json.dumps({"seeds": [args.seed, seed], "sure": sure} | dict(sorted(totals[sure].items()))), flush=True
            )
        seed += 1


if __name__ == "__main__":
    main()
