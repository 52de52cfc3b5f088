"""How soon and how well the table is found, in rendered games seen from any camera: `python -m tools.score_tables`.

Each seed gives a pair of players, a room and a propped camera. The search is started at the deal and in mid-round.
"""

import argparse
from collections.abc import Iterable, Iterator
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.media.frame import Frame
from referee.rules.house import PRESETS
from referee.table import shapes
from referee.table.layout import Layout
from referee.vision.networks import Networks
from referee.vision.search import EVERY, TableSearch
from simulation.decks import Deck, from_sheet
from simulation.film import Film, Shot, propped_shot
from simulation.game import Game, play_game
from simulation.habits import any_habits
from simulation.lens import through_barrel
from simulation.moment import TICK

ALLOWED = 3.0  # seconds
RIGHT_WITHIN = 0.6  # card widths from each place that is found to a true one
RULES = PRESETS["family"]


class Finding(NamedTuple):
    seconds: float | None  # None if no table was found in the time allowed
    right: bool = False  # every place lies at a true one, and each player's are of one row
    places: int = 0


def any_round(seed: int, tilt: float | None = None) -> tuple[Game, Shot, float]:
    """A game, a camera, and a second between its first spit and its last play."""
    rng = np.random.default_rng(seed)
    game = play_game(seed, RULES, any_habits(rng))
    plays = [event["t"] for event in game.events if event["type"] in ("spit", "play")]
    return game, propped_shot(rng, tilt), rng.uniform(plays[0], plays[-1] - ALLOWED)


def filmed(game: Game, shot: Shot, deck: Deck, seed: int, start: float) -> Iterator[tuple[Frame, Array]]:
    """Only the frames that a search looks at, each with the true places of both rows in its pixels."""
    film, dealt = Film(deck, shot, seed), game.layouts[0]
    for moment in game.moments[round(start / TICK) : round((start + ALLOWED) / TICK) : round(EVERY / TICK) + 1]:
        frame = Frame(moment.t, film.picture(moment))
        places = shapes.moved(np.array([dealt.near, dealt.far]), film.to_picture)
        yield frame, through_barrel(places, shot.size, shot.barrel)


def searched(networks: Networks, frames: Iterable[tuple[Frame, Array]]) -> Finding:
    search, start = TableSearch(networks), None
    for frame, truth in frames:
        start = frame.t if start is None else start
        if layout := search.look(frame, RULES, fresh_deal=False):
            return Finding(frame.t - start, is_right(layout, truth), sum(map(len, layout.places)))
    return Finding(None)


def is_right(layout: Layout, truth: Array) -> bool:
    """A fanned run lies before or behind its place, so distance across the table counts half."""
    if layout.centre_alone or layout.mirrored:
        return False
    rows = sorted(shapes.moved(truth, layout.to_table), key=lambda row: -row[:, 1].mean())
    offsets = ((found[:, None] - true) * (1, 0.5) for found, true in zip(layout.places, rows, strict=True))
    return all(np.linalg.norm(offset, axis=2).min(1).max() < RIGHT_WITHIN for offset in offsets)


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.score_tables", description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--tilt", type=float, help="degrees from overhead; any up to 65 if left out")
    parser.add_argument("--decks", nargs="+", default=["atlasnye", "tigullio"], help="sheets of gnome-cards-data")
    args = parser.parse_args()
    cv2.setNumThreads(0)
    networks, decks = Networks(), [from_sheet(name) for name in args.decks]
    findings: dict[str, list[Finding]] = {"at the deal": [], "in mid-round": []}
    for seed in range(args.seed, args.seed + args.games):
        game, shot, mid_round = any_round(seed, args.tilt)
        for when, start in zip(findings, (0, mid_round), strict=True):
            findings[when].append(searched(networks, filmed(game, shot, decks[seed % len(decks)], seed, start)))
            print(f"seed {seed}, {shot.viewpoint.tilt:.0f} degrees, {when}: {findings[when][-1]}", flush=True)
    for when, results in findings.items():
        times = [finding.seconds for finding in results if finding.seconds is not None]
        right = sum(finding.right for finding in results)
        print(f"{when}: {right} of {len(results)} right and {len(times) - right} wrong", end=", ")
        print(f"in a median of {median(times or [0]):.1f} s")


if __name__ == "__main__":
    main()
