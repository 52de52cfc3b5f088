"""Referees the project's own simulated games and scores them.

python -m tools.score_simulated sightings --plays 10000 --seed 50000
python -m tools.score_simulated rendered --plays 1000 --seed 60000
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from referee.evaluation.games import compare
from referee.judge.events import Event
from referee.pipeline import Pipeline
from referee.rules.house import PRESETS
from referee.simulation.decks import from_sheet
from referee.simulation.film import Film, any_shot
from referee.simulation.game import play_game
from referee.simulation.habits import any_habits
from referee.simulation.refereeing import refereed
from referee.simulation.sightings import sightings
from referee.sources.frame import Frame
from referee.vision.networks import Networks


def one_game(seed: int, deck: str | None) -> tuple[list[Event], list[Event]]:
    """The true events and the referee's log. With a deck the game is rendered and the real networks watch it."""
    rng, rules = np.random.default_rng(seed), list(PRESETS.values())[seed % 3]
    game = play_game(seed, rules, any_habits(rng), rounds=1 if deck else 3)
    if deck is None:
        return game.events, refereed(sightings(game, seed), rules)
    frames = _compressed(Film(from_sheet(deck), any_shot(rng), seed).frames(game.moments))
    return game.events, list(Pipeline(rules, ("Blue", "Red"), Networks()).run(frames))


def _compressed(frames: Iterator[Frame]) -> Iterator[Frame]:
    """As a webcam sends them."""
    for frame in frames:
        jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
        yield Frame(frame.t, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["sightings", "rendered"])
    parser.add_argument("--plays", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--deck", default="atlasnye", help="a sheet of gnome-cards-data")
    args = parser.parse_args()
    cv2.setNumThreads(0)
    total: Counter[str] = Counter()
    while total["landings"] < args.plays:
        seed = args.seed + total["games"]
        score = compare(*one_game(seed, args.deck if args.kind == "rendered" else None))
        print(json.dumps({"seed": seed} | score), flush=True)
        total.update(score | Counter(games=1))
    print(json.dumps(dict(sorted(total.items()))))


if __name__ == "__main__":
    main()
