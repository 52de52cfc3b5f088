"""The shipped arm finder, on rendered people that it was not trained on."""

from functools import cache

import pytest

from models.training.hands.trial import GROUPS, Trial

PICTURES = 30


@cache
def trial():
    return Trial(PICTURES)


@pytest.mark.parametrize("group", GROUPS)
def test_anybody_is_marked_and_the_table_is_not(egl, networks, group):
    result = trial().result(networks, GROUPS[group])
    assert result.people_found >= 0.8
    assert result.people_area >= 0.75
    assert result.other_area < 0.03
