"""Notes two spits on one pile, and a lone spitter who changes piles. Neither is a foul.

Nobody is named, and players who swap piles are let be: arms that cross make it hard to tell who spat which card.
"""

from referee.judge.events import Note, Spit
from referee.judge.log import Log
from referee.judge.state import SAME_COUNT, State


def note_wrong_pile(log: Log, before: State) -> None:
    """Rules on a spit, if one has been logged since the state was `before`."""
    if before.rules.game != "spit" or not all(before.landings):
        return
    earlier = _spits(before)
    for spit in _spits(log.state):
        if spit not in earlier and not spit.inferred and _is_on_the_wrong_pile(spit, earlier, before):
            log.write(Note(t=spit.t, reason="wrong_pile"))


def _is_on_the_wrong_pile(spit: Spit, earlier: list[Spit], before: State) -> bool:
    if partner := _partner(spit, earlier):
        return partner.pile == spit.pile and not partner.inferred
    is_alone = before.exact and min(before.counts().stocks) == 0
    chosen = next((lone.pile for lone in earlier if not _partner(lone, earlier)), spit.pile)
    return is_alone and spit.pile != chosen


def _partner(spit: Spit, spits: list[Spit]) -> Spit | None:
    """The other player's card on the same count."""
    return next((other for other in spits if other.player != spit.player and abs(other.t - spit.t) < SAME_COUNT), None)


def _spits(state: State) -> list[Spit]:
    """This round's, in the order of time."""
    return sorted((card for card in state.centre_cards if isinstance(card, Spit)), key=lambda spit: spit.t)
