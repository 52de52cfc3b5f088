"""Joins vision to the referee. Live play, the demo and review differ only in where frames come from and who listens.

In live play, `LiveSession` passes the events of each step to `Host.announce`, which has them spoken.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from referee.engine.driver import Referee
from referee.judge.events import Event
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, FirstDeal
from referee.judge.plain_events import PlainEvent, all_as_plain
from referee.media.frame import Frame
from referee.media.marking import Mark
from referee.rules.cards import DECK
from referee.rules.house import Rules
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.table.looks import FoundTable
from referee.tracking.weighing import Weighing
from referee.vision.eyes import Eyes
from referee.vision.networks import Networks

LOOK_EVERY = 1 / 30  # seconds. Any oftener, and a card in flight would seem to lie still.
PREPARE_EVERY = 0.8 * LOOK_EVERY  # a little oftener, so that no frame that is looked at is missed
JITTER = 0.004  # seconds by which a frame may be early and still be looked at
BURST = 0.1  # seconds; a camera's frames can arrive so late, and then together
WORTH_MARKING = 0.6  # the least chance that a card is there and rightly named


class Pipeline:
    def __init__(
        self,
        rules: Rules,
        players: tuple[str, str],
        networks: Networks,
        calibration: Calibration | None = None,
        history: Sequence[Event] = (),
        when: datetime | None = None,
        first_deal: FirstDeal = ASSUMED_FIRST,
    ) -> None:
        """Given the `history` of a match, it takes that match up again, and logs `when`."""
        self.referee = Referee(rules, players, history, when, first_deal, networks.description)
        self.eyes = Eyes(networks, calibration)
        self._size: tuple[int, int] | None = None  # of the latest frame
        self._due: float | None = None
        self._prepared = -1.0

    def step(self, frame: Frame) -> list[Event]:
        """The events that this frame decides."""
        referee, judge = self.referee, self.referee.judge
        if frame.missed:
            judge.miss_frames(until=frame.t)
        judge.advance(frame.t)
        self._size = frame.size
        if referee.view and referee.view.size != frame.size:  # another camera, or a phone that has been turned
            referee.forget_table()
        if self._is_due(frame.t):
            referee.step(self.eyes.look(frame, referee.wanted))
        elif self.eyes.watcher and referee.tracker and referee.slap_near:
            referee.tracker.follow_hands(self.eyes.watcher.look(frame, arms_only=True))
        return judge.collect()

    def prepare(self, frame: Frame) -> None:
        """Gets ahead with a frame that is still to come. It may be called on another thread."""
        watcher = self.eyes.watcher
        if watcher and self.referee.state.in_round and frame.t - self._prepared > PREPARE_EVERY:
            self._prepared = frame.t
            watcher.prepare(frame)

    def finish(self, reason: EndReason = "finished", settle: bool = True) -> list[Event]:
        self.referee.finish(reason, settle)
        return self.referee.judge.collect()

    def run(self, frames: Iterable[Frame]) -> Iterator[PlainEvent]:
        """The whole log, for scoring."""
        for frame in frames:
            yield from all_as_plain(self.step(frame))
        yield from all_as_plain(self.finish())

    def calibrate(self, calibration: Calibration | None) -> None:
        """The players have moved the piles' outlines, or want them found again."""
        self.eyes.search.calibration = calibration
        referee = self.referee
        if calibration and self._size and referee.watching:
            referee.use_table(FoundTable(calibration.layout(self._size), any(referee.state.landings), self._size))
        elif referee.state.in_round:
            referee.forget_table()

    def marks(self) -> list[Mark]:
        """The face-up cards as they are read now."""
        view, sighting = self.referee.view, self.referee.sighting
        if self.referee.state.paused:
            return []
        if view is None or sighting is None:
            return [Mark(card.corners, card.card) for card in self.eyes.search.cards if card.card != "back"]
        return [
            Mark(shapes.moved(card.corners, view.layout.to_picture), str(DECK[card.chances.argmax()]))
            for card in sighting.cards
            if card.chances is not None and card.score * card.chances.max() > WORTH_MARKING
        ]

    def weighing(self) -> Weighing | None:
        """What the tracker saw and weighed in the latest frame, if it looked at that one."""
        tracker = self.referee.tracker
        return tracker.weighing() if tracker and tracker.table.now == self.referee.judge.now else None

    def _is_due(self, t: float) -> bool:
        due = t if self._due is None else self._due
        if t < due - JITTER:
            return False
        self._due = max(due, t - BURST) + LOOK_EVERY
        return True
