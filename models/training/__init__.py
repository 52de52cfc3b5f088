"""Renders scenes and trains the networks: `python -m models.training --help`."""

import os
import tempfile

# Both libraries report home, and Ultralytics installs packages, unless told otherwise before import.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", ORT_DISABLE_TELEMETRY="1")
os.environ.setdefault("YOLO_CONFIG_DIR", tempfile.gettempdir())
