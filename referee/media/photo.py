"""Opens photos as people's phones and scanners save them."""

import struct
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.media.frame import open_file

MAX_PIXELS = 80_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF"]
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".heif", ".bmp", ".tif", ".tiff")
_TO_UPRIGHT = {  # for each EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener()


def read_photo(path: Path) -> Picture:
    """The photo as a viewer shows it: turned upright, with anything transparent over grey."""
    too_big = InputError(f"{path} has over {MAX_PIXELS // 10**6} million pixels: save a smaller copy.")
    with open_file(path, "photo") as file, warnings.catch_warnings(action="ignore"):
        try:
            opened = Image.open(file, formats=FORMATS)
            if opened.width * opened.height > MAX_PIXELS:
                raise too_big
            photo = _upright(opened)
            if photo.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
                photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
            if photo.has_transparency_data:
                photo = Image.alpha_composite(Image.new("RGBA", photo.size, "grey"), photo.convert("RGBA"))
            return np.ascontiguousarray(np.asarray(photo.convert("RGB"))[..., ::-1])
        except Image.DecompressionBombError:
            raise too_big from None
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
            raise InputError(f"{path} is not a whole photo: give a JPEG, PNG, WebP, AVIF or HEIC file.") from None


def _upright(photo: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes every other tag back, and fails on any that a camera has mistyped."""
    photo.load()  # which turns a TIFF by itself, and takes its tag away
    with suppress(KeyError, TypeError, ValueError, SyntaxError, struct.error):
        return photo.transpose(_TO_UPRIGHT[int(photo.getexif()[ExifTags.Base.Orientation])])
    return photo
