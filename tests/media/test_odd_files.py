"""Photos and videos with awkward tags, names and folders."""

import errno
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from referee.base.errors import InputError
from referee.media.choice import DEMO
from referee.media.photo import read_photo
from referee.media.video import Video
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of, of_type
from tests.helpers.samples import PHOTOS

CORNERS = Image.fromarray(np.arange(18, dtype=np.uint8).reshape(2, 3, 3))
LONG_STEM = "é" * 123  # 250 bytes with its suffix
TEXT, SHORT, RATIONAL = 2, 3, 5  # types of EXIF value


def exif_of(*entries):
    """Each entry is a tag, a type, a count and four bytes."""
    table = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(entries)) + table + bytes(4)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("orientation", range(10))
def test_each_orientation_is_as_pillow_shows_it(tmp_path, orientation, suffix):
    CORNERS.save(path := tmp_path / f"a{suffix}", exif=exif_of((0x0112, SHORT, 1, bytes([orientation]))))
    with path.open("rb") as file:
        assert np.array_equal(read_photo(path)[..., ::-1], ImageOps.exif_transpose(Image.open(file)))


@pytest.mark.parametrize(
    "entries",
    [
        [(0x0112, SHORT, 1, b"\6"), (0x011A, TEXT, 3, b"72")],
        [(0x010F, RATIONAL, 1, b"\x08"), (0x0112, SHORT, 1, b"\6")],
        [(0x0112, SHORT, 1, b"\6"), (0x0128, TEXT, 3, b"in")],
        [(0x0112, TEXT, 2, b"6")],
    ],
    ids=["resolution", "maker", "unit", "orientation"],
)
def test_a_photo_with_a_mistyped_tag_is_still_turned_upright(tmp_path, entries):
    CORNERS.save(tmp_path / "a.jpg", exif=exif_of(*entries), dpi=(72, 72))
    assert read_photo(tmp_path / "a.jpg").shape == (3, 2, 3)


@pytest.mark.parametrize("read", [Video, read_photo])
def test_a_file_in_a_locked_folder_gets_a_sentence(tmp_path, monkeypatch, read):
    def locked(path, **_):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))

    # No folder is locked to root, which CI is.
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"cannot be read .* permissions"):
        patch.setattr(Path, "stat", locked)
        read(tmp_path / "game.mp4")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["review", "report", "eval"])
def test_a_name_too_long_to_exist_gets_a_sentence(tmp_path, command):
    refused(referee(command, "x" * 300, cwd=tmp_path), "check the name")


@pytest.mark.slow
def test_files_with_the_longest_names_get_their_results(tmp_path):
    video, photo = (shutil.copy(file, tmp_path / (LONG_STEM + file.suffix)) for file in (DEMO, PHOTOS / "table-01.jpg"))
    assert referee("review", video, "--to", 1, "--log-only", cwd=tmp_path).returncode == 0
    assert referee("detect", photo, "--draw", ".", cwd=tmp_path).returncode == 0
    (folder,), (drawn,) = tmp_path.glob("é*-review"), tmp_path.glob("é*-cards.jpg")
    assert of_type(log_of(folder), "deal")
    assert read_photo(drawn).shape == read_photo(photo).shape
