"""`referee play` and `referee demo`: which settings, camera and match to begin with."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from referee.base.errors import InputError
from referee.base.players import player_named, seat_of
from referee.base.validation import validated
from referee.cli.running import Page, Start, run_session
from referee.live.cameras import no_camera
from referee.live.match import Storage
from referee.media.camera import Camera, did_not_open
from referee.media.choice import DEMO, source_for
from referee.media.feed import Feed
from referee.media.playback import Playback
from referee.review.logged_match import read_match
from referee.speech.speech import voice_identifier
from referee.storage.archive import Archive, Past
from referee.storage.settings import Settings, remembered
from referee.storage.sweeping import sweep
from referee.storage.workplace import workplace
from referee.vision.networks import Networks


class PlayOptions(NamedTuple):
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
    network: str | None


def run_demo(port: int | None, open_browser: bool) -> None:
    page = None if port is None else Page(port, open_browser)
    run_session(Settings(), Networks(), Playback(DEMO), Storage(None), Start(), page)


def open_report(log: Path, port: int, open_browser: bool) -> None:
    """No camera is opened, and the page's matches are those of that folder."""
    sweep(log)
    page = Page(port, open_browser, report_of=read_match(log).folder.resolve())
    run_session(remembered() or Settings(), Networks(), no_camera(), Storage(Archive(None)), Start(), page)


def run_rehearsal(wanted: PlayOptions, named: dict[str, Any], networks: Networks, case: Path | None) -> None:
    settings = (remembered() or Settings()).changed(validated(Settings, named))
    page = None if wanted.port is None else Page(wanted.port, wanted.open_browser)
    with closing(_source(wanted, settings)) as source:
        start = Start(wanted.phone, network=wanted.network, rehearses=True, case=case)
        run_session(settings, networks, source, Storage(Archive(None)), start, page)


def run_play(wanted: PlayOptions, named: dict[str, Any], networks: Networks) -> None:
    """`named` are the settings given on the command line."""
    if "voice" in named:
        voice_identifier(named["voice"])
    stored = remembered()
    settings = (stored or Settings()).changed(validated(Settings, named))
    if settings.rules.game == "speed" and (named.get("coach") or named.get("hints")):
        raise InputError("Speed has no coach and no hints, since its cards are held: leave out --coach and --hints.")
    if named.get("hints"):
        settings = settings.changed(Settings(hints=settings.players[player_named(named["hints"], settings.players)]))
    with closing(_source(wanted, settings)) as source:  # a camera that is still being read would abort the exit
        _play(wanted, named, settings, networks, source, first_launch=stored is None)


def _play(
    wanted: PlayOptions,
    named: dict[str, Any],
    settings: Settings,
    networks: Networks,
    source: Feed | Playback,
    first_launch: bool,
) -> None:
    sweep(wanted.out)
    if wanted.out:
        with workplace(wanted.out):  # a folder that cannot be written is better named now than in the game
            pass
    archive = Archive(wanted.out)
    past = _unfinished(archive, named, wanted) if source.live and not wanted.new else None
    start = Start(wanted.phone, network=wanted.network)
    if past and wanted.resume:
        settings = settings.as_played(past.state.players, past.state.rules)
        start = start._replace(resumed=past.folder)
    elif past:
        start = start._replace(offer=past)
    storage = Storage(archive, wanted.record, wanted.trace, keeps_empty_logs=wanted.out is not None)
    first = source.live and first_launch and past is None
    page = None if wanted.port is None else Page(wanted.port, wanted.open_browser, first)
    run_session(settings, networks, source, storage, start, page)


def _source(wanted: PlayOptions, settings: Settings) -> Feed | Playback:
    """After an evening with a phone, the page offers one again, and the camera that faces the room stays off."""
    has_page = wanted.port is not None
    if wanted.phone or (settings.phone and has_page and wanted.camera is None):
        return no_camera()
    source = source_for(wanted.camera, settings.camera, can_wait=has_page)
    if isinstance(source, Camera) and not source.opened_at_first:
        print(f"{did_not_open(source.device)} The page offers the other cameras, and a phone.", file=sys.stderr)
    return source


def _unfinished(archive: Archive, named: dict[str, Any], wanted: PlayOptions) -> Past | None:
    """The match that was broken off, unless other players or rules are named."""
    past = archive.unfinished()
    if past is None:
        if wanted.resume:
            print("No match was broken off in the last few hours, so this is a new one.")
        return None
    who = "{} and {}".format(*past.state.players)
    same_players = [seat_of(name, past.state.players) for name in named.get("players", past.state.players)] == [0, 1]
    if not same_players or named.get("rules", past.state.rules) != past.state.rules:
        if wanted.resume:
            raise InputError(f"The match of {who} has other players or rules: leave out --players and --rules.")
        return None
    if wanted.resume:
        print(f"Carrying on with the match of {who}.")
    else:
        asking = "To take it up, press Carry on, on the page, or give --resume."
        alone = "I will take it up if the cards are as they were left. For a new match, give --new."
        print(f"The match of {who} was broken off. {alone if wanted.port is None else asking}")
    return past
