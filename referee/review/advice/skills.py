"""Each player's figures for the four skills, and the one to practise."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.review.advice.chances import Chance, Skill

# For a skill to be called a weakness: the least number of chances missed, and their least share.
WEAK = {Skill.SEEING: (4, 0.15), Skill.UNCOVERING: (4, 0.25), Skill.GAPS: (3, 0.5), Skill.PILES: (2, 0.6)}
FEWEST_CHANCES = 10  # in all, to say that there is no weakness
PRACTICE = {
    Skill.SEEING: "Practise seeing plays: each time a middle card changes, think of the two ranks that fit it.",
    Skill.UNCOVERING: "Practise uncovering: turn up the next card as your hand comes back from the middle.",
    Skill.GAPS: "Practise using gaps: fill an empty place at once, since that frees a card to turn up.",
    Skill.PILES: "Practise choosing the smaller pile: decide which it is before the last card lands.",
}


class Share(NamedTuple):
    taken: int
    chances: int

    @property
    def missed(self) -> int:
        return self.chances - self.taken

    def __str__(self) -> str:
        return f"{self.taken} of {self.chances}" if self.chances else "none seen"


def shares_of(chances: Iterable[Chance], player: int, number: int | None = None) -> dict[Skill, Share]:
    """In the round of this `number`, or in all."""
    own = [chance for chance in chances if chance.player == player and number in (None, chance.round)]
    outcomes = {skill: [chance.taken for chance in own if chance.skill == skill] for skill in Skill}
    return {skill: Share(sum(taken), len(taken)) for skill, taken in outcomes.items()}


def weakness(chances: Sequence[Chance], player: int) -> Skill | None:
    """The one that is furthest beyond what any player misses."""
    excess = {
        skill: share.missed / share.chances / WEAK[skill][1]
        for skill, share in shares_of(chances, player).items()
        if share.missed >= WEAK[skill][0] and share.missed >= WEAK[skill][1] * share.chances
    }
    return max(excess, key=lambda skill: excess[skill], default=None)


def what_to_practise(chances: Sequence[Chance], player: int) -> str:
    if skill := weakness(chances, player):
        return PRACTICE[skill]
    if sum(chance.player == player for chance in chances) < FEWEST_CHANCES:
        return "I saw too little to say what to practise."
    return "I saw no weakness, so practise for speed."
