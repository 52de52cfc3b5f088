"""The commands and their options. Each imports its work only when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from referee.rules.house import load_rules

LONGEST_NAME = 40
app = typer.Typer(
    help="A camera referee for Spit. Try `referee demo` first.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _two_names(names: tuple[str, str]) -> tuple[str, str]:
    if not all(name.strip() and len(name) <= LONGEST_NAME and name.isprintable() for name in names):
        raise typer.BadParameter(f"give two names of 1 to {LONGEST_NAME} printable characters.")
    if names[0].casefold() == names[1].casefold():
        raise typer.BadParameter("the names are the same: add an initial to one.")
    return names


RulesOption = Annotated[str, Option(metavar="PRESET_OR_TOML", help="family, solitaire, pairs, or a house-rules file.")]
Players = Annotated[
    tuple[str, str],
    Option(metavar="A B", callback=_two_names, help="Names; the first sits at the bottom or the left of the picture."),
]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the page's address without opening it.")]
NoPage = Annotated[bool, Option("--no-page", help="Serve no page: print the calls, and speak them if there are speakers.")]
Port = Annotated[int, Option(min=0, max=65535, show_default=False, help="The page's port; any free one by default.")]
Voice = Annotated[str | None, Option(metavar="NAME", help="Speak with one of the voices that `referee voices` lists.")]


@app.command()
def play(
    camera: Annotated[str, Option(metavar="INDEX|URL|FILE", help="A webcam's number, a stream, or a video file.")] = "0",
    rules: RulesOption = "family",
    players: Players = ("Blue", "Red"),
    voice: Voice = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write events.jsonl.")] = None,
    no_browser: NoBrowser = False,
    no_page: NoPage = False,
    port: Port = 0,
) -> None:
    """Referee a game as it is played."""
    house = load_rules(rules)
    from referee.cli.play import Page, default_folder, referee_live

    referee_live(camera, house, players, voice, out or default_folder(), None if no_page else Page(port, not no_browser))


@app.command()
def demo(no_browser: NoBrowser = False, no_page: NoPage = False, port: Port = 0) -> None:
    """Watch and hear the referee run a simulated round."""
    from referee.cli.play import DEMO, Page, referee_live

    page = None if no_page else Page(port, not no_browser)
    referee_live(str(DEMO), load_rules("family"), ("Blue", "Red"), None, None, page)


@app.command()
def review(
    video: Annotated[Path, Argument(help="A recording of a game.")],
    rules: RulesOption = "family",
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write; VIDEO-review here by default.")] = None,
    players: Players = ("Blue", "Red"),
    log_only: Annotated[bool, Option("--log-only", help="Write events.jsonl and nothing else.")] = False,
) -> None:
    """Referee a recorded game."""
    house = load_rules(rules)
    from referee.cli.review import review_video

    review_video(video, house, players, out or Path(f"{video.stem}-review"), log_only)


@app.command()
def detect(
    photos: Annotated[list[Path], Argument(help="JPEG, PNG, WebP or HEIC files.")],
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON a photo.")] = False,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Save each photo there with its cards marked.")] = None,
) -> None:
    """Read the cards in photos."""
    from referee.cli.detect import detect_cards

    raise typer.Exit(0 if detect_cards(photos, as_json, draw) else 1)


@app.command()
def voices() -> None:
    """List this computer's voices, for --voice."""
    from referee.voice.engine import voices

    print("\n".join(sorted(voices())) or "No speech engine is installed, so the referee will use its own voice.")
