"""The last few seconds, and those around the last few calls, as JPEGs in memory. None of it reaches the disk."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.live.snapshot import Still
from referee.media.background import Background
from referee.media.frame import Frame
from referee.media.marking import Mark, as_jpeg, shrunk

LONGEST_SIDE = 960  # pixels
JPEG_QUALITY = 72
RECENT, RECENT_BYTES = 8.0, 20_000_000  # seconds
CLIPS, CLIP_BYTES = 5, 10_000_000
DOUBT_CLIPS = 3  # kept besides, so that doubts never push a call out
BEFORE, AFTER = 1.5, 1.2  # seconds around a call


@dataclass
class _Clip:
    since: float
    until: float
    of_a_doubt: bool
    stills: list[Still] = field(default_factory=list)


class Replay:
    def __init__(self) -> None:
        self._recent: deque[Still] = deque()
        self._bytes = 0
        self._clips: dict[int | None, _Clip] = {}
        self._background = Background(patient=False)

    @property
    def latest(self) -> Still | None:
        return self._recent[-1] if self._recent else None

    def add(self, frame: Frame, marks: Sequence[Mark]) -> None:
        self._background.do(lambda: self._store(frame, marks))

    def keep(self, event_id: int, t: float, of_a_doubt: bool = False) -> None:
        """Holds on to the moments around a call or a doubt."""
        self._hold(event_id, t - BEFORE, t + AFTER, of_a_doubt)

    def keep_the_last_moments(self) -> None:
        """For an argument over something that the referee did not call. They are then the clip of None."""
        if latest := self.latest:
            self._hold(None, latest.t - RECENT, latest.t)

    def clips(self) -> dict[int | None, tuple[Still, ...]]:
        return {event_id: tuple(clip.stills) for event_id, clip in self._clips.items()}

    def close(self) -> None:
        self._background.close()

    def _hold(self, event_id: int | None, since: float, until: float, of_a_doubt: bool = False) -> None:
        stills = [still for still in list(self._recent) if since <= still.t <= until]
        while event_id is not None and sum(len(still.jpeg) for still in stills) > CLIP_BYTES:
            stills = stills[1:]
        alike = [key for key, clip in self._clips.items() if key != event_id and clip.of_a_doubt == of_a_doubt]
        dropped = [event_id, *alike[: 1 - (DOUBT_CLIPS if of_a_doubt else CLIPS)]]
        others = {key: clip for key, clip in self._clips.items() if key not in dropped}
        self._clips = others | {event_id: _Clip(since, until, of_a_doubt, stills)}

    def _store(self, frame: Frame, marks: Sequence[Mark]) -> None:
        in_shares = [mark._replace(corners=mark.corners / frame.size) for mark in marks]
        still = Still(frame.t, as_jpeg(shrunk(frame.picture, LONGEST_SIDE), JPEG_QUALITY), in_shares)
        self._recent.append(still)
        self._bytes += len(still.jpeg)
        while self._bytes > RECENT_BYTES or frame.t - self._recent[0].t > RECENT:
            self._bytes -= len(self._recent.popleft().jpeg)
        for clip in self._clips.values():
            if clip.since <= still.t <= clip.until and sum(len(kept.jpeg) for kept in clip.stills) < CLIP_BYTES:
                clip.stills.append(still)
