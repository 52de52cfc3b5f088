"""What the real networks saw of a game, kept so that tests can replay it. It holds no pictures and no names.

To make a test case of a recording and its corrected log: `python -m tools.stored_sightings VIDEO LOG NAME`
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from referee.errors import InputError
from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.judge.state import fold
from referee.pipeline import Pipeline
from referee.players import SEATS
from referee.record.files import unused
from referee.record.logfile import read_story
from referee.record.recording import recordings_in
from referee.rules.house import Rules
from referee.sources.frame import Frame
from referee.sources.video import Video
from referee.table.layout import no_table
from referee.vision.networks import Networks
from tools.sightings_file import StoredGame, Table, read_sightings, write_sightings

FOLDER = Path(__file__).parents[1] / "fixtures" / "sightings"


def record(path: Path, frames: Iterable[Frame], rules: Rules, truth: list[Event]) -> None:
    pipeline, watcher = Pipeline(rules, SEATS, Networks()), None
    tables: list[Table] = []
    for frame in frames:
        pipeline.step(frame)
        if pipeline.watcher and pipeline.watcher is not watcher:
            watcher = pipeline.watcher
            tables.append(Table(watcher.layout, pipeline.search.in_play, []))
        if pipeline.sighting and pipeline.sighting.t == frame.t:
            tables[-1].sightings.append(pipeline.sighting)
        elif watcher and not pipeline.referee.log.state.in_round:  # the referee may be wrong that the round is over
            tables[-1].sightings.append(watcher.look(frame))
    if not tables:
        raise no_table("the video", rules.game)
    write_sightings(path, StoredGame(rules, truth, tables))


def replay(path: Path) -> tuple[list[Event], list[Event]]:
    """The true events, and the log of a referee that is shown the stored sightings."""
    game = read_sightings(path)
    referee = Referee(game.rules, SEATS)
    for table in game.tables:
        referee.table_found(table.sightings[0].t, table.layout, table.in_play)
        for sighting in table.sightings:
            referee.see(sighting)
    referee.finish()
    return game.truth, referee.log.collect()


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
