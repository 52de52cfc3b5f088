"""`referee detect`."""

import json
import sys
from pathlib import Path

from referee.errors import InputError
from referee.record.files import named_after, save
from referee.record.marking import as_jpeg, marked
from referee.sources.photo import read_photo
from referee.vision.photos import FoundCard
from referee.vision.recogniser import Recogniser


def detect_cards(recogniser: Recogniser, photos: list[Path], as_json: bool, draw: Path | None) -> bool:
    """Whether every photo could be read. One that cannot is named, and the rest are still done."""
    all_read = True
    for path in photos:
        try:
            picture = read_photo(path)
        except InputError as error:
            print(error, file=sys.stderr)
            if as_json:
                print(json.dumps({"image": str(path), "cards": [], "error": str(error)}))
            all_read = False
            continue
        cards = recogniser.cards_in(picture)
        print(_as_json(path, cards) if as_json else _as_table(path, cards))
        if draw:
            drawn = marked(picture, [(card.corners, card.card, card.top) for card in cards])
            save(draw / named_after(path, "-cards.jpg"), as_jpeg(drawn))
    return all_read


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
