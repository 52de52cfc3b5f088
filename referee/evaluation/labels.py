"""Reads sets of labelled images: a labels.json, or a YOLO data set with a data.yaml."""

import difflib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from referee.arrays import Array
from referee.errors import InputError
from referee.rules.cards import RANKS
from referee.rules.names import standard_name
from referee.sources.photo import SUFFIXES
from referee.typed_files import hint, read_settings, read_text

MOST_BYTES = 20_000_000
_YOLO_KEYS = ("names", "path", "train", "val", "test")


@dataclass(frozen=True)
class Label:
    card: str  # like "10H", or "10" when only the rank is known
    points: Array | None = None  # around the card, as shares of the photo's width and height


@dataclass(frozen=True)
class LabelledSet:
    photos: dict[Path, list[Label]]
    ranks_only: bool = False
    tops_only: bool = False


def read_set(folder: Path, splits: tuple[str, ...] = ("test", "val", "valid", "train")) -> LabelledSet:
    """Of a YOLO set, the first of `splits` that it has."""
    if folder.is_file():
        folder = folder.parent
    if (folder / "labels.json").is_file():
        found = _from_json(folder / "labels.json")
    elif (folder / "data.yaml").is_file():
        found = _from_yolo(folder / "data.yaml", splits)
    else:
        raise InputError(f"{folder} has no labels.json or data.yaml: name the folder that holds one.")
    if not found.photos:
        raise InputError(f"{folder} names no photos: check the paths in its labels.json or data.yaml.")
    return found


def _yaml(text: str) -> Any:
    try:
        return yaml.load(text, yaml.BaseLoader)  # every value stays text
    except yaml.YAMLError as error:
        raise ValueError from error


def _card(name: object, path: Path) -> str:
    if (card := standard_name(str(name))) is None:
        raise InputError(f"In {path}, {name!r} is not a card: write names like 10H, TH or 'ten of hearts'.")
    return card


def _from_json(path: Path) -> LabelledSet:
    settings = read_settings(path, MOST_BYTES, json.loads, ("photos", "compare", "tops_only"))
    photos, compare = settings.get("photos"), str(settings.get("compare", "card")).lower()
    tops_only = settings.get("tops_only", False)
    if compare not in ("card", "rank") or not isinstance(tops_only, bool):
        raise InputError(f'In {path}, make "compare" either "card" or "rank", and "tops_only" true or false.')
    if not isinstance(photos, dict) or not all(isinstance(cards, list) for cards in photos.values()):
        raise InputError(f'In {path}, "photos" is not a list of cards for each file: write {{"a.jpg": ["QH", "2S"]}}.')
    labelled = {path.parent / name: [Label(_card(card, path)) for card in cards] for name, cards in photos.items()}
    return LabelledSet(labelled, compare == "rank" or _lacks_suits(labelled), tops_only)


def _from_yolo(path: Path, splits: tuple[str, ...]) -> LabelledSet:
    settings = read_settings(path, MOST_BYTES, _yaml)
    # Other tools add keys of their own, so only a near miss for one that is absent is refused.
    for key in settings.keys() - {*_YOLO_KEYS, "valid"}:
        if difflib.get_close_matches(key, [known for known in _YOLO_KEYS if known not in settings], cutoff=0.75):
            raise InputError(f"In {path}, {key!r} means nothing: {hint(key, _YOLO_KEYS)}")
    names = settings.get("names")
    if not isinstance(names, list | dict):
        raise InputError(f"{path} does not name its classes: add a line like names: [AS, 2S, 3S].")
    classes = {str(number): name for number, name in (names.items() if isinstance(names, dict) else enumerate(names))}
    images = next((found for split in splits if (found := list(_images(path.parent, settings, split)))), [])
    labelled = {image: list(_yolo_labels(image, classes, path)) for image in images}
    return LabelledSet(labelled, _lacks_suits(labelled))


def _lacks_suits(photos: dict[Path, list[Label]]) -> bool:
    return any(label.card in RANKS for labels in photos.values() for label in labels)


def _images(folder: Path, settings: dict[str, Any], split: str) -> Iterator[Path]:
    entries = settings.get(split) or []
    for entry in map(str, entries if isinstance(entries, list) else [entries]):
        entry = entry.replace("\\", "/")
        # Roboflow writes ../valid/images for a folder that lies beside data.yaml.
        tries = (folder / entry.removeprefix("../"), folder / str(settings.get("path", "")) / entry, folder / entry)
        place = next((place for place in tries if place.exists()), None)
        if place and place.is_dir():
            yield from sorted(image for image in place.rglob("*") if image.suffix.lower() in SUFFIXES)
        elif place:
            yield from (
                place.parent / line.strip() for line in read_text(place, MOST_BYTES).splitlines() if line.strip()
            )


def _yolo_labels(image: Path, classes: dict[str, Any], settings: Path) -> Iterator[Label]:
    before, found, after = image.absolute().as_posix().rpartition("/images/")
    path = Path(f"{before}/labels/{after}" if found else image).with_suffix(".txt")
    for number, line in enumerate(read_text(path, MOST_BYTES).splitlines() if path.exists() else [], 1):
        if not (fields := line.split()):
            continue
        try:
            name, points = classes[fields[0]], np.array(fields[1:], float).reshape(-1, 2)
            if len(points) <= 2:
                middle, size = points
                points = middle + size * np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
        except (KeyError, ValueError):
            raise InputError(
                f"Line {number} of {path} is not a YOLO label: give a class from data.yaml, then a box."
            ) from None
        yield Label(_card(name, settings), points)
