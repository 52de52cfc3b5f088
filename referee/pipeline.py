"""Joins the stages. Live play, the demo and review differ only in where frames come from and who listens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from referee.arrays import Array
from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.rules.cards import DECK
from referee.rules.house import Rules
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.tracking.weighing import Weighing
from referee.vision.networks import Networks
from referee.vision.search import TableSearch
from referee.vision.sighting import Sighting
from referee.vision.watcher import Watcher

LOOK_EVERY = 1 / 30  # seconds. Any oftener, and a card in flight would seem to lie still.
SMALLEST = 38  # pixels to a card's width, below which misreads accuse people
BURST = 0.1  # a camera's frames can arrive so late, and then together


class Mark(NamedTuple):
    corners: Array  # in the picture
    card: str | None
    top: bool = True


class Pipeline:
    def __init__(
        self,
        rules: Rules,
        players: tuple[str, str],
        networks: Networks,
        calibration: Calibration | None = None,
        history: Sequence[Event] = (),
    ) -> None:
        self.referee = Referee(rules, players, history)
        self.search = TableSearch(networks, calibration)
        self.watcher: Watcher | None = None
        self.sighting: Sighting | None = None
        self._networks = networks
        self._size = (0, 0)
        self._due: float | None = None
        self._prepared = -1.0

    def step(self, frame: Frame) -> list[Event]:
        """The events that this frame decides."""
        referee, log = self.referee, self.referee.log
        if frame.missed:
            log.write("gap", until=round(frame.t, 3))
        log.now = frame.t
        if frame.size != self._size:  # another camera, or a phone that has been turned
            if self.watcher and not referee.needs_table:
                log.write("reframed")
            self._size, self.watcher = frame.size, None
        if log.state.paused:
            self.sighting = None
        elif self._is_due(frame.t):
            self._look(frame)
        elif self.watcher and referee.tracker and referee.slap_near:
            referee.tracker.follow_hands(self.watcher.look(frame, arms_only=True))
        return [self._outlined(event) for event in log.collect()]

    def prepare(self, frame: Frame) -> None:
        """Gets ahead with a frame that is still to come. It may be called on another thread."""
        watcher = self.watcher
        if watcher and self.referee.log.state.in_round and frame.t - self._prepared > 0.8 * LOOK_EVERY:
            self._prepared = frame.t
            watcher.prepare(frame)

    def finish(self, reason: str = "finished", settle: bool = True) -> list[Event]:
        self.referee.finish(reason, settle)
        return self.referee.log.collect()

    def run(self, frames: Iterable[Frame]) -> Iterator[Event]:
        for frame in frames:
            yield from self.step(frame)
        yield from self.finish()

    def calibrate(self, calibration: Calibration | None) -> None:
        """The players have moved the piles' outlines, or want them found again."""
        self.search.calibration = calibration
        log = self.referee.log
        if calibration and self.watcher and not self.referee.needs_table:
            self.watcher = Watcher(self._networks, calibration.layout(self._size))
            self.referee.table_found(log.now, self.watcher.layout, in_play=True)
        elif log.state.in_round:
            self.watcher = None
            log.write("reframed")

    def marks(self) -> list[Mark]:
        """The face-up cards as they are read now."""
        if self.watcher is None or self.sighting is None:
            searching = not self.referee.log.state.paused
            return [Mark(card.corners, card.card) for card in self.search.cards if card.card != "back" and searching]
        return [
            Mark(shapes.moved(card.corners, self.watcher.layout.to_picture), str(DECK[card.chances.argmax()]))
            for card in self.sighting.cards
            if card.chances is not None and card.score * card.chances.max() > 0.6
        ]

    def weighing(self) -> Weighing | None:
        """What the tracker saw and weighed in the latest frame, if it looked at that one."""
        tracker = self.referee.tracker
        return tracker.weighing() if tracker and tracker.spots.t == self.referee.log.now else None

    def _is_due(self, t: float) -> bool:
        due = t if self._due is None else self._due
        if t < due - 0.004:
            return False
        self._due = max(due, t - BURST) + LOOK_EVERY
        return True

    def _look(self, frame: Frame) -> None:
        referee = self.referee
        self.sighting = self.watcher.look(frame) if self.watcher and referee.log.state.in_round else None
        lost = referee.needs_table and not (self.sighting and referee.takes_up(self.sighting))
        if lost and (layout := self.search.look(frame, referee.log.state.rules, referee.between_rounds)):
            self.watcher = Watcher(self._networks, layout)
            referee.table_found(frame.t, layout, self.search.in_play)
            if layout.card_width < SMALLEST and referee.log.state.in_round and not referee.log.state.small_cards:
                referee.log.write("note", reason="small_cards")
            self.sighting = self.watcher.look(frame)
        if self.sighting:
            referee.see(self.sighting)

    def _outlined(self, event: Event) -> Event:
        """Adds to a call where in the picture it happened."""
        tracker = self.referee.tracker
        if "frames" not in event or tracker is None or self.watcher is None:
            return event
        if (spot := tracker.where(event.get("card"), event.get("pile"))) is not None:
            outline = shapes.moved(shapes.upright(spot, 0.9, 1.05), self.watcher.layout.to_picture)
            event["outline"] = (outline / self._size).round(4).tolist()
        return event
