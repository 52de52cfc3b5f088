"""Joins the host to a live session: its settings, its judge and its pictures."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from referee.hosting.host import Agreed, Host, Wishes
from referee.hosting.room import Scene
from referee.judge.countdown import Audience
from referee.live.announcer import Announcer
from referee.live.settings import Settings
from referee.live.snapshot import Snapshot
from referee.pipeline import Pipeline
from referee.vision.advice import Advice, advise
from referee.vision.networks import Networks

_ADVISER = ThreadPoolExecutor(1)  # advice takes too long for the thread that watches the table


def wishes_in(settings: Settings) -> Wishes:
    return Wishes(settings.mode, settings.coach, settings.hints)


def as_agreed(settings: Settings, agreed: Agreed) -> Settings:
    settings = settings.for_players(agreed.players) if agreed.players else settings
    rules = replace(settings.rules, first_deal=agreed.first_deal or settings.rules.first_deal)
    return settings.changed(Settings(rules=rules, coach=settings.coach and not agreed.coached))


def audience_of(host: Host, announcer: Announcer, busy: bool, live: bool = True) -> Audience:
    if not live:  # the players in a film hear nothing
        return Audience(beat=announcer.speech.beat)
    return Audience(announcer.audible, busy or host.holds_count, announcer.speech.beat, host.patience)


def scene_of(pipeline: Pipeline, busy: bool) -> Scene:
    referee, cards = pipeline.referee, pipeline.search.cards
    face_down = sum(card.card == "back" for card in cards)
    return Scene(time.perf_counter(), referee.state, referee.sighting, len(cards) - face_down, face_down, busy)


def advice_on(snapshot: Snapshot, networks: Networks) -> Future[Sequence[Advice]]:
    assert snapshot.frame  # the host looks only when one has come
    settings, picture = snapshot.settings, snapshot.frame.picture
    return _ADVISER.submit(
        lambda: advise(networks, picture, snapshot.frame_rate, settings.calibration, settings.rules.game)[0]
    )
