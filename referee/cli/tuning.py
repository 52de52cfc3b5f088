"""Settings for the whole process, which are the command's to make and not the Python API's."""

import ctypes
import os
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # glibc's numbers


def tune() -> None:
    """Call it before NumPy and OpenCV are imported."""
    # The referee's own threads keep the cores busy, and these pools would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Otherwise each picture's memory goes back to the system, and is faulted in again for the next.
        mallopt(_MMAP_THRESHOLD, 7 << 20)  # just over a frame at 1080p; the rare larger block is given back
        mallopt(_TRIM_THRESHOLD, 64 << 20)
        mallopt(_ARENA_MAX, 1)  # or each thread would keep that much for itself
