"""Finds and reads a set of labelled images: a labels.json, or a YOLO data set."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StrictBool

from referee.base.errors import InputError
from referee.base.typed_files import read_settings
from referee.base.validation import ANY_CASE, described_as, validated
from referee.evaluation.labelled import MOST_BYTES, CardName, Label, LabelledSet, entry_named, files_in, lacks_suits
from referee.evaluation.yolo import CLASSES, YAML_SUFFIXES, read_bare_yolo, read_yolo


class _LabelsFile(BaseModel, extra="forbid"):
    photos: Annotated[dict[str, list[CardName]], described_as('a list of cards for each file, like {"a.jpg": ["QH"]}')]
    compare: Annotated[Literal["card", "rank"], ANY_CASE] = "card"
    tops_only: StrictBool = False


def read_set(named: Path, splits: tuple[str, ...] = ("test", "val", "valid", "train")) -> LabelledSet:
    """`named` is the file that describes the set, or its folder. Of YOLO's `splits`, the first that has labels."""
    path = index_in(named) if named.is_dir() else named
    if path is None:
        raise InputError(f"{named} has no labels.json, data.yaml or {CLASSES}: name the folder that holds one.")
    if path.suffix.lower() == ".json":
        found = _from_json(path)
    elif path.suffix.lower() in YAML_SUFFIXES:
        found = read_yolo(path, splits)
    elif path.name.lower() == CLASSES:
        found = read_bare_yolo(named if named.is_dir() else None, path, splits)
    elif path.exists():
        raise InputError(f"{path} holds no labels: name a labels.json, a data.yaml, a {CLASSES} or their folder.")
    else:
        raise InputError(f"There is nothing called {path}: check the name and the folder.")
    if not found.photos:
        raise InputError(f"{path} leads to no photos: check its paths, and that the photos are there.")
    return found


def index_in(folder: Path) -> Path | None:
    """The file that describes the set in a folder."""
    if usual := entry_named(folder, "labels.json") or entry_named(folder, "data.yaml"):
        return usual
    yamls = files_in(folder, YAML_SUFFIXES)
    if len(yamls) > 1:
        raise InputError(f"{folder} holds several YAML files: name the one to use, like {yamls[0]}")
    if yamls:
        return yamls[0]
    places = (folder, entry_named(folder, "labels"), entry_named(folder, "images"))
    return next((classes for place in places if place and (classes := entry_named(place, CLASSES))), None)


def _from_json(path: Path) -> LabelledSet:
    stored = validated(_LabelsFile, read_settings(path, MOST_BYTES, json.loads, _LabelsFile.model_fields), path)
    photos = {path.parent / name: list(map(Label, cards)) for name, cards in stored.photos.items()}
    return LabelledSet(photos, stored.compare == "rank" or lacks_suits(photos), stored.tops_only)
