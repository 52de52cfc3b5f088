"""The switches of the game and their presets."""

from dataclasses import dataclass, field, fields
from typing import Literal


@dataclass(frozen=True)
class Rules:
    """docs/calls.md explains each switch. The config and the metadata are read by `house_rules.py`."""

    __pydantic_config__ = {"strict": True, "revalidate_instances": "always"}

    build_down: bool = True
    stack_pairs: bool = True
    spit_to_tableau: bool = False
    claim: Literal["slap", "pick"] = "slap"
    out_wins: bool = False
    one_hand: bool = False
    shuffle: bool = True
    wrap: bool = True
    equal_ranks: bool = False
    stuck_ends_match: bool = False
    race_window: float = field(
        default=0.8,
        metadata={
            "ge": 0,
            "le": 5,
        },
    )  # seconds
    first_deal: tuple[int, int] = (26, 26)
    max_rounds: int = field(default=50, metadata={"ge": 1})
    game: Literal["spit", "speed"] = "spit"
    play_from_stock: bool = False


PRESETS = {
    "family": Rules(),
    "solitaire": Rules(stack_pairs=False, spit_to_tableau=True, out_wins=True, one_hand=True),
    "pairs": Rules(build_down=False, claim="pick", shuffle=False),
    "speed": Rules(game="speed", build_down=False, stack_pairs=False),
}
SWITCHES = [switch.name for switch in fields(Rules)]
