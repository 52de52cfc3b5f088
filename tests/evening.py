"""A live session and its page, before a camera that gives simulated sightings in place of pixels to read."""

import math
import threading
import time
from collections import deque
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from unittest.mock import patch

from conftest import until

from referee.live.archive import Archive
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.settings import Settings
from referee.pipeline import Pipeline
from referee.record.marking import shrunk
from referee.simulation.refereeing import SimulatedLook
from referee.sources.choice import DEMO
from referee.sources.devices import Device
from referee.sources.feed import Feed
from referee.sources.frame import Frame
from referee.sources.video import Video
from referee.web.app import Site
from referee.web.records import Records
from referee.web.server import serving


@cache
def a_picture():
    return shrunk(next(Video(DEMO).frames()).picture, 320)


class SimulatedCamera(Feed):
    """Its clock is the scene's, and stands still until a test lets it run."""

    lost = False
    rate = 30

    def __init__(self, sightings=()):
        self.seen, self._t, self._until, self._coming = None, 0.0, 0.0, deque(sightings)
        self._waits = False
        super().__init__(Device("Simulated", "0"))

    @property
    def now(self):
        return self._t

    def next(self, timeout):
        last = self._until
        if not self._coming or self._coming[0].t > last:
            self._waits = last
            time.sleep(timeout)
            return None
        self.seen = self._coming.popleft()
        self._t = self.seen.t
        return Frame(self._t, a_picture())

    def run_to(self, t=math.inf):
        self._until = t
        until(lambda: self._waits == t)


@contextmanager
def evening(camera, networks, folder, settings=None, video=False, **options):
    """Yields the running session, and its page's address."""

    def step(pipeline, frame):
        pipeline.referee.step(SimulatedLook(replace(camera.seen, t=frame.t)))
        return pipeline.referee.judge.collect()

    storage = Storage(Archive(folder), video)
    session = LiveSession(settings or Settings(), networks, camera, None, storage, lambda _: None, **options)
    records = Records(session.link, networks, storage.archive)
    session.take_videos(records.uploads.from_phone)
    site = Site(session.link, networks, records, session.open_camera, set_up_first=False)
    sees = step if isinstance(camera, SimulatedCamera) else Pipeline.step
    with closing(session), closing(records), serving(site, 0) as address, patch.object(Pipeline, "step", sees):
        (referee := threading.Thread(target=session.run)).start()
        try:
            yield session, address
        finally:
            session.stopping.set()
            referee.join()
