"""`referee explain`."""

from pathlib import Path

import numpy as np

from referee.judge.corrections import event_with_id
from referee.judge.events import Event
from referee.media.marking import as_jpeg, captioned, shrunk
from referee.review.logged_match import read_match
from referee.review.report.explanation import BEFORE, ROUNDING, explained, in_short, subject_of
from referee.review.report.footage import Footage, ringed
from referee.storage.match_files import add_file

ROWS, COLUMNS, TILE_SIDE = 2, 3, 640  # of the sheet of frames, and the pixels of each


def explain(log: Path, number: int) -> None:
    match = read_match(log)
    event, lines = subject_of(match, number), explained(match, number)
    told = match.sentence(event_with_id(match.events, number))
    print(f"Event {number}, at {event.t:.1f} s and decided at {event.decided:.1f} s: {told}")
    print(in_short(match, number), *lines, sep="\n")
    if sheet := _write_frames(event, match.folder, number):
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
    return add_file(folder, f"explain-{number}.jpg", as_jpeg(sheet))
