"""`referee detect`."""

import json
import os
import sys
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import named_after
from referee.engine.laying import LaidCard, laid_cards
from referee.evaluation.labelled import files_in
from referee.evaluation.saved_labels import save_labels
from referee.media.marking import as_jpeg, marked
from referee.media.photo import SUFFIXES, read_photo
from referee.media.video import VIDEO_SUFFIXES
from referee.storage.files import save
from referee.vision.photos import FoundCard
from referee.vision.recogniser import Recogniser


def detect_cards(
    recogniser: Recogniser, paths: list[Path], as_json: bool, draw: Path | None, labels: Path | None
) -> bool:
    """Whether every file could be read. One that cannot is named, and the rest are still done."""
    all_read = True
    for path in (file for named in paths for file in _files_in(named)):
        is_video = path.suffix.lower() in VIDEO_SUFFIXES
        try:
            if is_video:
                _list_laid_cards(recogniser, path, as_json, draw)
            else:
                _list_cards(recogniser, path, as_json, draw, labels)
        except InputError as error:
            print(error, file=sys.stderr)
            about = {"video": str(path), "type": "error"} if is_video else {"image": str(path), "cards": []}
            if as_json:
                print(json.dumps(about | {"error": str(error)}))
            all_read = False
    return all_read


def _files_in(path: Path) -> list[Path]:
    """A folder with no photos stands for itself, and is then refused."""
    return (files_in(path, SUFFIXES, deep=True) if os.path.isdir(path) else []) or [path]  # noqa: PTH112 (Path may raise)


def _list_cards(recogniser: Recogniser, path: Path, as_json: bool, draw: Path | None, labels: Path | None) -> None:
    picture = read_photo(path)
    cards = recogniser.cards_in(picture)
    print(_as_json(path, cards) if as_json else _as_table(path, cards))
    if draw:
        drawn = marked(picture, [(card.corners, card.card, card.top) for card in cards])
        save(draw / named_after(path, "-cards.jpg"), as_jpeg(drawn))
    if labels:
        save_labels(labels, path, picture, cards)


def _list_laid_cards(recogniser: Recogniser, path: Path, as_json: bool, draw: Path | None) -> None:
    count = 0
    for count, laid in enumerate(laid_cards(recogniser, path), 1):
        if count == 1 and not as_json:
            print(f"{path}:\n  seconds  card   confidence      x      y")
        print(_laid_as_json(path, laid) if as_json else _laid_as_row(laid), flush=True)
        if draw:
            drawn = marked(laid.picture, [(laid.corners, laid.card, True)])
            save(draw / named_after(path, f"-card-{count:03}.jpg"), as_jpeg(drawn))
    if not count and not as_json:
        print(f"{path}: no card is laid face up")


def _laid_as_json(path: Path, laid: LaidCard) -> str:
    times = {"t": round(laid.t, 3), "decided": round(laid.decided, 3)}
    card = {"card": laid.card, "confidence": round(laid.confidence, 4), "corners": laid.corners.round(1).tolist()}
    return json.dumps({"video": str(path), "type": "laid"} | times | card)


def _laid_as_row(laid: LaidCard) -> str:
    x, y = laid.corners.mean(0)
    return f"  {laid.t:7.1f}  {laid.card or '?':6} {laid.confidence:10.2f} {x:6.0f} {y:6.0f}"


def _as_json(path: Path, cards: list[FoundCard]) -> str:
    entries = [
        {
            "card": c.card,
            "confidence": round(c.confidence, 4),
            "top": c.top,
            "corners": c.corners.astype(float).round(1).tolist(),
        }
        for c in cards
    ]
    return json.dumps({"image": str(path), "cards": entries})


def _as_table(path: Path, cards: list[FoundCard]) -> str:
    if not cards:
        return f"{path}: no cards"
    rows = [f"{path}: {len(cards)} card{'s' * (len(cards) > 1)}", "  card   confidence  on top      x      y"]
    for card in cards:
        x, y = card.corners.mean(0)
        rows.append(
            f"  {card.card or '?':6} {card.confidence:10.2f}  {'yes' if card.top else 'no':6} {x:6.0f} {y:6.0f}"
        )
    return "\n".join(rows)
