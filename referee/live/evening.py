"""Match after match before one camera. One thread runs it; the page's requests are done there, between frames."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.judge.events import Event
from referee.live.announcer import Announcer
from referee.live.archive import Archive
from referee.live.match import Match
from referee.live.settings import Settings, remember
from referee.sources.camera import Camera
from referee.sources.frame import Frame
from referee.sources.playback import Playback
from referee.vision.networks import Networks
from referee.voice.loudspeaker import Loudspeaker

TICK = 0.05  # seconds to wait for a frame before seeing to anything else
PRESENCE = 1.5  # for which a page that has stopped asking is taken to be there


@dataclass(frozen=True)
class Keeping:
    """What is written to disk."""

    archive: Archive | None  # None keeps nothing
    video: bool = False
    resumed: Path | None = None
    tidy: bool = True  # of matches in which nothing was played
    trace: bool = False


class Evening:
    def __init__(
        self,
        settings: Settings,
        networks: Networks,
        source: Camera | Playback,
        speaker: Loudspeaker | None,
        keeping: Keeping,
        tell: Callable[[Event | str], None],
    ) -> None:
        """`tell` is given each event, and each notice."""
        self.settings, self.networks, self.source, self.keeping, self._tell = settings, networks, source, keeping, tell
        self.notices: list[str] = []
        self.frame: Frame | None = None
        self.camera_lost = False
        self.number = 0  # of the match
        self.stopping = threading.Event()
        self.announcer = Announcer(speaker, self.notify)
        self._requests: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._watched = self._busy = -PRESENCE
        self._begin(keeping.resumed)
        self.announcer.follow(settings)

    @property
    def finished(self) -> bool:
        return isinstance(self.source, Playback) and self.source.ended

    @property
    def now(self) -> float:
        """On the clock of this match's log."""
        return self.source.now - self._origin

    @property
    def watched(self) -> bool:
        return time.perf_counter() - self._watched < PRESENCE

    def page_is_open(self, busy: bool) -> None:
        """A `busy` page shows the set-up, a replay or a correction, so nobody is waiting for a count."""
        self._watched = time.perf_counter()
        self._busy = self._watched if busy else self._busy

    def expect_set_up(self, seconds: float) -> None:
        """Holds the count while the browser opens."""
        self._busy = time.perf_counter() + seconds

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices = [*self.notices[-3:], notice]
            self._tell(notice)

    def ask(self, work: Callable[[], Any]) -> None:
        """Has the referee's thread do something, and waits for it. Its errors are raised here."""
        self._requests.put((work, done := Future[Any]()))
        try:
            done.result(timeout=10)
        finally:
            done.cancel()  # if it has not begun, it must not be done after the page was told to try again

    def run(self) -> None:
        """Until it is stopped, or a film has ended and no page is left open to argue over it."""
        while not self.stopping.is_set() and (not self.finished or self.watched):
            self.step()

    def step(self) -> None:
        self.serve_requests()
        room, busy = self.match.referee.room, time.perf_counter() - self._busy < PRESENCE
        live = self.source.live
        room.heard, room.busy, room.beat = live and self.announcer.audible, live and busy, self.announcer.speech.beat
        if not live and (self.finished or busy or self.match.state.paused):
            time.sleep(TICK)  # a film can wait
        elif frame := self.source.next(TICK):
            self._watch(frame)
        elif self.finished:
            self._publish(self.match.pipeline.finish())
        elif self.source.lost:
            self.match.referee.log.now = self.now
            self._note_camera(lost=True)

    def serve_requests(self) -> None:
        while not self._requests.empty():
            work, done = self._requests.get()
            if not done.set_running_or_notify_cancel():
                continue
            try:
                work()
            except Exception as error:  # whatever the page asks, the game goes on
                done.set_exception(error)
            else:
                self._publish(self.match.referee.log.collect())
                done.set_result(None)

    def close(self) -> None:
        self._end_match("stopped")
        self.source.close()

    def pause(self, paused: bool) -> None:
        if paused != self.match.state.paused:
            self.match.referee.log.write("pause" if paused else "unpause")

    def rematch(self) -> None:
        self._end_match("abandoned")
        self._begin(None)

    def stop_recording(self) -> None:
        self.keeping = replace(self.keeping, video=False)
        self.match.stop_recording()

    def change(self, changes: Mapping[str, Any]) -> None:
        before, settings = self.settings, self.settings.changed(changes)
        self.settings = settings
        self.announcer.follow(settings)
        self.match.referee.change(settings.rules, settings.players)
        if settings.calibration is not before.calibration:
            self.match.pipeline.calibrate(settings.calibration)
        try:
            if self.keeping.archive:  # the demo remembers nothing
                remember(settings)
        except InputError as error:
            self.notify(f"The set-up will not be remembered. {error}")

    def use_camera(self, camera: Camera) -> None:
        threading.Thread(target=self.source.close, daemon=True).start()
        self.source, self.settings = camera, replace(self.settings, calibration=None)
        self._origin = camera.now - self.match.referee.log.now
        self.match.pipeline.calibrate(None)

    def _begin(self, resumed: Path | None) -> None:
        folder = resumed or (self.keeping.archive.new_folder() if self.keeping.archive else None)
        self.match = Match(self.settings, self.networks, folder, self.keeping.video, self.keeping.trace, self.notify)
        self._origin, self.number = self.source.now - self.match.referee.log.now, self.number + 1
        if self.source.live and not resumed:
            self.match.referee.log.write("live")
        self.match.referee.change(self.settings.rules, self.settings.players)
        self._publish(self.match.referee.log.collect())

    def _end_match(self, reason: str) -> None:
        if not self.finished:
            self._publish(self.match.pipeline.finish("finished" if self.match.state.phase == "over" else reason))
        self.match.close(self.keeping.tidy)

    def _watch(self, frame: Frame) -> None:
        match, frame = self.match, replace(frame, t=frame.t - self._origin)
        if frame.t < match.referee.log.now:  # it was taken before this match began
            return
        self.frame = frame
        self._note_camera(lost=False)
        if match.state.phase == "over":
            # A new deal is a new match, with a log of its own.
            if not match.state.paused and match.pipeline.search.look(frame, match.state.rules, fresh_deal=True):
                self.rematch()
                return
            match.referee.log.now = frame.t
        else:
            self._publish(match.pipeline.step(frame))
        match.film(frame)

    def _note_camera(self, lost: bool) -> None:
        if lost != self.camera_lost:
            self.camera_lost = lost
            self.match.referee.log.write("camera_lost" if lost else "camera_back")
            self._publish(self.match.referee.log.collect())

    def _publish(self, events: list[Event]) -> None:
        news = [told for event in events for told in (event, *self._changed_by(event))]
        for event in news:
            self.announcer.announce(event, self.match.state.players)
        self.match.keep(events)
        for event in news:
            self._tell(event)

    def _changed_by(self, event: Event) -> list[Event]:
        """The rulings that are worth saying again after a correction: whose the slap is, and whose the match."""
        if event["type"] != "correction":
            return []
        story = self.match.referee.log.story
        endings = [other for other in story if other["type"] == "match_end" and self.match.state.phase == "over"]
        return [story[event["target"]]] * ("player" in event["changes"]) + endings[-1:]
