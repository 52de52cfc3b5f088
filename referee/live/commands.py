"""What a page can ask of the session. Those that are models are also the bodies of its requests."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from referee.base.players import one_name
from referee.judge.changes import Changes, Names, Reason
from referee.judge.fields import Holdings
from referee.media.camera import Camera
from referee.rules.cards import DECK
from referee.storage.settings import Settings


class Request(BaseModel, frozen=True, extra="forbid"):
    pass


class Count(Request, frozen=True):
    pass


class Pause(Request, frozen=True):
    paused: bool


class ConfirmDeal(Request, frozen=True):
    cards: Holdings  # at this round's deal


class Rematch(Request, frozen=True):
    players: Names | None = None  # the same again, unless they are given


class Rehearse(Request, frozen=True):
    pass


class AnswerOffer(Request, frozen=True):
    resume: bool  # the unfinished match


class ForgetPlayer(Request, frozen=True):
    """Takes a name off the list to pick from."""

    name: str


class DeletePlayer(Request, frozen=True):
    name: str


class RenamePlayer(Request, frozen=True):
    name: str
    to: Annotated[str, AfterValidator(one_name)]


class MatchesChanged(Request, frozen=True):
    """Past ones have been corrected or deleted."""


class GiveHeadStart(Request, frozen=True):
    name: str
    cards: Annotated[int, Field(ge=1, lt=len(DECK))]  # that they start with


class ChangeRules(Request, frozen=True):
    switches: dict[str, Any]  # only those that are to change


class UsePhone(Request, frozen=True):
    new_code: bool = False  # shuts out the phone that is paired
    network: str | None = None  # the address to listen on, in place of the likeliest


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
    busy: bool = False  # it shows the set-up, a replay or a correction
    setting_up: bool = False  # it shows the set-up
    speaks: bool = False  # it can make sound


@dataclass(frozen=True)
class ChangeSettings:
    changes: Settings  # only the fields that were given count


@dataclass(frozen=True)
class UseCamera:
    camera: Camera


Command = (
    Count | Pause | ConfirmDeal | Rematch | AnswerOffer | ForgetPlayer | Correct | SwitchRecording | KeepLastMoments
    | FindPiles | TryVoice | PageSeen | ChangeSettings | ChangeRules | UseCamera | UsePhone
    | DeletePlayer | RenamePlayer | MatchesChanged | GiveHeadStart | Rehearse
)  # fmt: skip
