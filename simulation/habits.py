"""How simulated people behave. Times are in seconds and lengths in card widths; the defaults are tidy adults."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from numpy.random import Generator

from simulation.chance import pick

SPRINTERS, DRAGGERS = 0.1, 0.5  # their shares of all pairs


class Waits(StrEnum):
    """Where a hand stays between moves."""

    BEHIND = "behind"  # at the table's edge
    OVER_TABLEAU = "over_tableau"
    NEAR_CENTRE = "near_centre"


@dataclass(frozen=True)
class Manner:
    """One player's habits."""

    size: float = 1.0  # 1 for an adult, 0.7 for a child of seven
    left_handed: bool = False
    thinking: float = 0.5  # the median pause before a move
    speed: float = 11.0  # of a long reach, in card widths a second
    retreat: float = 1.0  # how far back the hand gets, as a share of the way, before it may set out again
    lift: float = 0.5  # how high a reach arcs
    sway: float = 0.02  # of a hand held in the air
    waits: Waits = Waits.BEHIND
    stock_on_table: bool = False
    both_hands: bool = False  # possible only with the stock on the table
    lean_every: float | None = None  # the mean time between leaning in over the table
    slap_press: float = 1.0  # how long a slapping hand stays down
    slap_takes: float = 0.23  # from setting out until it is down
    slap_reach: float = 0.35  # hand lengths past the pile's middle: 0.35 puts the palm on it, and 0 a few fingers
    slap_aside: float = 0.0  # to the right of the pile's middle

    mess: float = 0.06  # how far from the middle of a centre pile cards land
    askew: float = 0.08  # and how far from straight, in radians
    spacing: float = 1.3  # between the places of the tableau
    arc: float = 0.0  # how much nearer to the player the ends of the row lie; negative for further
    crooked: float = 0.02  # how far each place lies from the row
    fan: float = 0.06  # between the cards of a run
    down_fan: float = 0.0  # between face-down cards

    # Chances, each time that a card is played.
    by_side: float = 0.0  # holds it by its side, not its end
    by_corner: float = 0.0  # or else by a corner
    tosses: float = 0.0
    slides: float = 0.0
    lingers: float = 0.0  # leaves the fingers on it
    pats: float = 0.0  # presses it down, so that the hand hides it
    dithers: float = 0.0  # holds it in the air first
    hovers: float = 0.0  # brings some other card to a pile instead, and puts it back
    touches: float = 0.0  # likewise, but it touches the pile before it is pulled away
    pairs_up: float = 0.0  # brings the card that follows it too, when there is one
    squares: float = 0.0  # squares the heap afterwards
    wrong_rank: float = 0.05
    rare_fouls: float = 0.0  # all the other kinds together

    # Chances, each time that they arise.
    poises: float = 0.0  # holds a waiting card right over the pile and just above it, not somewhere near
    shows_early: float = 0.0  # turns a stock card face up before the word
    pulls_out: float = 0.35  # notices a lost race before letting go
    takes_back: float = 0.7  # undoes a foul
    overlooks: float = 0.0  # does not see a play for some seconds
    leaves_face_down: float = 0.0  # likewise a card that could be turned up
    leaves_gaps: float = 0.0  # likewise a place that could be filled
    misjudges: float = 0.15  # goes for the bigger pile
    draws_at_once: float = 0.5  # in Speed, refills the hand although there is a card to play


@dataclass(frozen=True)
class Habits:
    """Both players' habits, and those that they share."""

    players: tuple[Manner, Manner] = field(default=(Manner(), Manner()))
    row: float = 2.3  # from the middle of the table to each tableau
    pile_gap: float = 2.0  # between the middles of the centre piles, in Spit
    count_takes: float = 2.0  # from a jam to the word "spit"
    crossed: bool = False  # each spits on their right
    tidies: bool = False  # they make tableau moves before the first spit
    stops_at_call: bool = False  # they freeze after a foul, until it is taken back
    drags_home: bool = False  # each pulls their pile away straight after the slap
    passes: float = 0.0  # the chance, at each move, that both overlook what is left and spit
    onlooker: bool = False  # a third person reaches in now and then

    def for_both(self, **changes: Any) -> "Habits":
        """With these fields of each player's Manner changed."""
        first, second = (replace(manner, **changes) for manner in self.players)
        return replace(self, players=(first, second))

    def sprinting(self) -> "Habits":
        """The same people at the pace of the quickest real ones, who lay eight cards in two seconds."""
        return self.for_both(thinking=0.02, speed=40.0, retreat=0.1)

    def legal(self) -> "Habits":
        """The same people, keeping every rule. They can still lose a race, which is no foul."""
        return replace(self, passes=0.0).for_both(wrong_rank=0.0, rare_fouls=0.0)


def any_habits(rng: Generator) -> Habits:
    """Two people who are unlike each other, at any table."""
    habits = Habits(
        players=(any_manner(rng), any_manner(rng)),
        row=rng.uniform(1.95, 3.0),
        pile_gap=rng.uniform(1.5, 2.7),
        count_takes=rng.uniform(1.2, 3.2),
        crossed=rng.random() < 0.5,
        tidies=rng.random() < 0.4,
        stops_at_call=rng.random() < 0.5,
        passes=_sometimes(rng, 0.3, 0.02),
        onlooker=rng.random() < 0.25,
    )
    habits = habits.sprinting() if rng.random() < SPRINTERS else habits
    return replace(habits, drags_home=rng.random() < DRAGGERS)


def any_manner(rng: Generator) -> Manner:
    """Anyone from a slow child to an expert."""
    skill = rng.random()
    child = rng.random() < 0.7 * (1 - skill)
    untidiness = rng.random()
    stock_on_table = rng.random() < 0.55
    return Manner(
        size=rng.uniform(0.68, 0.85) if child else rng.uniform(0.88, 1.08),
        left_handed=rng.random() < 0.15,
        thinking=0.9 * 0.1**skill,
        speed=rng.uniform(7, 10) + 11 * skill,
        retreat=rng.uniform(0.6, 1.0) - 0.5 * skill,
        lift=rng.uniform(0.3, 1.1),
        sway=rng.uniform(0.02, 0.12),
        waits=pick(rng, list(Waits)),
        stock_on_table=stock_on_table,
        both_hands=stock_on_table and rng.random() < 0.5,
        lean_every=rng.uniform(8, 30) if rng.random() < 0.25 else None,
        slap_press=pick(rng, (0.1, 0.2, 0.5, 1.0, 1.8)),
        mess=0.04 + 0.24 * untidiness,
        askew=0.05 + 0.55 * untidiness * rng.random(),
        spacing=rng.uniform(1.03, 1.55),
        arc=rng.uniform(-0.25, 0.6) if rng.random() < 0.4 else 0.0,
        crooked=0.02 + 0.08 * untidiness,
        fan=pick(rng, (0.03, rng.uniform(0.15, 0.3))),
        down_fan=_sometimes(rng, 0.4, 0.13),
        by_side=pick(rng, (0.05, 0.5, 0.95)),
        by_corner=pick(rng, (0.0, 0.4, 0.9)),
        tosses=_sometimes(rng, 0.4, 0.7),
        slides=_sometimes(rng, 0.3, 0.6),
        lingers=_sometimes(rng, 0.6, 0.3),
        pats=_sometimes(rng, 0.4, 0.8),
        dithers=_sometimes(rng, 0.6, 0.2),
        hovers=_sometimes(rng, 0.6, 0.1),
        touches=_sometimes(rng, 0.5, 0.1),
        pairs_up=_sometimes(rng, 0.5, 0.9),
        squares=_sometimes(rng, 0.5, 0.12),
        wrong_rank=rng.uniform(0.03, 0.07),
        rare_fouls=0.014,
        poises=_sometimes(rng, 0.6, 1.0),
        shows_early=_sometimes(rng, 0.3, 0.8),
        pulls_out=rng.uniform(0.2, 0.7),
        takes_back=rng.uniform(0.3, 0.95),
        draws_at_once=rng.random(),
    )


def _sometimes(rng: Generator, share_of_people: float, most: float) -> float:
    """The strength of a habit that only some people have at all."""
    return rng.uniform(0.2 * most, most) if rng.random() < share_of_people else 0.0
