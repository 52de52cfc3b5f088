"""events.csv."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from referee.judge.events import Correction, Void, player_of
from referee.judge.plain_events import as_plain
from referee.review.logged_match import LoggedMatch
from referee.speech.written import reason_for

COLUMNS = "id t decided type player name card on pile reason confidence corrected text why".split()


def events_csv(match: LoggedMatch) -> bytes:
    return as_csv(COLUMNS, _rows(match))


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """With the BOM that Excel needs in order to read accents."""
    writer = csv.DictWriter(text := io.StringIO(), columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _rows(match: LoggedMatch) -> Iterator[dict[str, object]]:
    for event in match.events:
        line = match.as_written.get(event.id, event)
        text = match.sentence(event)
        if isinstance(event, Void) and not isinstance(line, Void):
            text = f"No longer counts: {match.sentence(line)}"
        elif isinstance(line, Correction) and line is not event and line.changes.add:
            text += f" (Added by the players{f': {line.reason}' if line.reason else ''}.)"
        name = "" if (player := player_of(event)) is None else match.players[player]
        yield as_plain(event) | {"name": name, "text": text, "why": reason_for(event)}


def _inert(value: object) -> object:
    """A spreadsheet would run a name that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
