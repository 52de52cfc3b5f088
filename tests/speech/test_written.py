from typing import get_args

import pytest

from referee.base.players import SEATS
from referee.judge.changes import Changes
from referee.judge.events import Event
from referee.rules import Card, Rules
from referee.speech.written import sentence
from referee.storage.logfile import read_log
from tests.helpers.samples import ROOT

LOGS = sorted((ROOT / "fixtures" / "released").rglob("events.jsonl"))


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.parent.name)
def test_every_event_of_a_real_log_has_a_whole_sentence(path):
    log = read_log(path)
    for event in log.events:
        text = sentence(event, log.state.players)
        assert ("None" in text, "{" in text, len(text) > 10) == (False, False, True), event


def test_every_type_and_reason_has_a_sentence():
    for kind in get_args(Event):
        fields = kind.model_fields
        words = {name: _words(fields[name].annotation) for name in ("type", "reason") if name in fields}
        for name, options in words.items():
            for option in options:
                assert _is_worded(
                    kind, {"type": words["type"][0], "reason": (words.get("reason") or [None])[0], name: option}
                )


def _words(annotation):
    return (
        [annotation]
        if isinstance(annotation, str)
        else [word for part in get_args(annotation) for word in _words(part)]
    )


def _is_worded(kind, chosen):
    numbers = dict.fromkeys(("player", "pile", "target", "round", "cleared", "confidence", "margin"), 0)
    others = {"card": Card.parse("9S"), "read_as": Card.parse("6S"), "on": None, "cards": (26, 26), "piles": ()}
    others |= {"players": SEATS, "rules": Rules(), "range": ((1, 2), (3, 4)), "changes": Changes(removed=True)}
    others |= {"why": "Why.", "void": False, "picked": False, "sure": True}
    given = {name: value for name, value in (numbers | others | chosen).items() if name in kind.model_fields}
    return sentence(kind.model_construct(**given), SEATS)
