"""Finds and reads a set of labelled images: a labels.json, a COCO file or a YOLO data set."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StrictBool

from referee.base.errors import InputError
from referee.base.typed_files import read_settings
from referee.base.validation import ANY_CASE, described_as, validated
from referee.evaluation.coco import coco_files_in, is_coco, read_coco, split_of
from referee.evaluation.labelled import MOST_BYTES, CardName, Label, LabelledSet, entry_named, files_in, lacks_suits
from referee.evaluation.yolo import CLASSES, YAML_SUFFIXES, read_bare_yolo, read_yolo

SPLITS = ("test", "val", "valid", "validation", "train")
_SAME_SPLIT = {"val": ("val", "valid", "validation")}


class _LabelsFile(BaseModel, extra="forbid"):
    photos: Annotated[dict[str, list[CardName]], described_as('a list of cards for each file, like {"a.jpg": ["QH"]}')]
    compare: Annotated[Literal["card", "rank"], ANY_CASE] = "card"
    tops_only: StrictBool = False


def read_set(named: Path, split: str | None = None, or_any: bool = False) -> LabelledSet:
    """`named` is the file that describes the set, or its folder. With no `split`, the first that has labels is taken.

    With `or_any`, a set that is not split at all is taken whole.
    """
    splits = SPLITS if split is None else _SAME_SPLIT.get(split, (split,))
    path = index_in(named, splits) if named.is_dir() else named
    if path is None:
        raise InputError(
            f"{named} has no labels.json, data.yaml, {CLASSES} or COCO file: name the folder that holds one."
        )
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
    is_unsplit = found.split not in SPLITS and bool(found.photos)
    if split and found.split not in splits and not (or_any and is_unsplit):
        raise InputError(f"{named} has no labelled {split} split: choose another with --split, or leave it out.")
    if not found.photos:
        raise InputError(f"{path} leads to no photos: check its paths, and that the photos are there.")
    return found


def index_in(folder: Path, splits: tuple[str, ...] = SPLITS) -> Path | None:
    """The file that describes the set in a folder."""
    if usual := entry_named(folder, "labels.json") or entry_named(folder, "data.yaml"):
        return usual
    if cocos := coco_files_in(folder):
        return next((path for split in splits for path in cocos if split_of(path) == split), cocos[0])
    yamls = files_in(folder, YAML_SUFFIXES)
    if len(yamls) > 1:
        raise InputError(f"{folder} holds several YAML files: name the one to use, like {yamls[0]}")
    if yamls:
        return yamls[0]
    places = (folder, entry_named(folder, "labels"), entry_named(folder, "images"))
    return next((classes for place in places if place and (classes := entry_named(place, CLASSES))), None)


def _from_json(path: Path) -> LabelledSet:
    contents = read_settings(path, MOST_BYTES, json.loads)
    if is_coco(contents):
        return read_coco(contents, path)
    stored = validated(_LabelsFile, read_settings(path, MOST_BYTES, json.loads, _LabelsFile.model_fields), path)
    photos = {path.parent / name: list(map(Label, cards)) for name, cards in stored.photos.items()}
    return LabelledSet(photos, stored.compare == "rank" or lacks_suits(photos), stored.tops_only)
