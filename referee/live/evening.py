"""Match after match: how one begins, ends, and is taken up again."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.base.errors import InputError
from referee.base.players import seat_of
from referee.judge.events import Event, Spit
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, KNOWN_FIRST
from referee.judge.state import State
from referee.live.cameras import Cameras
from referee.live.host.rehearsal import Rehearsal
from referee.live.match import Match, Storage, save_or_say_why
from referee.live.preferences import Preferences
from referee.live.rehearsing import Rehearsing
from referee.media.frame import Frame
from referee.storage import logfile
from referee.storage.archive import Past
from referee.storage.live_log import LiveLog
from referee.storage.locks import is_in_use
from referee.storage.logfile import LogFile
from referee.storage.match_files import delete_match
from referee.storage.settings import Settings
from referee.vision.networks import Networks

AS_LEFT = 0.5  # the least share of the cards in view that a log must have on top of their piles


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
        self.decides_alone = False  # whether to take the offer up, because there is no page to ask on
        self.unsaved: list[LiveLog] = []  # of earlier matches, which the disk has had no room for
        self._begin_match(resumed, follows_a_match=False)

    def publish(self) -> None:
        """Has whatever the judge has decided spoken and saved."""
        self._publish(self.match.judge.collect())
        for log in self.unsaved:
            save_or_say_why(log, [], self._notify)
            if log.saved:
                log.close()
        self.unsaved = [log for log in self.unsaved if not log.saved]

    def watch(self, frame: Frame) -> None:
        match = self.match
        if match.state.rounds or match.state.phase == "over":
            self.offer = None  # they have played a round without answering
        if self.offer and self.decides_alone:
            self._take_up_if_as_left(frame, self.offer)
            return
        if self.offer and not match.state.in_round:  # a round in play is likely to be the offered match's
            match.watch_for_a_deal(frame)
        elif not match.is_over:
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

    def rehearse(self, script: Rehearsal) -> None:
        """Nothing of a rehearsal is written down, and the next deal after it begins a match."""
        match = self.match
        if match.state.begun and not match.is_over and not match.rehearsing:
            raise InputError("A match is being played: finish it, or choose the next players, and then rehearse.")
        if self._preferences.settings.rules.game != "spit" or not self._cameras.source.live:
            raise InputError("A rehearsal needs a camera and the rules of Spit: choose both in Set up.")
        self.offer = None
        self.end_match("abandoned", wanted=False)
        self._begin_match(None, rehearsal=script)

    def answer_offer(self, resume: bool) -> None:
        past, self.offer = self.offer, None
        if not resume:
            return
        if past is None or is_in_use(past.folder / logfile.NAME) or not (past.folder / logfile.NAME).exists():
            raise InputError("That match is no longer on offer: it has been taken up, or another has begun.")
        LogFile(past.folder / logfile.NAME)  # raises InputError if it cannot be added to, before anything has changed
        self.end_match("abandoned", wanted=False)
        self._preferences.keep(self._preferences.settings.as_played(past.state.players, past.state.rules))
        self._begin_match(past.folder)

    def forget(self, name: str) -> None:
        """For a player who has been deleted. A match that was only set up for them makes way for another."""
        self.look_at_the_offer_again()
        self._preferences.regulars.forget(name)
        settings = self._preferences.settings.without_player(name)
        if seat_of(name, self.match.state.players) is not None and not self.match.state.begun:
            self.end_match("abandoned", wanted=False)
            if self.match.folder:
                delete_match(self.match.folder)
            self._preferences.keep(settings)
            self._begin_match(None, self.match.state.certainty == "known")
        else:
            self._preferences.keep(settings)
            if self.match.log:
                self.match.log.scrub(name)

    def look_at_the_offer_again(self) -> None:
        """Its match may have been corrected or deleted."""
        archive = self._storage.archive
        self.offer = next(archive.matches([self.offer.folder]), None) if archive and self.offer else None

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
        if self.match.log and not self.match.log.saved:
            self.unsaved.append(self.match.log)

    def close(self) -> None:
        self.end_match("stopped")
        for log in self.unsaved:
            save_or_say_why(log, [], self._notify)
            if not log.saved:
                self._notify("There was still no room, so the end of a match's log is lost.")
            log.close()

    def _take_up_if_as_left(self, frame: Frame, past: Past) -> None:
        eyes = self.match.pipeline.eyes
        self.match.judge.advance(frame.t)
        if table := eyes.find_table(frame, past.state.rules, fresh_deal=False, known=None):
            as_left = _is_as_left(past.state, table.in_play, {card.card for card in eyes.search.cards})
            self._notify(
                "Carrying on with that match."
                if as_left
                else "The cards are not as they were left, so this is a new match."
            )
            try:
                self.answer_offer(resume=as_left)
            except InputError as error:
                self._notify(str(error))

    def _begin_match(
        self, resumed: Path | None, follows_a_match: bool = True, rehearsal: Rehearsal | None = None
    ) -> None:
        first_deal = KNOWN_FIRST if follows_a_match else ASSUMED_FIRST  # at launch, they may be some rounds in
        settings, live = self._preferences.settings, self._cameras.source.live
        storage = Storage(None) if rehearsal else self._storage
        self.match = Match(settings, self._networks, storage, resumed, live, self._notify, first_deal)
        self.match.rehearsing = Rehearsing(rehearsal, self.match.referee) if rehearsal else None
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


def _is_as_left(state: State, in_play: bool, in_view: set[str | None]) -> bool:
    """Between rounds the cards were gathered up, so any deal is taken for the next round's."""
    if not state.in_round:
        return True
    on_top = state.tableau_tops | {str(pile[-1].card) for pile in state.landings if pile}
    faces = in_view - {None, "back"}
    return in_play == any(state.landings) and len(faces & on_top) >= AS_LEFT * len(faces)
