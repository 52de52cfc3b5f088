"""A live session and its page, before a camera that gives simulated sightings in place of pixels to read."""

import math
import threading
import time
from collections import deque
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from unittest.mock import patch

from referee.engine.pipeline import Pipeline
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.media.choice import DEMO
from referee.media.devices import Device
from referee.media.feed import Feed
from referee.media.frame import Frame
from referee.media.marking import shrunk
from referee.media.video import Video
from referee.storage.archive import Archive
from referee.storage.settings import Settings
from referee.web.app import Site
from referee.web.phone.listener import Phone
from referee.web.records import Records
from referee.web.server import serving
from simulation.refereeing import show
from tests.helpers.command import until
from tests.helpers.phoning import loopback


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
        show(pipeline.referee, replace(camera.seen, t=frame.t))
        return pipeline.referee.judge.collect()

    storage = Storage(Archive(folder), video)
    session = LiveSession(settings or Settings(), networks, camera, None, storage, lambda *_: None, **options)
    records = Records(session.link, networks, storage.archive)
    session.cameras.open_phone = lambda picked: Phone(session.link, records.uploads.from_phone, picked, loopback, 0)
    site = Site(session.link, networks, records, session.cameras.open_webcam, set_up_first=False)
    sees = step if isinstance(camera, SimulatedCamera) else Pipeline.step
    with closing(session), closing(records), serving(site, 0) as address, patch.object(Pipeline, "step", sees):
        (referee := threading.Thread(target=session.run)).start()
        try:
            yield session, address
        finally:
            session.stopping.set()
            referee.join()
