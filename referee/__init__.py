"""A camera referee for Spit."""

import os

# These are read when the libraries are imported, so they are set before any other module loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # its warnings repeat camera URLs, passwords and all
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
