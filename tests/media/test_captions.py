"""The text that is drawn into videos and sheets."""

import numpy as np
import pytest

from referee.media.marking import captioned

GREEN = (0, 255, 0)


def drawn(text, size=(1280, 720)):
    return captioned(np.full((*size[::-1], 3), GREEN, np.uint8), text, alarm=False)


@pytest.mark.parametrize("letters", ["明华", "민수", "さく", "ëő", "Жя", "مر", "पक", "♣♥", "\U0001fa77\U0001f467"])
def test_letters_of_any_script_are_not_all_the_same_box(letters):
    pictures = [drawn(letter).tobytes() for letter in (*letters, "")]
    assert len(set(pictures)) == len(pictures)


def test_joiners_draw_nothing():
    assert np.array_equal(drawn("👩\u200d👧 ❤\ufe0f"), drawn("👩👧 ❤"))


@pytest.mark.parametrize("size", [(1280, 720), (480, 854)])
@pytest.mark.parametrize("name", ["W" * 40, "明" * 40], ids=["wide", "Chinese"])
def test_a_long_caption_shows_its_last_word_and_leaves_the_table_in_view(name, size):
    text = f"Foul: {name} laid the seven on an ace. {name} was first to the slap, and has "
    picture = drawn(text + "26", size)
    assert not np.array_equal(picture, drawn(text + "27", size))
    band = picture[(picture[:, 0] != GREEN).any(1)]
    assert (band[:, -3:] == band[0, 0]).all()
    assert len(band) <= size[1] / 5
