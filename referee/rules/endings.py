"""How rounds and matches end. It needs only counts, which is all that a camera can work out."""

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.house import Rules

Pair = tuple[int, int]


@dataclass(frozen=True)
class Counts:
    tableaus: Pair
    stocks: Pair
    centre: Pair
    dealt: Pair

    def left(self, player: int) -> int:
        return self.tableaus[player] + self.stocks[player]


class Claim(StrEnum):
    SLAP = "slap"
    PICK = "pick"  # `player` chooses a pile
    TAKE = "take"  # `player` must take the only pile
    MATCH = "match"  # the match is over: `player` won, or None for a draw


@dataclass(frozen=True)
class Ending:
    cleared: int | None  # whose tableau is empty; None after a jam
    claim: Claim
    player: int | None = None


def ending(rules: Rules, counts: Counts, stuck: bool) -> Ending | None:
    """How the round ends, or None while it goes on."""
    if rules.game == "speed":
        out = next((player for player in (0, 1) if counts.left(player) == 0), None)
        return None if out is None else Ending(out, Claim.MATCH, out)
    one_pile = 0 in counts.centre
    if 0 in counts.tableaus:
        cleared = counts.tableaus.index(0)
        if rules.out_wins and counts.stocks[cleared] == 0:
            return Ending(cleared, Claim.MATCH, cleared)
        if one_pile:
            return Ending(cleared, Claim.TAKE, 1 - cleared)
        return Ending(cleared, Claim.PICK, cleared) if rules.claim == "pick" else Ending(cleared, Claim.SLAP)
    if not stuck or counts.centre == (0, 0):
        return None
    if rules.stuck_ends_match and 0 in counts.stocks:
        return Ending(None, Claim.MATCH, _fewer((counts.left(0), counts.left(1))))
    if counts.stocks != (0, 0):
        return None
    ahead = _fewer(counts.tableaus)
    if one_pile:
        return Ending(None, Claim.TAKE, 1 - ahead if ahead is not None else counts.dealt.index(max(counts.dealt)))
    return Ending(None, Claim.PICK, ahead) if rules.claim == "pick" and ahead is not None else Ending(None, Claim.SLAP)


def holdings(counts: Counts, player: int, pile: int) -> Pair:
    """Both players' cards once `player` has taken `pile`, and the opponent the other."""
    first = pile if player == 0 else 1 - pile
    return counts.left(0) + counts.centre[first], counts.left(1) + counts.centre[1 - first]


def match_ending(rules: Rules, held: Pair, rounds: int) -> Ending | None:
    """Whether the match is over, with these holdings after so many rounds."""
    return Ending(None, Claim.MATCH, _fewer(held)) if 0 in held or rounds >= rules.max_rounds else None


def _fewer(cards: Pair) -> int | None:
    return None if cards[0] == cards[1] else cards.index(min(cards))
