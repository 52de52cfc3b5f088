"""What the index reader is taught to refuse."""

import numpy as np

from models.training.decoys import NOTHING, with_decoys
from simulation.canvas import card_sprite, lay, placement
from simulation.scenes import Scene, Truth
from simulation.surfaces import wood
from tests.helpers.decks import plain_deck


def test_only_what_is_found_where_no_index_is_known_to_be_becomes_a_decoy(networks):
    picture = wood(np.random.default_rng(1), (384, 384))
    lay(picture, card_sprite(plain_deck().faces[4], np.full(3, 0.95)), placement(190, 190, 0, 130, 182))
    (one, other, *_), _ = networks.find_indices(picture, least=0.5)
    known = Truth(4, one, seen=1, under_cards=0)

    first, decoy, *_ = with_decoys(networks, Scene(picture, [], [known])).indices

    assert first is known
    assert (decoy.number, decoy.seen) == (NOTHING, 0)
    assert np.allclose(decoy.corners, other, atol=2)
