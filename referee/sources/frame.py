"""One picture and its time."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from referee.arrays import Picture
from referee.errors import InputError


@dataclass(frozen=True)
class Frame:
    t: float  # in seconds: from the start of a video, or on a camera's own clock
    picture: Picture
    missed: bool = False  # something happened since the frame before, in frames that are lost

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


def much_changed(before: Picture, after: Picture) -> bool:
    """By more than the first of a hand coming into view."""
    a, b = (cv2.resize(picture, (128, 72), interpolation=cv2.INTER_AREA) for picture in (before, after))
    return bool(np.mean(cv2.absdiff(a, b).max(2) > 30) > 0.002)


def open_file(path: Path, what: str) -> BinaryIO:
    """Decoders are handed open files, because they take some names for protocols and choke on others."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a {what} inside it.")
    if not path.is_file():
        raise InputError(f"There is no file called {path}: check the name and the folder.")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty: copy the {what} again.")
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check its permissions.") from None
