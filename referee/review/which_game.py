"""Tells Speed from Spit by the table in a video, for when no rules are named."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.media.video import Video
from referee.rules.house import PRESETS, Rules
from referee.vision.networks import Networks
from referee.vision.search import centre_row_in, table_in

LOOK_EVERY, LOOKS_FOR = 1.0, 90.0  # seconds
LOOKS_AHEAD = 2  # that show one game more often than the other, for that to be settled


def rules_for(path: Path, usual: Rules, networks: Networks, start: float = 0) -> Rules:
    """The `usual` rules, unless the table is plainly laid out for the other game."""
    game = _game_in(path, networks, start) or usual.game
    if game == usual.game:
        return usual
    return replace(PRESETS["speed" if game == "speed" else "family"], wrap=usual.wrap)


def _game_in(path: Path, networks: Networks, start: float) -> str | None:
    for_speed, due = 0, 0.0
    with closing(Video(path, start, start + LOOKS_FOR).frames()) as frames:
        for frame in (frame for frame in frames if frame.t >= due):
            due = frame.t + LOOK_EVERY
            cards, layout = table_in(networks, frame.picture)
            row = None if layout else centre_row_in(cards, frame.size, None)
            for_speed += bool(row and row.flanked) - bool(layout)
            if abs(for_speed) >= LOOKS_AHEAD:
                return "speed" if for_speed > 0 else "spit"
    return None
