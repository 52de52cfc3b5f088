"""Joins the host to a live session: its settings, its judge, its pictures and the terminal."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from referee.judge.countdown import Audience
from referee.judge.events import Correction, Doubt, Event, MatchEnd, Note, RoundEnd, Slap
from referee.judge.judge import Judge
from referee.live.announcer import Announcer
from referee.live.cameras import Cameras
from referee.live.host.host import Agreed, Host, Wishes
from referee.live.host.rehearsal import Rehearsal
from referee.live.host.room import Scene
from referee.live.match import Match
from referee.live.preferences import Preferences
from referee.live.presence import Presence
from referee.speech.written import sentence
from referee.storage.settings import Settings
from referee.vision.advice import Advice, advise
from referee.vision.networks import Networks

_ADVISER = ThreadPoolExecutor(1)  # advice takes too long for the thread that watches the table


class Hosting:
    def __init__(
        self,
        announcer: Announcer,
        preferences: Preferences,
        cameras: Cameras,
        networks: Networks,
        tell: Callable[[float, str], None],
    ) -> None:
        self._announcer, self._preferences, self._cameras, self._networks = announcer, preferences, cameras, networks
        self._host, self._tell = Host(announcer, self._advise), tell
        self._told = 0  # the number of the last announcement that the terminal has had
        self.follow_settings()

    def follow_settings(self) -> None:
        self._announcer.follow(self._preferences.settings)
        self._host.follow(wishes_in(self._preferences.settings))

    def audience(self, match: Match, presence: Presence) -> Audience:
        settings = self._preferences.settings
        if not self._cameras.source.live:  # the players in a film hear nothing
            return Audience(own_count=settings.own_count, beat=self._announcer.speech.beat)
        if match.rehearsing:  # which has counts of its own
            return Audience(own_count=True, setting_up=presence.setting_up)
        audience = audience_of(self._host, self._announcer, settings)
        return replace(audience, busy=audience.busy or presence.busy, setting_up=presence.setting_up)

    def new_rehearsal(self) -> Rehearsal:
        return Rehearsal(self._announcer, self._advise)

    def announce(self, events: list[Event], match: Match) -> None:
        if match.rehearsing:
            match.rehearsing.script.hear(events)
            return
        news = [told for event in events for told in (event, *_rulings_to_repeat(event, match.judge))]
        self._carry_out(self._host.announce(news, match.state), match)
        for event in events:
            if isinstance(event, Doubt | Note | RoundEnd):  # of which little or nothing is said aloud
                self._tell(event.t, f"({sentence(event, match.state.players)})")

    def watch(self, match: Match, now: float, busy: bool) -> None:
        """Call it for each frame of a live camera."""
        cards = match.pipeline.eyes.search.cards
        face_down = sum(card.card == "back" for card in cards)
        scene = Scene(now, match.state, match.referee.sighting, len(cards) - face_down, face_down, busy)
        if match.rehearsing:
            match.rehearsing.script.watch(replace(scene, update=match.referee.update))
        else:
            self._carry_out(self._host.watch(scene), match)

    def go_on(self, match: Match) -> None:
        """Call it whether or not frames come."""
        self._announcer.go_on(match.state)
        self._carry_out((), match)

    def _carry_out(self, agreements: Iterable[Agreed], match: Match) -> None:
        for agreed in agreements:
            self._preferences.keep(as_agreed(self._preferences.settings, agreed))
        for announcement in self._announcer.announcements:
            if announcement.number > self._told:
                self._told = announcement.number
                self._tell(match.judge.now, announcement.text)

    def _advise(self) -> Future[Sequence[Advice]]:
        settings, frame, rate = self._preferences.settings, self._cameras.frame, self._cameras.source.rate
        assert frame  # the host looks only when one has come
        return _ADVISER.submit(
            lambda: advise(self._networks, frame.picture, rate, settings.calibration, settings.rules.game)[0]
        )


def wishes_in(settings: Settings) -> Wishes:
    """A player's cards cannot be seen in Speed, so it has no coach and no hints."""
    if settings.rules.game == "speed":
        return Wishes(settings.mode)
    return Wishes(settings.mode, settings.coach, settings.hints)


def as_agreed(settings: Settings, agreed: Agreed) -> Settings:
    settings = settings.for_players(agreed.players) if agreed.players else settings
    settings = settings.dealt(agreed.first_deal or settings.rules.first_deal)
    return settings.changed(Settings(coach=settings.coach and not agreed.coached))


def audience_of(host: Host, announcer: Announcer, settings: Settings) -> Audience:
    timing = {"beat": announcer.speech.beat, "patience": host.patience}
    return Audience(announcer.audible, host.holds_count, False, settings.own_count, **timing)


def _rulings_to_repeat(event: Event, judge: Judge) -> list[Event]:
    """What is worth saying after a correction: a foul that it makes, and whose the slap and the match are."""
    if not isinstance(event, Correction):
        return []
    undone = (line for line in judge.lines if isinstance(line, Correction) and line.id == event.target)
    changed = {event.id, event.target, *(line.target for line in undone)}
    repeats: list[Event] = [slap for slap in judge.corrected_events if isinstance(slap, Slap) and slap.id in changed]
    doubted = (line.target for line in judge.lines if isinstance(line, Doubt) and line.id in changed)
    changed |= set(filter(None, doubted))
    repeats += [foul.changed(decided=event.decided) for foul in judge.state.fouls if foul.id in changed]
    if judge.state.phase == "over":
        repeats += [end for end in judge.corrected_events if isinstance(end, MatchEnd)][-1:]
    return repeats
