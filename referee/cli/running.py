"""Runs a live session with its page, its phone and its terminal, until it is stopped."""

import sys
import threading
import time
import webbrowser
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import segno

from referee.base.clock import clock
from referee.base.errors import InputError
from referee.cli.interrupts import interruptible
from referee.live import commands
from referee.live.link import Link
from referee.live.match import Storage
from referee.live.session import TICK, LiveSession
from referee.media.choice import DEMO
from referee.media.feed import Feed
from referee.media.playback import Playback
from referee.speech.loudspeaker import Loudspeaker
from referee.storage import logfile
from referee.storage.archive import Archive, Past
from referee.storage.files import save
from referee.storage.settings import Settings
from referee.storage.sightings_file import packed_sightings
from referee.table.layout import no_table
from referee.vision.networks import Networks
from referee.web.app import Site
from referee.web.phone.advice import STEPS
from referee.web.phone.listener import Phone
from referee.web.records import Records
from referee.web.server import serving

SET_UP_WAIT = 30  # seconds that the first count waits for a slow browser
PHONE_LOOK_EVERY = 0.5  # seconds
PAGE_WAIT = 8  # seconds that a film waits for the page to be opened


class Page(NamedTuple):
    port: int
    open_browser: bool
    set_up_first: bool = False
    report_of: Path | None = None  # the folder of the match to open it on


class Start(NamedTuple):
    phone: bool = False
    resumed: Path | None = None
    offer: Past | None = None
    network: str | None = None  # the address to listen for the phone on
    rehearses: bool = False
    case: Path | None = None  # where to save the rehearsal


def run_session(
    settings: Settings, networks: Networks, source: Feed | Playback, storage: Storage, start: Start, page: Page | None
) -> None:
    with ExitStack() as stack:
        if speaker := Loudspeaker.find():
            stack.callback(speaker.close)
        stopping = threading.Event()
        stack.enter_context(interruptible(stopping))  # until the files are closed
        session = LiveSession(settings, networks, source, speaker, storage, _print, start.resumed, start.offer)
        stack.enter_context(closing(session))
        session.stopping = stopping
        archive = Archive(page.report_of) if page and page.report_of else storage.archive
        records = stack.enter_context(closing(Records(session.link, networks, archive)))
        session.cameras.open_phone = partial(Phone, session.link, records.uploads.from_phone if page else None)
        session.evening.decides_alone = page is None
        if start.phone:
            opened = session.link.tell(commands.UsePhone(network=start.network))
            session.serve_commands()
            opened.result()
        if start.rehearses:
            asked = session.link.tell(commands.Rehearse())
            session.serve_commands()
            asked.result()
            threading.Thread(target=_follow_rehearsal, args=(session, start.case, page), daemon=True).start()
        if page:
            site = Site(session.link, networks, records, session.cameras.open_webcam, page.set_up_first)
            _open_page(stack.enter_context(serving(site, page.port)), page, session)
        if start.phone and not (page and page.open_browser):
            threading.Thread(target=_follow_phone, args=(session.link, session.stopping), daemon=True).start()
        if isinstance(source, Playback):
            source.hurried = source.device.source == str(DEMO) and not page and not speaker
            _wait_for_the_audience(session, page)
        session.run()
        session.stopping.wait(speaker.seconds_left if speaker else 0)  # let the last call be heard
    state = session.match.state
    if session.cameras.film_ended and not state.rounds and not state.in_round:
        raise no_table(source.device.source, state.rules.game)
    if session.match.folder:
        print(f"The log is in {session.match.folder / logfile.NAME}")


def _print(t: float | None, text: str) -> None:
    if t is None:
        print(text, file=sys.stderr)
    else:
        print(f"{clock(t):>5}  {text}")


def _open_page(address: str, page: Page, session: LiveSession) -> None:
    address += f"matches/{quote(page.report_of.name)}/report.html" if page.report_of else ""
    print(f"The referee's page is at {address} (Ctrl-C stops it)")
    if page.open_browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    if page.open_browser and (page.set_up_first or session.evening.offer):
        session.presence.expect_set_up(SET_UP_WAIT)


def _wait_for_the_audience(session: LiveSession, page: Page | None) -> None:
    """A film begins once its page is open and its voice is ready."""
    deadline = time.perf_counter() + PAGE_WAIT
    while page and not (session.presence.page_is_open or session.stopping.wait(TICK) or time.perf_counter() > deadline):
        session.serve_commands()
    session.announcer.ready.wait(PAGE_WAIT)


def _follow_phone(link: Link, stopping: threading.Event) -> None:
    """Prints the phone's code, and any help with it, for those who have no page to read them on."""
    address = None
    advice: tuple[str, ...] = ()
    while (phone := link.snapshot.phone) and not stopping.is_set():
        if phone.address and phone.address != address:
            segno.make_qr(phone.address).terminal(sys.stdout, compact=True)
            print(f"The phone's page is at {phone.address}", *STEPS, sep="\n")
        if phone.advice and phone.advice != advice:
            others = (network for network in phone.networks if network.address != phone.listening_on)
            print(*phone.advice, *(f"For its {each.kind}, give --network {each.address}" for each in others), sep="\n")
        address, advice = phone.address, phone.advice
        stopping.wait(PHONE_LOOK_EVERY)


def _follow_rehearsal(session: LiveSession, case: Path | None, page: Page | None) -> None:
    """With a page, the evening goes on afterwards."""
    while (rehearsal := session.link.snapshot.rehearsal) and not rehearsal.verdict:
        if session.stopping.wait(TICK):
            return
    try:
        if case and rehearsal and rehearsal.case:
            if earlier := save(case, packed_sightings(rehearsal.case)):
                print(f"The earlier file is now {earlier}")
            print(f"Wrote {case}. It holds no pictures and no names, and `referee eval` scores it.")
    except InputError as error:
        print(error, file=sys.stderr)
    if page is None:
        session.stopping.set()
