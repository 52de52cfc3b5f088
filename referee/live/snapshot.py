"""All that a page may know of the session, as it was between two frames. Nothing in it changes afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.arrays import Array
from referee.judge.events import Event
from referee.judge.state import State
from referee.live.settings import Settings
from referee.pipeline import Mark
from referee.sources.devices import Device
from referee.sources.frame import Frame
from referee.table.layout import Layout


@dataclass(frozen=True)
class Announcement:
    number: int
    kind: str
    text: str
    sound: Array | None  # None in quiet mode
    urgent: bool
    beats: Mapping[str, float]  # each word of a count, and how many seconds into the sound it falls
    made: float  # on the performance counter
    voiced_by: str | None  # the page that is to say it


@dataclass(frozen=True)
class Still:
    t: float
    jpeg: bytes
    marks: list[Mark]  # with corners as shares of the picture


@dataclass(frozen=True)
class Snapshot:
    # The match
    match_number: int  # counted from the launch
    state: State
    events: tuple[Event, ...]  # as corrected
    now: float  # seconds on the log's clock
    folder: Path | None
    settings: Settings

    # The picture
    device: Device
    frame_rate: float | None
    from_camera: bool  # and not from a film
    film_ended: bool
    camera_lost: bool
    frame: Frame | None
    layout: Layout | None  # that the referee is going by
    marks: tuple[Mark, ...]  # in the frame's pixels
    still: Still | None  # the latest frame, ready to send
    replays: Mapping[int | None, tuple[Still, ...]]  # by the id of their call; None is the last few seconds

    # The voice
    announcements: tuple[Announcement, ...]  # the last few
    has_loudspeaker: bool
    voice_ready: bool  # the chosen names and voice have been recorded
    notices: tuple[str, ...]
