"""ONNX Runtime, quiet and offline."""

from pathlib import Path

import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError

try:
    import onnxruntime
except ImportError as error:
    if "DLL load failed" not in str(error):
        raise
    raise InputError("ONNX Runtime cannot start: install Microsoft's Visual C++ Redistributable.") from None

onnxruntime.disable_telemetry_events()
MOST_BYTES = 500_000_000


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # each network would keep the most that it has ever needed
        options.enable_mem_pattern = False  # and a plan for each size of picture that it has seen
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if path.is_file() and path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over {MOST_BYTES // 10**6} MB: export a smaller model.")
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's errors share no narrower base
            raise InputError(f"{path} is missing or is not an ONNX model: export or install it again.") from None
        self.about: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        given = self._session.get_inputs()[0]
        self._input, self._precision = given.name, np.float16 if "float16" in given.type else np.float32

    def __call__(self, pictures: list[Picture]) -> Array:
        planes = np.array(pictures).transpose(0, 3, 1, 2)[:, ::-1]  # red first
        batch = np.multiply(planes, np.float32(1 / 255), order="C").astype(self._precision, copy=False)
        return np.asarray(self._session.run(None, {self._input: batch})[0], np.float32)
