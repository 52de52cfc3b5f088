"""A live session whose camera is a phone on loopback. The test is the only one to read its frames."""

import threading
from contextlib import closing, contextmanager

from referee.live.cameras import no_camera
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.snapshot import Network
from referee.storage.archive import Archive
from referee.storage.settings import Settings
from referee.web.phone.listener import Phone


def loopback():
    return [Network("127.0.0.1", "Wi-Fi")]


@contextmanager
def phone_of_a_session(networks, resumed=None, on_video=None, port=0, networks_found=loopback):
    """Yields the phone, with the session as its `session`. `resumed` is the folder of a match to take up."""
    storage = Storage(Archive(resumed) if resumed else None)
    session = LiveSession(Settings(), networks, no_camera(), None, storage, lambda *_: None, resumed)
    with closing(session), closing(Phone(session.link, on_video, None, networks_found, port)) as phone:
        phone.session = session
        (running := threading.Thread(target=session.run)).start()
        try:
            yield phone
        finally:
            session.stopping.set()
            running.join()
