"""Why something is not allowed, for players who are learning."""

from referee.judge import events
from referee.judge.events import Event
from referee.rules.house import Rules
from referee.speech.phrases import Teach


def explanation(event: Event, rules: Rules) -> tuple[Teach, ...]:
    """It is empty unless the event is a call against a player."""
    match event:
        case events.Foul(reason="rank") if event.on:
            return (Teach.WHY_RANK_OR_EQUAL if rules.equal_ranks else Teach.WHY_RANK,)
        case events.TableauFoul(reason="tableau"):
            return (Teach.WHY_TABLEAU, *[Teach.OR_BUILD] * rules.build_down, *[Teach.OR_PAIR] * rules.stack_pairs)
        case events.Foul() | events.TableauFoul() if event.reason not in ("rank", "tableau"):
            return (Teach[f"WHY_{event.reason.upper()}"],)
        case events.Reminder():
            return (Teach.WHY_LATE,)
        case events.FalseStart():
            return (Teach.WHY_FALSE_START,)
        case events.EarlySlap():
            return (Teach.WHY_EARLY_SLAP,)
    return ()
