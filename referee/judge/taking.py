"""The players carry the piles home. The round is then over, whatever went unseen, and each has the pile they took."""

from referee.judge.state import State
from referee.table.update import Update

# In seconds.
CARDS_SHOW_WITHIN = 1.5  # of a pile's going, by when it has been put down and read
JUST_BEFORE = 3.0  # its going, within which a bare tableau was the end of the round
BY_ITS_CARDS = 3  # how much more they say of who has a pile than the last hand on it does


def piles_are_gone(state: State, update: Update) -> bool:
    """One is enough once the round is known to be decided. A pile that has only gone out of sight is not."""
    taken = [each for each in update.taken if each]
    if not taken:
        return False
    is_read_at_a_side = any(each.lies_with is not None for each in taken)
    all_gone = len(taken) >= sum(map(bool, state.landings))
    has_waited = update.t - max(each.t for each in taken) > CARDS_SHOW_WITHIN
    if state.claim:
        return is_read_at_a_side or (all_gone and has_waited)
    return all_gone and (is_read_at_a_side or (has_waited and who_went_out(update) is not None))


def taken_at(update: Update) -> float:
    return min(each.t for each in update.taken if each)


def who_has(pile: int, update: Update) -> int | None:
    """Each takes one pile, so what is seen of either tells of both."""
    for_player_1 = 0
    for number, taken in enumerate(update.taken):
        for player, weight in ((taken.lies_with, BY_ITS_CARDS), (taken.last_hand, 1)) if taken else ():
            if player is not None:
                for_player_1 += weight if (player == 1) == (number == pile) else -weight
    return int(for_player_1 > 0) if abs(for_player_1) > 1 else None


def who_went_out(update: Update) -> int | None:
    """None if both tableaus were bare, or neither."""
    bare = [player for player in (0, 1) if update.bare_at[player] > taken_at(update) - JUST_BEFORE]
    return bare[0] if len(bare) == 1 else None
