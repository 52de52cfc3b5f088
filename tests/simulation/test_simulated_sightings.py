"""What vision is supposed to report of a simulated table."""

import numpy as np
import pytest

from referee.rules import DECK
from referee.table.sighting import CELLS, FREE
from simulation.noise import Reader, measured
from simulation.sight import WHOLE_CARD, Shown
from simulation.viewpoint import Viewpoint
from tests.helpers.scene import TIDY, Scene

ON_TABLE = "8H 9S 4D QC 6S 6D 8C 10H AS 4H 7C 2D".split()


def named(seen):
    return {str(DECK[card.chances.argmax()]): card for card in seen.cards if card.chances is not None}


def test_a_still_table_is_seen_as_it_lies_and_as_the_same_objects():
    *_, before, now = Scene().wait(1).sightings()
    assert set(named(now)) == set(ON_TABLE)
    assert all(card is named(before)[name] for name, card in named(now).items())
    assert {str(DECK[index.chances.argmax()]) for index in now.indices} == {"7C", "2D"}


def test_an_arm_hides_what_is_behind_it_from_where_the_camera_stands():
    scene = Scene()
    scene.run(scene.reach(0, 1 - 1j, height=2.5)).wait(0.2)
    overhead, aside = (list(scene.sightings(viewpoint=Viewpoint(tilt, 270)))[-1] for tilt in (0, 40))
    assert "2D" not in named(overhead) and "2D" in named(aside)
    assert set(np.unique(overhead.arms[CELLS:])) == {FREE, 0}  # the other hand rests at the far edge


def test_a_card_held_in_the_air_is_seen_enlarged():
    scene = Scene()
    seen = [named(s)["9S"] for s in scene.run(scene.blue.hover(1, 0, 1.0)).sightings() if "9S" in named(s)]
    in_air = [abs(card.pose[1]) for card in seen if abs(card.middle.imag) < 1.5]
    assert len(in_air) > 20 and min(in_air) > abs(seen[0].pose[1]) * 1.01


def test_a_covered_card_shows_its_index_until_the_heap_is_squared():
    scene = Scene(habits=TIDY.for_both(askew=0.5, mess=0.2))
    scene.run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0)).wait(0.5)
    sprawling = len(scene.moments) - 1
    seen = list(scene.run(scene.blue.square(0)).wait(0.5).sightings())
    before, after = ({str(DECK[index.chances.argmax()]) for index in seen[n].indices} for n in (sprawling, -1))
    assert before & {"7C", "8H"} and after == {"9S", "2D"}


def test_mistakes_come_in_runs():
    scene = Scene().wait(8)
    reports = [named(seen) for seen in scene.sightings(mistakes=20) if seen.t > scene.began]
    missed = np.array([[name not in report for name in ON_TABLE] for report in reports])
    changes_if_independent = 2 * missed.mean() * (1 - missed.mean())
    assert 0.02 < missed.mean() < 0.98
    # A plain card's measured misses last two frames, so they begin and end half as often as independent ones.
    assert (missed[1:] != missed[:-1]).mean() < 0.5 * changes_if_independent


@pytest.mark.parametrize("condition", ["alone 2", "moving 1"])
def test_mistakes_are_drawn_at_the_measured_rates(condition):
    rng, read = np.random.default_rng(0), []
    in_view = [Shown(card, WHOLE_CARD, condition, complex(100 + card.number)) for card in DECK]
    for _ in range(100):
        reports = Reader(rng, "cards", mistakes=1).report(0, in_view)
        read += [r.reading.chances.argmax() == r.middle.real - 100 for r in reports if r.middle.real >= 100]
    rates, looks = measured()["cards"]["conditions"][condition], 100 * len(DECK)
    assert 1 - len(read) / looks == pytest.approx(rates["missed"], abs=0.03)
    assert read.count(False) / looks == pytest.approx(rates["misread"], abs=0.01)


def test_a_slow_camera_gives_fewer_sightings():
    times = [seen.t for seen in Scene().sightings(fps=6)]
    assert np.diff(times) == pytest.approx(1 / 6)


def test_a_stock_card_put_on_a_tableau_is_seen_there():
    scene = Scene()
    assert named(list(scene.run(scene.blue.draw(1)).wait(0.5).sightings())[-1])["2S"].middle.imag > 2
