"""What people do that has nothing to do with the game. These scripts never end."""

from simulation.bodies import Person
from simulation.handling import Handling
from simulation.moment import ONLOOKER
from simulation.motion import Script, ticks_in, wait
from simulation.stage import Stage


def start_fidgets(stage: Stage) -> None:
    for person in stage.people:
        if person.number == ONLOOKER:
            stage.meanwhile(_point_at_things(stage, person))
        elif person.manner.lean_every:
            stage.meanwhile(_lean_in(stage, person, person.manner.lean_every))


def _lean_in(stage: Stage, person: Person, every: float) -> Script:
    while True:
        yield from wait(stage.rng.exponential(every))
        for lean, stays in ((stage.rng.uniform(0.6, 1.25), stage.rng.uniform(0.5, 3)), (0.0, 0.0)):
            seconds = stage.rng.uniform(0.6, 1.1)
            person.lean.aim(lean, ticks_in(seconds))
            yield from wait(seconds + stays)


def _point_at_things(stage: Stage, onlooker: Person) -> Script:
    rng, handling, lap = stage.rng, Handling(stage, onlooker.main_hand), onlooker.main_hand.spot.value
    while True:
        yield from wait(rng.uniform(8, 25))
        spot = complex(-onlooker.forwards.real * rng.uniform(0.3, 4), rng.uniform(-1.5, 1.5))
        yield from handling.reach(spot, rng.uniform(1.3, 2.5))
        yield from wait(rng.uniform(0.2, 1.5))
        yield from handling.reach(lap, 0.1)
