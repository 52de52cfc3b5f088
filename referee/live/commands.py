"""What a page can ask of the session. Those that are models are also the bodies of its requests."""

from dataclasses import dataclass

from pydantic import BaseModel

from referee.judge.changes import Changes, Reason
from referee.live.settings import Settings
from referee.sources.camera import Camera


class Request(BaseModel, frozen=True, extra="forbid"):
    pass


class Count(Request, frozen=True):
    pass


class Pause(Request, frozen=True):
    paused: bool


class Rematch(Request, frozen=True):
    pass


class Correct(Request, frozen=True):
    match: int  # the number of the match that the page was showing
    id: int
    changes: Changes
    reason: Reason | None = None


class SwitchRecording(Request, frozen=True):
    on: bool
    this_match_only: bool = False


class KeepLastMoments(Request, frozen=True):
    """For a replay of something that the referee did not call."""


class FindPiles(Request, frozen=True):
    pass


class TryVoice(Request, frozen=True):
    pass


class PageSeen(Request, frozen=True):
    page: str
    busy: bool  # it shows the set-up, a replay or a correction, so nobody is waiting for a count
    speaks: bool  # it can make sound


class PageLeft(Request, frozen=True):
    page: str


@dataclass(frozen=True)
class ChangeSettings:
    changes: Settings  # only the fields that were given count


@dataclass(frozen=True)
class UseCamera:
    camera: Camera


Command = (
    Count | Pause | Rematch | Correct | SwitchRecording | KeepLastMoments
    | FindPiles | TryVoice | PageSeen | PageLeft | ChangeSettings | UseCamera
)  # fmt: skip
