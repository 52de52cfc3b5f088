"""All that a page may know of the session, as it was between two frames. Nothing in it changes afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.base.arrays import Array
from referee.judge.events import Event
from referee.judge.state import State
from referee.media.devices import Device
from referee.media.frame import Frame
from referee.media.marking import Mark
from referee.storage.archive import Past
from referee.storage.settings import Settings
from referee.storage.sightings_file import StoredGame
from referee.table.layout import Layout

PHONE = "phone"  # its name among the pages


@dataclass(frozen=True)
class Announcement:
    number: int
    kind: str
    text: str
    sound: Array | None  # None in quiet mode
    urgent: bool
    beats: Mapping[str, float]  # each word of a count, and how many seconds into the sound it falls
    made: float  # on the session's clock
    voiced_by: str | None  # the page that is to say it


@dataclass(frozen=True)
class Still:
    t: float
    jpeg: bytes
    marks: list[Mark]  # with corners as shares of the picture


@dataclass(frozen=True)
class Network:
    address: str  # this computer's
    kind: str


@dataclass(frozen=True)
class PhoneView:
    address: str | None  # with its secret; None until there is a network to listen on
    paired: bool
    advice: tuple[str, ...]  # what to try, when no pictures come
    networks: tuple[Network, ...] = ()
    listening_on: str | None = None


@dataclass(frozen=True)
class RehearsalView:
    verdict: str | None = None  # once it is over
    passed: bool = False
    case: StoredGame | None = None  # what was asked for and what was seen, if anything was


@dataclass(frozen=True)
class Snapshot:
    # The match
    match_number: int  # counted from the launch
    state: State
    events: tuple[Event, ...]  # as corrected
    lines: tuple[Event, ...]  # as written
    now: float  # seconds on the log's clock
    folder: Path | None
    settings: Settings
    offer: Past | None  # an unfinished match that could be taken up in place of this one
    regulars: tuple[str, ...]  # the names to pick the next players from
    rehearsal: RehearsalView | None  # while this match is only that

    # The picture
    device: Device
    phone: PhoneView | None  # while a phone is the camera
    frame_rate: float | None  # that the camera delivers
    watched_rate: float | None  # that the referee keeps up with
    from_camera: bool  # and not from a film
    film_ended: bool
    camera_lost: bool
    frame: Frame | None  # None until this camera has given one
    layout: Layout | None  # that the referee is going by
    marks: tuple[Mark, ...]  # in the frame's pixels
    still: Still | None  # the latest frame, ready to send
    replays: Mapping[int | None, tuple[Still, ...]]  # by the id of their call; None is the last few seconds

    # The voice
    clock: float  # the time by which they are dated
    announcements: tuple[Announcement, ...]  # the last few
    voiced_by: str | None  # the page that speaks, if any
    has_loudspeaker: bool
    voice_ready: bool  # the chosen names and voice have been recorded
    notices: tuple[str, ...]
