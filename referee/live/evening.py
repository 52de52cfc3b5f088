"""Match after match: how one begins, ends, and is taken up again."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.base.errors import InputError
from referee.judge.events import Event, Spit
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, KNOWN_FIRST
from referee.live.cameras import Cameras
from referee.live.match import Match, Storage
from referee.live.preferences import Preferences
from referee.media.frame import Frame
from referee.storage.archive import Past
from referee.storage.settings import Settings
from referee.vision.networks import Networks


class Evening:
    def __init__(
        self,
        preferences: Preferences,
        cameras: Cameras,
        networks: Networks,
        storage: Storage,
        notify: Callable[[str], None],
        announce: Callable[[list[Event], Match], None],
        resumed: Path | None,
        offer: Past | None,
    ) -> None:
        """`resumed` is the folder of a match to take up at once, and `offer` is one to take up if the players ask."""
        self._preferences, self._cameras, self._networks, self._storage = preferences, cameras, networks, storage
        self._notify, self._announce = notify, announce
        self.offer, self.match_number = offer, 0
        self._begin_match(resumed)

    def publish(self) -> None:
        """Has whatever the judge has decided spoken and saved."""
        self._publish(self.match.judge.collect())

    def watch(self, frame: Frame) -> None:
        match = self.match
        if match.state.rounds or match.state.phase == "over":
            self.offer = None  # they have played a round without answering
        if self.offer and not match.state.in_round:  # a round in play is likely to be the offered match's
            match.watch_for_a_deal(frame)
        elif match.state.phase != "over":
            self._publish(match.pipeline.step(frame))
        elif match.fresh_deal_in(frame, self._preferences.settings.rules):
            self.rematch()  # a new deal is a new match, with a log of its own
            return
        else:
            match.judge.advance(frame.t)
        match.film(frame)

    def rematch(self, settings: Settings | None = None) -> None:
        self.offer = None
        self.end_match("abandoned")
        if settings:
            self._preferences.keep(settings)
            self._preferences.regulars.add(settings.players)
        self._begin_match(None)

    def answer_offer(self, resume: bool) -> None:
        past, self.offer = self.offer, None
        if resume and past is None:
            raise InputError("That match is no longer on offer: it has been taken up, or another has begun.")
        if resume and past:
            self.end_match("abandoned", wanted=False)
            as_played = Settings(players=past.state.players, rules=past.state.rules)
            self._preferences.keep(self._preferences.settings.changed(as_played))
            self._begin_match(past.folder)

    def switch_recording(self, on: bool, this_match_only: bool) -> None:
        if not this_match_only:
            self._storage = replace(self._storage, video=on)
        elif self.match.state.recording and not on:
            self._notify("The rest of this match is not recorded. Recording starts again with the next match.")
        self.match.switch_recording(on)

    def finish_watching(self, reason: EndReason) -> None:
        self._publish(self.match.pipeline.finish("finished" if self.match.state.phase == "over" else reason))

    def end_match(self, reason: EndReason, wanted: bool = True) -> None:
        if not self._cameras.film_ended:
            self.finish_watching(reason)
        self.match.close(wanted)

    def _begin_match(self, resumed: Path | None) -> None:
        first_deal = KNOWN_FIRST if self.match_number else ASSUMED_FIRST  # at launch, they may be some rounds in
        settings, live = self._preferences.settings, self._cameras.source.live
        self.match = Match(settings, self._networks, self._storage, resumed, live, self._notify, first_deal)
        self._storage = replace(self._storage, video=self._storage.video or self.match.state.recording)
        self._cameras.set_clock(self.match.judge.now)
        self.match_number += 1
        self.publish()

    def _publish(self, events: list[Event]) -> None:
        if events:
            self._announce(events, self.match)
        self.match.keep(events)
        if any(isinstance(event, Spit) for event in events):  # by now the names are as they were meant
            self._preferences.regulars.add(self.match.state.players)
