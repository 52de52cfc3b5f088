"""`referee explain`."""

from pathlib import Path

import numpy as np

from referee.errors import InputError
from referee.judge.corrections import event_with_id
from referee.judge.events import Doubt, Event
from referee.judge.fold import fold
from referee.record.files import unused, writing
from referee.record.logfile import log_in, read_log
from referee.record.marking import as_jpeg, captioned, shrunk
from referee.record.trace import read_trace
from referee.report.explanation import explanation
from referee.report.footage import Footage, ringed
from referee.voice.transcript import described

BEFORE = 1.5  # seconds before an event, from which what was seen is told
ROWS, COLUMNS, TILE_SIDE = 2, 3, 640  # of the sheet of frames, and the pixels of each
ROUNDING = 0.002  # seconds


def explain(log: Path, number: int) -> None:
    path = log_in(log)
    events = read_log(path).events
    event = asked = event_with_id(events, number)
    players = fold(events[: events.index(asked) + 1]).players
    if isinstance(asked, Doubt) and asked.target is not None:
        event = event_with_id(events, asked.target)
    trace = read_trace(path.parent, event.t - BEFORE, event.decided + ROUNDING)
    told = described(asked, players) or f"{event.type}."
    print(f"Event {number}, at {event.t:.1f} s and decided at {event.decided:.1f} s: {told}")
    try:
        print(*explanation(event, trace, players), sep="\n")
    except (KeyError, TypeError, IndexError, ValueError):
        raise InputError(f"The trace in {path.parent} is not this version's: review the video again.") from None
    if sheet := _write_frames(event, path.parent, number):
        print(f"\nThe frames are in {sheet}")
    else:
        print("\nThere is no video beside the log, so no frames: add it with `referee report LOG --video FILE`.")


def _write_frames(event: Event, folder: Path, number: int) -> Path | None:
    """From just before the event until it was decided."""
    since = max(event.t - BEFORE / 2, 0)
    wanted = list(np.linspace(since, max(event.decided, event.t), ROWS * COLUMNS))
    tiles = []
    for frame in Footage.in_folder(folder).frames(since, wanted[-1] + BEFORE):
        while wanted and frame.t >= wanted[0] - ROUNDING:
            tiles.append(captioned(shrunk(ringed(frame.picture, event), TILE_SIDE), f"{frame.t:.2f} s", alarm=False))
            del wanted[0]
    if not tiles:
        return None
    tiles += tiles[-1:] * len(wanted)
    sheet = np.vstack([np.hstack(tiles[row * COLUMNS : (row + 1) * COLUMNS]) for row in range(ROWS)])
    with writing(path := unused(folder / f"explain-{number}.jpg")):
        path.write_bytes(as_jpeg(sheet))
    return path
