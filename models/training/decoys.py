"""What the shipped finder wrongly takes for a corner index. The reader must learn to refuse exactly those.

Whole cards have no decoys: a card reader that had learned from them refused real cards as they landed.
"""

from dataclasses import replace

from referee.table import shapes
from referee.vision.networks import Networks
from referee.vision.photos import CANDIDATE_SCORE
from simulation.scenes import Scene, Truth

NOTHING = 54  # in place of a card's number
MOST_IN_A_SCENE = 4  # the most convincing
SAME_INDEX = 0.35  # the share of the smaller of two outlines that lies in the other


def with_decoys(networks: Networks, scene: Scene) -> Scene:
    """Each decoy is an index of which nothing is seen, so the finder is not taught to find it."""
    found, _ = networks.find_indices(scene.picture, CANDIDATE_SCORE)
    wrong = [each for each in found if all(shapes.overlap(each, true.corners) < SAME_INDEX for true in scene.indices)]
    decoys = [Truth(NOTHING, outline, seen=0, under_cards=0) for outline in wrong[:MOST_IN_A_SCENE]]
    return replace(scene, indices=scene.indices + decoys)
