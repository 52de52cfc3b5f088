"""`referee correct`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from referee.base.errors import InputError
from referee.base.players import one_name, player_named, seat_of
from referee.base.validation import validated
from referee.judge.changes import LONGEST_REASON, Changes
from referee.judge.corrections import event_with_id
from referee.judge.events import START
from referee.review.report.files import renew_report
from referee.speech.written import sentence, with_suits
from referee.storage.archive import Archive
from referee.storage.correcting import correct_log
from referee.storage.locks import sole_writer
from referee.storage.logfile import NAME, read_log
from referee.storage.people import matches_to_rename
from referee.storage.regulars import Regulars
from referee.storage.settings import remember, remembered
from referee.storage.sweeping import sweep


def correct(log: Path, target: int, asked: dict[str, Any], reason: str | None) -> None:
    """`asked` has the fields of `Changes`, with a player's name in place of their number."""
    sweep(log)
    players = read_log(log).state.players
    if "player" in asked:
        asked = asked | {"player": player_named(asked["player"], players)}
    if reason and len(reason) > LONGEST_REASON:
        raise InputError(f"That reason is over {LONGEST_REASON} characters: shorten it.")
    line, conflicts = correct_log(log, target, validated(Changes, asked), reason)
    if line.changes.undone:
        print(f"Correction {line.target} is undone.")
    else:
        corrected = read_log(log)
        event = event_with_id(corrected.events, line.id if line.changes.add else line.target)
        print(f"Event {event.id} now reads: {sentence(event, corrected.state.players)}")
    for conflict in conflicts:
        print(f"Warning: {with_suits(conflict)}", file=sys.stderr)
    print(f"This is correction {line.id}. Run `referee report` on the log to bring the report up to date.")


def name_players(log: Path, players: tuple[str, str] | None, reason: str | None) -> None:
    """Given no names, it swaps the two."""
    correct(log, START, {"players": players or read_log(log).state.players[::-1]}, reason)


def rename_player(matches: Path | None, old: str, new: str) -> None:
    """In every match of the standings, or of a folder that was given to --out."""
    changes = matches_to_rename(Archive(matches).folders(), old, new := one_name(new))
    settings, regulars = remembered(), Regulars(on_disk=True)
    if not changes and seat_of(old, [*regulars.names, *(settings.players if settings else ())]) is None:
        raise InputError(f"Nobody called {old!r} has played: give the name as the standings spell it.")
    with ExitStack() as stack:  # so that a match in play stops it before anything has changed
        for folder in changes:
            stack.enter_context(sole_writer(folder / NAME))
    for folder, players in changes.items():
        correct_log(folder, START, Changes(players=players))
        renew_report(folder)
    regulars.rename(old, new)
    if settings:
        remember(settings.with_player_renamed(old, new))
    print(f"{old} is now {new}. Matches changed: {len(changes)}.")
