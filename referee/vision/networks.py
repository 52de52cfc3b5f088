"""Runs the ONNX networks."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.errors import InputError
from referee.table import shapes
from referee.vision.formats import CARD_CROP, INDEX_CROP, Crop, Kind

try:
    import onnxruntime
except ImportError as error:
    if "DLL load failed" not in str(error):
        raise
    raise InputError("ONNX Runtime cannot start: install Microsoft's Visual C++ Redistributable.") from None

onnxruntime.disable_telemetry_events()
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the weights inside the package; a checkout keeps them beside it.
SHIPPED = _PACKAGE / "weights" if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent / "models" / "weights"


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        cure = "install the referee again, or export it with models.training"
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's errors share no narrower base
            raise InputError(f"{path} is missing or damaged: {cure}.") from None
        about = self._session.get_modelmeta().custom_metadata_map
        if (about.get("network"), about.get("format")) != (path.stem, "1"):
            raise InputError(f"{path} is not the {path.stem} network: {cure}.")

    def __call__(self, pictures: list[Picture]) -> Array:
        batch = cv2.dnn.blobFromImages(pictures, 1 / 255, swapRB=True)
        return np.asarray(self._session.run(None, {"images": batch})[0])


@dataclass(frozen=True)
class Readings:
    """What a reader made of some outlines: chances for each of the 52 cards, and for each Kind."""

    cards: Array
    kinds: Array


class Networks:
    """The five networks, each loaded when first needed."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 1) -> None:
        self._folder, self._threads = folder, threads
        self._loaded: dict[str, Network] = {}

    def _run(self, name: str, pictures: list[Picture]) -> Array:
        if name not in self._loaded:
            self._loaded[name] = Network(self._folder / f"{name}.onnx", self._threads)
        return self._loaded[name](pictures)

    def find_cards(self, picture: Picture, least: float) -> tuple[Array, Array]:
        """The outlines of uncovered cards, and the score of each, best first."""
        middle, across, down, scores = self._find("card-finder", picture, least)
        across, down = shapes.turned(across, 0.5), shapes.turned(down, 0.5)
        across *= np.where(across[:, :1] * down[:, 1:] < across[:, 1:] * down[:, :1], -1, 1)  # or it would be mirrored
        return _merged(middle, across, down, scores)

    def find_indices(self, picture: Picture, least: float) -> tuple[Array, Array]:
        return _merged(*self._find("index-finder", picture, least))

    def read_cards(self, picture: Picture, outlines: Array) -> Readings:
        return self._read("card-reader", picture, outlines, CARD_CROP)

    def read_indices(self, picture: Picture, outlines: Array) -> Readings:
        return self._read("index-reader", picture, outlines, INDEX_CROP)

    def find_arms(self, picture: Picture) -> Array:
        """The log odds of an arm, at a quarter of the picture's size."""
        return np.asarray(self._run("arm-finder", [picture])[0, 0])

    def _find(self, name: str, picture: Picture, least: float) -> tuple[Array, Array, Array, Array]:
        h, w = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -h % 16, 0, -w % 16, cv2.BORDER_REPLICATE)
        found = self._run(name, [padded])[0].T  # a box, the classes' scores, then three keypoints
        scores = found[:, 4:-6].max(1)
        best = np.flatnonzero(scores > least)
        best = best[np.argsort(-scores[best], kind="stable")][:1500]
        middle, across, down = found[best, -6:].reshape(-1, 3, 2).transpose(1, 0, 2)
        return middle - 0.5, across - middle, down - middle, scores[best]

    def _read(self, name: str, picture: Picture, outlines: Array, crop: Crop) -> Readings:
        logits = np.zeros((len(outlines), 17 + len(Kind)), np.float32)
        for start in range(0, len(outlines), 16):
            crops = [shapes.straightened(picture, outline, *crop) for outline in outlines[start : start + 16]]
            logits[start : start + 16] = self._run(name, crops)
        ranks, suits, kinds = (softmax(part) for part in np.split(logits, [13, 17], axis=1))
        return Readings((suits[:, :, None] * ranks[:, None, :]).reshape(-1, 52), kinds)


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def _merged(middle: Array, across: Array, down: Array, scores: Array) -> tuple[Array, Array]:
    """Neighbouring cells report the same thing. The best of each group stays, steadied by those that agree."""
    outlines, best, free = [], [], np.ones(len(scores), bool)
    while free.any():
        first = int(free.argmax())
        size = float(np.hypot(*down[first]))
        apart, along = np.linalg.norm(middle - middle[first], axis=1), down @ down[first] / max(size, 1e-3) ** 2
        group = free & (apart <= 0.55 * size)
        agree = group & (apart <= 0.2 * size) & (abs(abs(along) - 1) < 0.1)
        agree[first] = True
        weights = scores[agree] / scores[agree].sum()
        facing = weights * np.sign(along[agree])
        outlines.append(shapes.outline(weights @ middle[agree], facing @ across[agree], facing @ down[agree]))
        best.append(scores[first])
        free &= ~group
    return np.array(outlines, np.float32).reshape(-1, 4, 2), np.array(best, np.float32)
