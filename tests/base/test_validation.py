"""Pydantic's complaints, as the sentences that users read."""

import subprocess
import sys
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from referee.base.errors import InputError
from referee.base.validation import ANY_CASE, KEYS_IN_ANY_CASE, refusing_misspelt_keys, validated
from referee.rules.house import PRESETS, Rules
from referee.rules.house_rules import HouseRules


class Deal(BaseModel):
    cards: tuple[int, int]


class Match(BaseModel, extra="forbid"):
    pace: Annotated[Literal["slow", "normal"], ANY_CASE] = "normal"
    best_of: int = Field(1, ge=1, le=9)
    rules: HouseRules = Rules()
    deals: list[Deal] = []


def test_valid_data_comes_back_typed():
    match = validated(Annotated[Match, KEYS_IN_ANY_CASE], {"Pace": "SLOW", "Best-Of": 3, "rules": {"preset": "pairs"}})
    assert match == Match(pace="slow", best_of=3, rules=PRESETS["pairs"])
    assert validated(Match, match.model_dump(mode="json")) == match
    assert Match.model_validate_json(match.model_dump_json()) == match


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        ({"pase": "slow"}, "'pase' means nothing: did you mean 'pace'?"),
        ({"colour": 1}, "'colour' means nothing: leave it out, or check its spelling."),
        ({"pace": "nromal"}, "pace cannot be 'nromal': did you mean 'normal'?"),
        ({"pace": 3}, "pace cannot be 3: make it 'slow' or 'normal'."),
        ({"best_of": 10}, "best_of cannot be 10: make it less than or equal to 9."),
        ({"best_of": "all"}, "best_of cannot be 'all': make it a whole number."),
        ({"rules": {"wrap": "no"}}, "rules.wrap cannot be 'no': make it true or false, without quotes."),
        ({"rules": {"warp": True}}, "'warp' is not a house rule: did you mean 'wrap'?"),
        ({"deals": [{}]}, "deals[0].cards is missing: add it."),
        ({"deals": [{"cards": [26, "all"]}]}, "deals[0].cards[1] cannot be 'all': make it a whole number."),
        (list(range(1000)), "the content cannot be [0, 1, 2, 3, ...]: make it keys with values."),
    ],
)
def test_a_mistake_is_one_sentence_with_its_cure(data, sentence):
    with pytest.raises(InputError) as refusal:
        validated(Annotated[Match, refusing_misspelt_keys(Match.model_fields)], data, "match.json")
    assert str(refusal.value) == f"In match.json, {sentence}"


def test_the_rules_and_their_presets_do_not_load_pydantic():
    program = "import sys, referee.rules; referee.rules.load_rules('pairs'); sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
