"""Which corrections are in force, and what they come to for each event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.judge.changes import Changes
from referee.judge.events import Correction, Event, SettingsChanged, Start


def corrections_in_force(lines: Sequence[Event]) -> list[Correction]:
    """The corrections that have not been undone, in order. Undoing an undo puts its correction back."""
    undone, in_force = set(), []
    for line in reversed(lines):
        if isinstance(line, Correction) and line.id not in undone:
            in_force.append(line)
            if line.changes.undone:
                undone.add(line.target)
    return in_force[::-1]


def _with_names_put_right(lines: Sequence[Event]) -> Sequence[Event]:
    """Names are all that such a correction changes, so nothing need be ruled again."""
    renaming = [line for line in corrections_in_force(lines) if line.changes.players]
    if not renaming:
        return lines
    last, players = renaming[-1].id, renaming[-1].changes.players
    named = Start | SettingsChanged
    return [line.changed(players=players) if isinstance(line, named) and line.id < last else line for line in lines]


class Amendments:
    def __init__(self, lines: Sequence[Event]) -> None:
        self._lines = _with_names_put_right(lines)
        self._changes: dict[int, Changes] = defaultdict(Changes)
        self.additions: set[int] = set()  # the ids of the corrections that stand for added events
        for correction in corrections_in_force(lines):
            if correction.changes.add:
                self.additions.add(correction.id)
            elif not correction.changes.undone:
                self._changes[correction.target] = self._changes[correction.target].then(correction.changes)
        self._latest_correction_ids: dict[int, int] = {}
        subjects: dict[int, int] = {}  # the event that each correction bears on
        for line in lines:
            if isinstance(line, Correction) and not line.changes.players:
                subject = subjects.get(line.target, line.target) if line.changes.undone else line.target
                subjects[line.id] = line.id if line.changes.add else subject
                self._latest_correction_ids[subjects[line.id]] = line.id

    def changes(self, event: Event) -> Changes:
        return self._changes[event.id]

    def latest_correction_id(self, event: Event) -> int:
        """The id of the latest correction that bears on an event, even one that undoes another; -1 if none does."""
        return self._latest_correction_ids.get(event.id, -1)

    def timeline(self) -> list[Event]:
        """The lines, with each correction that adds an event moved to just after its target."""
        known = {line.id for line in self._lines}
        following: dict[int, list[Event]] = defaultdict(list)
        unmoved: list[Event] = []
        for line in self._lines:
            if isinstance(line, Correction) and line.changes.add and line.target in known and line.target < line.id:
                following[line.target].append(line)
            else:
                unmoved.append(line)

        def with_followers(line: Event) -> Iterator[Event]:
            yield line
            for follower in following.pop(line.id, []):
                yield from with_followers(follower)

        return [event for line in unmoved for event in with_followers(line)]
