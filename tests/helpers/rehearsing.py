"""Two simulated players who do as a rehearsal asks, filmed for a live session."""

import re

import numpy as np

from referee.live import commands
from referee.media.frame import Frame
from referee.rules.cards import DECK
from referee.rules.house import PRESETS
from referee.rules.position import deal
from referee.speech.phrases import Rehearse, Say, rank_of
from referee.speech.sound import RATE
from simulation.actions import Actions
from simulation.dealing import lay_out
from simulation.film import Film
from simulation.game import Director
from simulation.habits import Habits
from simulation.motion import after, together, wait
from simulation.options import centre_tops, free_tops
from simulation.stage import Stage
from tests.helpers.decks import plain_deck
from tests.helpers.filmed import FilmCamera, Watching

NAMES = ("Blue", "Red")


class Obedient:
    def __init__(self, seed=1):
        rng = np.random.default_rng(seed)
        cards = tuple(DECK[n] for n in rng.permutation(len(DECK)))
        self.stage = Stage(rng, PRESETS["family"], Habits().legal(), deal(cards[:26], cards[26:]))
        lay_out(self.stage)
        self.hands = [Actions(self.stage, person.main_hand) for person in self.stage.people[:2]]
        self.announcer, self._last = None, None

    def frames(self, film):
        """A picture is drawn again only when something has moved."""
        still, picture = None, None
        for _ in self._listen():
            moment = self.stage.tick()
            if (poses := _rounded(moment)) != still:
                still, picture = poses, film.picture(moment)
            yield Frame(moment.t, picture)

    def _listen(self):
        heard = 0
        while True:
            calls = self.announcer.announcements if self.announcer else ()
            if call := next((call for call in calls if call.number > heard), None):
                heard = call.number
                yield from wait(call.made + len(call.sound) / RATE - 0.3 - self.stage.t)
                yield from self._obey(call.text)
            yield

    def _obey(self, text):
        player = int("Red" in text)
        hand = self.hands[player]
        if text.endswith("spit!"):
            yield from Director(self.stage).spit()
        elif text.endswith("go!"):
            yield from together(self._slap(player), after(0.3, self._slap(1 - player)))
        elif Rehearse.HOVER in text:
            yield from hand.hover(next(iter(free_tops(self.stage, player))), 0)
        elif text == Say.TAKE_BACK:
            player, place, pile = self._last
            yield from self.hands[player].take_back(place, pile)
        elif on := re.search(r"on an? (\w+)\.", text):
            pile = next(pile for pile, top in centre_tops(self.stage).items() if rank_of(top) == on[1])
            for rank in re.findall(r"your (\w+)", text):
                place = next(place for place, card in free_tops(self.stage, player).items() if rank_of(card) == rank)
                self._last = (player, place, pile)
                yield from hand.play(place, pile)
            for place, own in enumerate(self.stage.position.sides[player].tableau):
                if own.down and not own.up and Rehearse.WRONG not in text:
                    yield from hand.turn_up(place)

    def _slap(self, player):
        yield from self.hands[player].slap(0)
        yield from self.hands[player].lift_hand()


def _rounded(moment):
    return moment.cards, [tuple(round(at, 1) for at in hand.fingers) for hand in moment.hands]


def rehearsed(networks, folder, shot):
    """How it went, and how many seconds it took."""
    players = Obedient()
    watching = Watching(FilmCamera(players.frames(Film(plain_deck(), shot))), networks, folder)
    players.announcer = watching.session.announcer
    watching.obey(commands.Rehearse())
    while not (view := watching.session.link.snapshot.rehearsal).verdict:
        watching.session.step()
    watching.close()
    return view, players.stage.t
