"""What the real networks saw of a game, kept so that tests can replay it. It holds no pictures and no names.

To make a test case of a recording and its corrected log: `python -m tools.stored_sightings VIDEO LOG NAME`
"""

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from referee.errors import InputError
from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.judge.state import fold
from referee.pipeline import Pipeline
from referee.players import SEATS
from referee.record.files import unused
from referee.record.logfile import read_story
from referee.record.recording import recordings_in
from referee.rules.house import Rules, rules_from
from referee.sources.frame import Frame
from referee.sources.video import Video
from referee.table.layout import Layout
from referee.vision.networks import Networks
from referee.vision.sighting import SeenCard, Sighting

FOLDER = Path(__file__).parents[1] / "fixtures" / "sightings"


def record(path: Path, frames: Iterable[Frame], rules: Rules, truth: list[Event]) -> None:
    pipeline, watcher = Pipeline(rules, SEATS, Networks()), None
    tables: list[tuple[Layout, bool, list[Sighting]]] = []
    for frame in frames:
        pipeline.step(frame)
        if pipeline.watcher and pipeline.watcher is not watcher:
            watcher = pipeline.watcher
            tables.append((watcher.layout, pipeline.search.in_play, []))
        if pipeline.sighting and pipeline.sighting.t == frame.t:
            tables[-1][2].append(pipeline.sighting)
    cards = dict.fromkeys(card for _, _, seen in tables for sighting in seen for card in sighting.cards)
    numbers = {card: n for n, card in enumerate(cards)}
    index = {
        "rules": asdict(rules),
        "truth": truth,
        "tables": [
            {
                "places": [places.tolist() for places in layout.places],
                "in_play": in_play,
                "sightings": [[s.t, [numbers[card] for card in s.cards], s.upper, s.joker] for s in seen],
            }
            for layout, in_play, seen in tables
        ],
    }
    chances = np.array([np.zeros(52) if card.chances is None else card.chances for card in cards])
    np.savez_compressed(
        path,
        index=json.dumps(index).encode(),
        arms=np.concatenate([sighting.arms.ravel() for _, _, seen in tables for sighting in seen]),
        grids=np.array([seen[0].arms.shape for _, _, seen in tables]),
        outlines=np.array([[*card.corners.ravel(), card.score] for card in cards], np.float16),
        chances=np.where(chances < 1e-4, 0, chances).astype(np.float16),
    )


def replay(path: Path) -> tuple[list[Event], list[Event]]:
    """The true events, and the log of a referee that is shown the stored sightings."""
    with np.load(path) as stored:
        index, arms, grids = json.loads(stored["index"].item()), stored["arms"], stored["grids"]
        rows = zip(stored["outlines"].astype(float), stored["chances"].astype(float), strict=True)
        cards = [SeenCard(row[:8].reshape(4, 2), row[8], chances if chances.any() else None) for row, chances in rows]
    referee = Referee(rules_from(index["rules"]), SEATS)
    for table, grid in zip(index["tables"], grids, strict=True):
        near, far = map(np.array, table["places"])
        referee.table_found(table["sightings"][0][0], Layout(np.eye(3), (near, far)), table["in_play"])
        for t, numbers, upper, joker in table["sightings"]:
            cells, arms = np.split(arms, [grid.prod()])
            referee.see(Sighting(t, [cards[n] for n in numbers], cells.reshape(grid), upper, joker))
    referee.finish()
    return index["truth"], referee.log.collect()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("log", type=Path, help="with its corrections; it is taken for the truth")
    parser.add_argument("name")
    args = parser.parse_args()
    story, path = read_story(args.log), unused(FOLDER / f"own-{args.name}.npz")
    began = next((began for began, part in recordings_in(args.video.parent) if part == args.video), 0)
    speed = story[0].get("speed", 1)
    truth = [event | {"t": (event["t"] - began) / speed} for event in story if "players" not in event]
    record(path, Video(args.video, speed=speed).frames(), fold(story).rules, truth)
    print(f"Wrote {path}. Run `pytest tests/test_games.py`.")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
