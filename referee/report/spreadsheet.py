"""events.csv."""

import csv
import io
from collections.abc import Sequence

from referee.judge.events import Event, player_of
from referee.judge.plain_events import as_plain
from referee.voice.transcript import described, reason_for

COLUMNS = "id t decided type player name card on pile reason confidence corrected text why".split()


def as_csv(events: Sequence[Event], players: tuple[str, str]) -> bytes:
    """With the BOM that Excel needs in order to read accents."""
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for event in events:
        name = "" if (player := player_of(event)) is None else players[player]
        row = as_plain(event) | {"name": name, "text": described(event, players), "why": reason_for(event)}
        writer.writerow({key: _inert(value) for key, value in row.items()})
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(value: object) -> object:
    """A spreadsheet would run a name that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
