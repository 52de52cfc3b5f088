"""The lines of the log. docs/formats.md lists every type and field."""

from typing import Any

FORMAT = 1
LANDINGS = ("spit", "play", "late", "foul")
Event = dict[str, Any]
