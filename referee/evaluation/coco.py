"""Reads a COCO file, as Roboflow and CVAT export them."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from referee.base.errors import InputError
from referee.base.validation import validated
from referee.evaluation.labelled import CardName, Label, LabelledSet, lacks_suits

PATTERNS = ("_annotations.coco.json", "*/_annotations.coco.json", "annotations/instances*.json")
_BOX_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])  # from its top left, in its own sizes


class _Image(BaseModel):
    id: int
    file_name: str
    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]


class _Category(BaseModel):
    id: int
    name: str


class _Annotation(BaseModel):
    image_id: int
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class _CocoFile(BaseModel):
    images: list[_Image]
    categories: list[_Category]  # Roboflow adds one for the project, which is no card and has no boxes
    annotations: list[_Annotation]


def is_coco(stored: object) -> bool:
    return isinstance(stored, dict) and "images" in stored and "photos" not in stored


def coco_files_in(folder: Path) -> list[Path]:
    return sorted(path for pattern in PATTERNS for path in folder.glob(pattern))


def split_of(path: Path) -> str:
    """Roboflow names the folder after it, and CVAT the file."""
    name = path.stem.partition("_")[2] if path.stem.startswith("instances") else path.absolute().parent.name
    return name.lower()


def read_coco(stored: object, path: Path) -> LabelledSet:
    coco = validated(_CocoFile, stored, path)
    images, names = {image.id: image for image in coco.images}, {each.id: each.name for each in coco.categories}
    files = {number: _file_of(image, path) for number, image in images.items()}
    photos: dict[Path, list[Label]] = {file: [] for file in files.values()}
    for box in coco.annotations:
        if box.image_id not in images or box.category_id not in names:
            raise InputError(f"A box in {path} is of an image or a category that it does not list: export it again.")
        image, (left, top, *size) = images[box.image_id], box.bbox
        points = ((left, top) + _BOX_CORNERS * size) / (image.width, image.height)
        photos[files[image.id]].append(Label(validated(CardName, names[box.category_id], path), points))
    return LabelledSet(photos, lacks_suits(photos), split=split_of(path))


def _file_of(image: _Image, path: Path) -> Path:
    images = path.absolute().parent.parent / "images"
    folders = (path.parent, images / path.stem.partition("_")[2], images, path.parent / "images")
    files = [folder / image.file_name.replace("\\", "/") for folder in folders]
    return next((file for file in files if file.is_file()), files[0])
