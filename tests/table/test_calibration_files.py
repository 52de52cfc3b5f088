"""Calibrations as people edit them."""

import json

import pytest

from referee.base.errors import InputError
from referee.table.calibration import load_calibration
from tests.helpers.samples import ROOT

GOOD = json.loads((ROOT / "calibration" / "overhead.json").read_text())
NEAR, FAR = GOOD["piles"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"sqare": GOOD["square"], "piles": GOOD["piles"]}, "did you mean 'square'"),
        ({"piles": GOOD["piles"]}, "square is missing: add it"),
        (GOOD | {"format": 2, "lens": "wide"}, "update the referee"),
        (GOOD | {"square": GOOD["square"][:3]}, "four points"),
        (GOOD | {"piles": [[[540, 550], *NEAR[1:]], FAR]}, r"piles cannot be .*540: .* shares of the"),
        (GOOD | {"piles": [[[float("nan"), 0.5], *NEAR[1:]], FAR]}, "cannot be nan"),
        (GOOD | {"piles": [NEAR + NEAR, FAR]}, "up to 5 points"),
        (GOOD | {"piles": [[["a", 1]], FAR]}, "cannot be 'a'"),
        (GOOD | {"piles": [NEAR, []]}, "do not make a table"),
        (GOOD | {"square": [[0.5, 0.5]] * 4}, "do not make a table"),
        (GOOD | {"piles": [NEAR, NEAR]}, "do not face each other"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_cure(tmp_path, settings, words):
    (path := tmp_path / "ours.json").write_text(json.dumps(settings))
    with pytest.raises(InputError, match=rf"^In .*ours\.json, .*{words}"):
        load_calibration(path)
