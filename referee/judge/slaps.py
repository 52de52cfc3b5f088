"""Who slapped first, from the hands that the tracker saw stop on the piles."""

from collections.abc import Sequence

from referee.judge.events import SlapCall
from referee.judge.rulings import call_fields
from referee.table.update import Press, Update

OTHER_HAND_ARRIVES = 0.7  # seconds within which a slap is answered
COMES_AGAIN = 1.3  # seconds within which a hand that had only brought a card comes back to slap
FINGERS_LINGER = 3.0  # seconds for which fingers that nobody answers wait for a plainer slap
LUNGE = 1.0  # card widths; a hand that stops after less has only shifted
CLEAR_SHARE = 0.62  # of the pile, that the first hand must have had to itself
CLEAR_FRAMES = 2  # by which it must have been ahead
BY_OVERLAP = 0.8  # the confidence in a slap that only the hand underneath decides
EARLIER = 0.1  # seconds by which something must precede a slap to cast doubt on it


def first_slap(presses: Sequence[Press], update: Update, since: float, only: int | None) -> SlapCall | None:
    """The first slap after `since`, once the other hand has had time to arrive. In a pick, `only` one player counts."""
    later = [press for press in presses if press.down > since]
    slaps = [press for press in later if only in (None, press.player) and _may_be_a_slap(press, later)]
    if not slaps:
        return None
    first = min(slaps, key=lambda press: (not (press.flat or is_answered(press, later)), press.down, -press.share))
    may_have_laid_a_card = first.pile in update.changing
    if update.t - first.down < _seconds_to_wait(first, later) or may_have_laid_a_card:
        return None
    if only is not None:
        return _call(first, only, contested=False, confidence=first.share)
    if any(_was_there_before(press, first) for press in later):
        return _call(first, None, contested=True)
    if not first.contested and not first.tangled:
        return _call(first, first.player, False, _margin(first), confidence=first.share)
    return _contest(first, update.frame_time)


def is_answered(press: Press, presses: Sequence[Press]) -> bool:
    """Whether the other player went for a pile too, as they do in a race."""
    rivals = (other for other in presses if other.player != press.player and other.lunge >= LUNGE)
    return press.contested or any(0 <= other.down - press.down < OTHER_HAND_ARRIVES for other in rivals)


def may_be_beaten_unseen(slap: SlapCall, update: Update, since: float) -> bool:
    """Whether the other pile went out of sight first, under a hand that could not be made out."""
    other = 1 - slap.pile
    read_at = update.piles_read_at[other]
    hand_was_seen = update.piles_visited_at[other] > read_at
    return since < read_at < slap.t - EARLIER and not hand_was_seen and not slap.contested


def _may_be_a_slap(press: Press, presses: Sequence[Press]) -> bool:
    """A palm that stays is one. Anything less may be a hand that was bringing a card as the round ended."""
    if press.flat and press.held:
        return True
    if press.tangled and not (press.flat or press.held):  # fingers that met the last card's hand, and drew back
        return False
    own = (other for other in presses if other.player == press.player and other.lunge >= LUNGE and not other.tangled)
    comes_again = not press.contested and any(0 < other.down - press.down < COMES_AGAIN for other in own)
    return press.lunge >= LUNGE and not comes_again and (press.flat or press.held or is_answered(press, presses))


def _seconds_to_wait(press: Press, presses: Sequence[Press]) -> float:
    if press.flat and press.held:
        return OTHER_HAND_ARRIVES
    return COMES_AGAIN if press.flat or is_answered(press, presses) else FINGERS_LINGER


def _was_there_before(press: Press, slap: Press) -> bool:
    """Whether the other player's hand lay on the pile first, and went out of sight only as this one came."""
    rival = (press.player, press.pile) == (1 - slap.player, slap.pile)
    return rival and press.down < slap.down - EARLIER < press.up


def _contest(first: Press, frame_time: float) -> SlapCall:
    """The hands met, so the times on the way in and the overlap must agree."""
    underneath, lead = first.underneath, first.lead
    within_frames = first.tangled if lead is None else lead < CLEAR_FRAMES * frame_time
    if first.share < CLEAR_SHARE or within_frames:
        if underneath == 1 - first.player and not first.tangled:  # this hand was seen down alone, so they disagree
            underneath = None
        confidence = 0.0 if underneath is None else BY_OVERLAP
        return _call(first, underneath, True, lead and abs(lead), underneath, confidence)
    if underneath == 1 - first.player and first.contested:
        if lead is None or first.tangled:
            return _call(first, None, True, lead, underneath)
        underneath = None  # the hand was seen down before the other came, and colours can mislead
    return _call(first, first.player, first.contested, _margin(first), underneath, first.share)


def _margin(first: Press) -> float | None:
    return first.lead if first.lead and first.lead > 0 else None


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
        **call_fields(confidence, (first.down, first.down + (margin or 0)), why),
    )
