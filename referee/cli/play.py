"""`referee play` and `referee demo`."""

import sys
import threading
import time
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from referee.cli.interrupts import interruptible
from referee.judge.events import Event, SettingsChanged
from referee.live.archive import Archive
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.settings import Settings, remembered
from referee.record import logfile
from referee.record.files import writing
from referee.sources.camera import Camera
from referee.sources.choice import DEMO, source_for
from referee.sources.playback import Playback
from referee.table.layout import no_table
from referee.validation import validated
from referee.vision.networks import Networks
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.speech import voice_identifier
from referee.voice.transcript import clock, said
from referee.web.app import Site
from referee.web.server import serving

SET_UP_WAIT = 30  # seconds that the first count waits for a slow browser
PAGE_WAIT = 8  # seconds that a film waits for the page to be opened


class Page(NamedTuple):
    port: int
    open_browser: bool
    set_up_first: bool = False


def run_demo(port: int | None, open_browser: bool) -> None:
    page = None if port is None else Page(port, open_browser)
    _referee(Settings(), Networks(), Playback(DEMO), Storage(None), None, page)


def run_play(
    camera: str | None,
    named: dict[str, Any],
    networks: Networks,
    out: Path | None,
    record: bool,
    trace: bool,
    new: bool,
    port: int | None,
    open_browser: bool,
) -> None:
    """`named` are the settings given on the command line. With no `port` there is no page."""
    if "voice" in named:
        voice_identifier(named["voice"])
    stored = remembered()
    settings = (stored or Settings()).changed(validated(Settings, named))
    source = source_for(camera, settings.camera, can_wait=port is not None and (open_browser or bool(settings.camera)))
    if out:
        with writing(out / logfile.NAME):
            out.mkdir(parents=True, exist_ok=True)
    archive, live = Archive(out), source.live
    past = archive.unfinished() if live and not new else None
    if past and all(named[key] == getattr(past.state, key) for key in named.keys() & {"players", "rules"}):
        settings = settings.model_copy(update={"players": past.state.players, "rules": past.state.rules})
    else:
        past = None
    storage = Storage(archive, record, trace, keeps_empty_logs=out is not None)
    page = None if port is None else Page(port, open_browser, live and stored is None and past is None)
    _referee(settings, networks, source, storage, past.folder if past else None, page)


def _referee(
    settings: Settings,
    networks: Networks,
    source: Camera | Playback,
    storage: Storage,
    resumed: Path | None,
    page: Page | None,
) -> None:
    players = [settings.players]

    def tell(news: Event | str) -> None:
        if isinstance(news, str):
            print(news, file=sys.stderr)
        elif isinstance(news, SettingsChanged):
            players[0] = news.players
        elif text := said(news, players[0]):
            print(f"{clock(news.t):>5}  {text}")

    with ExitStack() as stack:
        speaker = Loudspeaker.find()
        if speaker:
            stack.callback(speaker.close)
        session = stack.enter_context(closing(LiveSession(settings, networks, source, speaker, storage, tell, resumed)))
        stack.enter_context(interruptible(session.stopping))
        if page:
            site = Site(session.link, networks, storage.archive, session.open_camera, page.set_up_first)
            address = stack.enter_context(serving(site, page.port))
            print(f"The referee's page is at {address} (Ctrl-C stops it)")
            if page.open_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            if page.open_browser and page.set_up_first:
                session.expect_set_up(SET_UP_WAIT)
        if resumed:
            print("Carrying on with the last match; --new starts another.")
        if isinstance(source, Playback):
            source.hurried = source.device.source == str(DEMO) and not page and not speaker
            deadline = time.perf_counter() + PAGE_WAIT
            while page and not (session.page_is_open or session.stopping.wait(0.05) or time.perf_counter() > deadline):
                session.serve_commands()
            session.announcer.ready.wait(PAGE_WAIT)
        session.run()
        session.stopping.wait(speaker.seconds_left if speaker else 0)  # let the last call be heard
    if session.film_ended and not session.match.state.rounds and not session.match.state.in_round:
        raise no_table(source.device.source, session.settings.rules.game)
    if session.match.folder:
        print(f"The log is in {session.match.folder / logfile.NAME}")
