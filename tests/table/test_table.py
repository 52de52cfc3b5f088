"""The table finds itself, in rendered pictures read by the real networks."""

import numpy as np
import pytest

from referee.media.frame import Frame
from referee.rules.house import PRESETS
from referee.table import shapes
from referee.table.drift import Drift
from referee.table.layout import find_layout
from referee.table.unseen_places import with_unseen_places
from referee.vision.search import TableSearch
from simulation.film import Film, Shot
from simulation.game import play_game
from simulation.moment import Moment
from simulation.viewpoint import Viewpoint
from tests.helpers.decks import plain_deck
from tools.score_tables import any_round, filmed, searched


@pytest.fixture(scope="module")
def game():
    return play_game(1)


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (20, 8), (40, 0), (0, 90), (40, 90), (25, 180), (25, 270)])
@pytest.mark.slow
def test_the_piles_are_found_from_any_side(egl, networks, game, tilt, roll):
    film = Film(plain_deck(), Shot(viewpoint=Viewpoint(tilt, bearing=roll)))
    # From behind a player, they and the stock in their hand would be in the way.
    dealt = Moment(0, tuple(card for card in game.moments[0].cards if card.height == 0), (), ())
    layout = TableSearch(networks).look(Frame(0, film.picture(dealt)), fresh_deal=True, rules=PRESETS["family"])
    # Turned half round, the simulator's player 1 is the one at the bottom or the left.
    facing = -1 if roll >= 180 else 1
    truth = np.vstack([game.layouts[0].near, game.layouts[0].far])
    found = shapes.moved(truth, layout.to_table @ film.to_picture)
    assert abs(found - facing * truth).max() < 0.4
    assert [len(places) for places in layout.places] == [5, 5]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "tilt"), [(1, 50), (9, 58), (11, 64)])
def test_the_table_is_found_from_a_low_camera_at_the_deal_and_in_mid_round(egl, networks, seed, tilt):
    game, shot, mid_round = any_round(seed, tilt)
    at_the_deal, later = (searched(networks, filmed(game, shot, plain_deck(), seed, t)) for t in (0, mid_round))
    assert (at_the_deal.right, at_the_deal.places, later.right) == (True, 10, True)


def layout_of(*rows, face_down=()):
    spots = [complex(x, y) for y, xs in rows for x in xs]
    outlines = np.array([shapes.upright(spot * 80 + 500 + 500j, 40, 58) for spot in spots])
    return find_layout(outlines, np.array([spot not in face_down for spot in spots]))


FIVE = [-2.6, -1.3, 0, 1.3, 2.6]


def test_a_stock_beside_the_row_is_not_a_pile():
    layout = layout_of((2.3, [*FIVE, 3.9]), (-2.3, FIVE), face_down=[3.9 + 2.3j])
    assert layout.places[0][:, 0] == pytest.approx(FIVE, abs=0.05)


def test_rows_may_be_arcs_of_cards_that_touch():
    arcs = [(side * (2.3 + 0.15 * place**2), [1.02 * place]) for side in (1, -1) for place in range(-2, 3)]
    assert [len(places) for places in layout_of(*arcs).places] == [5, 5]


def test_places_are_added_in_gaps_and_under_arms_but_not_on_bare_table():
    seen = layout_of((2.3, [-2.6, 0, 1.3]), (-2.3, [-1.3, 0, 1.3]), (0, [-1, 1]))
    near, far = with_unseen_places(seen, is_hidden=lambda point: point[0] > 2 and point[1] > 0).places
    assert (near[:, 0], far[:, 0]) == (pytest.approx(FIVE, abs=0.1), pytest.approx(FIVE[1:4], abs=0.1))


def test_a_short_player_has_fewer_piles():
    assert [len(places) for places in layout_of((2.3, FIVE[:2]), (-2.3, FIVE), (0, [1])).places] == [2, 5]


@pytest.mark.parametrize("rows", [[(0, FIVE)], [(1, FIVE), (-1, FIVE)], [(2, FIVE), (0, FIVE), (-2, FIVE)]])
def test_other_games_are_not_spit(rows):
    assert layout_of(*rows) is None


def test_a_bumped_camera_is_noticed_but_a_moved_card_is_not():
    drift, cards = Drift(), {n: complex(x, y) for n, (x, y) in enumerate((x, y) for x in FIVE for y in (2.3, -2.3))}
    assert drift.correction(0, cards) is None
    assert drift.correction(0.1, cards | {0: 0j}) is None
    back = drift.correction(0.2, {n: point + 0.5 - 0.3j for n, point in cards.items()})
    assert back[:2, 2] == pytest.approx([-0.5, 0.3], abs=0.01)
