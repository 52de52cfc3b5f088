"""Draws text in any script, with fonts that come with the referee."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from referee.base.arrays import Picture

FONTS = Path(__file__).with_name("fonts")
LINE_HEIGHT, BASELINE, MARGIN = 1.5, 1.1, 0.5  # as shares of the font's size
Colour = tuple[int, int, int]  # BGR

# DejaVu looks best. Unifont is coarse, but has every character, in one file for each plane of Unicode.
_DEJAVU_HAS = re.compile("[ -\u036f\u0386-\u04ff\u1e00-\u1ef9\u2010-\u2027\u2660-\u2667]")
_LAST_OF_FIRST_PLANE = "\uffff"
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f]")


def lettered(text: str, width: int, size: int, ink: Colour, paper: Colour) -> Picture:
    """A strip `width` pixels wide, and as tall as the text needs once it is wrapped. `size` is in pixels too."""
    lines = _wrapped(_visible(text), width - 2 * MARGIN * size, size) or [""]
    strip = Image.new("RGB", (width, round(LINE_HEIGHT * size * len(lines))), paper)
    draw = ImageDraw.Draw(strip)
    for number, line in enumerate(lines):
        x, y = MARGIN * size, (BASELINE + number * LINE_HEIGHT) * size
        for run, font in _runs(line, size):
            draw.text((x, y), run, ink, font, anchor="ls")
            x += font.getlength(run)
    return np.array(strip)


def _visible(text: str) -> str:
    """Without joiners and the like, for which Unifont would draw labelled boxes."""
    text = _VARIATION_SELECTORS.sub("", unicodedata.normalize("NFC", " ".join(text.split())))
    return "".join(letter for letter in text if unicodedata.category(letter) not in ("Cf", "Cs"))


def _wrapped(text: str, width: float, size: int) -> list[str]:
    """The longest lines that fit."""
    for letters in range(len(text), 1, -1):
        lines = textwrap.wrap(text, letters)
        if all(sum(font.getlength(run) for run, font in _runs(line, size)) <= width for line in lines):
            return lines
    return list(text)


def _runs(line: str, size: int) -> Iterator[tuple[str, ImageFont.FreeTypeFont]]:
    """Stretches that share a font. They run on over spaces, so that Arabic words keep their order."""
    pieces = re.findall(r"\S ?", line)
    for name, run in groupby(pieces, lambda piece: _font_name(piece[0])):
        words = "".join(run)
        yield words.rstrip(), _font(name, size)
        if words.endswith(" "):  # or it would be drawn on the far side of a word that runs leftwards
            yield " ", _font(_font_name(" "), size)


def _font_name(letter: str) -> str:
    if _DEJAVU_HAS.match(letter):
        return "DejaVuSans.ttf"
    return "unifont.otf" if letter <= _LAST_OF_FIRST_PLANE else "unifont_upper.otf"


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / name, size)
