"""The table finds itself, in rendered pictures read by the real networks."""

import numpy as np
import pytest
from conftest import plain_deck

from referee.rules.house import PRESETS
from referee.simulation.film import Film, Shot
from referee.simulation.game import play_game
from referee.simulation.moment import Moment
from referee.simulation.viewpoint import Viewpoint
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.drift import Drift
from referee.table.layout import find_layout
from referee.vision.search import TableSearch


@pytest.fixture(scope="module")
def game():
    return play_game(1)


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (20, 8), (40, 0), (0, 90), (40, 90), (25, 180), (25, 270)])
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


def layout_of(*rows, face_down=()):
    spots = [complex(x, y) for y, xs in rows for x in xs]
    outlines = np.array([shapes.upright(spot * 80 + 500 + 500j, 40, 58) for spot in spots])
    return find_layout(outlines, np.array([spot not in face_down for spot in spots]))


FIVE = [-2.6, -1.3, 0, 1.3, 2.6]


def test_a_stock_beside_the_row_is_not_a_pile():
    layout = layout_of((2.3, [*FIVE, 3.9]), (-2.3, FIVE), face_down=[3.9 + 2.3j])
    assert layout.places[0][:, 0] == pytest.approx(FIVE, abs=0.05)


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
