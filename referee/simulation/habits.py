"""How two simulated players behave. Times are in seconds, distances in card widths."""

from dataclasses import dataclass

from numpy.random import Generator


@dataclass(frozen=True)
class Habits:
    thinking: tuple[float, float] = (0.25, 0.9)
    speed: float = 9.0
    mess: float = 0.12  # how far from the middle of a spit pile cards land
    fan: float = 0.06  # how far apart the cards of a run lie
    down_fan: float = 0.0  # likewise the face-down cards
    lingers: float = 0.0  # the chance that a hand stays on a card it has played
    hovers: float = 0.0  # the chance of carrying a card to a pile and back
    fouls: float = 0.07  # the chance of playing any card instead of a good one
    mischief: float = 0.0  # the chance of one of the rarer fouls
    takes_back: float = 0.7
    pulls_out: float = 0.35  # the chance of noticing a lost race before letting go
    count_takes: float = 3.4  # from the hands leaving a jam to the spit landing
    crossed: bool = False  # each spits on the right
    left_handed: tuple[bool, bool] = (False, False)
    stock_on_table: tuple[bool, bool] = (False, False)
    tidies: bool = False  # before the first spit
    onlooker: bool = False  # a third person reaches in now and then


def any_habits(rng: Generator) -> Habits:
    """From quick adults to slow children."""
    pace, chance = rng.random(), rng.random(7) < (0.5, 0.2, 0.2, 0.4, 0.4, 0.4, 0.3)
    return Habits(
        thinking=(0.03 + 0.25 * pace, 0.25 + 0.7 * pace),
        speed=rng.uniform(13, 17) - 6 * pace,
        mess=rng.uniform(0.05, 0.2),
        fan=rng.choice([0.03, 0.22]),
        down_fan=rng.choice([0, 0.09]),
        lingers=rng.uniform(0, 0.15),
        hovers=rng.uniform(0, 0.06),
        fouls=0.05,
        mischief=0.02,
        takes_back=rng.uniform(0.3, 0.9),
        count_takes=2.0,
        crossed=chance[0],
        left_handed=(chance[1], chance[2]),
        stock_on_table=(chance[3], chance[4]),
        tidies=chance[5],
        onlooker=chance[6],
    )
