"""Lists the cards of a video as they are laid, with the landing model that the referee uses."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from referee.base.arrays import Array, Picture
from referee.engine.pipeline import LOOK_EVERY
from referee.media.video import Video
from referee.table import shapes
from referee.tracking.laid_cards import LaidCards, laid_at
from referee.tracking.odds import as_chance
from referee.vision.any_table import any_table
from referee.vision.networks import Networks
from referee.vision.watcher import Watcher

READABLE = 0.6  # the least chance of a card's name
LEAST_STEP = 0.75 * LOOK_EVERY  # seconds between frames that are looked at


class LaidCard(NamedTuple):
    """Times are as a player shows them."""

    t: float
    decided: float
    card: str | None  # None if it could not be read
    confidence: float
    corners: Array  # in the picture
    picture: Picture  # in which it was decided


def laid_cards(networks: Networks, path: Path) -> Iterator[LaidCard]:
    """The start of the video is read twice, since the first cards to be laid are what shows the table's plane."""
    with closing(Video(path).frames()) as frames:
        layout = any_table(networks, frames)
    if layout is None:
        return
    video, watcher = Video(path), Watcher(networks, layout)
    follower, next_look = None, 0.0
    with closing(video.frames()) as frames:
        for frame in (frame for frame in frames if frame.t >= next_look):
            follower, next_look = follower or LaidCards(frame.t), frame.t + LEAST_STEP
            for track in follower.see(watcher.look(frame)):
                read = float(track.chances.max())
                yield LaidCard(
                    t=laid_at(track) * video.speed,
                    decided=frame.t * video.speed,
                    card=str(track.card) if read >= READABLE else None,
                    confidence=read * as_chance(track.belief.lying),
                    corners=shapes.moved(track.outline, watcher.layout.to_picture),
                    picture=frame.picture,
                )
