"""Logs written by hand, and corrections to them."""

from referee.base.players import SEATS
from referee.judge import events, rulings
from referee.judge.changes import Changes
from referee.judge.judge import Judge
from referee.judge.log import Log
from referee.judge.results import round_result, what_follows
from referee.rules.house import Rules
from referee.rules.landings import Verdict
from referee.storage.logfile import LogFile
from tests.helpers.following import WHEN

RULES = Rules(first_deal=(16, 36))
RUN = "10S JS QS KS AS 2S 3S 4S 5S 6S 7S 8S 7H 8H".split()


def ruled(kind, landing, rules=RULES):
    """As a spit, play, late, doubted or foul."""
    verdict = {"spit": Verdict.SPIT, "play": Verdict.PLAY, "late": Verdict.LATE}.get(kind, Verdict.FOUL)
    fault = "rank" if verdict == Verdict.FOUL else None
    return rulings.rule_on_landing(rules, landing, verdict, fault, rulings.Grounds((0,), 0.9, sure=kind == "foul"))


class Written:
    """A log, written line by line as the referee might have. Each card comes two seconds after the last."""

    def __init__(self, rules=RULES, players=SEATS, **start):
        self.log = Log()
        self.write(
            events.Start(format=1, rules=rules, players=players, **start), events.Deal(round=1, cards=rules.first_deal)
        )
        self.lay("spit", 0, "7C", 0).lay("spit", 1, "2D", 1)

    def write(self, *lines):
        for line in lines:
            self.log.write(line)
        return self

    def lay(self, kind, player, card, pile, after=2.0):
        self.log.now += after
        top = self.log.state.top(pile)
        landing = events.Landing(player=player, card=card, pile=pile, on=top and top.card)
        line = self.log.write(ruled(kind, landing))
        return self.write(events.Doubt(reason="may_not_fit", target=line.id)) if kind == "doubted" else self

    def play_out(self):
        """Blue plays out, with one foul that they let stand."""
        self.lay("foul", 0, "9S", 0)
        foul, self.log.now = self.log.lines[-1], self.log.now + 0.001  # so that the call is heard first
        self.write(events.Stands(target=foul.id, last_card=False))
        for card in RUN:
            self.lay("play", 0, card, 0)
        return self

    def claim(self, claim="slap", player=None):
        return self.write(events.Claimed(cleared=0, claim=claim, player=player))

    def slap(self, contested=True, picked=False):
        grounds = rulings.call_fields(1, [0], "")
        told = {"contested": contested, "margin": 0.1, "underneath": None, "picked": picked}
        return self.write(events.Slap(player=0, pile=1, **told, **grounds))

    def end_round(self):
        self.write(round_result(self.log.state))
        return self.write(what_follows(self.log.state))

    def judged(self):
        return Correcting(self.log.lines)

    def save(self, folder):
        LogFile(folder / "events.jsonl").write(self.log.lines)
        return self.judged()


class Correcting:
    def __init__(self, lines):
        self.lines, self.judge = list(lines), Judge(lines)

    @property
    def state(self):
        return self.judge.state

    def all(self, *kinds):
        return [event for event in self.judge.corrected_events if event.type in kinds]

    def only(self, kind):
        (event,) = self.all(kind)
        return event

    def card(self, name):
        return next(event for event in self.all("spit", "play", "late", "foul") if str(event.card) == name)

    def correct(self, event, **changes):
        """Returns the warnings."""
        warnings = self.judge.correct(event.id, Changes(**changes), WHEN, "they say so")
        self.lines += self.judge.collect()
        return warnings

    def undo(self):
        return self.correct(self.lines[-1], undone=True)


def a_round(**slap):
    """It ends with Blue on the smaller pile, holding 1 card to 51."""
    return Written().play_out().claim().slap(**slap).end_round()
