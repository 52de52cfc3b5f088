"""Joins the camera, the evening's matches, the voice and the pages. One thread runs it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from referee.live import commands
from referee.live.announcer import Announcer
from referee.live.cameras import Cameras
from referee.live.evening import Evening
from referee.live.hosting import Hosting
from referee.live.link import Link, Warnings
from referee.live.match import Match, Storage
from referee.live.obeying import obey
from referee.live.preferences import Preferences
from referee.live.presence import Presence
from referee.live.snapshot import Snapshot
from referee.media.feed import Feed
from referee.media.playback import Playback
from referee.speech.loudspeaker import Loudspeaker
from referee.storage.archive import Past
from referee.storage.settings import Settings
from referee.vision.networks import Networks

TICK = 0.05  # seconds to wait for a frame before seeing to anything else
NOTICES_KEPT = 4


class LiveSession:
    def __init__(
        self,
        settings: Settings,
        networks: Networks,
        source: Feed | Playback,
        speaker: Loudspeaker | None,
        storage: Storage,
        tell: Callable[[float | None, str], None],
        resumed: Path | None = None,
        offer: Past | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`tell` is given each line for the terminal with its time in the match, and each notice with none.

        Frames bring their own times. The voice and the pages go by `clock`.
        """
        self._tell, self._clock = tell, clock
        self._notices: tuple[str, ...] = ()
        self.stopping = threading.Event()
        self.cameras, self.presence = Cameras(source), Presence(clock)
        self.preferences = Preferences(settings, storage.archive is not None, self._notify)
        self.announcer = Announcer(speaker, self._notify, clock)
        self.hosting = Hosting(self.announcer, self.preferences, self.cameras, networks, tell)
        self.evening = Evening(
            self.preferences, self.cameras, networks, storage, self._notify, self.hosting.announce, resumed, offer
        )
        self.link = Link(self._snapshot())

    @property
    def match(self) -> Match:
        return self.evening.match

    def run(self) -> None:
        """Until it is stopped, or a film has ended and no page is left open to argue over it."""
        while not self.stopping.is_set():
            if self.cameras.film_ended and not self.presence.page_is_open and not self.announcer.has_more_to_say:
                return
            self.step()

    def step(self) -> None:
        self.serve_commands()
        cameras, judge, busy = self.cameras, self.match.judge, self.presence.busy
        judge.audience = self.hosting.audience(self.match, self.presence)
        if not cameras.source.live and (cameras.film_ended or busy or judge.state.paused):
            time.sleep(TICK)  # a film can wait
        elif frame := cameras.next(TICK, since=judge.now):
            judge.lose_camera(False)
            self.evening.watch(frame)
            if cameras.source.live:
                self.hosting.watch(self.match, self._clock(), busy)
        elif cameras.film_ended:
            self.evening.finish_watching("finished")
        elif cameras.source.lost:
            judge.advance(cameras.now)
            if cameras.frame:  # one that has never given a picture has not been lost
                judge.lose_camera(True)
        self._catch_up()

    def serve_commands(self) -> None:
        self.link.serve(self._obey)

    def close(self) -> None:
        self.evening.close()
        self.cameras.close()

    def _obey(self, command: commands.Command) -> Warnings:
        if isinstance(command, commands.Rehearse):
            self.evening.rehearse(self.hosting.new_rehearsal())
        warnings = obey(command, self.evening, self.preferences, self.cameras, self.announcer, self.presence)
        self._catch_up()
        return warnings

    def _catch_up(self) -> None:
        """Has the match, the voice and the pages follow whatever has changed."""
        self.match.follow(self.preferences.settings)
        self.hosting.follow_settings()
        self.evening.publish()
        self.hosting.go_on(self.match)
        self.link.snapshot = self._snapshot()

    def _notify(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices = (*self._notices, notice)[-NOTICES_KEPT:]
            self._tell(None, notice)

    def _snapshot(self) -> Snapshot:
        match, referee, cameras = self.match, self.match.referee, self.cameras
        return Snapshot(
            match_number=self.evening.match_number,
            state=match.state,
            events=tuple(match.judge.corrected_events),
            lines=tuple(match.judge.lines),
            now=match.judge.now,
            folder=match.folder,
            settings=self.preferences.settings,
            offer=self.evening.offer,
            regulars=self.preferences.regulars.names,
            rehearsal=match.rehearsing.view() if match.rehearsing else None,
            device=cameras.source.device,
            phone=cameras.phone.view() if cameras.phone else None,
            frame_rate=cameras.source.rate,
            watched_rate=cameras.watched_rate,
            from_camera=cameras.source.live,
            film_ended=cameras.film_ended,
            camera_lost=match.state.camera_lost if cameras.frame else cameras.source.lost,
            frame=cameras.frame,
            layout=referee.view.layout if referee.view and referee.watching else None,
            marks=match.marks,
            still=match.replay.latest if cameras.frame else None,
            replays=match.replay.clips(),
            clock=self._clock(),
            announcements=tuple(self.announcer.announcements),
            voiced_by=self.announcer.page,
            has_loudspeaker=self.announcer.speaker is not None,
            voice_ready=self.announcer.ready.is_set(),
            notices=self._notices,
        )
