"""The simulator's pictures show what its moments say."""

from dataclasses import replace

import numpy as np
import pytest

from referee.rules.cards import Card
from referee.table import shapes
from referee.vision.photos import uncovered_cards
from simulation.arms import reaching
from simulation.film import Film, Shot, any_shot
from simulation.moment import CardPose, Grip, Moment
from simulation.viewpoint import Viewpoint
from tests.helpers.decks import plain_deck

pytestmark = pytest.mark.usefixtures("egl")
SEVEN = CardPose(Card(7, "H"), 1.0, 0.5, turn=0.3)
EMPTY = Moment(0, (), (), ())
OVERHEAD = Shot(viewpoint=Viewpoint(tilt=0, distance=40))


def brightening(film, **what):
    """By how many levels each pixel is brighter than the bare table, which leaves shadows out."""
    return (film.picture(replace(EMPTY, **what)).astype(int) - film.picture(EMPTY)).max(2)


def pixel(film, x, y):
    return tuple(shapes.moved(np.array([[x, y]]), film.to_picture)[0].round().astype(int)[::-1])


@pytest.mark.parametrize("height", [0, 1.5])
@pytest.mark.parametrize(("viewpoint", "roll"), [(Viewpoint(0), 0), (Viewpoint(35, 90), 0), (Viewpoint(30, 200), 70)])
@pytest.mark.slow
def test_a_card_is_read_where_the_viewpoint_puts_it(networks, viewpoint, roll, height):
    film = Film(plain_deck(), Shot(viewpoint=viewpoint, roll=roll))
    [found] = uncovered_cards(networks, film.picture(replace(EMPTY, cards=(replace(SEVEN, height=height),))), 80)
    assert found.card == "7H"
    middle = shapes.moved(found.corners, np.linalg.inv(film.to_picture)).mean(0)
    assert middle == pytest.approx(viewpoint.behind(np.array([SEVEN.x, SEVEN.y, height])), abs=0.08)


@pytest.mark.parametrize("height", [0, 1])
def test_a_card_that_is_turned_over_shows_its_back(networks, height):
    picture = Film(plain_deck(), OVERHEAD).picture(replace(EMPTY, cards=(replace(SEVEN, height=height, roll=np.pi),)))
    assert [card.card for card in uncovered_cards(networks, picture, 80)] == ["back"]


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("grip", list(Grip))
@pytest.mark.slow
def test_every_grip_reaches_the_spot_and_no_further(grip, right):
    film, hand = Film(plain_deck(), OVERHEAD), reaching(np.random.default_rng(0), (0, 0, 0.3), 0, 1, grip, right)
    card = CardPose(SEVEN.card, 0, -0.4, 0, 0.3)
    picture, without = (film.picture(replace(EMPTY, cards=(card,), hands=hands)) for hands in ((hand,), ()))
    covered = abs(picture.astype(int) - without).max(2) > 20
    (top, left), (bottom, far) = pixel(film, -0.3, -0.3), pixel(film, 0.3, 0.25)
    assert covered[top:bottom, left:far].mean() > 0.2
    assert not covered[pixel(film, 0, -0.9)]


def test_a_fast_card_is_smeared_along_its_path():
    film, card = Film(plain_deck(), OVERHEAD), CardPose(SEVEN.card, 0, 0, 0, 0.05)
    still, fast = (brightening(film, cards=(replace(card, moved=moved),)) > 8 for moved in ((0, 0), (0.8, 0)))
    assert fast.any(0).sum() > still.any(0).sum() + 15
    assert fast.any(1).sum() <= still.any(1).sum() + 2


def test_a_card_that_has_left_the_table_is_gone_from_the_picture():
    film = Film(plain_deck(), OVERHEAD)
    bare = film.picture(EMPTY)
    assert (film.picture(replace(EMPTY, cards=(SEVEN,))) != bare).any()
    assert (film.picture(EMPTY) == bare).all()


def test_a_bump_moves_the_picture_and_says_where_to(networks):
    film = Film(plain_deck(), replace(OVERHEAD, bumped_at=1))
    before = pixel(film, SEVEN.x, SEVEN.y)
    [found] = uncovered_cards(networks, film.picture(Moment(2, (SEVEN,), (), ())), 80)
    assert found.corners.mean(0)[::-1] == pytest.approx(pixel(film, SEVEN.x, SEVEN.y), abs=5)
    assert found.corners.mean(0)[::-1] != pytest.approx(before, abs=15)


def test_any_shot_has_player_0_at_the_bottom_or_the_left():
    for seed in range(50):
        middle, seat = shapes.moved(np.array([[0.0, 0], [0, 3]]), any_shot(np.random.default_rng(seed)).to_picture)
        rightwards, downwards = seat - middle
        assert downwards > 2 * abs(rightwards) or -rightwards > 2 * abs(downwards)
