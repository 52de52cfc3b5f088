"""Who slapped first, from the hands that the tracker saw come down on the piles."""

from collections.abc import Sequence

from referee.judge.events import SlapCall
from referee.judge.rulings import evidence
from referee.tracking.update import Press, Update

OTHER_HAND_ARRIVES = 0.7  # seconds for which a flat hand waits to be beaten or contested
FINGERS_LINGER = 3.0  # likewise for fingers, which may only have stayed on the last card
CLEAR_SHARE = 0.62  # of the pile, that the first hand must have had to itself
CLEAR_FRAMES = 2  # by which it must have been ahead
BY_OVERLAP = 0.8  # the confidence in a slap that only the hand underneath decides
EARLIER = 0.1  # seconds by which something must precede a slap to cast doubt on it


def first_slap(presses: Sequence[Press], update: Update, since: float, only: int | None) -> SlapCall | None:
    """The first slap after `since`, once the other hand has had time to arrive. In a pick, `only` one player counts."""
    slaps = [press for press in presses if press.held and press.down > since and only in (None, press.player)]
    if not slaps:
        return None
    first = min(slaps, key=lambda press: (not press.flat, press.down, -press.share))
    if update.t - first.down < (OTHER_HAND_ARRIVES if first.flat else FINGERS_LINGER):
        return None
    if only is None and (first.tangled or any(_is_lost_beneath(press, first, since) for press in presses)):
        return _call(first, None, contested=True)
    underneath = first.underneath if first.contested else None
    within_frames = first.lead is not None and first.lead < CLEAR_FRAMES * update.frame_time
    if first.contested and (first.share < CLEAR_SHARE or within_frames):
        confidence = 0.0 if underneath is None else BY_OVERLAP
        return _call(first, underneath, True, first.lead and abs(first.lead), underneath, confidence)
    if underneath == 1 - first.player:  # the times and the overlap disagree
        return _call(first, None, True, first.lead, underneath)
    margin = first.lead if first.lead and first.lead > 0 else None
    return _call(first, first.player, first.contested, margin, underneath, first.share)


def may_be_beaten_unseen(slap: SlapCall, update: Update, since: float) -> bool:
    """Whether the other pile went out of sight first, under a hand that could not be made out."""
    other = 1 - slap.pile
    read_at = update.piles_read_at[other]
    hand_was_seen = update.piles_visited_at[other] > read_at
    return since < read_at < slap.t - EARLIER and not hand_was_seen and not slap.contested


def _is_lost_beneath(press: Press, slap: Press, since: float) -> bool:
    """Whether the other player's hand lay flat on the pile first, and went out of sight only as this one came."""
    rival = (press.player, press.pile) == (1 - slap.player, slap.pile)
    return rival and press.flat and since < press.down < slap.down - EARLIER < press.up


def _call(
    first: Press,
    player: int | None,
    contested: bool,
    margin: float | None = None,
    underneath: int | None = None,
    confidence: float = 0.0,
) -> SlapCall:
    if player is None:
        why = "Both hands arrived together, and neither is plainly underneath."
    else:
        why = "This hand covered the pile first" + (", and lies underneath." if underneath == player else ".")
    return SlapCall(
        t=first.down,
        player=player,
        pile=first.pile,
        contested=contested,
        margin=None if margin is None else round(margin, 3),
        underneath=underneath,
        **evidence(confidence, (first.down, first.down + (margin or 0)), why),
    )
