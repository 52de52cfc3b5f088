"""`referee eval`, given labelled photos."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.evaluation.boxes import BoxScore, marks_corners
from referee.evaluation.floors import shortfall
from referee.evaluation.labelled import LabelledSet
from referee.evaluation.scoring import Miss, Score
from referee.media.contact_sheet import contact_sheet
from referee.media.marking import as_jpeg
from referee.media.photo import read_photo
from referee.storage.files import save
from referee.vision.recogniser import Recogniser

MOST_ON_SHEET = 96


class Trial(NamedTuple):
    """One set of weights on one set of photos."""

    score: Score
    boxes: BoxScore
    unreadable: list[Path]

    def summary(self) -> dict[str, Any]:
        return self.score.summary() | self.boxes.summary()


def _tried(recogniser: Recogniser, labelled: LabelledSet) -> Trial:
    trial = Trial(Score(), BoxScore(), [])
    for path, labels in labelled.photos.items():
        try:
            photo = read_photo(path)
        except InputError as error:  # its cards count as missed
            print(error, file=sys.stderr)
            trial.unreadable.append(path)
            photo = np.zeros((1, 1, 3), np.uint8)
        size, cards = (photo.shape[1], photo.shape[0]), recogniser.cards_in(photo)
        trial.score.add(labelled, path, size, cards)
        marked = [(labelled.named(label.card), label.points * size) for label in labels if label.points is not None]
        if labelled.has_boxes:
            boxes = recogniser.boxes_in(photo, cards, corners=marks_corners([box for _, box in marked], cards))
            trial.boxes.add(marked, [(labelled.named(box.card), box.corners, box.confidence) for box in boxes])
    return trial


def evaluate_photos(
    recogniser: Recogniser,
    rival: Recogniser | None,
    labelled: LabelledSet,
    sheet: Path,
    as_json: bool,
    min_recall: float,
) -> bool:
    """Whether every photo could be read and the recall was enough. The `rival` is only compared."""
    score, _, unreadable = trial = _tried(recogniser, labelled)
    shown = [miss for miss in score.misses if miss.photo not in unreadable][:MOST_ON_SHEET]
    if shown:
        save(sheet, as_jpeg(contact_sheet((_close_up(miss), [miss.caption, miss.photo.name[-22:]]) for miss in shown)))
    summary: dict[str, Any] = trial.summary() | {
        "split": labelled.split,
        "weights": recogniser.description,
        "unreadable": list(map(str, unreadable)),
        "sheet": str(sheet) if shown else None,
    }
    if rival:
        summary["compared"] = _tried(rival, labelled).summary() | {"weights": rival.description}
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


def _figures(summary: dict[str, Any]) -> list[str]:
    precision, recall = ("none" if summary[key] is None else f"{summary[key]:.1%}" for key in ("precision", "recall"))
    boxes = [] if summary["map50"] is None else [f"mAP50 {summary['map50']:.3f}, mAP50-95 {summary['map50_95']:.3f}"]
    return [
        f"{summary['photos']} photos, {summary['cards']} cards: {summary['right']} right, {summary['wrong']} wrong",
        f"Precision {precision}, recall {recall}",
        *boxes,
    ]


def _comparison(summary: dict[str, Any], rival: dict[str, Any]) -> list[str]:
    own, theirs = (Counter((m["photo"], m["label"]) for m in each["misses"] if m["label"]) for each in (summary, rival))
    changes = f"They read {(own - theirs).total()} cards that the first missed, and miss {(theirs - own).total()} more."
    return [f"Compared with {rival['weights']}:", *(f"  {line}" for line in (*_figures(rival), changes))]


def _as_text(summary: dict[str, Any]) -> str:
    lines = _figures(summary)
    if summary["split"]:
        lines.append(f"These are the {summary['split']} split. For another, give --split.")
    lines += [
        f"Confidence {b['from']:g} to {b['to']:g}: {b['right']} right of {b['read']}" for b in summary["confidence"]
    ]
    if summary["confusions"]:
        lines.append("Commonest confusions:")
        lines += [
            f"  {c['times']:3} x {Miss(Path(), c['label'], c['read'], None).caption}" for c in summary["confusions"]
        ]
    lines += _comparison(summary, summary["compared"]) if "compared" in summary else []
    return "\n".join(lines + [f"The misses are shown in {summary['sheet']}"] * bool(summary["sheet"]))
