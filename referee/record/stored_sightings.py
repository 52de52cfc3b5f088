"""A test case: what the networks saw of a game, kept so that it can be replayed. It holds no pictures and no names."""

from collections.abc import Iterable
from pathlib import Path

from referee.judge.referee import Referee
from referee.pipeline import Pipeline
from referee.players import SEATS
from referee.record.files import save
from referee.record.filmed_game import filmed_game
from referee.record.sightings_file import StoredGame, Table, packed_sightings, read_sightings
from referee.record.true_events import PlainEvent
from referee.rules.house import Rules
from referee.sources.frame import Frame
from referee.table.layout import no_table
from referee.vision.networks import Networks


def export_case(truth: Path, out: Path, video: Path | None = None, networks: Networks | None = None) -> Path | None:
    """Writes a test case of a corrected log, or of true events, and their video. It takes as long as a review.

    Returns the new name of any file that was at `out` before.
    """
    game = filmed_game(truth, video)
    return save(out, packed_sightings(record(game.frames(), game.rules, game.truth, networks or Networks())))


def record(frames: Iterable[Frame], rules: Rules, truth: list[PlainEvent], networks: Networks) -> StoredGame:
    pipeline, watcher = Pipeline(rules, SEATS, networks), None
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
    return StoredGame(rules, truth, tables)


def replay(path: Path) -> tuple[list[PlainEvent], list[PlainEvent]]:
    """The true events, and the log of a referee that is shown the stored sightings."""
    game = read_sightings(path)
    referee = Referee(game.rules, SEATS)
    for table in game.tables:
        referee.table_found(table.sightings[0].t, table.layout, table.in_play)
        for sighting in table.sightings:
            referee.see(sighting)
    referee.finish()
    return game.truth, referee.log.collect()


def refereed(frames: Iterable[Frame], rules: Rules, networks: Networks) -> list[PlainEvent]:
    """The log of a referee that is shown these frames."""
    return list(Pipeline(rules, SEATS, networks).run(frames))
