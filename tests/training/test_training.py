"""The training command, and detectors that users have trained themselves. Both need the `train` extra."""

import importlib.util
import subprocess
import sys
from itertools import islice

import cv2
import numpy as np
import pytest

from models.training.hands.photos import FAR_HANDS
from models.training.hands.stock import CUTOUTS, TABLES
from referee.base.folders import SHIPPED
from referee.media.photo import read_photo
from referee.rules.cards import DECK
from referee.rules.house import PRESETS
from referee.table.layout import Layout
from referee.tracking import landing_model, odds
from referee.tracking.tracker import Tracker
from referee.vision.foreign import Detector
from referee.vision.networks import NAMES, Networks
from simulation.decks import SHEETS
from simulation.game import play_game
from simulation.sightings import sightings
from tests.helpers.command import need, referee, refused
from tests.helpers.logs import lines_of
from tests.helpers.samples import PHOTOS, ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def training_extra():
    need(importlib.util.find_spec("ultralytics"), 'training is not installed: pip install -e ".[train]"')


def test_training_renders_trains_exports_and_resumes(egl, tmp_path):
    need(SHEETS.is_dir(), "no card art: install gnome-cards-data")
    import torch

    def train(minutes, *more):
        options = ["--scenes", "24", "--minutes", minutes, "--photos", PHOTOS, *more]
        run = subprocess.run(
            [sys.executable, "-m", "models.training", tmp_path, *options], cwd=ROOT, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return [int(line.split("step ")[1].split(",")[0]) for line in run.stdout.splitlines() if "card-reader:" in line]

    assert train("0.03")[-1] > 0
    assert sorted(path.stem for path in tmp_path.glob("*.onnx")) == sorted(NAMES)
    # A fresh start could not reach step 1,001, and a microsecond more than was spent allows exactly one step.
    checkpoint = torch.load(tmp_path / "card-reader.pt", weights_only=True)
    torch.save(checkpoint | {"steps": 1000}, tmp_path / "card-reader.pt")
    assert train(str((checkpoint["spent"] + 1e-6) / 60), "--only", "card-reader") == [1001]
    run = referee("detect", "--json", "--models", tmp_path, PHOTOS / "table-01.jpg")
    assert lines_of(run.stdout) != lines_of(referee("detect", "--json", PHOTOS / "table-01.jpg").stdout)
    assert run.returncode == 0


def test_training_can_start_from_the_shipped_weights(egl, tmp_path):
    need(SHEETS.is_dir(), "no card art: install gnome-cards-data")
    command = [sys.executable, "-m", "models.training", tmp_path, "--scenes", "24", "--minutes", "0", "--further"]
    subprocess.run(command, cwd=ROOT, check=True)
    restored, shipped = (
        referee("detect", "--json", *models, PHOTOS / "table-01.jpg") for models in (["--models", tmp_path], [])
    )
    assert [card["card"] for card in lines_of(restored.stdout)[0]["cards"]] == [
        card["card"] for card in lines_of(shipped.stdout)[0]["cards"]
    ]


def test_the_arm_finder_learns_from_masked_photos_and_hands_on_green(egl, tmp_path):
    need(SHEETS.is_dir(), "no card art: install gnome-cards-data")
    masked, green = tmp_path / "masked", tmp_path / "green"
    mask = cv2.ellipse(np.zeros((200, 300), np.uint8), ((240, 100), (200, 70), 0), FAR_HANDS[0], -1)
    photo = np.where(mask[..., None] > 0, (130, 160, 210), (60, 150, 40)).astype(np.uint8)
    for folder in (masked, green):
        folder.mkdir()
        cv2.imwrite(str(folder / "hand.jpg"), photo)
    cv2.imwrite(str(masked / "hand.png"), mask)
    options = ["--only", "arm-finder", "--scenes", "24", "--minutes", "0.02", "--hands", masked, "--green-hands", green]
    subprocess.run([sys.executable, "-m", "models.training", tmp_path, *options], cwd=ROOT, check=True)
    assert {path.stem for path in (tmp_path / "hands").iterdir()} == set(CUTOUTS | TABLES) - {"card-photos"}
    assert Networks(tmp_path).paths["arm-finder"] == tmp_path / "arm-finder.onnx"
    assert Networks(tmp_path).find_arms(photo[:, :280]).shape == (50, 70)


@pytest.mark.parametrize("design", ["yolov8n.yaml", "yolo26n.yaml", "yolo11n-obb.yaml", "yolo26n-obb.yaml"])
def test_a_52_class_detector_gives_what_ultralytics_itself_gets_from_it(tmp_path, design):
    import torch
    from ultralytics import YOLO  # offline, because models.training is imported above
    from ultralytics.data.augment import LetterBox

    torch.manual_seed(0)
    yolo, photo = YOLO(design), read_photo(PHOTOS / "table-01.jpg")[:400]
    yolo.model = type(yolo.model)(design, nc=52, verbose=False)
    yolo.model.task, yolo.model.args = yolo.task, {"task": yolo.task}
    yolo.model.names = {n: str(card).lower() for n, card in enumerate(DECK)}
    # Untrained, but with its statistics set and its scores raised it finds things, which is all that this needs.
    for layer in yolo.model.modules():
        layer.momentum = 1.0
    yolo.model.train()(torch.from_numpy(LetterBox(320)(image=photo)[..., ::-1].copy()).permute(2, 0, 1)[None] / 255)
    for name, values in yolo.model.model[-1].named_parameters():
        if "cv3" in name and name.endswith(".2.bias"):
            values.data[:] = -1.5
    yolo.save(tmp_path / "best.pt")
    exported = YOLO(tmp_path / "best.pt").export(format="onnx", imgsz=320, simplify=False)
    result = YOLO(exported).predict(photo, verbose=False)[0]
    theirs = result.boxes if result.obb is None else result.obb
    ours = Detector(tmp_path / "best.onnx", 1).boxes(photo)[0]
    assert (ours.card, ours.confidence) == (
        str(DECK[int(theirs.cls[0])]),
        pytest.approx(float(theirs.conf[0]), abs=0.01),
    )
    box = np.clip([*ours.corners.min(0), *ours.corners.max(0)], 0, (640, 400) * 2)
    assert box == pytest.approx(np.clip(theirs.xyxy[0].numpy(), 0, (640, 400) * 2), abs=2)
    assert lines_of(referee("detect", "--json", "--models", tmp_path, PHOTOS / "table-01.jpg").stdout)[0]["cards"]


def test_weights_that_are_not_onnx_are_refused(tmp_path):
    (tmp_path / "best.pt").write_bytes(b"a pickle")
    refused(referee("detect", "--models", tmp_path, PHOTOS / "table-01.jpg"), "no .onnx file")
    refused(referee("detect", "--models", tmp_path / "best.pt", PHOTOS / "table-01.jpg"), "not an ONNX model")


def test_the_landing_model_is_trained_and_its_odds_are_fitted(tmp_path):
    options = ["--films", "0", "--games", "2", "--minutes", "0.05"]
    subprocess.run([sys.executable, "-m", "models.training.landings", tmp_path, *options], cwd=ROOT, check=True)
    for name in (landing_model.WEIGHTS, odds.WEIGHTS):
        assert (tmp_path / name).read_bytes() != (SHIPPED / name).read_bytes()
    layout = Layout(np.eye(3), (np.zeros((0, 2)), np.zeros((0, 2))))
    tracker = Tracker(PRESETS["speed"], layout, began=0, weights=tmp_path)
    for sighting in islice(sightings(play_game(1, PRESETS["speed"])), 150):
        tracker.update(sighting)
    beliefs = [track.belief for track in tracker.table.spots.tracks]
    assert beliefs
    assert np.isfinite(beliefs).all()
