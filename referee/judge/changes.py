"""What the players can change in a log."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from referee.base.players import two_names
from referee.judge.fields import Frozen, Holdings, PileNumber, Player, Seconds, TypedCard

LONGEST_REASON = 300  # characters
Reason = Annotated[str, Field(max_length=LONGEST_REASON)]
Names = Annotated[tuple[str, str], BeforeValidator(two_names)]
Addable = Literal["spit", "play", "late", "foul", "take_back", "move", "slap", "round_end", "match_end"]


class Changes(Frozen):
    """One correction's changes. With `add`, the other fields describe the event that was missed."""

    model_config = ConfigDict(extra="forbid")

    overruled: bool | None = None  # False lets the call stand again
    card: TypedCard | None = None
    player: Player | None = None  # who laid the card, went out, or won the slap or the match
    pile: PileNumber | None = None
    cards: Holdings | None = None  # each player's, at a deal or a round's end
    players: Names | None = None  # of the start: the names of the whole match so far
    draw: bool | None = None  # the match had no winner
    foul: bool | None = None  # a card that passed, or was only doubted, was a foul
    removed: bool | None = None  # it never happened
    undone: bool | None = None  # of a correction: it is withdrawn
    add: Addable | None = None  # after the target
    at: Seconds | None = None  # when an added event happened
    on: TypedCard | None = None  # what an added tableau move or tableau foul went on

    @property
    def given(self) -> set[str]:
        """The names of the fields that are set."""
        return {name for name, value in self if value is not None}

    def then(self, later: "Changes") -> "Changes":
        """These changes, with later ones made on top."""
        merged = self.model_copy(update={name: getattr(later, name) for name in later.given})
        return merged.model_copy(update={"draw": None}) if later.player is not None else merged
