"""Renders scenes and trains the networks: `python -m models.training --help`."""

import os
import sys
import tempfile

from referee.cli.tuning import tune

tune()  # a batch's memory is then kept for the next

# Both libraries report home, and Ultralytics installs packages, unless told otherwise before import.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", ORT_DISABLE_TELEMETRY="1")
os.environ.setdefault("YOLO_CONFIG_DIR", tempfile.gettempdir())

# PyTorch loads Triton if it is there, and its copy of LLVM crashes beside Mesa's, which draws the arms.
# Nothing here compiles with it, so it is made to seem absent.
sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
