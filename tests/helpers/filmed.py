"""A live session before a camera that shows a film, on a clock that the test drives."""

import math

from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.media.choice import DEMO
from referee.media.devices import Device
from referee.media.feed import Feed
from referee.media.video import Video
from referee.storage.archive import Archive
from referee.storage.settings import Settings

FRAME_TIME = 1 / 30


class FilmCamera(Feed):
    """Each frame that is asked for moves its clock on. The film waits at second `until`, as a still table."""

    def __init__(self, frames=None):
        self.until, self.stalled, self._clock = math.inf, False, 0.0
        self._frames = iter(frames or Video(DEMO).frames())
        self.frame = next(self._frames)
        super().__init__(Device("Film", "0"))

    @property
    def now(self):
        return self._clock

    def next(self, timeout):
        self._clock += FRAME_TIME
        if not self.stalled:
            self.deliver(self._clock, self.frame.picture)
            self.frame = self.frame if self.frame.t >= self.until else next(self._frames, self.frame)
        return super().next(timeout * self.stalled)


class Watching:
    """`printed` is what the terminal would show."""

    def __init__(self, camera, networks, folder, settings=None, video=False, **options):
        self.camera, self.printed = camera, []
        storage, settings = Storage(Archive(folder), video), settings or Settings()
        self.session = LiveSession(settings, networks, camera, None, storage, self._print, **options, clock=self._now)

    def run_to(self, second):
        self.camera.until = second
        while self.camera.frame.t < second:
            self.session.step()
        return self

    def wait(self, seconds):
        self.camera.until = self.camera.frame.t
        for _ in range(round(seconds / FRAME_TIME)):
            self.session.step()
        return self

    def obey(self, command):
        done = self.session.link.tell(command)
        self.session.serve_commands()
        return done.result()

    def crash(self):
        """Lets go of the files, as the system would, and writes nothing more."""
        self.session.match.close()

    def close(self):
        self.session.close()

    def _now(self):
        return self.camera.now

    def _print(self, t, text):
        self.printed.append(text)
