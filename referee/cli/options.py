"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from referee.base.errors import InputError
from referee.base.players import two_names


def _names(names: tuple[str, str] | None) -> tuple[str, str] | None:
    try:
        return names and two_names(names)
    except InputError as error:
        raise BadParameter(str(error)) from None


def argument(name: str) -> object:
    """Typer would list it with its Python type, so each command's own text describes it instead."""
    return Argument(metavar=name, hidden=True)


def seconds(text: str) -> float:
    from referee.media.video import seconds_in

    try:
        return seconds_in(text)
    except ValueError:
        raise BadParameter("give seconds, like 90, or minutes and seconds, like 1:30.") from None


_NAMES = "Names; the first sits at the bottom or the left of the picture."
Rules = Annotated[
    str | None,
    Option("--rules", metavar="PRESET_OR_TOML", help="family, solitaire, pairs, speed, or a house-rules file."),
]
Players = Annotated[tuple[str, str] | None, Option(metavar="A B", callback=_names, help=_NAMES)]
CameraSource = Annotated[
    str | None, Option(metavar="NAME|INDEX|URL|FILE", help="A webcam's name or number, a stream, or a video file.")
]
Phone = Annotated[bool, Option("--phone", help="Use a phone as the camera: scan the code that is shown.")]
Network = Annotated[str | None, Option(metavar="ADDRESS", help="This computer's address on the phone's network.")]
Calibration = Annotated[Path | None, Option(metavar="FILE", help="A layout that `referee calibrate` saved.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the page's address without opening it.")]
NoPage = Annotated[bool, Option("--no-page", help="Serve no page: print the calls, and say them on any speakers.")]
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="The page's port; any free one by default.")]
Clips = Annotated[bool, Option("--clips", help="Cut a short MP4 of each foul and slap.")]
Trace = Annotated[bool, Option("--trace", help="Keep what was seen and weighed, for `referee explain`.")]
Deck = Annotated[str | None, Option(metavar="NAME", help="A deck that `referee learn-deck` has learned.")]
Models = Annotated[Path | None, Option(metavar="DIR", help="Other ONNX weights, or an Ultralytics card detector.")]
