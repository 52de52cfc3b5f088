"""The table as the camera has it: how that is logged, and whether a sighting still shows a round on it."""

from dataclasses import dataclass, replace

import numpy as np

from referee.judge.events import TableLayout
from referee.judge.state import State
from referee.table import shapes
from referee.table.framing import OUTLINE, Framing
from referee.table.layout import Layout
from referee.table.looks import FoundTable
from referee.table.sighting import SeenCard, Sighting

SMALLEST_CARD = 38  # pixels to a card's width, below which misreads accuse people
CLEAR_SCORE = 0.6  # of a detection that is surely a card
FEWEST_FACES = 3  # on a table that is in play; two centre piles are enough where there are no tableaus
AT_ITS_PLACE = 0.6  # card widths across from a place, within which a card lies there
MOST_IN_HANDS = 0.25  # the share of the cards over the rows that may be on their way somewhere
WORTH_LOGGING = 0.4  # card widths by which something has moved


@dataclass(frozen=True)
class TableView(Framing):
    @classmethod
    def logged(cls, event: TableLayout) -> "TableView":
        near, far = (np.array(row, float).reshape(-1, 2) for row in event.places)
        return cls(Layout(np.array(event.to_table), (near, far)), event.size)

    def as_event(self) -> TableLayout:
        near, far = (row.round(3).tolist() for row in self.layout.places)
        to_table = [[float(f"{number:.7g}") for number in row] for row in self.layout.to_table]
        return TableLayout.model_validate({"to_table": to_table, "places": (near, far), "size": self.size})

    def with_places(self, places: tuple[list[complex], list[complex]]) -> "TableView":
        near, far = (np.array([(place.real, place.imag) for place in row]).reshape(-1, 2) for row in places)
        return TableView(replace(self.layout, places=(near, far)), self.size)

    def differs_from(self, logged: TableLayout) -> bool:
        """Whether the camera or any pile has moved by enough to matter."""
        other = TableView.logged(logged)
        if self.size != other.size or list(map(len, self.layout.places)) != list(map(len, other.layout.places)):
            return True
        points = np.vstack([*self.layout.places, shapes.upright(0j, *OUTLINE)])
        before = np.vstack([*other.layout.places, shapes.upright(0j, *OUTLINE)])
        now = shapes.moved(points, other.layout.to_table @ self.layout.to_picture)
        return bool(np.linalg.norm(now - before, axis=1).max() > WORTH_LOGGING)

    @property
    def cards_too_small(self) -> bool:
        return self.size is not None and self.layout.card_width < SMALLEST_CARD

    def shows_cards(self, sighting: Sighting, state: State) -> bool:
        face_down_deal = self.layout.centre_alone and state.phase == "dealt" and bool(sighting.cards)
        return face_down_deal or bool(self._faces(sighting))

    def still_in_play(self, sighting: Sighting, state: State) -> FoundTable | None:
        """This same table, if the round seems to be going on at it. With the centre bare, they are dealing afresh."""
        owners = [self.layout.owner(card.middle) for card in self._faces(sighting)]
        in_play = None in owners
        enough = len(owners) >= FEWEST_FACES - self.layout.centre_alone
        return FoundTable(self.layout, in_play, self.size) if enough and (in_play or state.phase == "dealt") else None

    def lines_up_with(self, sighting: Sighting) -> bool:
        """Whether the tableau cards lie at their places, as they do unless the camera or the rows have moved."""
        off_their_places = in_rows = 0
        for card in self._faces(sighting):
            if (player := self.layout.owner(card.middle)) is not None:
                in_rows += 1
                to_nearest_place = abs(self.layout.places[player][:, 0] - card.middle.real).min(initial=np.inf)
                off_their_places += to_nearest_place > AT_ITS_PLACE
        return off_their_places <= MOST_IN_HANDS * in_rows

    def _faces(self, sighting: Sighting) -> list[SeenCard]:
        faces = [card for card in sighting.cards if card.score > CLEAR_SCORE and card.chances is not None]
        return [card for card in faces if not self.layout.centre_alone or self.layout.owner(card.middle) is None]
