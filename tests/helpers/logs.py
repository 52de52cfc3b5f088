"""Reads logs as their users do: as plain events."""

import json

from referee.judge.plain_events import from_plain
from referee.judge.rejudging import rejudged


def log_of(folder):
    path = folder / "events.jsonl"
    return lines_of(path.read_text().rpartition("\n")[0]) if path.exists() else []


def state_of(log):
    """Of a log of plain events."""
    return rejudged(list(map(from_plain, log))).state


def of_type(events, *kinds):
    return [event for event in events if event["type"] in kinds]


def counts_asked(folder):
    return [event for event in of_type(log_of(folder), "count") if event["reason"] == "asked"]


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def plays(events):
    kinds = ("spit", "play", "late", "foul", "take_back")
    return [(e["type"], e["player"], e["card"], e["pile"]) for e in events if e["type"] in kinds]
