"""A learned deck that a failing disk or a broken copy has spoilt."""

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.base.numpy_files import read_arrays
from referee.vision.learned import KEPT, Samples, deck_path, load_deck, packed
from tests.helpers.command import referee, refused
from tests.helpers.samples import PHOTOS, ROOT

WHOLE = (ROOT / "fixtures" / "released" / "home" / "decks" / "family.npz").read_bytes()


def stored(data):
    path = deck_path("family")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.slow
def test_a_deck_with_a_damaged_block_is_named_and_left_as_it_is():
    damaged = WHOLE[:4096] + b"\xff" * 4096 + WHOLE[8192:]
    path = stored(damaged)
    refused(referee("detect", "--deck", "family", PHOTOS / "table-01.jpg"), "damaged", "learn-deck")
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: damaged}


@pytest.mark.parametrize(("number", "shape"), [(52, (232, 168, 3)), (3, (10, 10, 3))], ids=["no card", "wrong size"])
def test_a_deck_with_the_wrong_arrays_is_damaged(number, shape):
    stored(packed(dict.fromkeys(KEPT, Samples(np.array([number]), np.zeros((1, *shape), np.uint8)))))
    with pytest.raises(InputError, match="is damaged"):
        load_deck("family")


def test_a_deck_of_a_newer_referee_is_left_where_it_is():
    np.savez(path := stored(b""), format=2)
    with pytest.raises(InputError, match="newer referee"):
        load_deck("family")
    assert path.exists()


def test_no_damaged_byte_of_an_archive_gives_a_traceback_or_wrong_numbers(tmp_path):
    np.savez_compressed(path := tmp_path / "a.npz", numbers=np.arange(40))
    whole, refusals = path.read_bytes(), 0
    for at in range(len(whole)):
        for flipped in (0x01, 0x04, 0x06, 0xFF):
            path.write_bytes(whole[:at] + bytes([whole[at] ^ flipped]) + whole[at + 1 :])
            try:
                arrays = read_arrays(path, 10**6)
            except InputError:
                arrays = {}
            assert all(array.tolist() == list(range(40)) for array in arrays.values())
            refusals += not arrays
    assert refusals > len(whole)
