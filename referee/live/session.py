"""Match after match before one camera. One thread runs it, and does what pages ask between frames."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from referee.hosting.host import Agreed, Host
from referee.judge.events import Correction, Event, MatchEnd, Slap, Spit
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, KNOWN_FIRST
from referee.live import commands, hosting
from referee.live.announcer import Announcer
from referee.live.archive import Past
from referee.live.cameras import NO_DEVICE, Cameras
from referee.live.link import Link, Warnings
from referee.live.match import Match, Storage
from referee.live.regulars import Regulars
from referee.live.remote import give_the_voice
from referee.live.settings import Settings, remember
from referee.live.snapshot import Snapshot
from referee.phone.messages import OnVideo
from referee.record.correcting import wall_clock
from referee.sources.camera import Camera
from referee.sources.choice import opened_in_place_of
from referee.sources.devices import Device
from referee.sources.feed import Feed
from referee.sources.frame import Frame
from referee.sources.playback import Playback
from referee.table.calibration import Calibration
from referee.vision.networks import Networks
from referee.voice.lines import Line
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.phrases import COUNT

TICK = 0.05  # seconds to wait for a frame before seeing to anything else
PRESENCE = 1.5  # seconds for which a page that has stopped asking is taken to be there
NOTICES_KEPT = 4


class LiveSession:
    def __init__(
        self,
        settings: Settings,
        networks: Networks,
        source: Feed | Playback,
        speaker: Loudspeaker | None,
        storage: Storage,
        tell: Callable[[Event | str], None],
        resumed: Path | None = None,
        offer: Past | None = None,
        phone_hosts: Sequence[str] | None = None,
    ) -> None:
        """`tell` is given each event, and each notice.

        `resumed` is the folder of a match to take up at once, and `offer` is one to take up only if a page asks.
        """
        self.settings, self._networks, self._storage = settings, networks, storage
        self._tell, self._offer = tell, offer
        self._cameras = Cameras(source, phone_hosts)
        self._regulars = Regulars(on_disk=storage.archive is not None)
        self.stopping = threading.Event()
        self.announcer = Announcer(speaker, self._notify)
        self._host = Host(self.announcer, lambda: hosting.advice_on(self._snapshot(), networks), self._agree)
        self._host.follow(hosting.wishes_in(settings))
        self._notices: tuple[str, ...] = ()
        self._camera_lost = False  # as the judge has been told
        self._match_number = 0
        self._page_seen_at = self._page_busy_at = -PRESENCE  # on the performance counter
        self._begin_match(resumed)
        self.announcer.follow(settings)
        self.link = Link(self._snapshot())

    @property
    def source(self) -> Feed | Playback:
        return self._cameras.source

    @property
    def film_ended(self) -> bool:
        return isinstance(self.source, Playback) and self.source.ended

    @property
    def now(self) -> float:
        """Seconds on the clock of this match's log."""
        return self.source.now - self._origin

    @property
    def page_is_open(self) -> bool:
        return time.perf_counter() - self._page_seen_at < PRESENCE

    def take_videos(self, on_video: OnVideo) -> None:
        """Any phone that is paired from now on may send videos to this."""
        self._cameras.on_video = on_video

    def expect_set_up(self, seconds: float) -> None:
        """Holds the count while the browser opens."""
        self._page_busy_at = time.perf_counter() + seconds

    def open_camera(self, device: Device) -> Camera:
        """For `UseCamera`. It is called on another thread, so that the game goes on meanwhile."""
        return opened_in_place_of(self.source, device)

    def run(self) -> None:
        """Until it is stopped, or a film has ended and no page is left open to argue over it."""
        while not self.stopping.is_set() and (not self.film_ended or self.page_is_open):
            self.step()

    def step(self) -> None:
        self.serve_commands()
        give_the_voice(self.announcer, self._cameras.remote)
        judge, live = self.match.judge, self.source.live
        busy = time.perf_counter() - self._page_busy_at < PRESENCE
        judge.audience = hosting.audience_of(self._host, self.announcer, busy, live)
        if not live and (self.film_ended or busy or judge.state.paused):
            time.sleep(TICK)  # a film can wait
        elif frame := self.source.next(TICK):
            self._watch(frame)
            if live and self._cameras.frame:
                self._let_the_host_speak(busy)
        elif self.film_ended:
            self._publish(self.match.pipeline.finish())
        elif self.source.lost:
            judge.advance(self.now)
            if self._cameras.frame:  # one that has never given a picture has not been lost
                self._note_camera(lost=True)
        self._show()

    def serve_commands(self) -> None:
        self.link.serve(self._obey)

    def close(self) -> None:
        self._end_match("stopped")
        self._cameras.close()

    def _obey(self, command: commands.Command) -> Warnings:
        match, warnings = self.match, []
        match command:
            case commands.PageSeen():
                self._page_seen_at = time.perf_counter()
                self._page_busy_at = self._page_seen_at if command.busy else self._page_busy_at
                if command.speaks:
                    self.announcer.offer_voice(command.page)
            case commands.PageLeft():
                self.announcer.withdraw_voice(command.page)
            case commands.Count():
                match.judge.count()
            case commands.Pause():
                match.judge.pause(command.paused)
            case commands.ConfirmDeal():
                match.referee.confirm_deal(command.cards)
            case commands.Correct():
                if command.match != self._match_number:
                    raise InputError("Another match has begun, so the last one can no longer be corrected here.")
                warnings = match.referee.correct(command.id, command.changes, wall_clock(), command.reason)
            case commands.Rematch():
                self._rematch(command.players)
            case commands.AnswerOffer():
                self._answer_offer(command.resume)
            case commands.ForgetPlayer():
                self._regulars.forget(command.name)
            case commands.KeepLastMoments():
                match.replay.keep_the_last_moments()
            case commands.SwitchRecording():
                self._switch_recording(command)
            case commands.ChangeSettings():
                self._change(self.settings.changed(command.changes))
            case commands.ChangeRules():
                self._change(self.settings.with_switches(command.switches))
            case commands.FindPiles():
                self._change(self.settings.changed(Settings(calibration=None)))
                match.pipeline.calibrate(None)
            case commands.UseCamera():
                self._cameras.use(command.camera)
                self._follow_new_camera()
            case commands.UsePhone():
                self._use_phone(command.new_code)
            case commands.TryVoice():
                self.announcer.say(Line((0, 1), True, COUNT), "trial", self.settings.players)
        self._publish(self.match.judge.collect())
        self._show()
        return warnings

    def _change(self, settings: Settings) -> None:
        before, self.settings = self.settings, settings
        self.announcer.follow(self.settings)
        self._host.follow(hosting.wishes_in(self.settings))
        self.match.referee.change(self.settings.rules, self.settings.players)
        if self.settings.calibration is not before.calibration:
            self.match.pipeline.calibrate(self.settings.calibration)
        try:
            if self._storage.archive:  # the demo remembers nothing
                remember(self.settings)
        except InputError as error:
            self._notify(f"The set-up will not be remembered. {error}")

    def _agree(self, agreed: Agreed) -> None:
        self._change(hosting.as_agreed(self.settings, agreed))

    def _let_the_host_speak(self, busy: bool) -> None:
        scene = hosting.scene_of(self.match.pipeline, busy)
        self._host.watch(scene)
        for announcement in self.announcer.announcements:
            if announcement.made >= scene.now:  # it stands for no event, so the terminal has not had it
                self._tell(announcement.text)

    def _switch_recording(self, asked: commands.SwitchRecording) -> None:
        if not asked.this_match_only:
            self._storage = replace(self._storage, video=asked.on)
        elif self.match.state.recording and not asked.on:
            self._notify("The rest of this match is not recorded. Recording starts again with the next match.")
        self.match.switch_recording(asked.on)

    def _use_phone(self, new_code: bool) -> None:
        if self._cameras.remote is None:
            first_camera = self.source.device == NO_DEVICE  # so any calibration was meant for the phone
            self._cameras.use_phone(self.link.ask)
            self._follow_new_camera(self.settings.calibration if first_camera else None)
        elif new_code:
            self._cameras.remote.new_code()

    def _follow_new_camera(self, calibration: Calibration | None = None) -> None:
        self.settings = self.settings.changed(Settings(calibration=calibration))
        self._origin = self.source.now - self.match.judge.now
        self.match.pipeline.calibrate(calibration)

    def _rematch(self, players: tuple[str, str] | None = None) -> None:
        self._offer = None
        self._end_match("abandoned")
        if players:
            self._change(self.settings.for_players(players))
            self._regulars.add(players)
        self._begin_match(None)

    def _answer_offer(self, resume: bool) -> None:
        past, self._offer = self._offer, None
        if resume and past is None:
            raise InputError("That match is no longer on offer: it has been taken up, or another has begun.")
        if resume and past:
            self._end_match("abandoned", wanted=False)
            self._change(self.settings.changed(Settings(players=past.state.players, rules=past.state.rules)))
            self._begin_match(past.folder)

    def _begin_match(self, resumed: Path | None) -> None:
        first_deal = KNOWN_FIRST if self._match_number else ASSUMED_FIRST  # at launch, they may be some rounds in
        live = self.source.live
        self.match = Match(self.settings, self._networks, self._storage, resumed, live, self._notify, first_deal)
        self._storage = replace(self._storage, video=self._storage.video or self.match.state.recording)
        self._origin = self.source.now - self.match.judge.now  # the source's time when the log's was 0
        self._match_number += 1
        self._publish(self.match.judge.collect())

    def _end_match(self, reason: EndReason, wanted: bool = True) -> None:
        if not self.film_ended:
            self._publish(self.match.pipeline.finish("finished" if self.match.state.phase == "over" else reason))
        self.match.close(wanted)

    def _watch(self, frame: Frame) -> None:
        match, frame = self.match, replace(frame, t=frame.t - self._origin)
        if frame.t < match.judge.now:  # it was taken before this match began
            return
        self._cameras.note_watched(frame)
        self._note_camera(lost=False)
        if match.state.rounds or match.state.phase == "over":
            self._offer = None  # they have played a round without answering
        if self._offer and not match.state.in_round:  # a round in play is likely to be the offered match's
            match.watch_for_a_deal(frame)
            self._publish(match.judge.collect())
        elif match.state.phase != "over":
            self._publish(match.pipeline.step(frame))
        elif match.fresh_deal_in(frame, self.settings.rules):
            self._rematch()  # a new deal is a new match, with a log of its own
            return
        else:
            match.judge.advance(frame.t)
        match.film(frame)

    def _note_camera(self, lost: bool) -> None:
        if lost != self._camera_lost:
            self._camera_lost = lost
            self.match.judge.lose_camera(lost)
            self._publish(self.match.judge.collect())

    def _notify(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices = (*self._notices, notice)[-NOTICES_KEPT:]
            self._tell(notice)

    def _publish(self, events: list[Event]) -> None:
        news = [told for event in events for told in (event, *self._rulings_to_repeat(event))]
        self._host.announce(news, self.match.state)
        self.match.keep(events)
        if any(isinstance(event, Spit) for event in events):  # by now the names are as they were meant
            self._regulars.add(self.match.state.players)
        for event in news:
            self._tell(event)

    def _rulings_to_repeat(self, event: Event) -> list[Event]:
        """Those that are worth saying again after a correction: whose the slap is, and whose the match."""
        if not isinstance(event, Correction):
            return []
        corrected = self.match.judge.corrected_events
        undone = (line for line in self.match.judge.lines if isinstance(line, Correction) and line.id == event.target)
        changed = {event.id, event.target, *(line.target for line in undone)}
        repeats: list[Event] = [slap for slap in corrected if isinstance(slap, Slap) and slap.id in changed]
        if self.match.state.phase == "over":
            repeats += [end for end in corrected if isinstance(end, MatchEnd)][-1:]
        return repeats

    def _show(self) -> None:
        self.link.snapshot = self._snapshot()
        if self._cameras.remote:
            self._cameras.remote.show(self.link.snapshot)

    def _snapshot(self) -> Snapshot:
        match, referee, cameras = self.match, self.match.referee, self._cameras
        return Snapshot(
            match_number=self._match_number,
            state=match.state,
            events=tuple(match.judge.corrected_events),
            lines=tuple(match.judge.lines),
            now=match.judge.now,
            folder=match.folder,
            settings=self.settings,
            offer=self._offer,
            regulars=self._regulars.names,
            device=self.source.device,
            phone=cameras.remote.view() if cameras.remote else None,
            frame_rate=self.source.rate,
            watched_rate=cameras.watched_rate,
            from_camera=self.source.live,
            film_ended=self.film_ended,
            camera_lost=self._camera_lost if cameras.frame else self.source.lost,
            frame=cameras.frame,
            layout=referee.view.layout if referee.view and referee.watching else None,
            marks=match.marks,
            still=match.replay.latest if cameras.frame else None,
            replays=match.replay.clips(),
            announcements=tuple(self.announcer.announcements),
            has_loudspeaker=self.announcer.speaker is not None,
            voice_ready=self.announcer.ready.is_set(),
            notices=self._notices,
        )
