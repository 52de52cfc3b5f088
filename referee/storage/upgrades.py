"""Turns what earlier releases stored into today's forms, as it is loaded. No other module knows the old forms."""

from typing import Any

import numpy as np

from referee.base.arrays import Array


def upgrade_test_case(contents: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Format 1 names no format, and has no corner indices."""
    if "format" not in contents:
        arrays["index_spots"] = arrays["index_chances"] = np.zeros(0)
        for table in contents["tables"]:
            table["sightings"] = [[*row, []] for row in table["sightings"]]
