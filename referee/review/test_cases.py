"""A test case: what the networks saw of a game, kept so that it can be replayed. It holds no pictures and no names."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.engine.pipeline import Pipeline
from referee.engine.seen_tables import SeenTables
from referee.judge.plain_events import PlainEvent, all_as_plain
from referee.media.frame import Frame
from referee.review.filmed_game import filmed_game
from referee.rules.house import Rules
from referee.storage.files import save
from referee.storage.sightings_file import StoredGame, packed_sightings, read_sightings
from referee.table.layout import no_table
from referee.table.looks import FoundTable, Look, Table
from referee.vision.networks import Networks


def export_case(
    truth: Path,
    out: Path,
    video: Path | None = None,
    networks: Networks | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Path | None:
    """Writes a test case of a corrected log, or of true events, and their video. It takes as long as a review.

    `progress` is given the share that is done, where a log says how long the game is. Returns the new name
    of any file that was at `out` before.
    """
    game = filmed_game(truth, video)

    def frames() -> Iterator[Frame]:
        for frame in game.frames():
            progress(frame.t / game.until if game.until else 0)
            yield frame

    return save(out, packed_sightings(record(frames(), game.rules, game.truth, networks or Networks())))


def record(frames: Iterable[Frame], rules: Rules, truth: list[PlainEvent], networks: Networks) -> StoredGame:
    pipeline = Pipeline(rules, SEATS, networks)
    seen = SeenTables(pipeline.referee)
    tables = seen.tables
    for frame in frames:
        pipeline.step(frame)
        if not seen.add(frame.t) and pipeline.eyes.watcher and not pipeline.referee.state.in_round:
            tables[-1].sightings.append(pipeline.eyes.watcher.look(frame))  # it may be wrong that the round is over
    if not tables:
        raise no_table("the video", rules.game)
    return StoredGame(rules, truth, tables)


def replay(path: Path) -> tuple[list[PlainEvent], list[PlainEvent]]:
    """The true events, and the log of a referee that is shown the stored sightings."""
    game = read_sightings(path)
    return game.truth, replayed(game.rules, game.tables)


def replayed(rules: Rules, tables: Iterable[Table]) -> list[PlainEvent]:
    referee = Referee(rules, SEATS)
    for table in tables:
        referee.judge.advance(table.sightings[0].t)
        referee.use_table(FoundTable(table.layout, table.in_play))
        for sighting in table.sightings:
            referee.step(Look(sighting.t, sighting))
    referee.finish()
    return all_as_plain(referee.judge.collect())


def refereed(frames: Iterable[Frame], rules: Rules, networks: Networks) -> list[PlainEvent]:
    """The log of a referee that is shown these frames."""
    return list(Pipeline(rules, SEATS, networks).run(frames))
