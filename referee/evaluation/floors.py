"""The least that a score must be for `referee eval` to exit with 0."""

from typing import NamedTuple


class Floors(NamedTuple):
    """Shares from 0 to 1, where 0 asks for nothing."""

    recall: float = 0  # of the cards in photos, or of those that land in a game
    fouls: float = 0
    slaps: float = 0
    counts: float = 0
    false_fouls: int | None = None  # the most, as a number


def shortfall(option: str, floor: float, things: str, right: int, total: int) -> str | None:
    """A sentence if `right` out of `total` is below the floor. With nothing to measure, no floor is met."""
    if floor and not total:
        return f"There are no {things} in the labels, so {option} {floor:g} cannot be met."
    if floor and right / total < floor:
        return f"{right} of {total} {things} are right ({right / total:.3f}), below {option} {floor:g}."
    return None
