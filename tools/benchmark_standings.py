"""Times the standings and the list of matches with a thousand copies of a log, shared among a dozen players.

python -m tools.benchmark_standings LOG
"""

import json
import math
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from urllib.request import urlopen

from referee.live.cameras import no_camera
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.review.standings.index import Index
from referee.storage.archive import Archive
from referee.storage.logfile import NAME, log_in
from referee.storage.settings import Settings
from referee.vision.networks import Networks
from referee.web.app import Site
from referee.web.records import Records
from referee.web.server import serving

MATCHES = 1000
PLAYERS = [f"Player {letter}" for letter in "ABCDEFGHIJKL"]
PAGES = ("standings", "standings?player=Player+A", "matches", "matches.csv")


def write_copies(log: Path, root: Path) -> None:
    start, rest = log.read_text("utf-8").split("\n", 1)
    chance, today = random.Random(0), datetime.now().astimezone()
    for number in range(MATCHES):
        changes = {"players": chance.sample(PLAYERS, 2), "filmed": (today - timedelta(days=number)).isoformat()}
        (root / str(number)).mkdir(parents=True)
        (root / str(number) / NAME).write_text(json.dumps(json.loads(start) | changes) + "\n" + rest, "utf-8")


def timed(what: str, work: Callable[[], object]) -> None:
    began, used = time.perf_counter(), time.process_time()
    work()
    print(f"{what}: {time.perf_counter() - began:.2f} s, with {time.process_time() - used:.2f} s of CPU")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["SPIT_REFEREE_HOME"] = home
        archive, networks = Archive(None), Networks()
        write_copies(log_in(Path(sys.argv[1])), archive.root)
        timed("Reading every log once", lambda: Index(archive).look(math.inf))
        with (
            closing(LiveSession(Settings(), networks, no_camera(), None, Storage(None), print)) as session,
            closing(Records(session.link, networks, archive)) as records,
            serving(Site(session.link, networks, records, session.cameras.open_webcam, False), 0) as address,
        ):
            for page in PAGES:  # the first is as after a launch, with the summaries still on disk
                timed(page, urlopen_of(address + page))


def urlopen_of(address: str) -> Callable[[], object]:
    return lambda: urlopen(address).read()


if __name__ == "__main__":
    main()
