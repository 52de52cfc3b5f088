"""`referee correct`."""

import sys
from pathlib import Path
from typing import Any

from referee.base.errors import InputError
from referee.base.validation import validated
from referee.judge.changes import LONGEST_REASON, Changes
from referee.judge.corrections import event_with_id
from referee.speech.written import sentence, with_suits
from referee.storage.correcting import correct_log
from referee.storage.logfile import read_log


def correct(log: Path, target: int, asked: dict[str, Any], reason: str | None) -> None:
    """`asked` has the fields of `Changes`, with a player's name in place of their number."""
    players = read_log(log).state.players
    if "player" in asked:
        asked = asked | {"player": _number_of(asked["player"], players)}
    if reason and len(reason) > LONGEST_REASON:
        raise InputError(f"That reason is over {LONGEST_REASON} characters: shorten it.")
    line, conflicts = correct_log(log, target, validated(Changes, asked), reason)
    if line.changes.undone:
        print(f"Correction {line.target} is undone.")
    else:
        event = event_with_id(read_log(log).events, line.id if line.changes.add else line.target)
        print(f"Event {event.id} now reads: {sentence(event, players)}")
    for conflict in conflicts:
        print(f"Warning: {with_suits(conflict)}", file=sys.stderr)
    print(f"This is correction {line.id}. Run `referee report` on the log to bring the report up to date.")


def _number_of(name: str, players: tuple[str, str]) -> int:
    names = [player.casefold() for player in players]
    if name.strip().casefold() not in names:
        raise InputError("{!r} did not play: name {} or {}.".format(name, *players))
    return names.index(name.strip().casefold())
