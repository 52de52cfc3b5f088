"""The lines of the log, as frozen classes that `type` tells apart. docs/formats.md describes each.

A field that has its default value is left out of the file.
"""

import math
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from referee.judge.changes import Changes, Reason
from referee.judge.fields import (
    Certainty,
    CheckReason,
    EndReason,
    Frozen,
    Holdings,
    LoggedCard,
    LoggedPile,
    LoggedRules,
    PileNumber,
    Player,
    Seconds,
)
from referee.rules.endings import Claim
from referee.table.framing import Outline, Point
from referee.table.moves import CentreFault, TableauFault

FORMAT = 1
START = 0  # the id of a log's first line
LoggedFault = CentreFault | Literal["several_cards"]  # which is no longer called, but older logs have it
UNSTAMPED = -math.inf  # the time of an event that has not been written yet


class BaseEvent(Frozen):
    t: Seconds = UNSTAMPED  # when it happened
    decided: Seconds = UNSTAMPED  # the timestamp of the frame on which the referee became sure
    id: int = -1
    # These are set when corrections are applied, and never written.
    corrected: bool = False  # the players changed or added it
    waived: bool = False  # it was a call, and they overruled it

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class Call(BaseEvent):
    """An event that carries its evidence."""

    confidence: float
    frames: tuple[Seconds, ...]  # the timestamps to look at
    why: str
    outline: Outline | None = None  # around the place where it happened


# The match and its table


class Start(BaseEvent):
    type: Literal["start"] = "start"
    format: int
    rules: LoggedRules
    players: tuple[str, str]
    speed: Annotated[float, Field(gt=0)] = 1  # how many times slower than life the video plays
    certainty: Certainty = "known"  # of the first deal that will be seen
    cards: Holdings | None = None  # at that deal, where they are not the rules' `first_deal`
    video: str | None = None  # the name of the file that was reviewed
    filmed: datetime | None = None  # when, by that file
    fingerprint: str | None = None  # of that file
    weights: str | None = None  # which networks read the cards


class Live(BaseEvent):
    type: Literal["live"] = "live"
    when: datetime | None = None


class SettingsChanged(BaseEvent):
    type: Literal["settings"] = "settings"
    rules: LoggedRules
    players: tuple[str, str]


class RecordingSwitched(BaseEvent):
    type: Literal["recording"] = "recording"
    on: bool


class TableLayout(BaseEvent):
    type: Literal["layout"] = "layout"
    to_table: tuple[tuple[float, float, float], tuple[float, float, float], tuple[float, float, float]]
    places: tuple[tuple[Point, ...], tuple[Point, ...]]
    size: tuple[int, int] | None  # of the picture, in pixels


class Deal(BaseEvent):
    type: Literal["deal"] = "deal"
    round: Annotated[int, Field(ge=1)]
    cards: Holdings
    certainty: Certainty = "known"  # only the first deal seen has another


class DealConfirmed(BaseEvent):
    """The players have said what each held at this round's deal."""

    type: Literal["deal_confirmed"] = "deal_confirmed"
    cards: Holdings


class Tableau(BaseEvent):
    type: Literal["tableau"] = "tableau"
    player: Player
    piles: tuple[LoggedPile, ...]


class End(BaseEvent):
    type: Literal["end"] = "end"
    reason: EndReason


# The count


class Count(BaseEvent):
    type: Literal["count"] = "count"
    reason: Literal["ready", "jam", "asked"]
    alone: Player | None


class CountDropped(BaseEvent):
    type: Literal["count_dropped"] = "count_dropped"


class Offer(BaseEvent):
    type: Literal["offer"] = "offer"


class FalseStart(Call):
    type: Literal["false_start"] = "false_start"
    player: Player | None


# Cards


class CentreCard(BaseEvent):
    """A card that has come to lie on a centre pile."""

    player: Player | None = None
    card: LoggedCard
    pile: PileNumber
    under: Annotated[int, Field(ge=0)] = 0  # how many cards, already logged, lie on top of it
    read_as: LoggedCard | None = None  # what the networks call it, where the players have said otherwise


class Found(CentreCard):
    type: Literal["found"] = "found"


class Landing(CentreCard):
    player: Player | None = Field()
    on: LoggedCard | None = None
    inferred: bool = False  # it was never read on the pile
    doubted: bool = False  # it may have been a foul


class Spit(Landing):
    type: Literal["spit"] = "spit"


class Play(Landing):
    type: Literal["play"] = "play"


class Late(Call, Landing):
    type: Literal["late"] = "late"


class Foul(Call, Landing):
    type: Literal["foul"] = "foul"
    on: LoggedCard | None = None
    reason: LoggedFault
    owner: Player | None = None  # whose tableau it came from, when that is not the player's


class TakeBack(BaseEvent):
    type: Literal["take_back"] = "take_back"
    player: Player | None
    card: LoggedCard
    pile: PileNumber
    under: Annotated[int, Field(ge=0)] = 0


class TableauMove(BaseEvent):
    type: Literal["move"] = "move"
    player: Player
    card: LoggedCard
    on: LoggedCard | None
    read_as: LoggedCard | None = None


class TableauFoul(Call):
    type: Literal["foul"] = "foul"
    player: Player
    card: LoggedCard
    on: LoggedCard | None
    pile: None
    reason: TableauFault
    read_as: LoggedCard | None = None


class Learned(BaseEvent):
    """Play has shown that the card of the `target`, and any that is read like it, is another."""

    type: Literal["learned"] = "learned"
    target: int
    read_as: LoggedCard
    card: LoggedCard


class Reweighed(BaseEvent):
    """The confidence in the foul that is the `target`, once the evidence was in."""

    type: Literal["reweighed"] = "reweighed"
    target: int
    confidence: float


class Ruling(BaseEvent):
    """The hands have stopped after a foul, and these cards are to go back."""

    type: Literal["ruling"] = "ruling"
    cards: tuple[int, ...]  # their events' ids, each pile's from the top down


class PlayOn(BaseEvent):
    type: Literal["play_on"] = "play_on"
    target: int


class Stands(BaseEvent):
    type: Literal["stands"] = "stands"
    target: int
    last_card: bool


class Reminder(BaseEvent):
    type: Literal["reminder"] = "reminder"
    target: int
    player: Player | None
    card: LoggedCard


# The end of a round


class EarlySlap(Call):
    type: Literal["early_slap"] = "early_slap"
    player: Player
    pile: PileNumber
    void: bool  # it was in mid-round, and costs nothing


class Claimed(BaseEvent):
    type: Literal["claim"] = "claim"
    cleared: Player | None
    claim: Claim
    player: Player | None


class Resume(BaseEvent):
    type: Literal["resume"] = "resume"


class SlapCall(Call):
    player: Player | None
    pile: PileNumber
    contested: bool  # both went for this pile
    margin: float | None  # seconds
    underneath: Player | None


class TooClose(SlapCall):
    type: Literal["too_close"] = "too_close"


class Slap(SlapCall):
    type: Literal["slap"] = "slap"
    picked: bool


class RoundEnd(BaseEvent):
    type: Literal["round_end"] = "round_end"
    player: Player | None
    cards: Holdings
    count_uncertainty: int = Field(ge=0, validation_alias="slack", serialization_alias="slack")
    range: tuple[Holdings, Holdings]
    counted: bool = False  # the players gave these counts


class NextDeal(BaseEvent):
    type: Literal["next_deal"] = "next_deal"
    shuffle: bool
    confirm: bool


class MatchEnd(BaseEvent):
    type: Literal["match_end"] = "match_end"
    player: Player | None
    sure: bool
    laid: tuple[int, int] | None = None  # in Speed


# Doubts, and breaks in the view


class Doubt(BaseEvent):
    type: Literal["doubt"] = "doubt"
    reason: Literal["may_not_fit", "may_not_build", "lost_card", "no_slap_seen", "round_unfinished"]
    player: Player | None = None
    card: LoggedCard | None = None
    on: LoggedCard | None = None
    pile: PileNumber | None = None
    target: int | None = None
    outline: Outline | None = None  # around the place that it is about


class Note(BaseEvent):
    type: Literal["note"] = "note"
    reason: Literal[
        "mutual_pass", "own_count", "centre_alone", "small_cards", "strange_deck", "both_hands", "wrong_pile"
    ]
    player: Player | None = None


class Check(BaseEvent):
    type: Literal["check"] = "check"
    reason: CheckReason


class Checked(BaseEvent):
    type: Literal["checked"] = "checked"


class Break(BaseEvent):
    """Nothing is ruled from here until the table is `Sighted`."""

    type: Literal["blind", "reframed", "camera_lost", "pause", "set_up", "gap", "restart"]
    until: Seconds | None = None  # the end of a gap
    paused: bool = False  # a restart finds the game still paused
    when: datetime | None = None  # of a restart


class BreakOver(BaseEvent):
    type: Literal["camera_back", "unpause"]


class Sighted(BaseEvent):
    type: Literal["sighted"] = "sighted"
    after: str | None
    unchanged: bool


# Corrections and damage


class Correction(BaseEvent):
    type: Literal["correction"] = "correction"
    target: int
    changes: Changes
    when: datetime | None = None
    reason: Reason | None = None
    played: datetime | None = None  # the match's date, which only its file may have told until now


class Void(BaseEvent):
    """Stands for an event that corrections have removed, or whose type only a later release knows."""

    type: Literal["void"] = "void"


class Unreadable(BaseEvent):
    """Stands for a damaged line."""

    type: Literal["unreadable"] = "unreadable"
    why: str


Event = (
    Start | Live | SettingsChanged | RecordingSwitched | TableLayout | Deal | DealConfirmed | Tableau | End
    | Count | CountDropped | Offer | FalseStart
    | Found | Spit | Play | Late | Foul | TakeBack | TableauMove | TableauFoul | Learned
    | Reweighed | Ruling | PlayOn | Stands | Reminder
    | EarlySlap | Claimed | Resume | TooClose | Slap | RoundEnd | NextDeal | MatchEnd
    | Doubt | Note | Check | Checked | Break | BreakOver | Sighted
    | Correction | Void | Unreadable
)  # fmt: skip
AnyLanding = Spit | Play | Late | Foul
Misplaced = Late | Foul | TableauFoul  # a card that should go back


def player_of(event: BaseEvent) -> int | None:
    player: int | None = getattr(event, "player", None)
    return player
