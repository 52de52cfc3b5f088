"""A referee, its host and its voice, joined as a live session joins them, on a simulated clock."""

from collections.abc import Sequence
from concurrent.futures import Future

from referee.base.arrays import Array
from referee.engine.driver import Referee
from referee.judge.state import State
from referee.live.announcer import Announcer
from referee.live.host.host import Agreed, Host
from referee.live.host.room import Scene
from referee.live.hosting import as_agreed, audience_of, wishes_in
from referee.speech.sound import RATE
from referee.storage.correcting import wall_clock
from referee.storage.settings import Settings
from referee.table.sighting import Sighting
from referee.vision.advice import Advice
from simulation.hearing import Heard
from simulation.moment import TICK
from simulation.refereeing import show

TICKS_BETWEEN_SEARCHES = 12  # for a table, as before a camera


class _Room:
    """Stands for the loudspeaker."""

    working = True

    def say(self, samples: Array, urgent: bool) -> None:
        pass


class _NamingAnnouncer(Announcer):
    def says(self, players: tuple[str, str]) -> bool:
        """Whether or not this machine has a speech engine."""
        return True


class Hosted:
    referee: Referee

    def __init__(self, **settings: object) -> None:
        self.now = 0.0
        self.heard: list[Heard] = []
        self.cut_off: list[Heard] = []
        self.advice = [Advice("piles", True, "I see all ten piles.")]
        self.announcer = _NamingAnnouncer(_Room(), lambda notice: None, lambda: self.now)
        self.host = Host(self.announcer, self.advise)
        self.change(Settings.model_validate(settings))

    def change(self, settings: Settings) -> None:
        self.settings = settings
        self.host.follow(wishes_in(settings))
        if hasattr(self, "referee"):
            self.referee.change(settings.rules, settings.players)

    def begin_match(self) -> "Hosted":
        self.referee = Referee(self.settings.rules, self.settings.players)
        self.referee.judge.go_live(wall_clock())
        return self

    def see(self, sighting: Sighting) -> None:
        self.now, referee = sighting.t, self.referee
        referee.judge.audience = audience_of(self.host, self.announcer, self.settings)
        if referee.state.in_round or round(sighting.t / TICK) % TICKS_BETWEEN_SEARCHES == 0:
            show(referee, sighting)
        self._agree(self.host.announce(referee.judge.collect(), referee.state))
        faces = sum(card.chances is not None for card in sighting.cards)
        backs = len(sighting.cards) - faces
        self.watch(Scene(self.now, referee.state, referee.sighting, faces, backs, update=referee.update))

    def watch(self, scene: Scene) -> None:
        self._agree(self.host.watch(scene))
        self.listen(scene.state)

    def listen(self, state: State) -> None:
        self.announcer.go_on(state)
        while self.announcer.announcements:
            call = self.announcer.announcements.popleft()
            if call.sound is None:
                continue
            while call.urgent and self.heard and self.heard[-1].ended > self.now:
                self.cut_off.append(self.heard.pop())
            began = max(self.now, self.heard[-1].ended if self.heard else 0)
            self.heard.append(Heard(began, began + len(call.sound) / RATE, call.kind, call.text))

    def said(self) -> list[Heard]:
        """Including the lines that were cut off."""
        return sorted(self.heard + self.cut_off)

    def advise(self) -> Future[Sequence[Advice]]:
        done = Future[Sequence[Advice]]()
        done.set_result(self.advice)
        return done

    def _agree(self, agreements: list[Agreed]) -> None:
        for agreed in agreements:
            self.change(as_agreed(self.settings, agreed))
