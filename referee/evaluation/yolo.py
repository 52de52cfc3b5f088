"""Reads a YOLO data set: class names in a YAML file or a classes.txt, and a text file of boxes for each image."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import numpy as np
import yaml
from pydantic import BaseModel, BeforeValidator

from referee.base.errors import InputError
from referee.base.typed_files import read_settings, read_text
from referee.base.validation import refusing_misspelt_keys, validated
from referee.evaluation.labelled import MOST_BYTES, CardName, Label, LabelledSet, entry_named, files_in, lacks_suits
from referee.media.photo import SUFFIXES

CLASSES = "classes.txt"
YAML_SUFFIXES = (".yaml", ".yml")
_BOX_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])  # from its middle, in its own sizes


_Choice = tuple[str | None, list[Path]]  # a split, and its images


def _numbered(names: object) -> object:
    return dict(enumerate(names)) if isinstance(names, list) else names


def _as_list(paths: object) -> object:
    if isinstance(paths, str):
        return [] if paths in ("", "null", "~") else [paths]
    return paths


_Split = Annotated[list[str], BeforeValidator(_as_list)]


class _DataFile(BaseModel):
    names: Annotated[dict[int, str], BeforeValidator(_numbered)]
    path: str = ""
    train: _Split = []
    val: _Split = []
    valid: _Split = []
    test: _Split = []


_StoredDataFile = Annotated[_DataFile, refusing_misspelt_keys(_DataFile.model_fields)]


def read_yolo(path: Path, splits: Iterable[str]) -> LabelledSet:
    data: _DataFile = validated(_StoredDataFile, read_settings(path, MOST_BYTES, _yaml), path)
    choices = (
        (split, [image for entry in getattr(data, split, ()) for image in _images(path.parent, data.path, entry)])
        for split in splits
    )
    return _first_labelled(choices, data.names, path)


def read_bare_yolo(folder: Path | None, classes: Path, splits: Iterable[str]) -> LabelledSet:
    """A set with no YAML, as LabelImg and Label Studio save it. By default its folder is found from `classes`."""
    if folder is None:
        folder = classes.absolute().parents[1] if classes.absolute().parent.name.lower() == "labels" else classes.parent
    images = files_in(folder, SUFFIXES, deep=True)
    parts = {image: image.relative_to(folder).as_posix().lower().split("/") for image in images}
    choices: list[_Choice] = [(split, [image for image in images if split in parts[image]]) for split in splits]
    # Beside a folder of images may lie other pictures, such as an earlier sheet of misses.
    choices.append((None, [image for image in images if "images" in parts[image]] or images))
    names = [line.strip() for line in read_text(classes, MOST_BYTES).strip().splitlines()]
    return _first_labelled(choices, dict(enumerate(names)), classes)


def _yaml(text: str) -> Any:
    try:
        return yaml.load(text, yaml.BaseLoader)  # every value stays text
    except yaml.YAMLError as error:
        raise ValueError from error


def _images(folder: Path, root: str, entry: str) -> list[Path]:
    """Those in the folder, or the text file, that a split names."""
    root, entry = root.replace("\\", "/"), entry.replace("\\", "/")
    # Roboflow writes ../valid/images for a folder that lies beside data.yaml.
    tries = (PurePosixPath(entry.removeprefix("../")), PurePosixPath(root, entry), PurePosixPath(entry))
    place = next((place for path in tries if (place := _in_any_case(folder, path))), None)
    if place is None:
        return []
    if place.is_dir():
        return files_in(place, SUFFIXES, deep=True)
    return [place.parent / line.strip() for line in read_text(place, MOST_BYTES).splitlines() if line.strip()]


def _in_any_case(folder: Path, path: PurePosixPath) -> Path | None:
    found: Path | None = folder
    for part in path.parts:
        found = found and entry_named(found, part)
    return found


def _first_labelled(choices: Iterable[_Choice], names: dict[int, str], source: Path) -> LabelledSet:
    """The first list of images in which any has a box. An image with no label file shows no cards."""
    labels_folder, unlabelled = cache(_labels_folder), None
    for split, images in choices:
        files = {image: _label_file(image, labels_folder(image.parent)) for image in images}
        photos = {image: list(_labels(file, names, source)) for image, file in files.items()}
        if any(photos.values()):
            return LabelledSet(photos, lacks_suits(photos), split=split)
        unlabelled = unlabelled or next(iter(images), None)
    if unlabelled:
        raise InputError(
            f"No image of {source} has labels: put the boxes of {unlabelled} in {unlabelled.stem}.txt, "
            "beside it or in a labels folder beside the images folder."
        )
    return LabelledSet({})


def _labels_folder(images: Path) -> Path | None:
    """For `a/images/val` it is `a/labels/val`, and for a folder of any other name, `labels` inside it."""
    parts = images.absolute().parts
    depths = [depth for depth, part in enumerate(parts) if part.lower() == "images"]
    twins = (_in_any_case(Path(*parts[:depth]), PurePosixPath("labels", *parts[depth + 1 :])) for depth in depths[::-1])
    return next(filter(None, twins), None) or entry_named(images, "labels")


def _label_file(image: Path, labels: Path | None) -> Path | None:
    files = (folder / f"{image.stem}.txt" for folder in (labels, image.parent) if folder)
    return next((file for file in files if file.is_file()), None)


def _labels(path: Path | None, names: dict[int, str], source: Path) -> Iterator[Label]:
    for number, line in enumerate(read_text(path, MOST_BYTES).splitlines() if path else [], 1):
        if not (fields := line.split()):
            continue
        try:
            name, points = names[int(fields[0])], np.asarray_chkfinite(fields[1:], float).reshape(-1, 2)
            if len(points) <= 2:
                middle, size = points
                points = middle + size * _BOX_CORNERS
        except (KeyError, ValueError):
            raise InputError(
                f"Line {number} of {path} is not a YOLO label: give a class from {source.name}, then a box."
            ) from None
        yield Label(validated(CardName, name, source), points)
