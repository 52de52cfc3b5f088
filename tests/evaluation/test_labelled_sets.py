"""Labelled images, as labelling tools and people lay them out."""

import json
import shutil

import pytest

from referee.base.errors import InputError
from referee.evaluation.labels import read_set
from tests.helpers.command import referee, refused
from tests.helpers.samples import PHOTOS

BOX = "1 .5 .5 .2 .3\n"
NAMES = "names: [AS, QH]\n"
CLASSES = "AS\r\nQH\r\n\r\n"
APPLE = "\0\5\26\7Mac OS X"

# Each has one labelled photo, a.jpg, of the queen of hearts.
LAYOUTS = {
    "labels beside the images": {"data.yaml": NAMES + "val: images", "images/a.jpg": "", "images/a.txt": BOX},
    "capitals": {"data.yaml": NAMES + "val: Images/val", "Images/val/a.jpg": "", "Labels/val/a.txt": BOX},
    "capitals only on disk": {"Data.YAML": NAMES + "val: images", "Images/a.jpg": "", "Labels/a.txt": BOX},
    "an unlabelled test split": {
        "data.yaml": NAMES + "test: test/images\nval: ../valid/images\ntrain:",
        "test/images/b.jpg": "",
        "test/labels/b.txt": "",
        "valid/images/a.jpg": "",
        "valid/labels/a.txt": BOX,
    },
    "another name": {"cards.yml": NAMES + "val: .", "._cards.yml": APPLE, "a.jpg": "", "a.txt": BOX},
    "a list of images": {"data.yaml": NAMES + "val: v.txt", "v.txt": "./p/a.jpg\n", "p/a.jpg": "", "p/a.txt": BOX},
    "classes.txt": {"classes.txt": CLASSES, "a.jpg": "", "a.txt": BOX},
    "classes.txt over folders": {"classes.txt": CLASSES, "images/a.jpg": "", "labels/a.txt": BOX, "misses.jpg": ""},
    "classes.txt among labels": {"labels/classes.txt": CLASSES, "images/a.jpg": "", "labels/a.txt": BOX},
    "classes.txt with splits": {
        "classes.txt": CLASSES,
        "images/train/b.jpg": "",
        "labels/train/b.txt": BOX,
        "images/val/a.jpg": "",
        "labels/val/a.txt": BOX,
    },
    "from a Mac": {
        "data.yaml": NAMES + "val: images",
        "images/a.jpg": "",
        "images/._a.jpg": APPLE,
        "labels/a.txt": BOX,
        "labels/._a.txt": APPLE,
    },
}


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def cards_in(path):
    return {photo.name: [label.card for label in labels] for photo, labels in read_set(path).photos.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_labels(tmp_path, layout):
    written(tmp_path, LAYOUTS[layout])
    assert cards_in(tmp_path) == cards_in(tmp_path / next(iter(LAYOUTS[layout]))) == {"a.jpg": ["QH"]}


def test_the_yaml_that_is_named_is_used_and_none_is_guessed(tmp_path):
    written(tmp_path, LAYOUTS["another name"] | {"other.yaml": "names: [2C, 3C]\nval: ."})
    with pytest.raises(InputError, match="several YAML files"):
        read_set(tmp_path)
    (tmp_path / "other.yaml").rename(tmp_path / "data.yaml")
    assert (cards_in(tmp_path), cards_in(tmp_path / "cards.yml")) == ({"a.jpg": ["3C"]}, {"a.jpg": ["QH"]})
    with pytest.raises(InputError, match=r"cardz\.yml cannot be read"):
        read_set(tmp_path / "cardz.yml")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"data.yaml": NAMES + "val: images", "images/a.jpg": "", "boxes/a.txt": BOX}, "No image of .* has labels"),
        ({"data.yaml": NAMES + "val: elsewhere"}, "no photos"),
        ({"data.yaml": "name: [AS]\nval: ."}, "did you mean 'names'"),
        ({"data.yaml": "val: ."}, "names is missing: add it"),
        ({"classes.txt": "AS", "a.jpg": "", "a.txt": BOX}, r"Line 1 of .* from classes\.txt"),
        ({"classes.txt": "cat\ndog", "a.jpg": "", "a.txt": BOX}, "'dog' is not a card"),
        ({"classes.txt": CLASSES, "a.jpg": "", "a.txt": "1 nan .5 .2 .3"}, "not a YOLO label"),
        ({"labels.json": '{"photos": {"a.jpg": "QH"}}'}, "a list of cards for each file"),
        ({"labels.json": '{"photos": {}, "compare": "ranks"}'}, "did you mean 'rank'"),
        ({"labels.json": '{"photos": {}, "tops_only": "no"}'}, "true or false"),
        ({"a.jpg": ""}, "has no labels.json"),
    ],
)
def test_a_set_that_cannot_be_scored_is_explained(tmp_path, files, words):
    with pytest.raises(InputError, match=words):
        read_set(written(tmp_path, files))


@pytest.mark.slow
def test_no_cards_never_pass_a_floor(tmp_path):
    shutil.copy(PHOTOS / "table-01.jpg", tmp_path)
    (tmp_path / "labels.json").write_text(json.dumps({"photos": {"table-01.jpg": []}}))
    refused(referee("eval", tmp_path, "--min-recall", 0.99, cwd=tmp_path), "no cards", "--min-recall")
