"""The commands and their options. Each imports its work only when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from referee.base.players import SEATS
from referee.cli.console import printing_in_background
from referee.cli.help import examples
from referee.cli.options import (
    Calibration,
    CameraSource,
    Clips,
    Deck,
    Models,
    Network,
    NoBrowser,
    NoPage,
    Phone,
    Players,
    Port,
    Rules,
    Trace,
    argument,
    seconds,
)
from referee.rules.loading import load_rules

app = typer.Typer(
    epilog=examples("referee"),
    help="A camera referee for Spit. Try `referee demo` first.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Log = Annotated[Path, argument("LOG")]
EventId = Annotated[int, argument("ID")]


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("spit-referee"))
        raise typer.Exit


def _check_camera(camera: str | None, phone: bool, network: str | None) -> None:
    if phone and camera is not None:
        raise typer.BadParameter("give --phone or --camera, not both.")
    if network and not phone:
        raise typer.BadParameter("--network goes with --phone.")


@app.callback()
def options(
    version: Annotated[bool, Option("--version", callback=_version, help="Show the version and exit.")] = False,
) -> None:
    pass


@app.command()
@printing_in_background()
def demo(no_browser: NoBrowser = False, no_page: NoPage = False, port: Port = 0) -> None:
    """Watch and hear the referee run a simulated round."""
    from referee.cli.play import run_demo

    run_demo(None if no_page else port, not no_browser)


@app.command()
@printing_in_background()
def play(
    camera: CameraSource = None,
    phone: Phone = False,
    network: Network = None,
    rules: Rules = None,
    players: Players = None,
    calibration: Calibration = None,
    mode: Annotated[
        Literal["quiet", "normal", "strict"] | None, Option(metavar="quiet|normal|strict", help="How much it says.")
    ] = None,
    voice: Annotated[str | None, Option(metavar="NAME", help="One of those that `referee voices` lists.")] = None,
    pace: Annotated[
        Literal["slow", "normal", "fast"] | None,
        Option(metavar="slow|normal|fast", help="How fast it speaks and counts."),
    ] = None,
    own_count: Annotated[
        bool | None, Option("--we-count/--referee-counts", help="Who counts before each spit.")
    ] = None,
    coach: Annotated[bool, Option("--coach", help="Teach two beginners the game, for one round.")] = False,
    hints: Annotated[str | None, Option(metavar="NAME", help="Tell this player what they could play.")] = None,
    no_hints: Annotated[bool, Option("--no-hints", help="Give hints to nobody.")] = False,
    record: Annotated[bool, Option("--record", help="Keep the video beside the log.")] = False,
    trace: Trace = False,
    new: Annotated[bool, Option("--new", help="Do not offer to take up a match that was broken off.")] = False,
    resume: Annotated[bool, Option("--resume", help="Take up a match that was broken off, without asking.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to keep the match.")] = None,
    no_browser: NoBrowser = False,
    no_page: NoPage = False,
    port: Port = 0,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Referee a game as it is played. What you leave out is as you last set it up."""
    _check_camera(camera, phone, network)
    if hints and no_hints:
        raise typer.BadParameter("give --hints or --no-hints, not both.")
    if new and resume:
        raise typer.BadParameter("give --new or --resume, not both.")
    house = load_rules(rules) if rules else None
    from referee.cli.play import PlayOptions, run_play
    from referee.table.calibration import load_calibration
    from referee.vision.recogniser import Recogniser

    kept = load_calibration(calibration) if calibration else None
    given = {"rules": house, "players": players, "calibration": kept, "mode": mode, "voice": voice, "pace": pace}
    named: dict[str, object] = {key: value for key, value in given.items() if value}
    named |= {"coach": coach} | ({"hints": hints} if hints or no_hints else {})
    named |= {} if own_count is None else {"own_count": own_count}
    wanted = PlayOptions(
        camera, phone, out, record, trace, new, resume, None if no_page else port, not no_browser, network
    )
    run_play(wanted, named, Recogniser(models, deck))


@app.command()
@printing_in_background()
def rehearse(
    camera: CameraSource = None,
    phone: Phone = False,
    network: Network = None,
    players: Players = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save it as a test case with no pictures.")] = None,
    no_browser: NoBrowser = False,
    no_page: NoPage = False,
    port: Port = 0,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Try it on your table. In two minutes the referee says what it caught, and what it missed."""
    _check_camera(camera, phone, network)
    if out and out.suffix != ".npz":
        raise typer.BadParameter("give --out a name that ends in .npz.")

    from referee.cli.play import PlayOptions, run_rehearsal
    from referee.vision.recogniser import Recogniser

    wanted = PlayOptions(
        camera, phone, None, False, False, True, False, None if no_page else port, not no_browser, network
    )
    run_rehearsal(wanted, {"players": players} if players else {}, Recogniser(models, deck), out)


@app.command()
def launcher(
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to put it; on the desktop by default.")] = None,
) -> None:
    """Make a file to double-click that starts a game."""
    from referee.cli.launcher import make_launcher

    make_launcher(out)


@app.command()
def review(
    videos: Annotated[list[Path], argument("VIDEO")],
    rules: Rules = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write; VIDEO-review here by default.")] = None,
    players: Players = None,
    start: Annotated[float | None, Option("--from", metavar="TIME", parser=seconds, help="Like 90 or 1:30.")] = None,
    stop: Annotated[float | None, Option("--to", metavar="TIME", parser=seconds, help="Likewise.")] = None,
    cards: Annotated[
        tuple[int, int] | None, Option(metavar="A B", help="How many cards each player held at the first deal seen.")
    ] = None,
    speed: Annotated[
        float | None, Option(metavar="TIMES", help="For slow motion: 4 if it plays 4 times slower than life.")
    ] = None,
    calibration: Calibration = None,
    annotate: Annotated[bool, Option("--annotate", help="Write an MP4 with the cards and calls drawn in.")] = False,
    clips: Clips = False,
    trace: Trace = False,
    log_only: Annotated[bool, Option("--log-only", help="Write events.jsonl and nothing else.")] = False,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Referee a recorded game, and write a report of it."""
    if stop is not None and stop <= (start or 0):
        raise typer.BadParameter("--to must come after --from.")
    if speed is not None and not 1 <= speed <= 40:
        raise typer.BadParameter("give --speed from 1 to 40: 4 for a video that plays at a quarter of life's speed.")
    if log_only and (annotate or clips):
        raise typer.BadParameter("--log-only writes no video: leave it out to use --annotate or --clips.")
    named = load_rules(rules) if rules else None
    from referee.cli.review import ReviewOptions, first_deal_seen, review_videos
    from referee.review.report.files import Extras
    from referee.review.reviewing import Review
    from referee.storage.settings import Settings, remembered
    from referee.table.calibration import load_calibration
    from referee.vision.recogniser import Recogniser

    house = named or (remembered() or Settings()).for_players(players or SEATS).rules
    first_deal = first_deal_seen(house, cards, from_the_start=not start)
    kept, recogniser = load_calibration(calibration) if calibration else None, Recogniser(models, deck, threads=2)
    how = Review(
        house,
        players or SEATS,
        recogniser,
        kept,
        first_deal,
        keeps_video=not log_only,
        keeps_trace=trace or not log_only,
        keeps_marks=annotate,
    )
    wanted = ReviewOptions(start or 0, stop, speed, Extras(clips, annotate), rules_are_named=named is not None)
    raise typer.Exit(0 if review_videos(how, videos, out, wanted) else 1)


@app.command()
def report(
    log: Log,
    video: Annotated[Path | None, Option(metavar="FILE", help="The video that was reviewed with --log-only.")] = None,
    clips: Clips = False,
) -> None:
    """Make the report for a log, without refereeing the video again. LOG is an events.jsonl, or its folder."""
    from referee.cli.report import report

    report(log, video, clips)


@app.command("open")
@printing_in_background()
def open_review(log: Log, no_browser: NoBrowser = False, port: Port = 0) -> None:
    """Open a match's report in the browser, to dispute it. LOG is an events.jsonl, or its folder."""
    from referee.cli.play import open_report

    open_report(log, port, not no_browser)


@app.command()
def explain(log: Log, event: EventId) -> None:
    """Say why a call was made. LOG is an events.jsonl or its folder, and ID an event's number in the report."""
    from referee.cli.explain import explain

    explain(log, event)


@app.command()
def correct(
    log: Annotated[Path | None, argument("LOG")] = None,
    event: Annotated[int | None, argument("ID")] = None,
    players: Players = None,
    swap: Annotated[bool, Option("--swap", help="The two names are the wrong way round.")] = False,
    rename: Annotated[
        tuple[str, str] | None, Option(metavar="OLD NEW", help="Rename a player in every match, or merge two.")
    ] = None,
    overrule: Annotated[bool, Option("--overrule", help="The call was wrong.")] = False,
    reinstate: Annotated[bool, Option("--reinstate", help="An overruled call was right after all.")] = False,
    card: Annotated[str | None, Option(metavar="QH", help="The card that was really laid.")] = None,
    player: Annotated[str | None, Option(metavar="NAME", help="Who really laid it, or went out.")] = None,
    pile: Annotated[int | None, Option(metavar="0|1", help="The centre pile; 0 is on the first player's left.")] = None,
    winner: Annotated[str | None, Option(metavar="NAME", help="Who really won the slap, or the match.")] = None,
    draw: Annotated[bool, Option("--draw", help="The match was a draw.")] = False,
    cards: Annotated[
        tuple[int, int] | None, Option(metavar="A B", help="The real counts at a deal, or at a round's end.")
    ] = None,
    foul: Annotated[bool, Option("--foul", help="A card that was doubted, or that passed, was a foul.")] = False,
    remove: Annotated[bool, Option("--remove", help="It never happened.")] = False,
    add: Annotated[
        Literal["spit", "play", "late", "foul", "take-back", "move", "slap", "round-end", "match-end"] | None,
        Option(metavar="KIND", help="A missed spit, play, late, foul, take-back, move, slap, round-end or match-end."),
    ] = None,
    at: Annotated[float | None, Option(metavar="TIME", parser=seconds, help="When an added event happened.")] = None,
    on: Annotated[str | None, Option(metavar="QH", help="The tableau card that an added move went on.")] = None,
    undo: Annotated[bool, Option("--undo", help="Withdraw this correction, or this event's latest.")] = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why, to keep in the log.")] = None,
) -> None:
    """Add a correction to a log. LOG is an events.jsonl or its folder, and ID an event's number in the report."""
    flags = {"overruled": overrule, "draw": draw, "foul": foul, "removed": remove, "undone": undo}
    values = {"card": card, "player": player or winner, "pile": pile, "cards": cards, "at": at, "on": on}
    asked: dict[str, object] = {name: True for name, given in flags.items() if given}
    asked |= {name: value for name, value in values.items() if value is not None}
    asked |= {"add": add.replace("-", "_")} if add else {}
    from referee.cli.correct import correct, name_players, rename_player

    if players or swap or rename:
        if asked or reinstate or event or sum(map(bool, (players, swap, rename))) > 1 or not (log or rename):
            raise typer.BadParameter("give LOG with --players or --swap, or give --rename, and nothing else.")
        if rename:
            rename_player(log, *rename)
        elif log:
            name_players(log, players, reason)
        return
    if log is None or event is None:
        raise typer.BadParameter("give a LOG and the ID of an event.")
    stands_alone = overrule or reinstate or remove or undo
    if not (asked or reinstate) or (stands_alone and len(asked) + reinstate > 1) or (player and winner):
        raise typer.BadParameter("say what to change, and give --overrule, --reinstate, --remove or --undo by itself.")
    correct(log, event, asked or {"overruled": False}, reason)


@app.command("rules")
def explain_rules(
    preset: Annotated[str, argument("PRESET")] = "family",
    write: Annotated[Path | None, Option(metavar="FILE", help="Write them as a house-rules file to edit.")] = None,
) -> None:
    """Explain a preset in plain words. PRESET is family, solitaire, pairs, speed, or a house-rules file."""
    from referee.rules.explained import as_toml, explained
    from referee.storage.files import save

    house = load_rules(preset)
    if write is None:
        print(explained(house))
        return
    if earlier := save(write, as_toml(house).encode()):
        print(f"The earlier file is now {earlier}")
    print(f"Wrote {write}. Edit it, and give it to --rules.")


@app.command()
def calibrate(
    photo: Annotated[Path | None, argument("PHOTO")] = None,
    camera: CameraSource = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where to save the layout.")] = Path("calibration.json"),
) -> None:
    """Save where the piles lie, for --calibration. With no PHOTO of the dealt table, the camera is used."""
    if photo and camera:
        raise typer.BadParameter("give a photo or --camera, not both.")
    from referee.cli.calibrate import calibrate

    calibrate(photo, camera, out)


@app.command()
def doctor(camera: CameraSource = None, models: Models = None) -> None:
    """Check this computer. What it prints has no names or pictures, so you can paste it when asking for help."""
    from referee.cli.doctor import doctor

    raise typer.Exit(0 if doctor(camera, models) else 1)


@app.command()
def detect(
    files: Annotated[list[Path], argument("FILE")],
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON a photo, or a card that is laid.")] = False,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Save pictures there with the cards marked.")] = None,
    save_labels: Annotated[
        Path | None, Option(metavar="DIR", help="Save photos there as a YOLO set to correct.")
    ] = None,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """List the cards in photos, or as they are laid in videos. FILE may also be a folder of photos."""
    from referee.cli.detect import detect_cards
    from referee.vision.recogniser import Recogniser

    raise typer.Exit(0 if detect_cards(Recogniser(models, deck, threads=2), files, as_json, draw, save_labels) else 1)


def _floor(things: str) -> object:
    return Option(min=0, max=1, metavar="SHARE", help=f"Exit with 1 when fewer of the {things} are right, like 0.95.")


@app.command("eval")
def evaluate(
    paths: Annotated[list[Path], argument("PATH")],
    truth: Annotated[
        Path | None, Option(metavar="LOG", help="One video's corrected log or true events; VIDEO.json by default.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the score as JSON.")] = False,
    min_recall: Annotated[float, _floor("cards, in photos or landing in the centre,")] = 0,
    min_fouls: Annotated[float, _floor("fouls")] = 0,
    min_slaps: Annotated[float, _floor("slaps")] = 0,
    min_counts: Annotated[float, _floor("counts")] = 0,
    max_false_fouls: Annotated[int | None, Option(min=0, metavar="N", help="Exit with 1 when there are more.")] = None,
    sheet: Annotated[Path, Option(metavar="FILE", help="Where to save the JPEG contact sheet of misses.")] = Path(
        "misses.jpg"
    ),
    split: Annotated[
        Literal["train", "val", "test"] | None,
        Option(metavar="train|val|test", help="Of a set of photos; the first of test, val and train by default."),
    ] = None,
    compare: Annotated[Path | None, Option(metavar="DIR", help="Other weights to score on the same photos.")] = None,
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Score the referee. PATH is a set of labelled photos, a video with true events, a review or a test case."""
    from referee.cli.evaluate import evaluate_photos
    from referee.cli.evaluate_games import evaluate_games
    from referee.evaluation.floors import Floors
    from referee.evaluation.game_sets import games_in
    from referee.evaluation.labels import read_set
    from referee.vision.recogniser import Recogniser

    floors, games = Floors(min_recall, min_fouls, min_slaps, min_counts, max_false_fouls), list(map(games_in, paths))
    if truth and (len(paths) > 1 or paths[0].is_dir() or paths[0].suffix.lower() in (".npz", ".json", ".jsonl")):
        raise typer.BadParameter("--truth goes with one video.")
    if truth or len(paths) > 1 or games[0]:
        if split or compare:
            raise typer.BadParameter("--split and --compare go with one set of photos.")
        named = [game for path, found in zip(paths, games, strict=True) for game in found or [path]]
        passed = evaluate_games(Recogniser(models, deck, threads=2), named, truth, sheet, as_json, floors)
    elif floors != Floors(min_recall):
        raise typer.BadParameter(f"{paths[0]} holds no games, and photos have no floor but --min-recall.")
    else:
        rival, labelled = Recogniser(compare, threads=2) if compare else None, read_set(paths[0], split)
        passed = evaluate_photos(Recogniser(models, deck, threads=2), rival, labelled, sheet, as_json, min_recall)
    raise typer.Exit(0 if passed else 1)


@app.command()
def export_case(
    log: Annotated[Path, argument("LOG")],
    video: Annotated[Path | None, Option(metavar="FILE", help="The video, if there is none beside the log.")] = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where to save it.")] = Path("test-case.npz"),
    deck: Deck = None,
    models: Models = None,
) -> None:
    """Save a game as a test case with no pictures or names. LOG is a corrected log, or a .json of true events."""
    from referee.review.test_cases import export_case
    from referee.vision.recogniser import Recogniser

    if out.suffix != ".npz":
        raise typer.BadParameter("give --out a name that ends in .npz.")
    if earlier := export_case(log, out, video, Recogniser(models, deck, threads=2)):
        print(f"The earlier file is now {earlier}")
    print(f"Wrote {out}. It holds no pictures and no names, and `referee eval` scores it.")


@app.command()
def learn_deck(
    name: Annotated[str, argument("NAME")],
    photos: Annotated[list[Path] | None, argument("PHOTO")] = None,
    camera: Annotated[str | None, Option(metavar="INDEX|URL", help="Take the pictures with this camera.")] = None,
    guess: Annotated[bool, Option("--guess", help="Ask nothing, and take the best guess for doubtful cards.")] = False,
    models: Models = None,
) -> None:
    """Learn an unusual deck, to read it better. Give it a NAME, and PHOTOs of its cards face up and apart."""
    if not photos and not camera:
        raise typer.BadParameter("give a name for the deck, then some photos or --camera 0.")
    from referee.cli.learn import learn_deck

    learn_deck(name, photos or [], camera, models, guess)


@app.command()
def voices() -> None:
    """List this computer's English voices, for --voice."""
    from referee.speech.engine import voices

    print("\n".join(sorted(voices())) or "No English voice is installed, so the referee will use its own voice.")


for registered in app.registered_commands:
    assert registered.callback
    registered.epilog = examples(registered.name or registered.callback.__name__.replace("_", "-"))
