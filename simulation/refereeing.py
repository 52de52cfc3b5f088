"""Shows simulated sightings to a referee."""

from collections.abc import Iterable

import numpy as np

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.judge.countdown import Audience
from referee.judge.holdings import KNOWN_FIRST
from referee.judge.plain_events import PlainEvent, all_as_plain
from referee.rules.cards import DECK
from referee.rules.house import Rules
from referee.table import shapes
from referee.table.layout import Layout, find_layout
from referee.table.looks import FoundTable, Look, are_gone
from referee.table.sighting import Sighting
from referee.vision.search import FACES_IN_A_ROUND

IN_THE_CENTRE = 1.0  # card widths from the line between the players


def show(referee: Referee, seen: Sighting) -> None:
    """Takes vision's part for one frame."""
    wanted = referee.wanted
    in_play = any(abs(card.middle.imag) < IN_THE_CENTRE and card.chances is not None for card in seen.cards)
    passed_over = in_play and wanted.fresh_deal and not _is_another_round(seen, wanted.left_over)
    layout = _layout(seen, wanted.rules) if wanted.search and not passed_over else None
    referee.step(Look(seen.t, seen, found=FoundTable(layout, in_play, sighting=seen) if layout else None))


def whole_log(referee: Referee, seen: Iterable[Sighting]) -> list[PlainEvent]:
    for sighting in seen:
        show(referee, sighting)
    referee.finish()
    return all_as_plain(referee.judge.collect())


def refereed(seen: Iterable[Sighting], rules: Rules, heard: bool = False) -> list[PlainEvent]:
    """The log of a referee that is shown these sightings. With `heard`, the players can hear its count."""
    referee = Referee(rules, SEATS, first_deal=KNOWN_FIRST)
    referee.judge.audience = Audience(hears_count=heard)
    return whole_log(referee, seen)


def _is_another_round(seen: Sighting, left_over: frozenset[str] | None) -> bool:
    faces = {str(DECK[card.chances.argmax()]): card.middle.imag for card in seen.cards if card.chances is not None}
    near, far = (sum(side * y > IN_THE_CENTRE for y in faces.values()) for side in (1, -1))
    return min(near, far) >= FACES_IN_A_ROUND and are_gone(left_over, faces)


def _layout(sighting: Sighting, rules: Rules) -> Layout | None:
    """With its places where they truly are, since these sightings are not straightened through it."""
    outlines = np.array([card.corners for card in sighting.cards])
    if rules.game == "speed":
        in_the_middle = sum(abs(card.middle.imag) < IN_THE_CENTRE for card in sighting.cards)
        return Layout(np.eye(3), (np.zeros((0, 2)), np.zeros((0, 2)))) if in_the_middle >= 2 else None
    layout = find_layout(outlines, np.array([card.chances is not None for card in sighting.cards]))
    if layout is None:
        return None
    near, far = (shapes.moved(places, np.linalg.inv(layout.to_table)) for places in layout.places)
    return Layout(np.eye(3), (near, far))
