"""Shows simulated sightings to a referee."""

from collections.abc import Iterable

import numpy as np

from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.rules.house import Rules
from referee.table import shapes
from referee.table.layout import Layout, find_layout
from referee.tracking.reporting import SURE
from referee.vision.sighting import Sighting


def refereed(seen: Iterable[Sighting], rules: Rules, heard: bool = False, sure: float = SURE) -> list[Event]:
    """The log of a referee that is shown these sightings."""
    referee = Referee(rules, ("Blue", "Red"), sure=sure)
    referee.room.heard = heard
    watch(referee, seen)
    referee.finish()
    return referee.log.collect()


def watch(referee: Referee, seen: Iterable[Sighting]) -> None:
    for sighting in seen:
        if referee.needs_table:
            in_play = any(abs(card.middle.imag) < 1 and card.chances is not None for card in sighting.cards)
            if not (in_play and referee.between_rounds) and (layout := _layout(sighting, referee.log.state.rules)):
                referee.table_found(sighting.t, layout, in_play)
        referee.see(sighting)


def _layout(sighting: Sighting, rules: Rules) -> Layout | None:
    """With its places where they truly are, since these sightings are not straightened through it."""
    outlines = np.array([card.corners for card in sighting.cards])
    if rules.game == "speed":
        in_the_middle = sum(abs(card.middle.imag) < 1 for card in sighting.cards)
        return Layout(np.eye(3), (np.zeros((0, 2)), np.zeros((0, 2)))) if in_the_middle >= 2 else None
    layout = find_layout(outlines, np.array([card.chances is not None for card in sighting.cards]))
    if layout is None:
        return None
    near, far = (shapes.moved(places, np.linalg.inv(layout.to_table)) for places in layout.places)
    return Layout(np.eye(3), (near, far))
