"""Labels with boxes: COCO files, overlap, mAP, splits, and labels saved from what was read."""

import json
import shutil

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.base.folders import SHIPPED
from referee.evaluation.boxes import BoxScore
from referee.evaluation.labels import read_set
from referee.table import shapes
from tests.helpers.command import referee
from tests.helpers.samples import PHOTOS

COCO = {
    "images": [{"id": 0, "file_name": "a.jpg", "width": 200, "height": 100}],
    "categories": [{"id": 0, "name": "my-project"}, {"id": 1, "name": "Qh"}],
    "annotations": [{"id": 0, "image_id": 0, "category_id": 1, "bbox": [20, 10, 40, 50]}],
}


@pytest.mark.parametrize(
    ("labels", "photo"),
    [
        ("valid/_annotations.coco.json", "valid/a.jpg"),
        ("annotations/instances_Validation.json", "images/Validation/a.jpg"),
    ],
    ids=["Roboflow", "CVAT"],
)
def test_a_coco_export_is_read(tmp_path, labels, photo):
    for name in (labels, photo):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(COCO))
    ((path, (label,)),) = read_set(tmp_path, "val").photos.items()
    assert (path, label.card) == (tmp_path / photo, "QH")
    assert np.allclose(label.points[[0, 2]], [[0.1, 0.1], [0.3, 0.6]])
    with pytest.raises(InputError, match="no labelled test split"):
        read_set(tmp_path, "test")


def test_a_loose_box_counts_at_half_overlap_but_not_at_the_strictest():
    score = BoxScore()
    score.add([("QH", shapes.upright(50 + 50j, 10, 10))], [("QH", shapes.upright(54 + 50j, 10, 10), 0.9)])
    assert score.summary() == {"map50": pytest.approx(1), "map50_95": pytest.approx(0.4)}  # they overlap by two thirds


@pytest.mark.slow
def test_what_was_read_is_saved_as_labels_and_scores_only_while_its_boxes_lie_on_the_cards(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    shutil.copy(PHOTOS / "table-01.jpg", photos)
    saved = tmp_path / "set"
    assert referee("detect", photos, "--save-labels", saved).returncode == 0

    def scored(*options):
        return json.loads(referee("eval", saved, "--json", *options, cwd=tmp_path).stdout)

    whole = scored("--compare", SHIPPED)
    assert (whole["precision"], whole["map50"] > 0.95, whole["compared"]["right"]) == (1, True, whole["right"])
    assert sum(card["cards"] for card in whole["by_card"].values()) == whole["cards"] > 0
    labels = saved / "labels" / "table-01.txt"
    labels.write_text("".join(f"{line.split()[0]} .01 .01 .005 .005\n" for line in labels.read_text().splitlines()))
    specks = scored()
    assert (specks["precision"], specks["map50"]) == (0, 0)
    assert specks["misses"][0]["photo"].endswith("table-01.jpg")
