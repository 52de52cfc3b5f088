"""What the referee shows on the phone, and what the phone's buttons send back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from referee.arrays import Array


@dataclass(frozen=True)
class Outline:
    card: str | None  # like "QH"; None when it is unread
    corners: Array  # four (x, y), as shares of the frame's width and height


@dataclass(frozen=True)
class Overruling:
    label: str  # names what the button will change, like "Overrule: Ann's nine on a seven"
    target: str  # comes back in the Press, so that a newer call is never overruled by mistake


@dataclass(frozen=True)
class Status:
    state: str = "Waiting for the referee"  # the headline
    call: str = ""  # the last call, or advice on aiming
    paused: bool = False
    in_match: bool = False  # the picture is then kept the same way up, so that the players keep their seats
    overruling: Overruling | None = None  # None greys the button out
    outlines: Sequence[Outline] = ()


@dataclass(frozen=True)
class Press:
    button: Literal["count", "pause", "play_on", "overrule"]
    target: str | None = None  # of the Overruling that the button showed


OnPress = Callable[[Press], None]
OnVideo = Callable[[str, Iterator[bytes]], str]  # given the phone's name for the file, which is not fit for a path
