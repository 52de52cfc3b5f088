"""A referee that a test leads through a game a stretch at a time, correcting, pausing or restarting it in between."""

import math
from datetime import UTC, datetime

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.judge.changes import Changes
from referee.judge.holdings import KNOWN_FIRST
from referee.judge.plain_events import all_as_plain, from_plain
from simulation.refereeing import show

WHEN = datetime(2026, 1, 1, tzinfo=UTC)


class Following:
    def __init__(self, seen, rules, history=(), first_deal=KNOWN_FIRST):
        self._seen, self._written = list(seen), list(history)
        self.referee = Referee(rules, SEATS, list(map(from_plain, history)), first_deal=first_deal)

    @classmethod
    def of(cls, scene, spoil=lambda seen: seen, wait=2.0):
        return cls(map(spoil, scene.wait(wait).sightings()), scene.stage.rules)

    @property
    def state(self):
        return self.referee.state

    @property
    def lines(self):
        """The log as it is written."""
        self._written += all_as_plain(self.referee.judge.collect())
        return self._written

    @property
    def log(self):
        """The log as it is corrected."""
        return all_as_plain(self.referee.judge.corrected_events)

    def until(self, t=math.inf):
        while self._seen and self._seen[0].t < t:
            show(self.referee, self._seen.pop(0))
        return self

    def skip_to(self, t):
        self._seen = [sighting for sighting in self._seen if sighting.t >= t]
        return self

    def id_of(self, kind, card=None):
        return next(event["id"] for event in self.log if event["type"] == kind and card in (None, event.get("card")))

    def correct(self, target, **changes):
        return self.referee.correct(target, Changes(**changes), WHEN)

    def restarted(self):
        return Following(self._seen, self.state.rules, self.lines)
