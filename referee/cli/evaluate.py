"""`referee eval`, given labelled photos."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.evaluation.floors import shortfall
from referee.evaluation.labels import read_set
from referee.evaluation.scoring import Miss, Score
from referee.media.contact_sheet import contact_sheet
from referee.media.marking import as_jpeg
from referee.media.photo import read_photo
from referee.storage.files import save
from referee.vision.recogniser import Recogniser

MOST_ON_SHEET = 96


def evaluate_photos(recogniser: Recogniser, folder: Path, sheet: Path, as_json: bool, min_recall: float) -> bool:
    """Whether every photo could be read and the recall was enough."""
    labelled, score, unreadable = read_set(folder), Score(), []
    for path in labelled.photos:
        try:
            photo = read_photo(path)
        except InputError as error:  # its cards count as missed
            print(error, file=sys.stderr)
            unreadable.append(path)
            score.add(labelled, path, (1, 1), [])
        else:
            score.add(labelled, path, (photo.shape[1], photo.shape[0]), recogniser.cards_in(photo))
    shown = [miss for miss in score.misses if miss.photo not in unreadable][:MOST_ON_SHEET]
    if shown:
        save(sheet, as_jpeg(contact_sheet((_close_up(miss), [miss.caption, miss.photo.name[-22:]]) for miss in shown)))
    summary: dict[str, Any] = score.summary() | {
        "unreadable": list(map(str, unreadable)),
        "sheet": str(sheet) if shown else None,
    }
    print(json.dumps(summary) if as_json else _as_text(summary))
    if unmet := shortfall("--min-recall", min_recall, "cards", summary["right"], summary["cards"]):
        print(unmet, file=sys.stderr)
    return not unmet and not unreadable


def _close_up(miss: Miss) -> Picture:
    photo = read_photo(miss.photo)
    if miss.corners is None:
        return photo
    pad = 0.3 * np.ptp(miss.corners, axis=0).max()
    (x0, y0), (x1, y1) = np.maximum([miss.corners.min(0) - pad, miss.corners.max(0) + pad], 0).astype(int)
    return part if (part := photo[y0:y1, x0:x1]).size else photo


def _as_text(summary: dict[str, Any]) -> str:
    precision, recall = ("none" if summary[key] is None else f"{summary[key]:.1%}" for key in ("precision", "recall"))
    lines = [
        f"{summary['photos']} photos, {summary['cards']} cards: {summary['right']} right, {summary['wrong']} wrong",
        f"Precision {precision}, recall {recall}",
    ]
    lines += [
        f"Confidence {b['from']:g} to {b['to']:g}: {b['right']} right of {b['read']}" for b in summary["confidence"]
    ]
    if summary["confusions"]:
        lines.append("Commonest confusions:")
        lines += [
            f"  {c['times']:3} x {Miss(Path(), c['label'], c['read'], None).caption}" for c in summary["confusions"]
        ]
    return "\n".join(lines + [f"The misses are shown in {summary['sheet']}"] * bool(summary["sheet"]))
