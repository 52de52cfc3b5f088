"""`referee play` and `referee demo`."""

import sys
import threading
import time
import webbrowser
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.cli.transcript import no_table, transcribed
from referee.errors import InputError
from referee.folders import data_folder
from referee.judge.events import Event
from referee.live import Live
from referee.pipeline import Pipeline
from referee.record.logfile import LogFile
from referee.sources.camera import Camera, is_camera
from referee.sources.video import Video
from referee.voice.lines import COLOURS
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.speech import Speech
from referee.web.server import serving

DEMO = Path(__file__).parents[1] / "demo" / "round.mp4"
PAGE_WAIT = 8  # seconds that a film waits for the page to be opened


class Page(NamedTuple):
    port: int
    open_browser: bool


def default_folder() -> Path:
    return data_folder() / "matches" / f"{datetime.now():%Y-%m-%d-%H%M%S}"


def referee_live(pipeline: Pipeline, camera: str, voice: str | None, out: Path | None, page: Page | None) -> None:
    players = pipeline.players
    speech = Speech(players, voice)
    source = Camera(camera) if is_camera(camera) else Video(Path(camera))
    with ExitStack() as stack:
        speaker = Loudspeaker.find()
        if speaker:
            stack.callback(speaker.close)
        live = Live(pipeline, speech, speaker)
        address = stack.enter_context(serving(live, page.port)) if page else None
        terminal = _Terminal(players, LogFile(out) if out else None)
        if not speech.says_names:
            print(f"No speech engine is installed, so {players[0]} is {COLOURS[0]} and {players[1]} is {COLOURS[1]}.")
        if page and address:
            print(f"The referee's page is at {address} (Ctrl-C stops it)")
            if page.open_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        audience = bool(page or speaker)
        with suppress(KeyboardInterrupt):
            if page and isinstance(source, Video):
                live.watched.wait(PAGE_WAIT)
            hurry = camera == str(DEMO) and not audience
            frames = source.frames() if isinstance(source, Camera) or hurry else source.paced()
            live.run(stack.enter_context(closing(frames)), terminal.listen, isinstance(source, Camera))
            if isinstance(source, Camera):
                print("The camera stopped sending pictures: check its cable or its stream, and start again.")
            elif pipeline.watcher is None:
                raise no_table(camera)
            time.sleep(max(speaker.seconds_left if speaker else 0, 2 * bool(page)))  # let the last call be heard
        if terminal.log:
            print(f"The log is in {terminal.log.path}")


class _Terminal:
    def __init__(self, players: tuple[str, str], log: LogFile | None) -> None:
        self.log, self._players = log, players
        if log and log.earlier:
            print(f"The earlier log is now {log.earlier}")

    def listen(self, events: list[Event]) -> None:
        for event in events:
            if text := transcribed(event, self._players):
                print(text)
        try:
            if self.log:
                self.log.write(events)
        except InputError as error:  # a full disk stops the log, not the game
            print(error, file=sys.stderr)
            self.log = None
