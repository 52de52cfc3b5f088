"""`referee play` and `referee demo`."""

import sys
import threading
import time
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from referee.cli.interrupts import interruptible
from referee.errors import InputError
from referee.judge.events import Event, SettingsChanged
from referee.live import commands
from referee.live.archive import Archive, Past
from referee.live.cameras import no_camera
from referee.live.link import Link
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.settings import Settings, remembered
from referee.phone import STEPS
from referee.players import as_it_looks
from referee.record import logfile
from referee.record.files import writing
from referee.sources.choice import DEMO, source_for
from referee.sources.feed import Feed
from referee.sources.playback import Playback
from referee.table.layout import no_table
from referee.validation import validated
from referee.vision.networks import Networks
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.speech import voice_identifier
from referee.voice.transcript import clock, said
from referee.web.app import Site
from referee.web.records import Records
from referee.web.server import serving

SET_UP_WAIT = 30  # seconds that the first count waits for a slow browser
PHONE_LOOK_EVERY = 0.5  # seconds
PAGE_WAIT = 8  # seconds that a film waits for the page to be opened


class Page(NamedTuple):
    port: int
    open_browser: bool
    set_up_first: bool = False


class Wanted(NamedTuple):
    """The options of `referee play` that are not settings."""

    camera: str | None
    phone: bool
    out: Path | None
    record: bool
    trace: bool
    new: bool
    resume: bool
    port: int | None  # None serves no page
    open_browser: bool


class Start(NamedTuple):
    phone: bool = False
    resumed: Path | None = None
    offer: Past | None = None


def run_demo(port: int | None, open_browser: bool) -> None:
    page = None if port is None else Page(port, open_browser)
    _referee(Settings(), Networks(), Playback(DEMO), Storage(None), Start(), page)


def run_play(wanted: Wanted, named: dict[str, Any], networks: Networks) -> None:
    """`named` are the settings given on the command line."""
    if "voice" in named:
        voice_identifier(named["voice"])
    stored = remembered()
    settings = (stored or Settings()).changed(validated(Settings, named))
    if named.get("hints"):
        settings = settings.changed(Settings(hints=_player_called(named["hints"], settings.players)))
    with closing(_source(wanted, settings)) as source:  # a camera that is still being read would abort the exit
        _play(wanted, named, settings, networks, source, first_launch=stored is None)


def _play(
    wanted: Wanted,
    named: dict[str, Any],
    settings: Settings,
    networks: Networks,
    source: Feed | Playback,
    first_launch: bool,
) -> None:
    if wanted.out:
        with writing(wanted.out / logfile.NAME):
            wanted.out.mkdir(parents=True, exist_ok=True)
    archive = Archive(wanted.out)
    past = _unfinished(archive, named, wanted) if source.live and not wanted.new else None
    start = Start(wanted.phone)
    if past and wanted.resume:
        settings = settings.changed(Settings(players=past.state.players, rules=past.state.rules))
        start = start._replace(resumed=past.folder)
    elif past and wanted.port is not None:
        start = start._replace(offer=past)
    storage = Storage(archive, wanted.record, wanted.trace, keeps_empty_logs=wanted.out is not None)
    first = source.live and first_launch and past is None
    page = None if wanted.port is None else Page(wanted.port, wanted.open_browser, first)
    _referee(settings, networks, source, storage, start, page)


def _player_called(name: str, players: tuple[str, str]) -> str:
    for player in players:
        if as_it_looks(player) == as_it_looks(name.strip()):
            return player
    raise InputError(f"{name!r} is not playing: give --hints {players[0]} or {players[1]}, or other --players.")


def _source(wanted: Wanted, settings: Settings) -> Feed | Playback:
    """After an evening with a phone, the page offers one again, and the camera that faces the room stays off."""
    has_page = wanted.port is not None
    if wanted.phone or (settings.phone and has_page and wanted.camera is None):
        return no_camera()
    can_wait = has_page and (wanted.open_browser or bool(settings.camera))
    return source_for(wanted.camera, settings.camera, can_wait)


def _unfinished(archive: Archive, named: dict[str, Any], wanted: Wanted) -> Past | None:
    """The match that was broken off, unless other players or rules are named."""
    past = archive.unfinished()
    if past is None:
        if wanted.resume:
            print("No match was broken off in the last few hours, so this is a new one.")
        return None
    who = "{} and {}".format(*past.state.players)
    if any(named[key] != getattr(past.state, key) for key in named.keys() & {"players", "rules"}):
        if wanted.resume:
            raise InputError(f"The match of {who} has other players or rules: leave out --players and --rules.")
        return None
    if wanted.resume:
        print(f"Carrying on with the match of {who}.")
    else:
        how = "start again with --resume" if wanted.port is None else "press Carry on, on the page, or give --resume"
        print(f"The match of {who} was broken off. To take it up, {how}.")
    return past


def _follow_phone(link: Link, stopping: threading.Event) -> None:
    """Prints the phone's code, and any help with it, for those who have no page to read them on."""
    address = ""
    advice: tuple[str, ...] = ()
    while (phone := link.snapshot.phone) and not stopping.is_set():
        if phone.address != address:
            print(phone.code_as_text, f"The phone's page is at {phone.address}", *STEPS, sep="\n")
        if phone.advice and phone.advice != advice:
            print(*phone.advice, sep="\n")
        address, advice = phone.address, phone.advice
        stopping.wait(PHONE_LOOK_EVERY)


def _referee(
    settings: Settings,
    networks: Networks,
    source: Feed | Playback,
    storage: Storage,
    start: Start,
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
        session = LiveSession(settings, networks, source, speaker, storage, tell, start.resumed, start.offer)
        stack.enter_context(closing(session))
        stack.enter_context(interruptible(session.stopping))
        records = stack.enter_context(closing(Records(session.link, networks, storage.archive)))
        if page:
            session.take_videos(records.uploads.from_phone)
        if start.phone:
            opened = session.link.tell(commands.UsePhone())
            session.serve_commands()
            opened.result()
        if page:
            site = Site(session.link, networks, records, session.open_camera, page.set_up_first)
            address = stack.enter_context(serving(site, page.port))
            print(f"The referee's page is at {address} (Ctrl-C stops it)")
            if page.open_browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            if page.open_browser and (page.set_up_first or start.offer):
                session.expect_set_up(SET_UP_WAIT)
        if start.phone and not (page and page.open_browser):
            threading.Thread(target=_follow_phone, args=(session.link, session.stopping), daemon=True).start()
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
