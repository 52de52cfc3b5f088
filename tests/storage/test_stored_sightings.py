"""Files of sightings: today's format, and the one that the first release wrote."""

import json

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.rules import DECK
from referee.rules.house import PRESETS
from referee.storage import sightings_file
from referee.storage.sightings_file import StoredGame, packed_sightings, read_sightings
from referee.table.layout import Layout
from referee.table.looks import Table
from tests.helpers.samples import ROOT
from tests.helpers.scene import Scene

RELEASED = ROOT / "fixtures" / "sightings-format-1.npz"
CENTRE_ALONE = Layout(np.eye(3), (np.zeros((0, 2)), np.zeros((0, 2))))


@pytest.fixture(scope="module")
def game():
    scene = Scene()
    seen = list(scene.run(scene.blue.play(0, 0)).sightings(mistakes=1))
    dealt = Layout(np.eye(3), scene.layouts[0][1:])
    tables = [Table(dealt, False, seen[:40]), Table(CENTRE_ALONE, True, seen[40:])]
    return StoredGame(PRESETS["speed"], scene.stage.truth.events, tables)


def test_a_game_reads_back_with_its_indices_and_layouts(game, tmp_path):
    (tmp_path / "game.npz").write_bytes(packed_sightings(game))
    read = read_sightings(tmp_path / "game.npz")
    assert (read.rules, read.truth) == (game.rules, game.truth)
    assert [(table.layout.centre_alone, table.in_play) for table in read.tables] == [(False, False), (True, True)]
    assert read.tables[1].layout.reach == CENTRE_ALONE.reach
    assert all(sighting.indices for sighting in read.tables[1].sightings[-3:])
    written, again = ([seen for table in each.tables for seen in table.sightings] for each in (game, read))
    for before, after in zip(written, again, strict=True):
        assert (after.t, after.arms.tolist()) == (before.t, before.arms.tolist())
        for one, other in zip([*before.cards, *before.indices], [*after.cards, *after.indices], strict=True):
            assert (type(other), other.chances is None) == (type(one), one.chances is None)
            assert (other.middle, other.score) == pytest.approx((one.middle, one.score), abs=0.01)
            assert one.chances is None or abs(other.chances - one.chances).max() < 0.001


def test_a_file_of_format_1_opens_whole():
    game = read_sightings(RELEASED)
    with np.load(RELEASED) as stored:
        (raw,), arms = json.loads(stored["index"].item())["tables"], stored["arms"]
    ((layout, _, seen),) = game.tables
    assert (game.rules, [len(row) for row in layout.places]) == (PRESETS["pairs"], [5, 5])
    assert [(s.t, len(s.cards), s.upper, s.indices) for s in seen] == [
        (t, len(cards), upper, ()) for t, cards, upper, _ in raw["sightings"]
    ]
    assert np.array_equal(np.concatenate([sighting.arms.ravel() for sighting in seen]), arms)
    named = {str(DECK[card.chances.argmax()]) for s in seen for card in s.cards if card.chances is not None}
    assert {event["card"] for event in game.truth if event["type"] in ("spit", "play")} <= named


def test_a_later_format_is_refused(game, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(sightings_file, "FORMAT", 3)
        (tmp_path / "game.npz").write_bytes(packed_sightings(game))
    with pytest.raises(InputError, match="update the referee"):
        read_sightings(tmp_path / "game.npz")
