"""A rendered deck."""

from functools import cache

import numpy as np

from simulation.printing import printed


@cache
def plain_deck():
    """A deck that needs no installed art or fonts."""
    return printed(np.random.default_rng(2))
