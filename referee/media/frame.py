"""One picture and its time."""

from dataclasses import dataclass
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import BinaryIO

import cv2
import numpy as np

from referee.base.arrays import Picture
from referee.base.errors import InputError, unreadable


@dataclass(frozen=True)
class Frame:
    t: float  # in seconds: from the start of a video, or on a camera's own clock
    picture: Picture
    missed: bool = False  # something happened since the frame before, in frames that are lost

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


def changed_share(before: Picture, after: Picture) -> float:
    """The share of the picture that is plainly different."""
    a, b = (cv2.resize(picture, (128, 72), interpolation=cv2.INTER_AREA) for picture in (before, after))
    return float(np.mean(cv2.absdiff(a, b).max(2) > 30))


def much_changed(before: Picture, after: Picture) -> bool:
    """By more than the first of a hand coming into view."""
    return changed_share(before, after) > 0.002


def open_file(path: Path, what: str) -> BinaryIO:
    """Decoders are handed open files, because they take some names for protocols and choke on others."""
    try:
        status = path.stat()
        if S_ISDIR(status.st_mode):
            raise InputError(f"{path} is a folder: name a {what} inside it.")
        if not S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file: save the {what} as one first.")
        if not status.st_size:
            raise InputError(f"{path} is empty: copy the {what} again.")
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"There is no file called {path}: check the name and the folder.") from None
    except OSError as error:
        raise unreadable(path, error) from None
