"""`referee eval`, given games."""

import json
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from referee.base.errors import InputError
from referee.evaluation.floors import Floors, shortfall
from referee.evaluation.game_sets import ScoredGame, scored_game
from referee.evaluation.games import MEASURES, Comparison, tally
from referee.judge.plain_events import PlainEvent
from referee.media.contact_sheet import contact_sheet
from referee.media.marking import as_jpeg, shrunk
from referee.storage.files import save
from referee.vision.networks import Networks

MOST_ON_SHEET, SHEET_COLUMNS, TILE_SIDE = 48, 3, 640
MOST_LISTED = 12  # misses of one game, in the text
SHOWN = ("fouls", "slaps", "counts", "landings")  # the measures whose misses are listed, the gravest first
_MISS_FIELDS = ("type", "player", "card", "pile", "reason", "cards")


def evaluate_games(
    networks: Networks, paths: list[Path], truth: Path | None, sheet: Path, as_json: bool, floors: Floors
) -> bool:
    """Whether every game could be used and the floors were met. One that cannot is named, and the rest are done."""
    games, unusable = [], []
    for path in paths:
        try:
            games.append(game := scored_game(path, truth, networks))
        except InputError as error:
            print(error, file=sys.stderr)
            unusable.append(str(path))
            continue
        if game.comparisons and not game.found_table:
            print(f"No table was found in {path}, so all its events count as missed.", file=sys.stderr)
            unusable.append(str(path))
        if not as_json:
            print(_game_as_text(game))
    if not games:
        return False
    total = tally(comparison for game in games for comparison in game.comparisons)
    drawn = _save_sheet(games, sheet)
    if as_json:
        details = {"games": list(map(_game_as_json, games)), "unreadable": unusable}
        print(json.dumps(_figures(total) | details | {"sheet": str(sheet) if drawn else None}))
    else:
        if len(games) > 1:
            print(f"All {len(games)} games:", _figures_as_text(total), sep="\n")
        if drawn:
            print(f"The misses are shown in {sheet}")
    unmet = _unmet(floors, total)
    for sentence in unmet:
        print(sentence, file=sys.stderr)
    return not unmet and not unusable


def _unmet(floors: Floors, score: Counter[str]) -> list[str]:
    shares = (
        ("--min-recall", floors.recall, "landings"),
        ("--min-fouls", floors.fouls, "fouls"),
        ("--min-slaps", floors.slaps, "slaps"),
        ("--min-counts", floors.counts, "counts"),
    )
    unmet = [shortfall(option, floor, name, score[f"{name}_right"], score[name]) for option, floor, name in shares]
    if floors.false_fouls is not None and score["fouls_wrong"] > floors.false_fouls:
        unmet.append(f"False fouls: {score['fouls_wrong']}, above --max-false-fouls {floors.false_fouls}.")
    return [sentence for sentence in unmet if sentence]


def _misses(game: ScoredGame) -> list[Comparison]:
    return [
        comparison
        for name in SHOWN
        for comparison in game.comparisons
        if comparison.measure == name and not comparison.right
    ]


def _save_sheet(games: list[ScoredGame], sheet: Path) -> bool:
    """Whether there was anything to show."""
    misses = [(game, miss) for game in games for miss in _misses(game)]
    misses.sort(key=lambda entry: SHOWN.index(entry[1].measure))
    tiles = (
        (shrunk(picture, TILE_SIDE), [f"{game.path.name[-40:]} at {game.shown_time(miss):.1f} s", _caption(miss)])
        for game, miss in misses
        if (picture := game.picture(miss)) is not None
    )
    if shown := list(islice(tiles, MOST_ON_SHEET)):
        save(sheet, as_jpeg(contact_sheet(shown, SHEET_COLUMNS, TILE_SIDE)))
    return bool(shown)


def _caption(miss: Comparison) -> str:
    true, said = (event and _described(miss.measure, event) for event in (miss.true, miss.said))
    if true and said:
        return f"Wrong: {true}, reported as {said}"
    return f"Missed: {true}" if true else f"False: {said}"


def _described(measure: str, event: PlainEvent) -> str:
    """Like "foul (rank) 7H by player 0 on pile 1"."""
    words = [
        "landing" if measure == "landings" else event["type"].replace("_", " "),
        f"({event['reason']})" if measure == "fouls" and event.get("reason") else None,
        event.get("card"),
        f"by player {event['player']}" if event.get("player") is not None else None,
        f"on pile {event['pile']}" if event.get("pile") is not None else None,
        "with {} and {} cards".format(*event["cards"]) if event.get("cards") else None,
    ]
    return " ".join(filter(None, words))


def _figures(score: Counter[str]) -> dict[str, Any]:
    return {
        name: {"true": score[name], "right": score[f"{name}_right"], "wrong": score[f"{name}_wrong"]}
        for name in MEASURES
    }


def _game_as_json(game: ScoredGame) -> dict[str, Any]:
    misses = [_miss_as_json(miss, game.shown_time(miss)) for miss in _misses(game)]
    return {"game": str(game.path)} | _figures(tally(game.comparisons)) | {"misses": misses}


def _miss_as_json(miss: Comparison, t: float) -> dict[str, Any]:
    events = (miss.true, miss.said)
    true, said = (event and {key: event[key] for key in _MISS_FIELDS if key in event} for event in events)
    return {"measure": miss.measure, "t": round(t, 3), "true": true, "said": said}


def _figures_as_text(score: Counter[str]) -> str:
    def right(name: str) -> str:
        return f"{score[f'{name}_right']} of {score[name]}"

    return (
        f"  Landings: {right('landings')} right, {score['landings_wrong']} wrong. "
        f"Fouls: {right('fouls')} caught, {score['fouls_wrong']} false.\n"
        f"  Slaps: {right('slaps')} right, {score['slaps_wrong']} wrong. "
        f"Counts: {right('counts')} right, {score['counts_wrong']} wrong."
    )


def _game_as_text(game: ScoredGame) -> str:
    misses = _misses(game)
    lines = [f"{game.path}:", _figures_as_text(tally(game.comparisons))]
    lines += [f"  {game.shown_time(miss):7.1f} s  {_caption(miss)}" for miss in misses[:MOST_LISTED]]
    if len(misses) > MOST_LISTED:
        lines.append(f"             and {len(misses) - MOST_LISTED} more, which --json lists")
    return "\n".join(lines)
