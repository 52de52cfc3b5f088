"""Events as the plain dicts that the log file and the public API hold."""

from collections.abc import Iterable
from typing import Any, get_args

from referee.base.validation import validated
from referee.judge.events import BaseEvent, Doubt, Event, Foul, TableauFoul, Void
from referee.judge.fields import Frozen, Seconds

PlainEvent = dict[str, Any]
LANDINGS = ("spit", "play", "late", "foul")
_CLASSES: dict[str, type[BaseEvent]] = {
    name: kind
    for kind in get_args(Event)
    for name in get_args(kind.model_fields["type"].annotation)
    if kind is not TableauFoul
}
_ALWAYS_IN_A_DOUBT = {"lost_card": ("player", "card"), "may_not_build": ("player", "card", "on")}


class _Stamp(Frozen):
    """What every line has."""

    type: str
    t: Seconds
    decided: Seconds
    id: int


def as_plain(event: Event) -> PlainEvent:
    fields = event.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"t", "decided", "id"})
    # Readers index these, so they are written even when null.
    if isinstance(event, Foul):
        fields.setdefault("on", None)
    elif isinstance(event, Doubt):
        fields = dict.fromkeys(_ALWAYS_IN_A_DOUBT.get(event.reason, ())) | fields
    return {"type": event.type, "t": event.t} | fields | {"decided": event.decided, "id": event.id}


def all_as_plain(events: Iterable[Event]) -> list[PlainEvent]:
    return [as_plain(event) for event in events]


def from_plain(line: object) -> Event:
    """Raises InputError, naming the field that is wrong. A type that only a later release knows reads as `Void`."""
    stamp = validated(_Stamp, line)
    if stamp.type not in _CLASSES:
        return Void(t=stamp.t, decided=stamp.decided, id=stamp.id)
    assert isinstance(line, dict)
    on_a_tableau = stamp.type == "foul" and line.get("pile") is None
    event: Event = validated(TableauFoul if on_a_tableau else _CLASSES[stamp.type], line)  # type: ignore[assignment]
    return event
