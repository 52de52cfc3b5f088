"""The commands and their options. Each imports its work only when it runs, so that --help is quick."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from referee.rules.house import load_rules

if TYPE_CHECKING:
    from referee.pipeline import Pipeline

LONGEST_NAME = 40
SEATS = ("Blue", "Red")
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
NoPage = Annotated[
    bool, Option("--no-page", help="Serve no page: print the calls, and speak them if there are speakers.")
]
Port = Annotated[int, Option(min=0, max=65535, show_default=False, help="The page's port; any free one by default.")]
Voice = Annotated[str | None, Option(metavar="NAME", help="Speak with one of the voices that `referee voices` lists.")]
Deck = Annotated[str | None, Option(metavar="NAME", help="A deck that `referee learn-deck` has learned.")]
Models = Annotated[Path | None, Option(metavar="DIR", help="Other ONNX weights, or an Ultralytics card detector.")]


def _pipeline(rules: str, players: tuple[str, str], models: Path | None = None, deck: str | None = None) -> "Pipeline":
    house = load_rules(rules)
    from referee.pipeline import Pipeline
    from referee.vision.eyes import Eyes

    return Pipeline(house, players, Eyes(models, deck))


@app.command()
def play(
    camera: Annotated[
        str, Option(metavar="INDEX|URL|FILE", help="A webcam's number, a stream, or a video file.")
    ] = "0",
    rules: RulesOption = "family",
    players: Players = SEATS,
    voice: Voice = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write events.jsonl.")] = None,
    no_browser: NoBrowser = False,
    no_page: NoPage = False,
    port: Port = 0,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Referee a game as it is played."""
    pipeline = _pipeline(rules, players, models, deck)
    from referee.cli.play import Page, default_folder, referee_live

    referee_live(pipeline, camera, voice, out or default_folder(), None if no_page else Page(port, not no_browser))


@app.command()
def demo(no_browser: NoBrowser = False, no_page: NoPage = False, port: Port = 0) -> None:
    """Watch and hear the referee run a simulated round."""
    from referee.cli.play import DEMO, Page, referee_live

    page = None if no_page else Page(port, not no_browser)
    referee_live(_pipeline("family", SEATS), str(DEMO), None, None, page)


@app.command()
def review(
    video: Annotated[Path, Argument(help="A recording of a game.")],
    rules: RulesOption = "family",
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write; VIDEO-review here by default.")] = None,
    players: Players = SEATS,
    log_only: Annotated[bool, Option("--log-only", help="Write events.jsonl and nothing else.")] = False,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Referee a recorded game."""
    pipeline = _pipeline(rules, players, models, deck)
    from referee.cli.review import review_video

    review_video(pipeline, video, out or Path(f"{video.stem}-review"), log_only)


@app.command()
def detect(
    photos: Annotated[list[Path], Argument(help="JPEG, PNG, WebP or HEIC files.")],
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON a photo.")] = False,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Save each photo there with its cards marked.")] = None,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Read the cards in photos."""
    from referee.cli.detect import detect_cards
    from referee.vision.eyes import Eyes

    raise typer.Exit(0 if detect_cards(Eyes(models, deck, threads=2), photos, as_json, draw) else 1)


@app.command("eval")
def evaluate(
    folder: Annotated[Path, Argument(metavar="DIR", help="Photos with a labels.json, or a YOLO set with a data.yaml.")],
    as_json: Annotated[bool, Option("--json", help="Print the score as JSON.")] = False,
    min_recall: Annotated[float, Option(min=0, max=1, help="Exit with 1 when recall is below this.")] = 0,
    sheet: Annotated[Path, Option(metavar="FILE", help="Where to save the JPEG contact sheet of misses.")] = Path(
        "misses.jpg"
    ),
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Score the card reading on labelled images."""
    from referee.cli.evaluate import evaluate
    from referee.vision.eyes import Eyes

    raise typer.Exit(0 if evaluate(Eyes(models, deck, threads=2), folder, sheet, as_json, min_recall) else 1)


@app.command()
def learn_deck(
    name: Annotated[str, Argument(help="What to call the deck, for --deck.")],
    photos: Annotated[list[Path] | None, Argument(help="Photos of its cards, face up and not touching.")] = None,
    camera: Annotated[str | None, Option(metavar="INDEX|URL", help="Take the pictures with this camera.")] = None,
    guess: Annotated[bool, Option("--guess", help="Ask nothing, and take the best guess for doubtful cards.")] = False,
    models: Models = None,
) -> None:
    """Learn an unusual deck, to read it better from then on."""
    if not photos and not camera:
        raise typer.BadParameter("give a name for the deck, then some photos or --camera 0.")
    from referee.cli.learn import learn_deck

    learn_deck(name, photos or [], camera, models, guess)


@app.command()
def voices() -> None:
    """List this computer's voices, for --voice."""
    from referee.voice.engine import voices

    print("\n".join(sorted(voices())) or "No speech engine is installed, so the referee will use its own voice.")
