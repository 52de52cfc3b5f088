"""How the referee did in a rehearsal, and what it says of that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.speech.lines import Line, Words
from referee.speech.phrases import Rehearse
from referee.vision.advice import Advice

# The least shares that it must have caught.
OF_CARDS, OF_SLAPS = 0.75, 0.6


@dataclass
class Marks:
    """Each list says of each try whether it was caught."""

    wrong_cards: list[bool] = field(default_factory=list)
    fair_cards: list[bool] = field(default_factory=list)
    slaps: list[bool] = field(default_factory=list)
    accused: int = 0  # fouls that were called, and had not been asked for

    @property
    def passed(self) -> bool:
        floors = ((self.wrong_cards, OF_CARDS), (self.fair_cards, OF_CARDS), (self.slaps, OF_SLAPS))
        return not self.accused and all(tries and sum(tries) >= floor * len(tries) for tries, floor in floors)

    def verdict(self, advice: Sequence[Advice]) -> Line:
        """With the one change that is most likely to help."""
        faults = sorted((tip for tip in advice if not tip.good), key=lambda tip: tip.topic == "piles")
        cure = Line.reading(faults[0].text).parts if faults else (Rehearse.HIGHER,)
        if not self.slaps:
            return Line((Rehearse.NO_TABLE, *cure))
        caught = (
            *_so_many(self.wrong_cards, Rehearse.WRONG_CARDS),
            *_so_many(self.fair_cards, Rehearse.FAIR_CARDS),
            *_so_many(self.slaps, Rehearse.OF_SLAPS),
        )
        outcome = (Rehearse.READY,) if self.passed else cure
        return Line((Rehearse.CAUGHT, *caught, *[Rehearse.ACCUSED] * bool(self.accused), *outcome))


def _so_many(tries: list[bool], things: Rehearse) -> Words:
    return (str(sum(tries)), Rehearse.OF, str(len(tries)), things)
