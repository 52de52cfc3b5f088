"""Does one thing to the matches in SPIT_REFEREE_HOME, and dies or finds the disk full at its Nth change to a file.

    python -m tests.helpers.mishaps review|upload|correction|deletion kill|full N VIDEO

It prints how many changes were tried.
"""

import errno
import json
import os
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from referee.base.folders import data_folder
from referee.cli import main
from referee.live.cameras import no_camera
from referee.vision.networks import Networks
from tests.helpers.command import until
from tests.helpers.evening import evening

NEED_ROOM = ("open", "os.mkdir")
CHANGES = (*NEED_ROOM, "os.rename", "os.remove", "os.rmdir", "os.utime", "shutil.rmtree")
changes = count(1)


def arrange(mishap, nth):
    def hook(event, arguments):
        if event not in CHANGES or not str(arguments[0]).startswith(str(data_folder())):
            return
        writes = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes and not (event == "os.mkdir" and Path(arguments[0]).exists()) and next(changes) >= nth:
            if mishap == "kill":
                os._exit(9)
            if event in NEED_ROOM and not Path(arguments[0]).exists():
                raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(hook)


def command(*arguments):
    sys.argv[1:] = map(str, arguments)
    with suppress(SystemExit):
        main()


def on_the_page(route, body, mishap, nth):
    with evening(no_camera(), Networks(), None) as (_, address), suppress(HTTPError):
        arrange(mishap, nth)
        urlopen(address + route, body)
        until(lambda: all(job["state"] in ("done", "failed") for job in json.load(urlopen(address + "jobs"))))


if __name__ == "__main__":
    work, mishap, nth, video = sys.argv[1:]
    match = data_folder() / "matches" / "ann-and-bo"
    if work == "upload":
        on_the_page("review?name=a.mp4&first=Cy&second=Di", Path(video).read_bytes(), mishap, int(nth))
    elif work == "deletion":
        on_the_page("delete-match", b'{"name": "ann-and-bo"}', mishap, int(nth))
    else:
        arrange(mishap, int(nth))
        if work == "review":
            command("review", video, "--out", match, "--players", "Cy", "Di")
        else:
            command("correct", match, "--swap")
    print(next(changes) - 1)
